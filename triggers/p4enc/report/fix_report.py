"""What `fix` says of each file, and at the end."""

from collections.abc import Sequence

from p4enc.engine.repair.conversion import TwoReadings, UnknownEncoding
from p4enc.engine.repair.source_repair import Outcome
from p4enc.engine.tally import Tally
from p4enc.model.repair import Declined, Request
from p4enc.model.words import plural
from p4enc.report import lines
from p4enc.report.advice import fix_command, retype_command
from p4enc.report.console import Console
from p4enc.report.formats.text import TextReport
from p4enc.report.preview import preview_lines
from p4enc.text.encodings import label
from p4enc.text.readings import likely_encoding


class FixReport(TextReport):
    def __init__(self, console: Console, request: Request, fix_flags: Sequence[str], writes: bool) -> None:
        super().__init__(console, fix_flags)
        self._request = request
        self._writes = writes
        self._repaired = 0
        self.is_unfinished = False  # Errors wait for --write or a new type, or a conversion was declined.

    def show(self, outcome: Outcome) -> None:
        original, (draft, declined, is_refused), is_retyped = outcome
        name, new_type = original.file.name, draft.file.type.decode()
        is_rewritten = draft.content != original.content
        steps = [*dict.fromkeys(draft.steps), *[f"change its type to {new_type}"] * is_retyped]
        if is_rewritten or is_retyped:
            self.say(f"{name}: {'; '.join(steps)}")
            for line in preview_lines(original, draft) if is_rewritten else ():
                self.say(line)
            self._repaired += 1
            self.is_unfinished |= bool(original.errors) and not self._writes
        if draft.traits.type != original.traits.type and not is_retyped:
            command = retype_command(original.file, new_type)
            self.say(
                f"{name}: it needs the file type {new_type}." + (f" When it is open, run: {command}" if command else "")
            )
            self.is_unfinished |= outcome.waits_for_type
        for reason in declined:
            self.say(f"{name}: {'left alone' if is_refused else 'no more was repaired'}: {reason}.")
            self._show_choices(outcome, reason)
        self.is_unfinished |= is_refused and self._request.target is not None

    def _show_choices(self, outcome: Outcome, reason: Declined) -> None:
        def command(request: Request, writes: bool) -> str:
            return fix_command([outcome.original.file.name], request, self.fix_flags, writes)

        if isinstance(reason, TwoReadings):
            for codec, text in reason.readings.items():
                self.say(f"  as {label(codec)}: {text[:200]}")
                self.say(
                    f"    if that is right, run: {command(self._request._replace(ambiguous_as=codec), self._writes)}"
                )
        elif isinstance(reason, UnknownEncoding) and (codec := likely_encoding(outcome.original.document.lines) or ""):
            self.say(
                f"  To see how it reads as {label(codec)}, run: {command(self._request._replace(source=codec), False)}"
            )

    def close(self, tally: Tally, locations: Sequence[str], change: str | None) -> None:
        for line in lines.closing_lines(tally):
            self.say(line)
        repaired = plural(self._repaired, "file") + (" repaired" if self._writes else " can be repaired")
        skipped = f", {tally.skipped.total():,} skipped" if tally.skipped else ""
        self.say(f"{repaired}{skipped}" + (f"; left for you: {lines.totals(tally)}." if tally.counts else "."))
        if self._repaired and not self._writes:
            flags = [*self.fix_flags, *([f"-c {change}"] if change else [])]
            command = fix_command(locations, self._request, flags, writes=True)
            self.say(f"If the text is right, run: {command}" if len(command) < 500 else "To save, add --write.")
