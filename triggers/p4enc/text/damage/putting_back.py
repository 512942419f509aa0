"""Says what can safely be put back: a text in its proved place, or words that prove themselves anywhere."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from string import printable
from typing import NamedTuple

from p4enc.text.damage.accident import BYTES_OF_A_WORD
from p4enc.text.damage.habits import Habits
from p4enc.text.damage.latin import LATIN_PAGES
from p4enc.text.damage.layouts import Node, line_nodes
from p4enc.text.damage.pairing import Pair
from p4enc.text.damage.placing import Placing, mark_span, without_same_ends
from p4enc.text.damage.replay import AS_MARKS, outcome, undone
from p4enc.text.damage.tracing import Splice
from p4enc.text.damage.words import WORD, is_telling, is_unmarked_ascii, marked
from p4enc.text.escapes import Dialect

# Where this share of a row's or a file's texts was reworded, others may have been too, and have kept their lengths.
_REWORDED_SHARE = 0.25
_TELLING_LETTERS = 4  # Of a word that has lost others. Shorter words differ in their accents alone.


class Restoration(NamedTuple):
    """Lines and columns count from 0."""

    line: int
    column: int
    old: str
    new: str
    key: str
    leaves_damage: bool = False


def whole_line(index: int, before: str, after: str) -> Restoration:
    """Its first word stands for its key."""
    start, end, text = without_same_ends(before, after)
    key = WORD.search(after, 0, start)
    return Restoration(index, start, after[start:end], text, key[0] if key else "")


class PuttingBack:
    def __init__(self, placing: Placing) -> None:
        self._placing = placing
        self._habits = Habits(*placing.revisions, next(iter(placing.replays), AS_MARKS))

    def restorations(self) -> Iterator[list[Restoration]]:
        """Those of one text come together: half of them could lose its words."""
        new, taken = self._placing.texts[1], bytearray(len(self._placing.texts[1]))
        line_feeds, speller = set(self._placing.line_feeds), self._placing.speller
        for pair, splices in self._proved():
            if pair.is_as_spelt:
                spelt = self._placing.texts[0][pair.old.start : pair.old.end]
                start, end, text = place = without_same_ends(spelt, new[pair.new.start : pair.new.end])
                if pair.new.quoting or "\n" in spelt:
                    changes = list(speller.quoted([place], pair.new))
                else:
                    changes = [Splice(pair.new.start + start, pair.new.start + end, text)]
            else:
                changes = list(speller.rewritten(splices, pair)) if splices and speller.can_take(splices, pair) else []
            if changes and all(
                taken.find(1, start, end) < 0 and "\n" not in new[start:end] for start, end, _ in changes
            ):
                for start, end, _ in changes:
                    taken[start:end] = b"\1" * (end - start)
                yield [
                    Restoration(
                        *self._placing.position(start),
                        new[start:end],
                        f"{text}\n" if end in line_feeds else text,
                        pair.key,
                    )
                    for start, end, text in changes
                ]

    def whole_lines(self) -> Iterator[Restoration]:
        """Those that are in step with the old revision."""
        new = self._placing.revisions[1]
        for index, (_, before) in self._placing.in_step.items():
            if before != (after := new.decoded([new.changed[index]])):
                yield whole_line(index, before, after)

    def _proved(self) -> Iterator[tuple[Pair, list[Splice]]]:
        all_of, reworded, restored = Counter[int](), Counter[int](), bytearray(len(self._placing.texts[1]))
        for pair, _, after, splices in self._placing.placed:
            if "?" in marked(after) or (splices is None and pair.record >= 0):
                all_of[pair.record] += 1
                reworded[pair.record] += splices is None
        # One reworded text says little of a section's others, but much of its own translations.
        doubted = {record for record, count in reworded.items() if count >= _REWORDED_SHARE * all_of[record]}
        doubted -= {-1} if reworded[-1] < 2 else set()
        is_much_reworded = len(+reworded) > 2 and reworded.total() >= _REWORDED_SHARE * all_of.total()
        for pair, before, after, splices in self._placing.placed:
            is_sure = pair.is_sure and pair.record not in doubted and not is_much_reworded
            if splices and (is_sure or is_telling(after, before)) and not self._is_part_of_a_folded_text(pair):
                mark_span(restored, pair.new)
                if splices := self._habits.without_typed(splices, after):
                    yield pair, splices
        if self._placing.replays:
            for node in self._placing.unchanged:
                mark_span(restored, node)
            for node in self._unrestored(restored):
                after = self._placing.value(self._placing.texts[1], node)
                splices = self._habits.without_typed(self._words_that_prove_themselves(after), after)
                yield from (
                    (Pair(node, node), each) for each in ([splices] if node.quoting else [[each] for each in splices])
                )

    def _is_part_of_a_folded_text(self, pair: Pair) -> bool:
        return pair.are_lines and self._folded_texts.find(1, pair.new.start, pair.new.end) >= 0

    @cached_property
    def _folded_texts(self) -> bytearray:
        """Marks those of YAML, one line of which shows neither their quotes nor their spaces."""
        new, mask = self._placing.texts[1], bytearray(len(self._placing.texts[1]))
        for leaf in self._placing.leaves[1] if self._placing.revisions[1].dialect is Dialect.YAML else ():
            if "\n" in new[leaf.start : leaf.end]:
                mark_span(mask, leaf)
        return mask

    def _unrestored(self, restored: bytearray) -> Iterator[Node]:
        """Texts first, since they know their quoting. Then the lines that have none."""
        if self._placing.is_any_left(restored):
            covered = bytearray(len(restored))
            for leaf in self._placing.leaves[1]:
                mark_span(covered, leaf)
            lines = (line for line in line_nodes(self._placing.texts[1]) if covered.find(1, line.start, line.end) < 0)
            yield from (
                node for node in (*self._placing.leaves[1], *lines) if restored.find(0, node.start, node.end) >= 0
            )

    def _words_that_prove_themselves(self, line: str) -> Iterator[Splice]:
        """Wherever they now stand. Mojibake that is in no old text is undone only where all of a passage can be."""
        for passage in () if is_unmarked_ascii(line) else re.finditer(r'[^"\t,;]+', line):
            words = [each for each in BYTES_OF_A_WORD.finditer(line, *passage.span()) if not each[0].isascii()]
            splices = [Splice(*each.span(), text) for each in words if (text := self._undone(each[0]))]
            if words and len(splices) == len(words):
                yield from splices
                continue
            for word in WORD.finditer(line, *passage.span()):
                if text := self._glossary.get(marked(word[0])):
                    yield Splice(*word.span(), text)

    def _undone(self, word: str) -> str | None:
        """Latin code pages share most letters, so the old words vouch for one only as far as they have its letters."""
        text, page = undone(word, self._placing.replays), self._placing.replays[0][0].saved_as
        is_guessed = page in LATIN_PAGES and page != self._placing.revisions[0].codec
        return None if text and is_guessed and not self._old_characters.issuperset(text) else text

    @cached_property
    def _old_characters(self) -> set[str]:
        return set(printable).union(*self._placing.revisions[0].words)

    @cached_property
    def _glossary(self) -> dict[str, str]:
        """Each damaged word that only one old word gives, and that keeps enough of it to be no other."""
        old, new = (revision.words for revision in self._placing.revisions)
        words, sources = [word for word in old if not word.isascii()], defaultdict(set)
        for replay in self._placing.replays:
            # A word that takes the next sign with it is not whole without that.
            outcomes = marked(outcome(replay, " \r\n".join([*words, ""]))).split("\r\n")
            for word, made in zip(words, outcomes, strict=False):
                sources[made[:-1] if made.endswith(" ") else ""].add(word)
        counts = Counter[str]()
        for word, times in new.items():
            counts[marked(word)] += times
        glossary = {}
        for made, (word, *others) in sources.items():
            if others or word in sources.get("", ()) or made in old or made not in counts or not is_telling(made, word):
                continue
            is_mojibake = any(each > "\x7f" and each not in word for each in made)
            is_whole = is_mojibake and not re.search("[?・]", made)  # Otherwise one more of it may be another word.
            is_enough = is_mojibake or len(made.replace("?", "")) >= _TELLING_LETTERS
            if is_whole or (is_enough and counts[made] <= old[word]):
                glossary[made] = word
        return glossary
