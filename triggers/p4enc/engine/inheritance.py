"""Tells old findings from new ones. A hit is old if the same rule finds its text in an earlier revision.

Hits are matched before one hides another, so repairing a finding does not make those behind it new.
"""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from p4enc.engine.hits import Finder, Hits
from p4enc.engine.store import Store
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.policy.checklists import Checklist, Checklists
from p4enc.reading.block import Block
from p4enc.reading.reader import read_whole
from p4enc.rules.common.rule import Check, Rule
from p4enc.syntax.regions import COMMENT
from p4enc.syntax.syntaxes import MAX_LEXED

# Letters, with bytes beyond ASCII, controls or ?? among them. A double-byte character may end in ASCII.
# A BOM stays as it is whatever follows it, so it is a word by itself.
_WORD = rb"\A\xef\xbb\xbf|(?:[A-Za-z]+|[^\t\n\r -~][@-~]?|\?\?+)+"
_WORD_REACH = 300  # Each way from a hit. One long line may have many.

_Key = TypeVar("_Key")


class OldHits:
    """An earlier revision's. Without its block they are handed down only to lines that are unchanged."""

    def __init__(self, hits: Hits, block: Block) -> None:
        self.check, self.keys = hits.check, array("q", _keys(hits, block))
        self.kept = (hits, block) if block.is_whole else None


class OldFindings:
    """Those of one earlier revision. A rule looks at a whole `block` only when it is asked for."""

    def __init__(self, file: File, checklist: Checklist, block: Block | None = None) -> None:
        self._finder, self._block = Finder(file, checklist, in_one_block=False), block
        self._by_rule: dict[str, list[OldHits]] = {}

    def feed(self, piece: bytes, is_last: bool) -> None:
        """A revision that is too large to hold goes by once, so every rule looks."""
        for block in self._finder.blocks(piece, is_last):
            for hits in self._finder.hits(block):
                self._by_rule.setdefault(hits.rule.name, []).append(OldHits(hits, block))

    def of(self, rule: Rule) -> Sequence[OldHits]:
        if (block := self._block) and rule.name not in self._by_rule:
            self._by_rule[rule.name] = [OldHits(hits, block) for hits in self._finder.hits(block, rule)]
        return self._by_rule.get(rule.name, ())


class OldRevision:
    """One that hands findings down. It is judged only if the file has some."""

    def __init__(
        self, older: File, store: Store, block_of: Callable[[File], Block], checklists: Checklists, tally: Tally
    ) -> None:
        self._older, self._store, self._block_of = older, store, block_of
        self._checklists, self._tally = checklists, tally

    def hits_of(self, rule: Rule) -> Sequence[OldHits]:
        try:
            return self.findings.of(rule) if self.findings else ()
        except CouldNotCheck as error:
            self._note(error)
            return ()

    @cached_property
    def findings(self) -> OldFindings | None:
        older = self._older
        try:
            # Judged where it lay: a file in a skipped path had no findings to hand down.
            if (checklist := self._checklists.of(older)).skip_reason:
                return None
            if not checklist.reads_content:
                return OldFindings(older, checklist, read_whole(older, checklist.traits, b""))
            if not self._store.fetch([older]).is_too_large(older):
                return OldFindings(older, checklist, self._block_of(older))
            self._store.feed(older, (findings := OldFindings(older, checklist)).feed)
        except CouldNotCheck as error:
            self._note(error)
            return None
        return findings

    def _note(self, error: CouldNotCheck) -> None:
        self._tally.note(f"no findings count as inherited from {self._older.name_with_revision}: {error}")


OldHitsOf = Callable[[Rule], Sequence[OldHits]]


class Inheritance:
    def __init__(self, earlier: Sequence[OldHitsOf]) -> None:
        self._earlier = earlier
        self._by_rule: dict[str, _Unmatched] = {}

    def marked(self, block: Block, all_hits: Iterable[Hits]) -> Iterator[Hits]:
        for hits in all_hits:
            if hits.rule.name not in self._by_rule:
                self._by_rule[hits.rule.name] = _Unmatched([hits_of(hits.rule) for hits_of in self._earlier])
            new = self._by_rule[hits.rule.name].new_among(hits, block)
            yield hits._replace(old=frozenset(hits.offsets).difference(new))


class _Unmatched:
    """One rule's old hits. Each excuses one, so a pasted copy is new."""

    def __init__(self, by_revision: Sequence[Sequence[OldHits]]) -> None:
        self._by_revision = by_revision
        self._lines: Counter[int] = Counter()
        for all_hits in by_revision:
            lines = Counter(key for hits in all_hits for key in hits.keys)
            self._lines = self._lines | lines if self._lines else lines
        self._words: dict[Check, Counter[tuple[int, bool]]] = {}

    def new_among(self, hits: Hits, block: Block) -> list[int]:
        """Unchanged lines come first: they are many, and quick to match."""
        is_handed_down = hits.check.is_handed_down or (lambda _block, _offset: False)
        keyed = zip(hits.offsets, _keys(hits, block), strict=True)
        new = [offset for offset, key in keyed if not (_take(self._lines, key) or is_handed_down(block, offset))]
        if new and (words := self._words_left(hits.check)):
            edited, offences = set(new), zip(hits.offsets, _offences(hits, block), strict=True)
            return [offset for offset, each in offences if offset in edited and not _take_words(words, each)]
        return new

    def _words_left(self, check: Check) -> Counter[tuple[int, bool]]:
        """Breaks up the old lines that no line has matched. Their words match in later blocks too."""
        if check not in self._words:
            self._words[check] = Counter()
            lines = self._lines
            for all_hits in self._by_revision:
                # The sides of a merge may each have the same word, on lines that differ.
                words, left = Counter[tuple[int, bool]](), lines.copy()
                for old in all_hits:
                    if old.check is check and old.kept and any(map(left.get, old.keys)):
                        for key, its_words in zip(old.keys, _offences(*old.kept), strict=True):
                            if _take(left, key):
                                words.update((word, bool(is_in_comment)) for word, is_in_comment in its_words)
                self._words[check] |= words
                self._lines = self._lines & left
        return self._words[check]


def _keys(hits: Hits, block: Block) -> list[int]:
    """What identifies each within this process, at less cost than a fingerprint."""
    only_warns, identify = hits.check.only_warns, hits.check.identify
    return [hash((only_warns, identify(block, offset))) for offset in hits.offsets]


def _offences(hits: Hits, block: Block) -> Iterator[list[tuple[int, bool | None]]]:
    """For each: its offending words, and whether each is in a comment, if that is known.

    A rule may give only the first offence on a line, so each such word counts, up to the next hit.
    """
    data, search = block.data, re.compile(_WORD).finditer
    for offset, following in zip(hits.offsets, [*hits.offsets[1:], len(data)], strict=True):
        start = block.line_span(offset, _WORD_REACH)[0]
        end = block.line_span(offset, max(0, following - offset) + _WORD_REACH)[1]
        near = (word for word in search(data, start, end) if word.end() >= offset and word.start() < following)
        words = [(word[0], max(offset, word.start())) for word in near if not word[0].isalpha()]
        harm, words = hits.check.harm(block, offset), words or [(hits.check.identify(block, offset), offset)]
        yield [(hash((harm, word)), _is_in_comment(block, at)) for word, at in words]


def _is_in_comment(block: Block, offset: int) -> bool | None:
    if not block.is_whole or len(block.data) > MAX_LEXED:
        return None
    return (region := block.region_at(offset)) is not None and region.kind == COMMENT


def _take(left: Counter[_Key], key: _Key) -> bool:
    if not left.get(key):
        return False
    left[key] -= 1
    return True


def _take_words(left: Counter[tuple[int, bool]], words: list[tuple[int, bool | None]]) -> bool:
    """Text that leaves a comment begins to do harm, so it is new."""
    return all(
        (is_in_comment is not False and _take(left, (word, True))) or _take(left, (word, False))
        for word, is_in_comment in words
    )
