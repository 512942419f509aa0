"""What `fix` says: first what needs a person, then the repairs that change text, then those that do not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from p4enc.engine.filters import SHOWN_PER_RULE
from p4enc.engine.tally import Tally
from p4enc.model.repair import Declined, LinesLeft, Request, Unproved
from p4enc.model.words import line_spans, plural
from p4enc.repair.conversion import DoubtfulEncoding, TwoReadings, UnknownEncoding
from p4enc.repair.planning import asks_to_convert
from p4enc.repair.source_repair import FileRepair
from p4enc.report import lines
from p4enc.report.advice import change_flags, fix_command, retype_command
from p4enc.report.console import Console
from p4enc.report.formats.text import TextReport
from p4enc.report.preview import change_lines, guessed_changes, preview_lines, samples
from p4enc.report.report import LineSpool
from p4enc.text.encodings import is_valid, label
from p4enc.text.ranking import excerpt

_READINGS_SHOWN = 3
_TEXTS_SHOWN = 1000  # Each restored text is different, so each needs a look. No one reads more than this in a file.


class FixReport(TextReport):
    edits_shown = 20  # In a file. These are alike, such as quotes in comments.

    def __init__(
        self, console: Console, request: Request, fix_flags: Sequence[str], writes: bool, shows_all: bool = False
    ) -> None:
        super().__init__(console, fix_flags)
        self._request = request
        self._writes = writes
        self._shows_all = self.lists_each = shows_all
        self._repaired = 0
        self._of_text, self._of_form = LineSpool(), LineSpool()
        self.is_unfinished = False  # Errors or damage remain on the disk, or a conversion was declined.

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
        for reason in without_guessed_lines(declined):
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
        for line in chain(*spools):
            self.say(line)

    def _command(self, names: Sequence[str], request: Request, writes: bool, flags: Sequence[str] = ()) -> str:
        return fix_command(names, request, [*self.fix_flags, *flags, *["--insist"] * request.insists], writes)

    def _command_for(self, outcome: FileRepair, request: Request, writes: bool) -> str:
        file = outcome.original.file
        return self._command([file.name], request, writes, [] if outcome.has_past else change_flags(file))

    def _declined_lines(self, outcome: FileRepair, reason: Declined, is_left_alone: bool) -> Iterator[str]:
        """With the readings to choose from, if there are any, and the command for each."""
        request = self._request
        yield f"{outcome.original.file.name}: {'left alone' if is_left_alone else 'not repaired'}: {reason}."
        if isinstance(reason, Unproved):
            yield from change_lines(guessed_changes(outcome.plan.draft, reason.edits), self._limit(_TEXTS_SHOWN))
            yield f"  If that is right, run: {self._command_for(outcome, Request(insists=True), writes=True)}"
        elif isinstance(reason, LinesLeft):
            yield "  Type that text again, or copy it from a file that still has it."
        elif isinstance(reason, TwoReadings):
            for codec, text in reason.readings.items():
                yield f"  as {label(codec)}: {text[:200]}"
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

    def close(self, tally: Tally, locations: Sequence[str], change: str | None) -> None:
        for line in lines.closing_lines(tally):
            self.say(line)
        self.show_repairs()
        skipped = f", {tally.skipped.total():,} skipped" if tally.skipped else ""
        self.say(f"{self._total}{skipped}" + (f"; left for you: {lines.totals(tally)}." if tally.counts else "."))
        self._offer_to_write(locations, [f"-c {change}"] if change else [])

    def offer_to_undo(self) -> None:
        flags = [flag for flag in self.fix_flags if flag.startswith(("--port ", "--client "))]
        self.say(f"To undo it, run: {' '.join(['p4enc fix --undo', *flags])}")

    @property
    def _total(self) -> str:
        return plural(self._repaired, "file") + (" repaired" if self._writes else " can be repaired")

    def _offer_to_write(self, locations: Sequence[str], flags: Sequence[str] = ()) -> None:
        if self._repaired and not self._writes:
            command = self._command(locations, self._request, True, flags)
            self.say(f"If the text is right, run: {command}" if len(command) < 500 else "To save, add --write.")


def without_guessed_lines(declined: Sequence[Declined]) -> Iterator[Declined]:
    """Nobody is told to type a line again that is shown with a guess."""
    guesses = [edit for reason in declined if isinstance(reason, Unproved) for edit in reason.edits]
    guessed = {edit.line for edit in guesses} - {edit.line for edit in guesses if edit.leaves_damage}
    for reason in declined:
        if not isinstance(reason, LinesLeft):
            yield reason
        elif rest := set(reason.lines) - guessed:
            yield LinesLeft(rest)


def _lines_left(outcome: FileRepair) -> Iterator[str]:
    """Where there are too many findings to describe each."""
    draft, declined, _ = outcome.plan
    if draft.findings <= SHOWN_PER_RULE:
        return
    listed = {line for reason in declined if isinstance(reason, LinesLeft) for line in reason.lines}
    by_rule = defaultdict(set)
    for rule, line in draft.places():
        by_rule[rule].add(line)
    for rule, numbers in by_rule.items():
        if len(numbers) > SHOWN_PER_RULE and not numbers <= listed:
            yield f"{draft.file.name}: {rule} is left on {line_spans(numbers)}."
