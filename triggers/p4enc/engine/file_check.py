"""Runs the rules over one file as its pieces arrive."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from p4enc.engine.filters import DisplayLimit, Hits, Inheritance, OldHits, Overlap
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.model.finding import Cause, FileResult, Finding
from p4enc.model.limits import MAX_FINDINGS, MAX_WHOLE_FILE
from p4enc.model.settings import ERROR
from p4enc.policy.checklists import Checklist
from p4enc.reading.block import Block
from p4enc.reading.reader import Reader
from p4enc.text.bulk import is_plain_text

if TYPE_CHECKING:
    from p4enc.engine.excuses import Excuses


_EXCERPT_REACH = 150


class Ancestry(NamedTuple):
    """What a check needs of the revisions that a file was made from."""

    old_hits: Sequence[Iterable[OldHits]] = ()  # For each of them.
    blocks: Sequence[Block] = ()
    lineage: Sequence[tuple[Block, str]] = ()


NO_ANCESTRY = Ancestry()


class FileCheck:
    def __init__(
        self,
        file: File,
        checklist: Checklist,
        limit: DisplayLimit,
        ancestry: Ancestry = NO_ANCESTRY,
        in_one_block: bool = False,
    ) -> None:
        self.file = file
        self.checklist = checklist
        self.ancestry = ancestry
        self.result = FileResult(file, [], Counter(), by_origin=Counter())
        self.block: Block | None = None  # The last that was judged,
        self.hits: list[Hits] = []  # and what was found in it.
        self._limit = limit
        self._reader = Reader(
            file, checklist.traits, in_one_block or checklist.needs_whole_file or bool(ancestry.blocks)
        )
        self._overlap = Overlap()
        self._excuses: Excuses | None = None
        self._size = 0
        self._room = MAX_FINDINGS
        self._may_hide_errors = False
        self.is_data = False

    @property
    def is_masked(self) -> bool:
        return self._overlap.is_masked

    def described(self, limit: DisplayLimit) -> "FileCheck":
        """Words the findings of a finished check of one block, which had only counted them."""
        all_hits, self.hits, self._limit = self.hits, [], limit
        self.result = self.result._replace(findings=[], counts=Counter(), by_origin=Counter())
        if self.block:
            self.record(self.block, all_hits)
        self._finish()
        return self

    def feed(self, piece: bytes, is_last: bool) -> None:
        self._size += len(piece)
        if self.checklist.needs_whole_file and self._size > MAX_WHOLE_FILE:
            raise CouldNotCheck(
                f"it is over {MAX_WHOLE_FILE >> 20} MiB, the limit for a file that is scanned whole; "
                "split it, or have the policy skip it"
            )
        if not self._is_settled:
            for block in self._reader.blocks(piece, is_last):
                if not self._is_settled:
                    self._judge(block)
        if is_last:
            self._finish()

    def _finish(self) -> None:
        if self._may_hide_errors:
            self._require_an_error()
        findings = self.result.findings
        findings.sort(key=lambda finding: finding[:2])
        if findings and self.block and not self.checklist.traits.settings.allow_inline:
            self._collect_excuses(self.block)  # Only to say why they do not count.
        if self._excuses:
            for index, finding in enumerate(findings):
                if hint := self._excuses.why_not_excused(finding.line, finding.rule):
                    message = f"{finding.message} {hint}"  # With a cause of its own, no report folds it away.
                    findings[index] = finding._replace(message=message, cause=Cause(message, finding.advice))
            self.result = self.result._replace(excuses=tuple(self._excuses.used))

    def _require_an_error(self) -> None:
        if not self.result.errors:
            raise CouldNotCheck(
                "it has too many findings to tell whether one of them is an error. "
                "Repair or split it, or have the policy skip it"
            )

    @property
    def _is_settled(self) -> bool:
        is_refused = self._room <= 0 and self.result.has_uncounted and bool(self.result.errors)
        return self.is_data or self._overlap.is_masked or is_refused

    def _judge(self, block: Block) -> None:
        checklist, ancestry = self.checklist, self.ancestry
        block.memory = self.block.memory if self.block else block.memory
        self.block, self.hits = block, []
        self.is_data = block.is_binary and not block.traits.type.is_textual  # It only shares a text file's extension.
        if self.is_data:
            return
        block.earlier, block.lineage = ancestry.blocks, ancestry.lineage
        if checklist.traits.settings.allow_inline:
            self._collect_excuses(block)
        if not (block.is_first or block.earlier) and checklist.passes_plain_text and is_plain_text(block.data):
            return
        found = self._find(block)
        if first := next(found, None):
            found = chain([first], found)
            found = self._overlap.filter(block, self._excuses.filter(block, found) if self._excuses else found)
            self.record(block, self._inheritance.filter(block, found) if ancestry.old_hits else found)
        if block.has_uncounted:
            self.result = self.result._replace(has_uncounted=True)
            self._may_hide_errors |= block.may_hide_errors

    @cached_property
    def _inheritance(self) -> Inheritance:
        return Inheritance(self.ancestry.old_hits)

    def _collect_excuses(self, block: Block) -> None:
        if b"p4enc:" in block.data or b"P4ENC:" in block.data:
            from p4enc.engine.excuses import Excuses

            self._excuses = self._excuses or Excuses(block.traits.settings.allow_inline)
            self._excuses.collect(block)

    def _find(self, block: Block) -> Iterator[Hits]:
        for rule, checks in self.checklist.checks:
            if not rule.may_find(block):
                continue
            for check, severity in checks:
                found = iter(check.find(block))
                if (first := next(found, None)) is not None:
                    # Past the limit each check still gets a word, so that warnings cannot use up an error's room.
                    offsets = [first, *block.take(found, max(self._room - 1, 0), may_be_errors=severity == ERROR)]
                    self._room -= len(offsets)
                    yield Hits(rule, check, severity, offsets)
                    if self._limit.has_plenty(self.result):
                        block.has_uncounted, self._room = True, 0
                        return

    def record(self, block: Block, all_hits: Iterable[Hits]) -> None:
        findings, counts = self.result.findings, self.result.counts
        for hits in all_hits:
            key = hits.rule.name, hits.severity
            findings += (_describe(block, hits, offset) for offset in self._limit.filter(hits, counts[key]))
            counts[key] += len(hits.offsets)
            self.result.by_origin[hits.origin] += len(hits.offsets)
            self.hits.append(hits)


def check_whole(
    file: File, checklist: Checklist, content: bytes, limit: DisplayLimit, ancestry: Ancestry = NO_ANCESTRY
) -> FileCheck:
    check = FileCheck(file, checklist, limit, ancestry, in_one_block=True)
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
