"""What `fix` says of each file, and at the end."""

from collections.abc import Iterator, Sequence

from p4enc.engine.repair.as_needed import asks_to_convert
from p4enc.engine.repair.conversion import DoubtfulEncoding, TwoReadings, UnknownEncoding
from p4enc.engine.repair.source_repair import Outcome
from p4enc.engine.tally import Tally
from p4enc.model.repair import Declined, Request
from p4enc.model.words import plural
from p4enc.report import lines
from p4enc.report.advice import fix_command, retype_command
from p4enc.report.console import Console
from p4enc.report.formats.text import TextReport
from p4enc.report.preview import preview_lines
from p4enc.text.encodings import is_valid, label
from p4enc.text.ranking import excerpt

_READINGS_SHOWN = 3


class FixReport(TextReport):
    def __init__(self, console: Console, request: Request, fix_flags: Sequence[str], writes: bool) -> None:
        super().__init__(console, fix_flags)
        self._request = request
        self._writes = writes
        self._repaired = 0
        self.is_unfinished = False  # Errors wait for --write or a new type, or a conversion was declined.

    def show(self, outcome: Outcome) -> None:
        original, (draft, declined, is_refused), is_retyped = outcome
        self._show_repair(outcome)
        if draft.traits.type != original.traits.type and not is_retyped:
            new_type = draft.file.type.decode()
            command = retype_command(original.file, new_type)
            self.say(
                f"{original.file.name}: it needs the file type {new_type}."
                + (f" When it is open, run: {command}" if command else "")
            )
            self.is_unfinished |= outcome.waits_for_type
        for reason in declined:
            for line in self._declined_lines(outcome, reason, is_left_alone=is_refused and draft is original):
                self.say(line)
        self.is_unfinished |= is_refused and asks_to_convert(self._request)

    def _show_repair(self, outcome: Outcome) -> None:
        original, (draft, _, _), is_retyped = outcome
        is_rewritten = draft.content != original.content
        if is_rewritten or is_retyped:
            steps = [*dict.fromkeys(draft.steps), *[f"change its type to {draft.file.type.decode()}"] * is_retyped]
            self.say(f"{original.file.name}: {'; '.join(steps)}")
            for line in self._preview(outcome) if is_rewritten else ():
                self.say(line)
            self._repaired += 1
            self.is_unfinished |= bool(original.errors) and not self._writes

    def _preview(self, outcome: Outcome) -> Iterator[str]:
        return preview_lines(outcome.original, outcome.plan.draft)

    def _command(self, names: Sequence[str], request: Request, writes: bool, flags: Sequence[str] = ()) -> str:
        return fix_command(names, request, [*self.fix_flags, *flags, *["--insist"] * request.insists], writes)

    def _declined_lines(self, outcome: Outcome, reason: Declined, is_left_alone: bool) -> Iterator[str]:
        """With the readings to choose from, if there are any, and the command for each."""
        names, request = [outcome.original.file.name], self._request
        yield f"{names[0]}: {'left alone' if is_left_alone else 'no more was repaired'}: {reason}."
        if isinstance(reason, TwoReadings):
            for codec, text in reason.readings.items():
                yield f"  as {label(codec)}: {text[:200]}"
                choice = request._replace(ambiguous_as=codec)
                yield f"    if that is right, run: {self._command(names, choice, self._writes)}"
        elif isinstance(reason, DoubtfulEncoding):
            line, rival, _, is_whole_file = reason.doubt
            for codec in (rival, reason.codec):
                yield f"  as {label(codec)}: {excerpt(line, codec)}"
                if not (is_whole_file or codec == reason.codec):
                    yield f"    if that is right, type this line again in {label(reason.codec)} or ASCII."
                elif is_valid(line, codec):
                    choice = request._replace(source=codec, insists=reason.evidence.choose([codec])[1] is not None)
                    yield f"    if that is right, run: {self._command(names, choice, self._writes)}"
        elif isinstance(reason, UnknownEncoding):
            codecs = [reading.codec for reading in reason.evidence.wide_ranking[:_READINGS_SHOWN]]
            line = reason.evidence.telling_line(*codecs)
            for index, codec in enumerate(codec for codec in codecs if codec == codecs[0] or is_valid(line, codec)):
                rank = "less likely" if index else "likeliest"
                yield f"  as {label(codec)} ({rank}, --from {codec}): {excerpt(line, codec)}"
            command = self._command(names, request._replace(source=codecs[0]), writes=False)
            yield f"  To see how it reads as {label(codecs[0])}, run: {command}"

    def close(self, tally: Tally, locations: Sequence[str], change: str | None) -> None:
        for line in lines.closing_lines(tally):
            self.say(line)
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
