"""Shows what `fix` changes in a file, as decoded lines."""

from collections.abc import Iterator
from itertools import chain, repeat, zip_longest

from p4enc.engine.repair.document import as_string
from p4enc.engine.repair.draft import Draft
from p4enc.model.words import plural
from p4enc.report.styles import Style, styled
from p4enc.text.encodings import label
from p4enc.text.lines import count_lines, decoded_lines, lines_of

_LINES_SHOWN = 20
_LINE_LENGTH = 300

_Line = tuple[int, bytes, bytes, str]  # Its index, its text before and after, and the encoding that it had.


def preview_lines(original: Draft, draft: Draft) -> Iterator[str]:
    changed, count = _changed_lines(original, draft)
    for index, old, new, codec in changed:
        was = f", was {label(codec)}" if codec not in ("", "ascii") else ""
        yield styled(f"@@ line {index + 1}{was}", Style.NOTE)
        yield from (styled(f"-{_shown(old)}", Style.REMOVED), styled(f"+{_shown(new)}", Style.GOOD))
    if count > _LINES_SHOWN:
        yield styled(f"@@ and {plural(count - _LINES_SHOWN, 'more line')}", Style.NOTE)


def _changed_lines(original: Draft, draft: Draft) -> tuple[list[_Line], int]:
    """Those to show, of which edited ones are chosen before those that only changed their encoding; and a count."""
    unchanged, count = ("", draft.document.wide or "utf-8"), 0
    first, edited, recoded = list[_Line](), list[_Line](), list[_Line]()
    pairs = zip_longest(_lines_before(original, draft), _lines_after(draft), fillvalue=b"")
    for index, ((old, new), codec) in enumerate(zip(pairs, chain(draft.read_as, repeat("")), strict=False)):
        if old != new or not (codec in unchanged or new.isascii()):
            count += 1
            if len(kind := edited if old != new else recoded) < _LINES_SHOWN:
                kind.append((index, old, new, codec))
        elif not index:
            first.append((index, old, new, codec))
    # With a BOM alone, or ASCII made UTF-16, the first line stands for all.
    return sorted([*edited, *recoded][:_LINES_SHOWN]) or first, count


def _shown(line: bytes) -> str:
    return as_string(line)[:_LINE_LENGTH].rstrip()


def _lines_after(draft: Draft) -> Iterator[bytes]:
    if draft.saved_in:
        return decoded_lines(draft.document.body(), repeat(draft.saved_in), "replace")
    return lines_of(draft.meant())


def _lines_before(original: Draft, draft: Draft) -> Iterator[bytes]:
    document = original.document
    if draft.saved_in and document.codec == "ascii":
        return decoded_lines(document.body(), repeat(draft.saved_in), "replace")
    is_converted = draft.read_as and draft.origin is original and not document.wide
    if is_converted and len(draft.read_as) == count_lines(body := document.body()):
        return decoded_lines(body, draft.read_as, "replace")
    return lines_of(document.text())
