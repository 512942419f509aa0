"""Checks one file as its pieces arrive."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from p4enc.engine.filters import DisplayLimit, Overlap
from p4enc.engine.hits import Finder, Hits
from p4enc.engine.inheritance import Inheritance, OldHitsOf
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.model.finding import Cause, FileResult, Finding
from p4enc.policy.checklists import Checklist
from p4enc.reading.block import Block

_EXCERPT_REACH = 150  # Bytes each way from a finding: a wide terminal's worth.


class Earlier(NamedTuple):
    """What a check needs of the revisions that a file was made from."""

    old_hits: Sequence[OldHitsOf] = ()  # For each of them.
    blocks: Sequence[Block] = ()
    history: Sequence[tuple[Block, str]] = ()


NOTHING_EARLIER = Earlier()


class FileCheck:
    def __init__(
        self,
        file: File,
        checklist: Checklist,
        limit: DisplayLimit,
        earlier: Earlier = NOTHING_EARLIER,
        in_one_block: bool = False,
    ) -> None:
        self.file = file
        self.checklist = checklist
        self.earlier = earlier
        self.result = FileResult(file, [], Counter(), by_origin=Counter())
        self.block: Block | None = None  # The last that was judged,
        self.hits: list[Hits] = []  # and what was found in it.
        self._limit = limit
        self._finder = Finder(file, checklist, in_one_block)
        self._overlap = Overlap()
        self._inheritance = Inheritance(earlier.old_hits) if earlier.old_hits else None
        self._may_hide_errors = False

    @property
    def is_data(self) -> bool:
        return self.block is not None and self.block.is_data

    @property
    def is_masked(self) -> bool:
        return self._overlap.is_masked

    def described(self, limit: DisplayLimit) -> "FileCheck":
        """Words the findings of a finished check of one block, which had only counted them."""
        all_hits, self.hits, self._limit = self.hits, [], limit
        self.result = self.result._replace(findings=[], counts=Counter(), by_origin=Counter())
        if self.block:
            self._record(self.block, all_hits)
        self._finish()
        return self

    def feed(self, piece: bytes, is_last: bool) -> None:
        if not self._is_settled:
            for block in self._finder.blocks(piece, is_last):
                if not self._is_settled:
                    self._judge(block)
        if is_last:
            self._finish()

    def _finish(self) -> None:
        if self._may_hide_errors and not self.result.errors:
            raise CouldNotCheck(
                "it has too many findings to tell whether one of them is an error. "
                "Repair or split it, or have the policy skip it"
            )
        findings = self.result.findings
        findings.sort(key=lambda finding: finding[:2])
        if findings and self.block and not self.checklist.traits.settings.allow_inline:
            self._finder.collect_excuses(self.block)  # Only to say why they do not count.
        if excuses := self._finder.excuses:
            for index, finding in enumerate(findings):
                if hint := excuses.why_not_excused(finding.line, finding.rule):
                    message = f"{finding.message} {hint}"  # With a cause of its own, no report folds it away.
                    findings[index] = finding._replace(message=message, cause=Cause(message, finding.advice))
            self.result = self.result._replace(excuses=tuple(excuses.used))

    @property
    def _is_settled(self) -> bool:
        is_refused = self._finder.room <= 0 and self.result.has_uncounted and bool(self.result.errors)
        return self.is_data or self._overlap.is_masked or is_refused

    def _judge(self, block: Block) -> None:
        self.block, self.hits = block, []
        block.earlier, block.history = self.earlier.blocks, self.earlier.history
        found = self._finder.hits(block)
        for hits in self._overlap.filter(block, self._inheritance.marked(block, found) if self._inheritance else found):
            self._record(block, hits.by_age())
            if self._limit.has_plenty(self.result):
                block.has_uncounted, self._finder.room = True, 0
                break
        if block.has_uncounted:
            self.result = self.result._replace(has_uncounted=True)
            self._may_hide_errors |= block.may_hide_errors

    def _record(self, block: Block, all_hits: Iterable[Hits]) -> None:
        findings, counts = self.result.findings, self.result.counts
        for hits in all_hits:
            key = hits.rule.name, hits.severity
            findings += (_describe(block, hits, offset) for offset in self._limit.filter(hits, counts[key]))
            counts[key] += len(hits.offsets)
            self.result.by_origin[hits.origin] += len(hits.offsets)
            self.hits.append(hits)


def check_whole(
    file: File, checklist: Checklist, content: bytes, limit: DisplayLimit, earlier: Earlier = NOTHING_EARLIER
) -> FileCheck:
    check = FileCheck(file, checklist, limit, earlier, in_one_block=True)
    check.feed(content, is_last=True)
    return check


def _describe(block: Block, hits: Hits, offset: int) -> Finding:
    message, advice, span, cause, quotes = hits.check.describe(block, offset)
    start, end = span or (offset, offset)
    line, column = block.position(start)
    excerpt_start, _ = block.excerpt_span(start, _EXCERPT_REACH)
    return Finding(
        line,
        column,
        hits.rule.name,
        hits.severity,
        message,
        advice,
        length=max(1, len(block.decoded(start, end))),
        excerpt=block.excerpt(start, _EXCERPT_REACH),
        excerpt_column=column - len(block.decoded(excerpt_start, start)),
        identity=hits.check.identify(block, offset),
        is_inherited=hits.is_inherited,
        cause=cause,
        check=hits.origin.check,
        quotes=quotes,
    )
