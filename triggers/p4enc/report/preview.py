"""Shows what `fix` changes in a file, as decoded lines."""

from collections.abc import Iterator
from itertools import zip_longest

from p4enc.engine.repair.draft import Draft
from p4enc.model.words import plural
from p4enc.report.styles import Style, styled
from p4enc.text.encodings import label

_LINES_SHOWN = 20
_LINE_LENGTH = 300


def preview_lines(original: Draft, draft: Draft) -> Iterator[str]:
    before, read_as = _text_before(original, draft), draft.read_as
    pairs = list(zip_longest(before, _text_after(draft), fillvalue=""))
    edited = [index for index, (old, new) in enumerate(pairs) if old != new]
    encoding = draft.document.wide or "utf-8"
    recoded = [index for index, codec in enumerate(read_as) if codec != encoding and not pairs[index][1].isascii()]
    # With a BOM alone, or ASCII made UTF-16, the first line stands for all.
    changed = list(dict.fromkeys(edited + recoded)) or [0][: len(pairs)]
    for index in sorted(changed[:_LINES_SHOWN]):
        was = f", was {label(read_as[index])}" if index < len(read_as) and read_as[index] != "ascii" else ""
        old, new = (line[:_LINE_LENGTH].rstrip() for line in pairs[index])
        yield styled(f"@@ line {index + 1}{was}", Style.NOTE)
        yield from (styled(f"-{old}", Style.REMOVED), styled(f"+{new}", Style.GOOD))
    if len(changed) > _LINES_SHOWN:
        yield styled(f"@@ and {plural(len(changed) - _LINES_SHOWN, 'more line')}", Style.NOTE)


def _text_after(draft: Draft) -> list[str]:
    return [line.decode(draft.saved_in, "replace") for line in draft.document.lines] if draft.saved_in else draft.meant


def _text_before(original: Draft, draft: Draft) -> list[str]:
    document = original.document
    if draft.saved_in and document.codec == "ascii":
        return [line.decode(draft.saved_in, "replace") for line in document.lines]
    if not draft.read_as or draft.origin is not original or document.wide or len(draft.read_as) != len(document.lines):
        return document.text
    return [line.decode(codec, "replace") for line, codec in zip(document.lines, draft.read_as, strict=True)]
