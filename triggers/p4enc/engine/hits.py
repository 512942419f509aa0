"""Runs the rules over the blocks of one file. What they find are hits: only those that are shown become findings."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.model.finding import Origin
from p4enc.model.limits import MAX_FINDINGS, MAX_WHOLE_FILE
from p4enc.model.settings import ERROR, WARNING
from p4enc.policy.checklists import Checklist
from p4enc.reading.block import Block
from p4enc.reading.reader import Reader
from p4enc.rules.common.rule import Check, Rule
from p4enc.text.bulk import is_plain_text

if TYPE_CHECKING:
    from p4enc.engine.excuses import Excuses


class Hits(NamedTuple):
    """What one check found in one block."""

    rule: Rule
    check: Check
    severity: str
    offsets: list[int]
    is_inherited: bool = False
    old: frozenset[int] = frozenset()  # The offsets whose text an earlier revision had.

    @property
    def origin(self) -> Origin:
        return Origin(self.rule.name, self.rule.checks.index(self.check), self.severity, self.is_inherited)

    def by_age(self) -> Iterator["Hits"]:
        """The new ones, then the old, which only warn."""
        if new := [offset for offset in self.offsets if offset not in self.old] if self.old else self.offsets:
            yield Hits(self.rule, self.check, self.severity, new)
        if len(new) < len(self.offsets):
            yield Hits(self.rule, self.check, WARNING, sorted(self.old.intersection(self.offsets)), is_inherited=True)


class Finder:
    def __init__(self, file: File, checklist: Checklist, in_one_block: bool) -> None:
        self._checklist = checklist
        self._reader = Reader(file, checklist.traits, in_one_block or checklist.needs_whole_file)
        self._size = 0
        self.room = MAX_FINDINGS
        self.excuses: Excuses | None = None

    def blocks(self, piece: bytes, is_last: bool) -> Iterator[Block]:
        self._size += len(piece)
        if self._checklist.needs_whole_file and self._size > MAX_WHOLE_FILE:
            raise CouldNotCheck(
                f"it is over {MAX_WHOLE_FILE >> 20} MiB, the limit for a file that is scanned whole; "
                "split it, or have the policy skip it"
            )
        return self._reader.blocks(piece, is_last)

    def hits(self, block: Block, only: Rule | None = None) -> Iterator[Hits]:
        """Less those that a comment excuses."""
        if self._checklist.traits.settings.allow_inline:
            self.collect_excuses(block)
        found = self._all_hits(block, only)
        return self.excuses.filter(block, found) if self.excuses else found

    def collect_excuses(self, block: Block) -> None:
        if b"p4enc:" in block.data or b"P4ENC:" in block.data:
            from p4enc.engine.excuses import Excuses

            self.excuses = self.excuses or Excuses(block.traits.settings.allow_inline)
            self.excuses.collect(block)

    def _all_hits(self, block: Block, only: Rule | None) -> Iterator[Hits]:
        is_plain = not (block.is_first or block.earlier) and is_plain_text(block.data)
        if block.is_data or (is_plain and self._checklist.passes_plain_text):
            return
        for rule, checks in self._checklist.checks:
            if (only and rule is not only) or not rule.may_find(block):
                continue
            for check, severity in checks:
                found = iter(check.find(block))
                if (first := next(found, None)) is not None:
                    # Past the limit each check still gets a word, so that warnings cannot use up an error's room.
                    offsets = [first, *block.take(found, max(self.room - 1, 0), may_be_errors=severity == ERROR)]
                    self.room -= len(offsets)
                    yield Hits(rule, check, severity, offsets)
