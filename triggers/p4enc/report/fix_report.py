"""What `fix`, `fix --open` and `fix --undo` say.

First comes what needs a person, then the repairs that change text, then those that do not.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from p4enc.engine.filters import SHOWN_PER_RULE
from p4enc.engine.tally import Tally
from p4enc.model.english import line_spans, plural
from p4enc.model.finding import FileResult, Finding
from p4enc.model.repair import Declined, LinesLeft, Request, Unproved
from p4enc.repair.backups import FixRun
from p4enc.repair.conversion import DoubtfulEncoding, TwoReadings, UnknownEncoding
from p4enc.repair.invariant import WouldBreak
from p4enc.repair.planning import asks_to_convert
from p4enc.repair.source_repair import FileRepair
from p4enc.repair.undo import UndoneFile
from p4enc.report import lines
from p4enc.report.advice import change_flags, fix_command, retype_command
from p4enc.report.console import Console, Style, joined, parts_of, styled
from p4enc.report.escaping import p4enc_word
from p4enc.report.formats.text import TextReport
from p4enc.report.preview import change_lines, guessed_changes, preview_lines, samples
from p4enc.report.report import Spool
from p4enc.text.encodings import is_valid, label
from p4enc.text.ranking import excerpt

_READINGS_SHOWN = 3  # More would bury the likeliest.
_LONGEST_READING = 200  # Characters: enough to tell sense from nonsense.
_LONGEST_COMMAND = 500  # Characters. A longer one came from a wildcard, and is easier typed again than copied.
_TEXTS_SHOWN = 60  # In a file. Each restored text is different, so each needs a look, but no one reads more.
_NAME_RULE = "non-ascii-name"  # It is about no text, and a folder of such files would bury what is.
_FILES_A_CAUSE = 10  # Enough to see what they share.
_FILES_AN_ENCODING = 3  # Each takes several lines, and one command settles them all.
_LEAST_SHARE = 0.1  # Of the files that suggest an encoding. A rarer one is likely a wrong guess.


class FixReport(TextReport):
    edits_shown = 20  # In a file. These are alike, such as quotes in comments.

    def __init__(
        self,
        console: Console,
        request: Request,
        fix_flags: Sequence[str],
        writes: bool,
        shows_all: bool = False,
        locations: Sequence[str] = (),
        change: str | None = None,
    ) -> None:
        self._change_flags = [f"-c {change}"] if change else []
        super().__init__(console, fix_flags)
        self._locations = locations
        self._request = request
        self._writes = writes
        self._shows_all = self.lists_each = shows_all
        self._repaired = 0
        self._of_text, self._of_form = LineSpool(), LineSpool()
        self._odd_names: dict[str, list[str]] = defaultdict(list)  # By severity.
        self.is_unfinished = False  # Errors or damage remain on the disk, or a conversion was declined.

    def add(self, result: FileResult) -> None:
        if not self._shows_all:
            for rule, severity in result.counts:
                if rule == _NAME_RULE:
                    self._odd_names[severity].append(result.name)
            result = result._replace(
                findings=[finding for finding in result.findings if finding.rule != _NAME_RULE],
                by_origin=Counter({key: count for key, count in result.by_origin.items() if key.rule != _NAME_RULE}),
            )
        super().add(result)

    def show(self, outcome: FileRepair) -> None:
        original, (draft, declined, is_refused), is_retyped, _ = outcome
        self._hold_repair(outcome)
        if draft.traits.type != original.traits.type and not is_retyped:
            new_type = draft.file.type.decode()
            command = retype_command(original.file, new_type)
            self.say(
                f"{original.file.name}: it needs the file type {new_type}."
                + (f" When it is open, run: {command}" if command else "")
            )
            self.is_unfinished |= outcome.waits_for_type
        for reason in _without_guessed_lines(declined):
            self.say(*self._declined_lines(outcome, reason, is_left_alone=is_refused and draft is original))
        self.say(*_lines_left(outcome))
        self.is_unfinished |= is_refused and asks_to_convert(self._request)

    def _hold_repair(self, outcome: FileRepair) -> None:
        original, (draft, _, _), is_retyped, _ = outcome
        self.is_unfinished |= outcome.leaves_damage or (original.has_damage and not self._writes)
        is_rewritten = draft.content != original.content
        if not (is_rewritten or is_retyped):
            return
        self._repaired += 1
        self.is_unfinished |= bool(original.errors) and not self._writes
        steps = list(dict.fromkeys(draft.steps))
        if is_retyped:
            steps.append(f"change its type to {draft.file.type.decode()}")
        heading = f"{original.file.name}: {'; '.join([*steps, *samples(draft)])}"
        limit = self._limit(_TEXTS_SHOWN if original.has_damage else self.edits_shown)
        preview = preview_lines(original, draft, limit) if is_rewritten else iter(())
        if first := next(preview, None):
            self._of_text.extend(chain([heading, first], preview))
        else:
            self._of_form.extend([heading])

    def _limit(self, usual: int) -> int | None:
        return None if self._shows_all else usual

    def show_repairs(self) -> None:
        """Those that have been held back."""
        spools, self._of_text, self._of_form = (self._of_text, self._of_form), LineSpool(), LineSpool()
        self.console.lines(chain(*spools))

    def _command(self, names: Sequence[str], request: Request, writes: bool, flags: Sequence[str] = ()) -> str:
        return fix_command(names, request, [*self.fix_flags, *flags], writes)

    def _command_for(self, outcome: FileRepair, request: Request, writes: bool) -> str:
        file = outcome.original.file
        return self._command([file.name], request, writes, [] if outcome.has_history else change_flags(file))

    def _declined_lines(self, outcome: FileRepair, reason: Declined, is_left_alone: bool) -> Iterator[str]:
        """With the readings to choose from, if there are any, and the command for each."""
        request = self._request
        yield f"{outcome.original.file.name}: {'left alone' if is_left_alone else 'not repaired'}: {reason}."
        if isinstance(reason, Unproved):
            yield from change_lines(guessed_changes(outcome.plan.draft, reason.edits), self._limit(_TEXTS_SHOWN))
            if not self._shows_all and (numbers := _unshown_guesses(reason)):
                yield f"  The guesses are on {line_spans(numbers)}."
            yield f"  If that is right, run: {self._command_for(outcome, Request(insists=True), writes=True)}"
        elif isinstance(reason, LinesLeft):
            yield "  Type that text again, or copy it from a file that still has it."
        elif isinstance(reason, TwoReadings):
            for codec, text in reason.readings.items():
                yield f"  as {label(codec)}: {text[:_LONGEST_READING]}"
                choice = request._replace(ambiguous_as=codec)
                yield f"    if that is right, run: {self._command_for(outcome, choice, self._writes)}"
        elif isinstance(reason, DoubtfulEncoding):
            line, rival, _, is_whole_file = reason.doubt
            for codec in (rival, reason.codec):
                yield f"  as {label(codec)}: {excerpt(line, codec)}"
                if not (is_whole_file or codec == reason.codec):
                    yield f"    if that is right, type this line again in {label(reason.codec)} or ASCII."
                elif is_valid(line, codec):
                    choice = request._replace(source=codec, insists=reason.evidence.choose([codec])[1] is not None)
                    yield f"    if that is right, run: {self._command_for(outcome, choice, self._writes)}"
        elif isinstance(reason, UnknownEncoding):
            codecs = [reading.codec for reading in reason.evidence.wide_ranking()[:_READINGS_SHOWN]]
            line = reason.evidence.telling_line(*codecs)
            for index, codec in enumerate(codec for codec in codecs if codec == codecs[0] or is_valid(line, codec)):
                rank = "less likely" if index else "likeliest"
                yield f"  as {label(codec)} ({rank}, --from {codec}): {excerpt(line, codec)}"
            command = self._command_for(outcome, request._replace(source=codecs[0]), writes=False)
            yield f"  To see how it reads as {label(codecs[0])}, run: {command}"

    def finish(self, tally: Tally) -> None:
        for severity, (name, *others) in self._odd_names.items():
            more = f" {plural(len(others), 'more file')} too: to list them, add --all." if others else ""
            message = f"Its path is not ASCII. Rename it (P4V: Rename/Move), which fix never does.{more}"
            self.say(lines.headline(name, Finding(1, 1, _NAME_RULE, severity, "", ""), message))
        self.say(*lines.closing_lines(tally))
        self.show_repairs()
        skipped = f", {tally.skipped.total():,} skipped" if tally.skipped else ""
        self.say(f"{self._total}{skipped}" + (f"; left for you: {lines.totals(tally)}." if tally.counts else "."))
        self._offer_to_write(self._change_flags)

    def offer_to_undo(self) -> None:
        flags = [flag for flag in self.fix_flags if flag.startswith(("--port ", "--client "))]
        self.say(f"To undo it, run: {' '.join(['p4enc fix --undo', *flags])}")

    @property
    def _total(self) -> str:
        return plural(self._repaired, "file") + (" repaired" if self._writes else " can be repaired")

    def _offer_to_write(self, flags: Sequence[str] = ()) -> None:
        if self._repaired and not self._writes:
            command = self._command(self._locations, self._request, True, flags)
            is_short = len(command) < _LONGEST_COMMAND
            self.say(f"If the text is right, run: {command}" if is_short else "To save, add --write.")


def _without_guessed_lines(declined: Sequence[Declined]) -> Iterator[Declined]:
    """Nobody is told to type a line again that is shown with a guess."""
    guesses = [edit for reason in declined if isinstance(reason, Unproved) for edit in reason.edits]
    guessed = {edit.line for edit in guesses} - {edit.line for edit in guesses if edit.leaves_damage}
    for reason in declined:
        if not isinstance(reason, LinesLeft):
            yield reason
        elif rest := set(reason.lines) - guessed:
            yield LinesLeft(rest)


def _unshown_guesses(reason: Unproved) -> set[int]:
    """The lines of them all, if the preview may leave some out."""
    return {edit.line for edit in reason.edits} if len(reason.edits) > _TEXTS_SHOWN else set()


def _lines_left(outcome: FileRepair) -> Iterator[str]:
    """Where there are too many findings to describe each."""
    draft, declined, _ = outcome.plan
    if draft.findings <= SHOWN_PER_RULE:
        return
    listed = {line for reason in declined if isinstance(reason, LinesLeft) for line in reason.lines}
    listed.update(line for reason in declined if isinstance(reason, Unproved) for line in _unshown_guesses(reason))
    by_rule = defaultdict(set)
    for rule, line in draft.places():
        by_rule[rule].add(line)
    for rule, numbers in by_rule.items():
        if len(numbers) > SHOWN_PER_RULE and not numbers <= listed:
            yield f"{draft.file.name}: {rule} is left on {line_spans(numbers)}."


class LineSpool(Spool):
    """Lines for people, which keep their styles."""

    def extend(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.append(json.dumps([(text, style.name) for text, style in parts_of(line)]) + "\n")

    def __iter__(self) -> Iterator[str]:
        with self._file as file:
            file.seek(0)
            for line in file:
                yield joined(*(styled(text, Style[name]) for text, name in json.loads(line)))


class FixOpenReport(FixReport):
    """It may repair thousands of files, so what needs a person is grouped by cause."""

    edits_shown = 3

    def start(self) -> None:
        super().start()
        self._reading_flags, self.fix_flags = self.fix_flags, ["--open", *self.fix_flags, *self._change_flags]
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
        for reason in _without_guessed_lines(listed):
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

    def finish(self, tally: Tally, files_open: int = 0) -> None:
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
        self._suggest([codec for codec, count in suggested.most_common() if count >= _LEAST_SHARE * suggested.total()])
        if self._with_findings:
            # audit has no use for a workspace.
            flags = [flag for flag in self._reading_flags if not flag.startswith("--client")]
            self.say(f"Findings remain in {plural(self._with_findings, 'file')}.")
            purpose = "After the submit, to list them" if self._repaired or files_open else "To list them"
            for location in self._locations:
                self.say(f"  {purpose}, run: {' '.join(['p4enc audit', *flags, p4enc_word(location)])}")
        self._offer_to_write()

    def _suggest(self, codecs: Sequence[str]) -> None:
        named = self._request.candidates
        if set(codecs) - set(named):
            wider = self._request._replace(source=",".join(dict.fromkeys([*named, *codecs])), insists=False)
            self.say(f"To see what more encodings would repair, run: {self._command(self._locations, wider, False)}")

    def show_changelist(self, number: str, files: int, p4_flags: Sequence[str]) -> None:
        p4 = " ".join(["p4", *p4_flags])
        self.say(f"Change {number} holds {plural(files, 'file')}. It is not submitted. Build and test it first.")
        self.say(f"  To check it, run: {' '.join(['p4enc precheck', *self._reading_flags])} -c {number}")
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


def undone_lines(result: UndoneFile, run: FixRun) -> list[str]:
    entry = result.entry
    if not result.obstacle:
        with_type = f", with the type {entry.type_before}" if entry.type_before else ""
        return [f"{entry.location}: " + (f"put back{with_type}" if result.is_changed else "already as it was")]
    lines = [f"{entry.location}: left alone: {result.obstacle.rstrip('.')}."]
    if entry.type_before:
        lines.append(f"  Its type was {entry.type_before}.")
    if entry.copy:
        lines.append(f"  Its saved copy is: {run.folder / entry.copy}")
    return lines
