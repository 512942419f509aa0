"""Which of the rules' hits are reported: one for each cause, and no more than a report can show."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from p4enc.engine.hits import Hits
from p4enc.model.finding import FileResult, Finding
from p4enc.model.settings import ERROR, WARNING
from p4enc.reading.block import Block
from p4enc.rules.common.rule import Check, Scope

SHOWN_PER_RULE = 10  # In one file of a text report.
_ROOM_FOR_A_CAUSE = 4  # In each file. So the trigger stops at about as many files as a reply names.
_PLENTY = 5000  # Errors in one file. No repair is tried for so many, so nothing depends on finding more.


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
