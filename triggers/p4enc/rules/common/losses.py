"""The text that a file has lost since its earlier revisions, and the ways to put it back."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import accumulate, chain, islice
from typing import TYPE_CHECKING, NamedTuple

from p4enc.model.repair import UTF8, UTF16, Edit, Repair
from p4enc.reading.block import Block
from p4enc.rules.common.wording import must_be_ascii
from p4enc.text.damage.changed_lines import Side, may_have_lost, set_aside_shared
from p4enc.text.encodings import label
from p4enc.text.lines import lines_at, lines_of

if TYPE_CHECKING:
    from p4enc.text.damage.comparison import Comparison, Loss
    from p4enc.text.damage.putting_back import Restoration

_SOURCES_TRIED = 3  # For one step of a repair.


class EarlierRevision(NamedTuple):
    """An earlier revision that had some of the text."""

    block: Block
    comparison: "Comparison"
    change: str | None  # The one that destroyed it, if that is not this edit.
    lines: set[int]


class Losses:
    def __init__(self, block: Block) -> None:
        self._block = block
        self._sources: list[EarlierRevision] = []
        self._by_line: dict[int, tuple[Loss, EarlierRevision]] = {}
        for earlier, change in (*((each, None) for each in block.earlier), *block.history):
            if any(0 in each.data and not each.traits.type.is_textual for each in (earlier, block)):
                continue
            if not (comparison := self._compared_with(earlier)):
                continue
            losses = comparison.losses
            if change:
                # That marks stand where text once stood proves little, many revisions later.
                losses = [loss for loss in losses if loss.accident and not loss.is_doubtful]
            elif losses and earlier is not block.earlier[0]:
                had = self._lines_also_in([block.earlier[0]], losses)  # A merge is not to blame for its target.
                losses = [loss for loss in losses if loss.line not in had]
            source = EarlierRevision(earlier, comparison, change, {loss.line for loss in losses})
            self._sources += [source] if losses else []
            self._by_line = {loss.line: (loss, source) for loss in losses} | self._by_line

    def _compared_with(self, earlier: Block) -> "Comparison | None":
        block, kind = self._block, self._block.traits.kind
        old, new = (Side(each.data, each.confirmed_codec) for each in (earlier, block))
        set_aside_shared(old, new)
        if not may_have_lost(old, new):
            return None
        from p4enc.text.damage.comparison import Comparison  # Most edits have passed by now, and would wait 5 ms.

        return Comparison(old, new, kind.dialect, kind.is_table, must_be_ascii(block))

    def _lines_also_in(self, others: list[Block], losses: list["Loss"]) -> set[int]:
        lines = {
            index: line.strip() for index, line in lines_at(self._block.data, (each.line for each in losses)).items()
        }
        wanted = set(lines.values())
        found = {line for other in others for line in wanted.intersection(map(bytes.strip, lines_of(other.data)))}
        return {index for index, line in lines.items() if line in found}

    @cached_property
    def _by_offset(self) -> dict[int, tuple["Loss", EarlierRevision]]:
        if not self._by_line:
            return {}
        starts = list(accumulate(map(len, lines_of(self._block.data)), initial=0))
        starts[0] = self._block.bom_length
        return {
            starts[index] + self._size(starts[index], loss.start, source): (loss, source)
            for index, (loss, source) in sorted(self._by_line.items())
        }

    def _size(self, offset: int, characters: int, source: EarlierRevision) -> int:
        """In bytes, of so many characters of the file."""
        codec, data = source.comparison.new.codec, self._block.data[offset : offset + 4 * characters]
        return len(data.decode(codec, "surrogateescape")[:characters].encode(codec, "surrogateescape"))

    def offsets(self, are_errors: bool) -> list[int]:
        """Old damage and doubts only warn."""
        found = self._by_offset.items()
        return [offset for offset, (loss, source) in found if bool(source.change or loss.is_doubtful) != are_errors]

    def at(self, offset: int) -> tuple["Loss", EarlierRevision, int]:
        """With the offset at which it ends."""
        loss, source = self._by_offset[offset]
        return loss, source, offset + self._size(offset, loss.end - loss.start, source)

    def is_handed_down(self, offset: int) -> bool:
        return self._by_offset[offset][0].line in self._handed_down

    @cached_property
    def _handed_down(self) -> set[int]:
        """A source in a skipped path hands nothing down."""
        sources = [source for source in self._block.earlier if not source.traits.settings.skip]
        return self._lines_also_in(sources, [loss for loss, _ in self._by_line.values()])

    def repairs(self, offset: int) -> Iterator[Repair]:
        """Each is for the whole file, and from one revision. What that leaves, an older one may restore next."""
        if offset == next(iter(self._by_offset)):
            yield from chain.from_iterable(islice(filter(None, map(self._repairs_from, self._sources)), _SOURCES_TRIED))

    def _repairs_from(self, source: EarlierRevision) -> list[Repair]:
        """In the form that the file had, or else in UTF-8, or else in the form that it has."""
        block, (earlier, comparison, change, lines) = self._block, source
        old, new, restorations = comparison.old, comparison.new, comparison.restorations(lines)
        if not restorations:
            return []
        edits = tuple(
            Edit(line + 1, column + 1, was, text, key, leaves) for line, column, was, text, key, leaves in restorations
        )
        summary = f"restore the text that {f'change {change}' if change else 'this edit'} destroyed"
        as_it_is = Repair(summary, edits=edits, read_as=new.codec)
        # If all else in it is as it was, its bytes can go back even where nothing shows what they are in.
        is_all_old = partial(_has_no_new_text, comparison, restorations)
        if block.form.wide or block.traits.type.base == "unicode" or not (comparison.is_new_codec_sure or is_all_old()):
            return [as_it_is] if old.is_codec_sure or old.codec == new.codec else []
        repairs = []
        if earlier.form.wide and not change:
            repairs.append(as_it_is._replace(save_as=UTF16))
        elif old.codec == UTF8:
            repairs.append(as_it_is._replace(save_as=UTF8, bom=True if earlier.bom_length and not change else None))
        elif block.traits.type.base != "utf8" and (old.is_codec_sure or is_all_old()):
            repairs.append(as_it_is._replace(summary=f"{summary}, in {label(old.codec)} as before", save_as=old.codec))
        in_utf8 = as_it_is._replace(save_as=UTF8)
        if not old.is_codec_sure:
            return repairs or [in_utf8._replace(summary=f"{summary}, read as {label(old.codec)}", is_guess=True)]
        return [*repairs, *([] if in_utf8 in repairs else [in_utf8]), as_it_is]


def _has_no_new_text(comparison: "Comparison", restorations: list["Restoration"]) -> bool:
    old, new = comparison.old, comparison.new
    damage = set("".join(each.old for each in restorations))
    return new.codec == old.codec or all(each.isascii() or old.has(each) for each in set(new.excerpt.text) - damage)
