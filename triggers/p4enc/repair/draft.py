"""A file's content and type part-way through a repair, judged by the same rules as everything else."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from p4enc.content.encodings import UTF8_BOM
from p4enc.content.reader import Reader
from p4enc.content.sniffing import wide_codec
from p4enc.content.text import Text
from p4enc.files import File
from p4enc.findings import FileResult
from p4enc.inspection import COUNT_ONLY, Allowance, inspect_whole
from p4enc.policy.settings import ERROR
from p4enc.profiles import Profiles

_LINE = re.compile(rb"[^\r\n]+")


class Declined(Exception):
    """Why a repair is left to a person."""


class Edit(NamedTuple):
    offset: int  # In the draft's `text`.
    length: int
    replacement: bytes


class Draft:
    def __init__(
        self, file: File, content: bytes, profiles: Profiles, steps: Sequence[str] = (), size: int = 0
    ) -> None:
        self.file = file
        self.content = content
        self.steps = steps
        self.size = size  # How many bytes the steps have touched.
        self._profiles = profiles
        self.profile = profiles.of(file)
        self.subject = self.profile.subject

    @cached_property
    def text(self) -> Text:
        return self.read_as(self.subject.settings.encoding)

    @cached_property
    def counts(self) -> Counter[tuple[str, str]]:
        return self.inspect(COUNT_ONLY).counts

    @property
    def errors(self) -> Counter[str]:
        return Counter({rule: count for (rule, severity), count in self.counts.items() if severity == ERROR})

    def inspect(self, allowance: Allowance) -> FileResult:
        return inspect_whole(self.file, self.profile, self.content, allowance)

    def changed(self, content: bytes, step: str, size: int) -> "Draft":
        return Draft(self.file, content, self._profiles, (*self.steps, step), self.size + size)

    def retyped(self, base: str, extra_modifiers: str = "") -> "Draft":
        file = self.file._replace(type=self.subject.type.respelled(base, extra_modifiers).encode())
        return Draft(file, self.content, self._profiles, self.steps, self.size)

    def read_as(self, codec: str | None) -> Text:
        """The text, if the path's encoding were this."""
        subject = self.subject._replace(settings=self.subject.settings._replace(encoding=codec))
        # Keywords stay expanded here, so that offsets in the text are offsets in the file.
        subject = subject._replace(type=subject.type._replace(modifiers=""))
        return next(Reader(self.file, subject, in_one_block=True).blocks(self.content, is_last=True))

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
