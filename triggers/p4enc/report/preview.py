"""Shows what `fix` changes in a file's text, for a person to review."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, count, groupby, islice, repeat
from operator import ne
from typing import NamedTuple

from p4enc.model.english import plural
from p4enc.model.repair import Edit
from p4enc.repair.document import as_string
from p4enc.repair.draft import Draft
from p4enc.report.console import Style, styled
from p4enc.text.encodings import is_wide, label
from p4enc.text.lines import count_lines, decoded_lines, lines_of
from p4enc.text.ranking import excerpt

_WHOLE_LINE = 160  # Two rows of a terminal. Of a longer line, only the changed parts are shown.
_CONTEXT = 30  # Room for a key before a changed part.
_LONGEST_PART = 2000  # More than a page of dialogue.
_TELLING_BYTES = 20  # So much beyond ASCII shows a reader whether the encoding is right.
_ASCII = bytes(range(128))


class ShownChange(NamedTuple):
    place: str
    old: str
    new: str


def preview_lines(original: Draft, draft: Draft, limit: int | None = None) -> Iterator[str]:
    """With no limit, nothing is left out."""
    yield from change_lines(_changes(original, draft), limit)
    if limit is None:
        for number, codec, line in _converted_lines(draft):
            yield f"  line {number}, read as {label(codec)}: {as_string(line).strip()}"


def change_lines(changes: Iterator[ShownChange], limit: int | None) -> Iterator[str]:
    shown, rest = (changes, 0) if limit is None else _spread(changes, limit)
    longest = None if limit is None else _LONGEST_PART
    for place, old, new in shown:
        unseen = ", in the spaces at its end" if old.rstrip() == new.rstrip() else ""
        yield styled(f"@@ {place}{unseen}", Style.NOTE)
        yield styled(f"-{_cut(old, longest)}", Style.REMOVED)
        yield styled(f"+{_cut(new, longest)}", Style.GOOD)
    if rest:
        yield styled(f"@@ and {plural(rest, 'more change')}. To see them all, add --all", Style.NOTE)


def _spread(changes: Iterator[ShownChange], limit: int) -> tuple[Iterable[ShownChange], int]:
    """Some from all through the file, since a repair can be right only at its top; and how many are left out."""
    kept: list[ShownChange] = []
    step, total = 1, 0
    for change in changes:
        if total % step == 0:
            kept.append(change)
        if len(kept) == 2 * limit:  # So that memory stays flat.
            kept, step = kept[::2], 2 * step
        total += 1
    if total <= limit:
        return kept, 0
    return [kept[index * len(kept) // limit] for index in range(limit)], total - limit


def _cut(text: str, longest: int | None) -> str:
    if longest is None or len(text) <= longest:
        return text
    return f"{text[:longest]} (and {plural(len(text) - longest, 'more character')}: add --all)"


def guessed_changes(draft: Draft, edits: Iterable[Edit]) -> Iterator[ShownChange]:
    """What these edits would do to it."""
    edits_by_line = _by_line(edits)
    for number, line in enumerate(_lines_after(draft), 1):
        if its_edits := edits_by_line.pop(number, None):
            old = _text(line)
            if all(old.startswith(edit.old, edit.column - 1) for edit in its_edits):
                yield from _parts(number, old, _edited(old, its_edits), its_edits)
            else:
                edits_by_line[number] = its_edits  # They count columns in another reading of the line.
    for number, its_edits in sorted(edits_by_line.items()):
        yield from (ShownChange(_place(number, [edit]), edit.old, edit.new) for edit in its_edits)


def _by_line(edits: Iterable[Edit]) -> dict[int, list[Edit]]:
    return {line: list(group) for line, group in groupby(sorted(set(edits)), lambda edit: edit.line)}


def samples(draft: Draft) -> list[str]:
    """A line from each code page that it was converted from: only its reader can tell that the code page is right."""
    best: dict[str, tuple[int, int, bytes]] = {}
    for number, codec, line in _converted_lines(draft):
        weight = min(len(line.translate(None, _ASCII)), _TELLING_BYTES)
        if codec not in best or weight > best[codec][0]:
            best[codec] = weight, number, line
    return [f"line {number} reads: {excerpt(line, 'utf-8')}" for _, number, line in best.values()]


def _converted_lines(draft: Draft) -> Iterator[tuple[int, str, bytes]]:
    if legacy := {codec for codec in set(draft.read_as) if codec not in ("ascii", "utf-8") and not is_wide(codec)}:
        for number, (line, codec) in enumerate(zip(_lines_after(draft), draft.read_as, strict=False), 1):
            if codec in legacy and not line.isascii():
                yield number, codec, line


def _changes(original: Draft, draft: Draft) -> Iterator[ShownChange]:
    edits_by_line, after = _by_line(draft.edits), _lines_after(draft)
    for number, before in enumerate(chain(_lines_before(original, draft), repeat(None)), 1):
        edits = edits_by_line.get(number, [])
        line = b"".join(islice(after, 1 + sum(edit.new.count("\n") for edit in edits)))
        if before is None and not line:
            return
        if before != line and (old := _text(before or b"")) != (new := _text(line)):
            yield from _parts(number, old, new, edits)


def _text(line: bytes) -> str:
    return as_string(line).rstrip("\r\n")


def _place(line: int, edits: Sequence[Edit], column: int | None = None) -> str:
    keys = ", ".join(dict.fromkeys(edit.key for edit in edits if edit.key))
    return f"line {line}" + (f", column {column}" if column else "") + (f": {keys}" if keys else "")


def _parts(number: int, old: str, new: str, edits: Sequence[Edit]) -> Iterator[ShownChange]:
    """Of a long line: each edit with what stands around it, if the edits are the whole difference."""
    if max(len(old), len(new)) <= _WHOLE_LINE:
        yield ShownChange(_place(number, edits), old, new)
        return
    if _edited(old, edits) != new:
        yield ShownChange(_place(number, edits), *_trimmed(old, new))
        return
    for edit in edits:
        start = edit.column - 1
        end = start + len(edit.old)
        left, right = old[max(0, start - _CONTEXT - 1) : start], old[end : end + _CONTEXT + 1]
        yield ShownChange(
            _place(number, [edit], edit.column), *_trimmed(left + edit.old + right, left + edit.new + right)
        )


def _edited(line: str, edits: Sequence[Edit]) -> str:
    pieces, copied = [], 0
    for edit in edits:
        pieces += [line[copied : edit.column - 1], edit.new]
        copied = edit.column - 1 + len(edit.old)
    return "".join([*pieces, line[copied:]])


def _trimmed(old: str, new: str) -> tuple[str, str]:
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    start, cut = max(0, head - _CONTEXT), max(0, tail - _CONTEXT)
    left, right = "..." if start else "", "..." if cut else ""
    return left + old[start : len(old) - cut] + right, left + new[start : len(new) - cut] + right


def _shared_start(one: str, other: str) -> int:
    return next(compress(count(), map(ne, one, other)), min(len(one), len(other)))


def _lines_after(draft: Draft) -> Iterator[bytes]:
    if draft.saved_in:
        return decoded_lines(draft.document.body(), repeat(draft.saved_in), "replace")
    return lines_of(draft.meant())


def _lines_before(original: Draft, draft: Draft) -> Iterator[bytes]:
    document = original.document
    if draft.was_in:
        return decoded_lines(document.body(), repeat(draft.was_in), "replace")
    is_converted = draft.read_as and draft.origin is original and not document.wide
    if is_converted and len(draft.read_as) == count_lines(body := document.body()):
        return decoded_lines(body, draft.read_as, "replace")
    return lines_of(document.text())
