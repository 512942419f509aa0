"""Receives files from a source and inspects each, so that every one ends as clean, with findings, or failed."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from p4enc.engine.file_check import Inspection
from p4enc.model.file import File
from p4enc.model.finding import FileResult, Unchecked
from p4enc.model.source import History, Source
from p4enc.policy.checklists import Checklist
from p4enc.text.encodings import is_plain


class Inspector(ABC):
    def __init__(self, wanted: Mapping[File, Checklist]) -> None:
        self._waiting = dict(wanted)
        self._inspection: Inspection | None = None

    @abstractmethod
    def start(self, file: File, checklist: Checklist) -> Inspection: ...

    @abstractmethod
    def on_clean(self) -> None: ...

    @abstractmethod
    def on_findings(self, file: File, checklist: Checklist, result: FileResult) -> None: ...

    @abstractmethod
    def on_failure(self, file: File, failure: Unchecked) -> None: ...

    def run(self, source: Source | History) -> None:
        for file in [file for file, checklist in self._waiting.items() if not checklist.reads_content]:
            self.receive(file, b"", is_last=True)
        if self._waiting:
            source.read(list(self._waiting), self)
        for file in list(self._waiting):
            self.fail(file, "its content never arrived")

    def receive(self, file: File, piece: bytes, is_last: bool) -> None:
        checklist = self._waiting.get(file)
        if checklist is None:
            return  # The rest of a file that has failed.
        if self._inspection is None and is_last and checklist.passes_plain_ascii and is_plain(piece):
            del self._waiting[file]
            self.on_clean()
            return
        try:
            inspection = self._inspection = self._inspection or self.start(file, checklist)
            inspection.feed(piece, is_last)
        except Exception as error:
            self._end_in_failure(file, Unchecked.because_of(error, file.name))
            return
        if is_last:
            self._inspection = None
            del self._waiting[file]
            if inspection.result.counts:
                self.on_findings(file, checklist, inspection.result)
            else:
                self.on_clean()

    def fail(self, file: File, reason: str) -> None:
        self._end_in_failure(file, Unchecked(file.name, reason))

    def _end_in_failure(self, file: File, failure: Unchecked) -> None:
        if self._waiting.pop(file, None) is not None:
            self._inspection = None
            self.on_failure(file, failure)
