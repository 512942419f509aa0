"""What stands between the rules' raw hits and a report: overlap, inheritance and display limits."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from p4enc.model.finding import FileResult, Finding, Origin
from p4enc.model.settings import ERROR, WARNING
from p4enc.reading.block import Block
from p4enc.rules.common.rule import Check, Rule, Scope
from p4enc.syntax.syntaxes import MAX_LEXED

SHOWN_PER_RULE = 10  # In one file of a text report.
_ROOM_FOR_A_CAUSE = 4  # In each file. So the trigger stops at about as many files as a reply names.
_PLENTY = 5000  # Errors in one file. No repair is tried for so many, so nothing depends on finding more.
# Letters, with bytes beyond ASCII, controls or ?? among them. A double-byte character may end in ASCII.
_WORD = rb"(?:[A-Za-z]+|[^\t\n\r -~][@-~]?|\?\?+)+"
_WORD_REACH = 300  # Each way from a hit. One long line may have many.

_Key = TypeVar("_Key")


class Hits(NamedTuple):
    """What one check found in one block."""

    rule: Rule
    check: Check
    severity: str
    offsets: list[int]
    is_inherited: bool = False

    @property
    def origin(self) -> Origin:
        return Origin(self.rule.name, self.rule.checks.index(self.check), self.severity, self.is_inherited)

    def keys(self, block: Block) -> list[int]:
        """What identifies each within this process, at less cost than a fingerprint."""
        name, only_warns, identify = self.rule.name, self.check.only_warns, self.check.identify
        return [hash((name, only_warns, identify(block, offset))) for offset in self.offsets]

    def offences(self, block: Block) -> Iterator[tuple[list[int], bool | None]]:
        """For each: its offending words, and whether they are in a comment, if that is known.

        A rule may give only the first offence on a line, so each such word counts, up to the next hit.
        """
        from p4enc.syntax.regions import COMMENT

        data, search = block.data, re.compile(_WORD).finditer
        for offset, following in zip(self.offsets, [*self.offsets[1:], len(data)], strict=True):
            start = block.line_span(offset, _WORD_REACH)[0]
            end = block.line_span(offset, max(0, following - offset) + _WORD_REACH)[1]
            near = (word for word in search(data, start, end) if word.end() >= offset and word.start() < following)
            words = [word[0] for word in near if not word[0].isalpha()] or [self.check.identify(block, offset)]
            harm, is_in_comment = self.check.harm(block, offset), None
            if block.is_whole and len(data) <= MAX_LEXED:
                is_in_comment = (region := block.region_at(offset)) is not None and region.kind == COMMENT
            yield [hash((harm, word)) for word in words], is_in_comment


class OldHits:
    """An ancestor's. Without its block they are handed down only to lines that are unchanged."""

    def __init__(self, hits: Hits, block: Block, keeps_block: bool) -> None:
        self.check, self.keys = hits.check, array("q", hits.keys(block))
        self.kept = (hits, block) if keeps_block else None


class Overlap:
    """Lets one cause give one finding, through all the blocks of a file."""

    def __init__(self) -> None:
        self.is_masked = False  # The file is not what it seems, so the rest of it no longer matters.
        self._last_line_found: dict[Check, int] = {}

    def filter(self, block: Block, all_hits: Iterable[Hits]) -> Iterator[Hits]:
        claimed: dict[str, set[int]] = {ERROR: set(), WARNING: set()}
        damaged: dict[str, set[int]] = {ERROR: set(), WARNING: set()}  # Line numbers.
        refusing = set[str]()
        for hits in all_hits:
            if refusing.intersection(hits.check.yields_to):
                continue
            refusing.update([hits.rule.name] if hits.severity == ERROR else ())
            if damaged[hits.severity] and _yields_to_damage(block, hits):
                lines = damaged[hits.severity]
                hits = hits._replace(offsets=[at for at in hits.offsets if block.position(at)[0] not in lines])
            if hits.check.scope is Scope.DAMAGE:
                numbers = [block.position(offset)[0] for offset in hits.offsets]
                for severity in {hits.severity, WARNING}:
                    damaged[severity].update(numbers)
            if hits.check.scope is Scope.LINE and hits.offsets:
                offsets, taken = self._once_a_line(block, hits), claimed[hits.severity]
                hits = hits._replace(
                    offsets=[offset for offset in offsets if offset not in taken] if taken else offsets
                )
                # A warning must not hide an error.
                for severity in {hits.severity, WARNING}:
                    claimed[severity].update(hits.offsets)
            if hits.offsets:
                yield hits
            if hits.check.scope is Scope.WHOLE_MEANING:
                self.is_masked = True
                return

    def _once_a_line(self, block: Block, hits: Hits) -> list[int]:
        """Only a line longer than a block can be found twice."""
        check, offsets = hits.check, hits.offsets
        is_repeat = block.start[1] > 1 and self._last_line_found.get(check) == block.position(offsets[0])[0]
        if not block.is_whole and block.data.find(b"\n", offsets[-1]) < 0:
            self._last_line_found[check] = block.position(offsets[-1])[0]
        return offsets[1:] if is_repeat else offsets


def _yields_to_damage(block: Block, hits: Hits) -> bool:
    """A hazard can harm the next line, so damage that may be forgiven does not stand for one."""
    if hits.check.scope is Scope.BYTE:
        return block.traits.settings.inherited != WARNING
    return hits.check.scope in (Scope.LINE, Scope.DAMAGE)


class Inheritance:
    """Turns into warnings the hits whose offending text an ancestor had too.

    Each old one excuses one, so a pasted copy is new. Unchanged lines come first: they are many, and quick to match.
    """

    def __init__(self, by_ancestor: Iterable[Iterable[OldHits]]) -> None:
        self._old = [list(all_hits) for all_hits in by_ancestor]
        self._lines: Counter[int] = Counter()
        for all_hits in self._old:
            self._lines |= Counter(key for hits in all_hits for key in hits.keys)
        self._words: dict[Check, Counter[tuple[int, bool]]] = {}

    def filter(self, block: Block, all_hits: Iterable[Hits]) -> Iterator[Hits]:
        for hits in all_hits:
            is_handed_down = hits.check.is_handed_down or (lambda _block, _offset: False)
            keyed = zip(hits.offsets, hits.keys(block), strict=True)
            new = [offset for offset, key in keyed if not (_take(self._lines, key) or is_handed_down(block, offset))]
            if new and (words := self._words_left(hits.check)):
                offences = zip(hits.offsets, hits.offences(block), strict=True)
                edited = set(new)
                new = [offset for offset, each in offences if offset in edited and not _take_words(words, *each)]
            if new:
                yield hits._replace(offsets=new)
            if len(new) < len(hits.offsets):
                old = sorted(set(hits.offsets).difference(new))
                yield hits._replace(offsets=old, severity=WARNING, is_inherited=True)

    def _words_left(self, check: Check) -> Counter[tuple[int, bool]]:
        """Breaks up the old lines that no line has matched. Their words match in later blocks too."""
        if check not in self._words:
            self._words[check] = Counter()
            lines = self._lines
            for all_hits in self._old:
                # A merge's ancestors may each have the same word, on lines that differ.
                words, left = Counter[tuple[int, bool]](), lines.copy()
                for old in all_hits:
                    if old.check is check and old.kept and any(map(left.get, old.keys)):
                        for key, (its_words, is_in_comment) in zip(old.keys, Hits.offences(*old.kept), strict=True):
                            if _take(left, key):
                                words.update((word, bool(is_in_comment)) for word in its_words)
                self._words[check] |= words
                self._lines = self._lines & left
        return self._words[check]


def _take(left: Counter[_Key], key: _Key) -> bool:
    if not left.get(key):
        return False
    left[key] -= 1
    return True


def _take_words(left: Counter[tuple[int, bool]], words: list[int], is_in_comment: bool | None) -> bool:
    """Text that leaves a comment begins to do harm, so it is new."""
    return all(
        (is_in_comment is not False and _take(left, (word, True))) or _take(left, (word, False)) for word in words
    )


class DisplayLimit:
    """How many findings to describe. The rest are only counted."""

    def __init__(self, per_rule: int, in_all: int | None = None) -> None:
        """With `in_all` the report has a fixed size, and no use for exact totals."""
        self._per_rule = per_rule
        self._most_errors = _PLENTY if in_all else 1 << 62
        self._left = dict.fromkeys([(ERROR, False), (WARNING, False), (WARNING, True)], in_all or 1 << 62)
        self.lists_inherited = in_all is None

    def filter(self, hits: Hits, already_found: int) -> list[int]:
        """`already_found` is how many of this rule and severity the file has had."""
        return hits.offsets[: max(0, min(self._per_rule - already_found, self._left[hits.severity, hits.is_inherited]))]

    def spend(self, findings: Sequence[Finding]) -> None:
        """Of one file. Those that are alike are shown together, and old ones never take the room of new ones."""
        for origin, count in Counter(finding.origin for finding in findings).items():
            self._left[origin.severity, origin.is_inherited] -= min(count, _ROOM_FOR_A_CAUSE)

    def has_plenty(self, result: FileResult) -> bool:
        """Whether the search of this file may stop."""
        return result.errors.total() > self._most_errors

    @property
    def is_full_of_errors(self) -> bool:
        return self._left[ERROR, False] <= 0


COUNT_ONLY = DisplayLimit(per_rule=0)
