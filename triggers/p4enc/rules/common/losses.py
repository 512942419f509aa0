"""The text that a file has lost since its earlier revisions, and the ways to put it back."""

from collections.abc import Iterator
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

from p4enc.model.repair import UTF8, UTF16, Edit, Repair
from p4enc.reading.block import Block
from p4enc.text.damage.loss import Loss, compare
from p4enc.text.damage.old_encoding import Readings
from p4enc.text.encodings import count_high_bytes, label
from p4enc.text.lines import lines_of


class Found(NamedTuple):
    loss: Loss
    source: Block  # The revision that had the text.
    change: str | None  # The one that destroyed it, if that is not this edit.


class Losses:
    def __init__(self, block: Block) -> None:
        self._block = block
        self.is_complete = True
        self._pieces: dict[int, Found] = {}
        for source in block.earlier:
            losses = self._since(source)
            # A merge is not to blame for damage that its target had.
            old = set() if source is block.earlier[0] else _those_in(block.earlier[0], set(map(self._text, losses)))
            for loss in losses:
                if not old or self._text(loss) not in old:
                    self._add(Found(loss, source, None))
        compared: set[bytes] = set()
        for source, change in block.lineage:
            lines = source.shared(_lines_beyond_ascii)
            if not lines <= compared:
                compared |= lines
                for loss in self._since(source):
                    self._add(Found(loss, source, change))
        self._by_line: dict[int, list[Found]] = {}
        first = line_end = -1
        for start, found in sorted(self._pieces.items()):
            if start > line_end:
                first, line_end = _first_difference(block, found.loss), block.line_span(start)[1]
            self._by_line.setdefault(first, []).append(found)

    def _since(self, source: Block) -> list[Loss]:
        block = self._block
        if any(0 in each.data and not each.traits.type.is_textual for each in (source, block)):
            return []
        losses, is_complete = compare(source.data, block.data, source.confirmed_codec, source.shared(_readings))
        self.is_complete &= is_complete
        return losses

    def _add(self, found: Found) -> None:
        """The newest revision that has a line whole is the one to restore it from."""
        known = self._pieces.get(found.loss.start)
        if known is None or (known.change and not known.loss.is_whole_before and found.loss.is_whole_before):
            self._pieces[found.loss.start] = found

    def _text(self, loss: Loss) -> bytes:
        return self._block.line_at(loss.start, _LONGEST_LINE)

    def offsets(self, is_old: bool) -> list[int]:
        return [offset for offset, found in self._by_line.items() if bool(found[0].change) == is_old]

    def on_line(self, offset: int) -> list[Found]:
        return self._by_line[offset]

    def is_handed_down(self, offset: int) -> bool:
        return self._text(self._by_line[offset][0].loss) in self._handed_down

    @cached_property
    def _handed_down(self) -> set[bytes]:
        """A source in a skipped path hands nothing down."""
        lines = {self._text(found[0].loss) for found in self._by_line.values()}
        sources = [source for source in self._block.earlier if not source.traits.settings.skip]
        return {line for source in sources for line in _those_in(source, lines)}

    def repairs(self, offset: int) -> Iterator[Repair]:
        """Back in the encoding that the file had, or else in the one that it has now."""
        block, pieces = self._block, self._by_line[offset]
        loss, source, change = pieces[0]
        actual, (_, read_as, saved_as) = loss.encoding.likeliest, loss.accident
        summary = self._old_summary if change else "restore the text that this edit destroyed"
        if block.codec is None and saved_as not in (read_as, "ascii", "utf-8"):
            # What it kept is in a code page that cannot hold the rest.
            yield Repair("", convert_to=UTF8, convert_from=saved_as)
            return
        takes_any_bytes = block.traits.type.base in ("text", "binary") and not (source.form.wide or block.form.wide)
        if takes_any_bytes and (actual != "utf-8" or block.codec is None):
            edits = self._edits([(piece.loss, _as_surrogates(piece.loss.restored_bytes)) for piece in pieces])
            if edits and (self._has_no_other_text or loss.restored_text()):
                yield Repair(f"{summary}, in {label(actual)} as before", edits=edits, save_as=actual)
        if edits := self._edits([(piece.loss, piece.loss.restored_text()) for piece in pieces]):
            if not change and not block.form.wide and source.form.wide:
                yield Repair(summary, convert_to=UTF16, edits=edits)
            if not change and not block.form.has_bom and source.bom_length:
                yield Repair(summary, edits=edits, bom=True)
            yield Repair(summary, edits=edits)

    def _edits(self, texts: list[tuple[Loss, str | None]]) -> tuple[Edit, ...]:
        return tuple(self._edit(loss, text) for loss, text in texts if text)

    def _edit(self, loss: Loss, text: str) -> Edit:
        """Of only what differs, since a keyword on the same line is longer in a workspace."""
        start, end = _first_difference(self._block, loss), loss.end
        text = text[start - loss.start :]
        kept = self._block.data[start:end]
        same_end = 0
        while same_end < min(len(kept), len(text)) - 1 and chr(kept[-1 - same_end]) == text[-1 - same_end] < "\x3f":
            same_end += 1
        return self._block.edit(start, end - same_end, text[: len(text) - same_end])

    @cached_property
    def _has_no_other_text(self) -> bool:
        """If so, the old bytes can go back even where nothing shows which encoding they are in."""
        block = self._block
        restored = [found.loss for found in self._pieces.values() if found.loss.restored_bytes]
        high_bytes = sum(count_high_bytes(block.data[loss.start : loss.end]) for loss in restored)
        return block.codec != "utf-8" or high_bytes + block.bom_length == count_high_bytes(block.data)

    @cached_property
    def _old_summary(self) -> str:
        changes = sorted({found.change for found in self._pieces.values() if found.change}, key=int)
        return f"restore the text that change {' and '.join(changes)} destroyed"


_LONGEST_LINE = 2000


def _readings(_revision: Block) -> Readings:
    return Readings()


def _lines(block: Block) -> Iterator[bytes]:
    return map(bytes.strip, lines_of(block.data[block.bom_length :]))


def _lines_beyond_ascii(block: Block) -> set[bytes]:
    return set(filterfalse(bytes.isascii, _lines(block)))


def _those_in(source: Block, lines: set[bytes]) -> set[bytes]:
    """A set of all the source's lines could take ten times its size."""
    cut_short = {line for line in lines if len(line) >= _LONGEST_LINE and line in source.data}
    return cut_short | lines.intersection(_lines(source)) if lines else set()


def _as_surrogates(data: bytes | None) -> str | None:
    return None if data is None else data.decode("ascii", "surrogateescape")


def _first_difference(block: Block, loss: Loss) -> int:
    """Where the damage starts: after the ASCII that the line keeps."""
    now, before = block.data[loss.start : loss.end], loss.restored_bytes
    kept = (
        at
        for at, byte in enumerate(now)
        if byte > 127 or (now[at : at + 1] != before[at : at + 1] if before else byte == 63)
    )
    return loss.start + next(kept, 0)
