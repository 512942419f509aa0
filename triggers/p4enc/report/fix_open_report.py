"""What `fix --open` says. It may repair thousands of files, so what needs a person is grouped by cause."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from p4enc.engine.tally import Tally
from p4enc.model.repair import Declined, LinesLeft, Request, Unproved
from p4enc.model.words import plural
from p4enc.repair.conversion import DoubtfulEncoding, UnknownEncoding
from p4enc.repair.invariant import WouldBreak
from p4enc.repair.source_repair import FileRepair
from p4enc.report import lines
from p4enc.report.console import Console
from p4enc.report.fix_report import FixReport, without_guessed_lines
from p4enc.report.shell import p4enc_word
from p4enc.text.encodings import label

_FILES_A_CAUSE = 10
_FILES_AN_ENCODING = 3


class FixOpenReport(FixReport):
    edits_shown = 3

    def __init__(
        self,
        console: Console,
        request: Request,
        flags: Sequence[str],
        writes: bool,
        locations: Sequence[str],
        change: str | None,
        shows_all: bool,
    ) -> None:
        super().__init__(console, request, ["--open", *flags, *[f"-c {change}"] * bool(change)], writes, shows_all)
        self._flags = flags
        self._locations = locations
        self._counts: Counter[tuple[str, str | None]] = Counter()  # By cause, and the encoding that it suggests.
        self._examples: dict[tuple[str, str | None], list[str]] = defaultdict(list)
        self._suggested: Counter[str] = Counter()
        self._has_list = False
        self._left_alone = self._with_findings = 0

    def show(self, outcome: FileRepair) -> None:
        original, (draft, declined, is_refused), _, _ = outcome
        self._hold_repair(outcome)
        self._left_alone += bool(declined) and draft is original
        self._with_findings += bool(draft.findings)
        self.is_unfinished |= is_refused or bool(draft.errors)
        # Lost text is never merely counted, and with --all nothing is.
        listed = [reason for reason in declined if self._shows_all or isinstance(reason, LinesLeft | Unproved)]
        for reason in without_guessed_lines(listed):
            self._open_list()
            self.say(*self._declined_lines(outcome, reason, draft is original))
        for reason in [reason for reason in declined if reason not in listed][:1]:
            cause, codec = _cause_of(reason), _suggested_by(reason)
            self._counts[cause, codec] += 1
            if self._counts[cause, codec] <= _shown_for(codec):
                self._examples[cause, codec] += self._declined_lines(outcome, reason, draft is original)
        self._suggested.update(filter(None, map(_suggested_by, declined[:1])))

    def _open_list(self) -> None:
        if not self._has_list:
            self.say("These files need a look:")
        self._has_list = True

    def close_with_totals(self, tally: Tally, files_open: int) -> None:
        for (cause, codec), count in sorted(self._counts.items(), key=lambda item: item[0][0]):
            self._open_list()
            self.say(*self._examples[cause, codec])
            if count > _shown_for(codec):
                like = f" that look like {label(codec)}" if codec else ", for the same reason"
                self.say(f"... and {plural(count - _shown_for(codec), 'more file')}{like}. To list them, add --all.")
        self.say(*lines.closing_lines(tally))
        if self._repaired and (self._has_list or tally.unchecked):
            self.say("")
        self.show_repairs()
        self.say(f"{self._total}, {self._left_alone:,} left alone, {tally.skipped.total():,} skipped.")
        suggested = self._suggested
        self._suggest([codec for codec, count in suggested.most_common() if count * 10 >= suggested.total()])
        if self._with_findings:
            # audit has no use for a workspace.
            flags = [flag for flag in self._flags if not flag.startswith("--client")]
            self.say(f"Findings remain in {plural(self._with_findings, 'file')}.")
            purpose = "After the submit, to list them" if self._repaired or files_open else "To list them"
            for location in self._locations:
                self.say(f"  {purpose}, run: {' '.join(['p4enc audit', *flags, p4enc_word(location)])}")
        self._offer_to_write(self._locations)

    def _suggest(self, codecs: Sequence[str]) -> None:
        named = self._request.candidates
        if set(codecs) - set(named):
            wider = self._request._replace(source=",".join(dict.fromkeys([*named, *codecs])), insists=False)
            self.say(f"To see what more encodings would repair, run: {self._command(self._locations, wider, False)}")

    def show_changelist(self, number: str, files: int, p4_flags: Sequence[str]) -> None:
        p4 = " ".join(["p4", *p4_flags])
        self.say(f"Change {number} holds {plural(files, 'file')}. It is not submitted. Build and test it first.")
        self.say(f"  To check it, run: {' '.join(['p4enc precheck', *self._flags])} -c {number}")
        self.say(f"  To submit it, run: {p4} submit -c {number}")
        self.say(f"  To revert all of it, run: {p4} revert -c {number} //...")


def _cause_of(reason: Declined) -> str:
    """Reasons that differ only in a line or a count are one cause."""
    if isinstance(reason, WouldBreak):
        return reason.rule
    return re.sub(r"(?<=line )[\d,]*\d|\d[\d,]* errors?", "", str(reason))


def _suggested_by(reason: Declined) -> str | None:
    if isinstance(reason, UnknownEncoding):
        return reason.evidence.wide_ranking(within=0)[0].codec
    return reason.doubt.rival if isinstance(reason, DoubtfulEncoding) and not reason.doubt.is_close else None


def _shown_for(codec: str | None) -> int:
    return _FILES_AN_ENCODING if codec else _FILES_A_CAUSE
