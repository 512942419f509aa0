"""Receives files from a source and checks each, so that every one ends as plain, checked or failed."""

from collections.abc import Callable, Mapping

from p4enc.engine.file_check import FileCheck
from p4enc.model.file import File
from p4enc.model.finding import Unchecked
from p4enc.model.source import History, Source
from p4enc.policy.checklists import Checklist
from p4enc.text.plain import is_plain_text


class Intake:
    def __init__(
        self,
        wanted: Mapping[File, Checklist],
        start: Callable[[File, Checklist], FileCheck],
        on_checked: Callable[[FileCheck], None],
        on_failure: Callable[[File, Unchecked], None],
        take_plain: Callable[[File, bytes], bool] = lambda _file, _content: True,
    ) -> None:
        """`take_plain` is offered each file that no rule objects to as it stands. It can have it checked anyway."""
        self._waiting = dict(wanted)
        self._start = start
        self._on_checked = on_checked
        self._on_failure = on_failure
        self._take_plain = take_plain
        self._check: FileCheck | None = None

    def run(self, source: Source | History, kept: Mapping[File, bytes] | None = None) -> None:
        """`kept` has the content of files that need not be read again."""
        for file, checklist in list(self._waiting.items()):
            content = kept.get(file) if kept else None
            if content is not None or not checklist.reads_content:
                self.receive(file, content or b"", is_last=True)
        if self._waiting:
            source.read(list(self._waiting), self)
        for file in list(self._waiting):
            self.fail(file, "its content never arrived")

    def receive(self, file: File, piece: bytes, is_last: bool) -> None:
        checklist = self._waiting.get(file)
        if checklist is None:
            return  # The rest of a file that has failed.
        is_plain_file = self._check is None and is_last and checklist.passes_plain_text and is_plain_text(piece)
        if is_plain_file and self._take_plain(file, piece):
            del self._waiting[file]
            return
        try:
            check = self._check = self._check or self._start(file, checklist)
            check.feed(piece, is_last)
        except Exception as error:
            self._end_in_failure(file, Unchecked.because_of(error, file.name))
            return
        if is_last:
            self._check = None
            del self._waiting[file]
            self._on_checked(check)

    def fail(self, file: File, reason: str) -> None:
        self._end_in_failure(file, Unchecked(file.name, reason))

    def _end_in_failure(self, file: File, failure: Unchecked) -> None:
        if self._waiting.pop(file, None) is not None:
            self._check = None
            self._on_failure(file, failure)
