"""A file's content and type part-way through a repair, judged by the same rules as everything else."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from p4enc.engine.file_check import COUNT_ONLY, DisplayLimit, inspect_whole
from p4enc.model.file import File
from p4enc.model.finding import FileResult
from p4enc.model.settings import ERROR
from p4enc.policy.checklists import Checklists
from p4enc.reading.block import Block
from p4enc.reading.reader import Reader
from p4enc.text.encodings import UTF8_BOM
from p4enc.text.sniffing import wide_codec

_LINE = re.compile(rb"[^\r\n]+")


class Declined(Exception):
    """Why a repair is left to a person."""


class Edit(NamedTuple):
    offset: int  # In the draft's `text`.
    length: int
    replacement: bytes


class Draft:
    def __init__(
        self, file: File, content: bytes, checklists: Checklists, steps: Sequence[str] = (), size: int = 0
    ) -> None:
        self.file = file
        self.content = content
        self.steps = steps
        self.size = size  # How many bytes the steps have touched.
        self._checklists = checklists
        self.checklist = checklists.of(file)
        self.traits = self.checklist.traits

    @cached_property
    def text(self) -> Block:
        return self.read_as(self.traits.settings.encoding)

    @cached_property
    def counts(self) -> Counter[tuple[str, str]]:
        return self.inspect(COUNT_ONLY).counts

    @property
    def errors(self) -> Counter[str]:
        return Counter({rule: count for (rule, severity), count in self.counts.items() if severity == ERROR})

    def inspect(self, limit: DisplayLimit) -> FileResult:
        return inspect_whole(self.file, self.checklist, self.content, limit)

    def changed(self, content: bytes, step: str, size: int) -> "Draft":
        return Draft(self.file, content, self._checklists, (*self.steps, step), self.size + size)

    def retyped(self, base: str, extra_modifiers: str = "") -> "Draft":
        file = self.file._replace(type=self.traits.type.respelled(base, extra_modifiers).encode())
        return Draft(file, self.content, self._checklists, self.steps, self.size)

    def read_as(self, codec: str | None) -> Block:
        """The text, if the path's encoding were this."""
        traits = self.traits._replace(settings=self.traits.settings._replace(encoding=codec))
        # Keywords stay expanded here, so that offsets in the text are offsets in the file.
        traits = traits._replace(type=traits.type._replace(modifiers=""))
        return next(Reader(self.file, traits, in_one_block=True).blocks(self.content, is_last=True))

    def edited(self, edits: Sequence[Edit], step: str) -> "Draft":
        """Unchanged if the edits cannot be placed for certain, as in a damaged or mistyped wide file."""
        wide = wide_codec(self.content)
        try:
            body = self.content.decode(wide, "surrogatepass").encode("utf-8", "surrogatepass") if wide else self.content
        except UnicodeDecodeError:
            return self
        dropped_bom = len(UTF8_BOM) * (body.count(UTF8_BOM) - self.text.data.count(UTF8_BOM))
        if _LINE.findall(self.text.data) != _LINE.findall(body, dropped_bom):
            return self
        # The text has other line ends than the content, so edits are carried over line by line.
        lines = zip(_LINE.finditer(self.text.data), _LINE.finditer(body, dropped_bom), strict=True)
        pieces: list[bytes] = []
        copied, (in_text, in_body) = 0, next(lines)
        for offset, length, replacement in edits:
            while offset > in_text.end():
                in_text, in_body = next(lines)
            start = in_body.start() + offset - in_text.start()
            pieces += (body[copied:start], replacement)
            copied = start + length
        body = b"".join((*pieces, body[copied:]))
        content = body.decode("utf-8", "surrogatepass").encode(wide, "surrogatepass") if wide else body
        return self.changed(content, step, sum(max(edit.length, len(edit.replacement)) for edit in edits))
