"""Runs the rules over one file as its pieces arrive."""

from collections import Counter
from collections.abc import Callable

from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.model.finding import FileResult, Finding
from p4enc.model.settings import ERROR, WARNING
from p4enc.policy.checklists import Checklist
from p4enc.reading.block import Block
from p4enc.reading.reader import Reader
from p4enc.rules.rule import LINE, WHOLE_MEANING, Check
from p4enc.syntax.languages import PROGRAM_SOURCES
from p4enc.text.encodings import is_plain
from p4enc.text.sniffing import count_controls

MAX_WHOLE_FILE = 64 << 20

# Is shown each finding's fingerprint, and says whether an older revision had it.
Recogniser = Callable[[int], bool]


class DisplayLimit:
    """How many findings to describe. The rest are only counted."""

    def __init__(self, per_rule: int, in_all: int = 1 << 62) -> None:
        self._per_rule = per_rule
        self._left = {ERROR: in_all, WARNING: in_all}

    def left(self, severity: str) -> int:
        return self._left[severity]

    def take(self, severity: str, wanted: int, already_found: int) -> int:
        granted = max(0, min(wanted, self._per_rule - already_found, self._left[severity]))
        self._left[severity] -= granted
        return granted


COUNT_ONLY = DisplayLimit(per_rule=0)


class Inspection:
    def __init__(
        self, file: File, checklist: Checklist, limit: DisplayLimit, recognise: Recogniser | None = None
    ) -> None:
        self.result = FileResult(file.name, [], Counter())
        self._checklist = checklist
        self._limit = limit
        self._recognise = recognise
        self._reader = Reader(file, checklist.traits, checklist.needs_whole_file)
        self._size = 0
        self._passes_as_plain = checklist.passes_plain_ascii
        self._is_settled = False
        self._last_line_found: dict[Check, int] = {}

    def feed(self, piece: bytes, is_last: bool) -> None:
        self._size += len(piece)
        if self._is_settled:
            return
        if self._checklist.needs_whole_file and (self._size > MAX_WHOLE_FILE or not is_last):
            # Plain ASCII needs no scan, so it may pass the limit. A file that has ended within it is not asked.
            self._passes_as_plain = self._passes_as_plain and is_plain(piece)
            if self._size > MAX_WHOLE_FILE and self._passes_as_plain:
                return
            if self._size > MAX_WHOLE_FILE:
                raise CouldNotCheck(
                    f"it is over {MAX_WHOLE_FILE >> 20} MiB, the limit for a file that is scanned whole; "
                    "split it, or have the policy skip it"
                )
        for text in self._reader.blocks(piece, is_last):
            if text.is_first or not (self._checklist.passes_plain_ascii and is_plain(text.data)):
                self._is_settled = self._is_settled or _is_data(text) or self._judge(text)
        if is_last or self._is_settled:
            self.result.findings.sort(key=lambda finding: finding[:2])

    def _judge(self, text: Block) -> bool:
        """Whether the rest of the file no longer matters."""
        claimed: dict[str, set[int]] = {ERROR: set(), WARNING: set()}
        for rule in self._checklist.rules:
            for check in rule.checks:
                offsets = list(check.find(text))
                if not offsets:
                    continue
                severity = WARNING if check.only_warns else text.traits.settings.rules[rule.name]
                if check.scope == LINE:
                    offsets = self._once_a_line(text, check, offsets)
                    if claimed[severity]:
                        offsets = [offset for offset in offsets if offset not in claimed[severity]]
                    claimed[severity].update(offsets)
                    if severity == ERROR:
                        claimed[WARNING].update(offsets)
                self._record(text, rule.name, check, severity, offsets)
                if check.scope == WHOLE_MEANING:
                    return True
        return False

    def _once_a_line(self, text: Block, check: Check, offsets: list[int]) -> list[int]:
        """Only a line longer than a block can be found twice."""
        is_repeat = text.start[1] > 1 and self._last_line_found.get(check) == text.position(offsets[0])[0]
        if text.data.find(b"\n", offsets[-1]) < 0:
            self._last_line_found[check] = text.position(offsets[-1])[0]
        return offsets[1:] if is_repeat else offsets

    def _record(self, text: Block, rule: str, check: Check, severity: str, offsets: list[int]) -> None:
        inherited: list[int] = []
        if self._recognise:
            new: list[int] = []
            for offset in offsets:
                is_old = self._recognise(hash((rule, check.identify(text, offset))))
                (inherited if is_old else new).append(offset)
            offsets = new
        for group, its_severity in ((offsets, severity), (inherited, WARNING)):
            if not group:
                continue
            granted = self._limit.take(its_severity, len(group), self.result.counts[rule, its_severity])
            self.result.counts[rule, its_severity] += len(group)
            for offset in group[:granted]:
                advice = check.describe(text, offset)
                line, column = text.position(offset if advice.offset is None else advice.offset)
                self.result.findings.append(
                    Finding(
                        line,
                        column,
                        rule,
                        its_severity,
                        advice.message,
                        advice.fix,
                        group is inherited,
                        advice.bom_repairs,
                    )
                )


def inspect_whole(file: File, checklist: Checklist, content: bytes, limit: DisplayLimit) -> FileResult:
    inspection = Inspection(file, checklist, limit)
    inspection.feed(content, is_last=True)
    return inspection.result


def _is_data(text: Block) -> bool:
    """A real binary that happens to have a source file's extension, such as .inc or .m."""
    if not text.is_first or text.traits.type.is_textual or text.traits.language not in PROGRAM_SOURCES:
        return False
    controls = count_controls(text.form.head)
    return 0 in text.form.head and controls >= 16 and controls * 20 > len(text.form.head)
