"""Perforce wildcards. P4.Map cannot follow the server's case mode, so the matching is done here."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import AnyStr

from p4enc.model.file import extension_of
from p4enc.model.limits import MAX_PATTERN_LENGTH, MAX_WILDCARDS

_CODE_PAGES = ("cp932", "gbk", "cp949", "cp950", "cp1252", "cp1250", "cp1251", "euc_jp")
_REMEMBERED_FOLDERS = 50_000  # So that an audit's memory does not grow with the depot.
_WILDCARD = re.compile(rb"(\.\.\.|\*|%%[0-9])")


class Pattern:
    def __init__(self, text: bytes) -> None:
        self.text = text
        parts = _WILDCARD.split(text)
        self.literals: list[bytes] = parts[0::2]
        self.wildcards: list[bytes] = parts[1::2]
        self.prefix, self.suffix = parts[0], parts[-1]

    @property
    def extension(self) -> bytes:
        """The extension that every match has, if there is one."""
        return extension_of(self.suffix)

    def matches(self, path: bytes) -> bool:
        if not self.wildcards:
            return path == self.text
        if not (path.startswith(self.prefix) and path.endswith(self.suffix)):
            return False
        if self.wildcards == [b"..."]:
            return len(path) >= len(self.prefix) + len(self.suffix)
        return all(literal in path for literal in self.literals) and self._regex.match(path) is not None

    @cached_property
    def _regex(self) -> re.Pattern[bytes]:
        # The earliest fit of each part leaves the most for the next, so none is ever tried again:
        # a look-ahead and a reference to it make an atomic group in every supported Python.
        def atomic(name: bytes, body: bytes) -> bytes:
            return b"(?=(?P<%s>%s))(?P=%s)" % (name, body, name)

        literals = [re.escape(literal) for literal in self.literals]
        literals[-1] += rb"\Z"
        stretches = [literals[0]]  # The parts between one `...` and the next.
        for index, (wildcard, literal) in enumerate(zip(self.wildcards, literals[1:], strict=True)):
            if wildcard == b"...":
                stretches.append(literal)
            else:
                stretches[-1] += atomic(b"name%d" % index, b"[^/]*?" + literal)
        later = (atomic(b"stretch%d" % index, b".*?" + stretch) for index, stretch in enumerate(stretches[1:]))
        return re.compile(stretches[0] + b"".join(later), re.DOTALL)

    def within(self, folder: bytes) -> list[bytes]:
        """Patterns for what it matches of the paths in this folder, without the folder and its closing slash."""
        parts = re.findall(rb"\.\.\.|%%[0-9]|.", self.text, re.DOTALL)

        def with_skips(places: set[int]) -> set[int]:
            skipped = {at + 1 for at in places if at < len(parts) and _WILDCARD.fullmatch(parts[at])}
            return places | with_skips(skipped) if skipped else places

        places = {0}
        # The server's case mode is not known when a policy is parsed.
        for byte in re.findall(b".", folder.lower(), re.DOTALL):
            live = [(at, parts[at]) for at in with_skips(places) if at < len(parts)]
            places = {at for at, part in live if part == b"..." or (_WILDCARD.fullmatch(part) and byte != b"/")}
            places |= {at + 1 for at, part in live if part.lower() == byte and part != b"*"}
        return [b"".join(parts[at:]) for at in sorted(places) if at < len(parts)]

    def example(self, filler: bytes = b"any") -> bytes:
        """A path that matches."""
        return _WILDCARD.sub(filler, self.text)


def problem_with(pattern: str) -> str | None:
    """Why a pattern that someone typed cannot mean what they wanted."""
    if "\\" in pattern:
        return f"depot paths use forward slashes: write {pattern.replace(chr(92), '/')}"
    if not pattern.startswith("//"):
        return "a pattern is a depot path and starts with //, as in //depot/Game/... or //....cpp"
    if len(pattern) > MAX_PATTERN_LENGTH:
        return f"a pattern may have at most {MAX_PATTERN_LENGTH} characters"
    if "\u2026" in pattern:
        return "it has an ellipsis character (U+2026) where the wildcard is three full stops"
    if "**" in pattern:
        return "** is not a Perforce wildcard: write ... to match across folders"
    if len(_WILDCARD.findall(pattern.encode("utf-8", "replace"))) > MAX_WILDCARDS:
        return f"a pattern may have at most {MAX_WILDCARDS} wildcards"
    if reserved := re.search("[@#]|%(?!40|23|25|2A)", re.sub("%%[0-9]", "", pattern)):
        return f"a pattern takes no revision, and {reserved[0]} in a name is written %{ord(reserved[0]):02X}"
    if pattern.endswith("/"):
        return f"it names a folder, which matches no file: write {pattern}..."
    if re.search("[ ,;]-?//", pattern):
        return "it is several patterns in one: write them as a list, [a, b]"
    if "//" in pattern[1:]:
        return "it has an empty folder name (//), which matches no file"
    if missed := re.fullmatch(r"(//.+)/\.\.\./\*([^/]*)", pattern):
        folder, rest = missed.groups()
        return (
            f"it misses the files directly in {folder}/: write {folder}/...{rest} for all of them, "
            f"or {folder}/*/...{rest} for subfolders only"
        )
    return None


def common_start(texts: Sequence[AnyStr]) -> AnyStr:
    first, last = min(texts), max(texts)
    return first[: next((index for index, character in enumerate(first) if character != last[index]), None)]


def legacy_spellings(text: bytes) -> set[bytes]:
    """How a server that is not unicode-mode knows a UTF-8 pattern's names: in the code page of whoever added them."""
    spellings = set()
    for codec in () if text.isascii() else _CODE_PAGES:
        with suppress(UnicodeError):
            # The server takes a character's second byte for @, and from Windows for the \\ between folders.
            spelling = text.decode().encode(codec).replace(b"@", b"%40")
            spellings |= {spelling, spelling.replace(b"\\", b"/")}
    return spellings


class PatternSet:
    """Which of many patterns match a path, as one bit for each, at little more than the cost of one."""

    def __init__(self, texts: Sequence[bytes], ignore_case: bool = False) -> None:
        """With `ignore_case`, the patterns and the paths come in lower case."""
        self._legacy = [
            (1 << index, Pattern(spelling.lower() if ignore_case else spelling))
            for index, text in enumerate(texts)
            for spelling in legacy_spellings(text)
        ]
        self._by_folder: list[tuple[int, Pattern]] = []
        self._by_name: dict[int, Pattern] = {}
        self._by_extension: dict[bytes, int] = {b"": 0}
        self._folders: dict[bytes, int] = {}
        for index, text in enumerate(texts):
            bit, pattern = 1 << index, Pattern(text)
            extension = pattern.extension
            self._by_extension[extension] = self._by_extension.get(extension, 0) | bit
            whole_folders = text.removesuffix(b"." + extension) if extension else text
            if whole_folders.endswith(b"/..."):
                self._by_folder.append((bit, Pattern(whole_folders)))
            else:
                self._by_folder.append((bit, Pattern(pattern.prefix.rpartition(b"/")[0] + b"/...")))
                self._by_name[bit] = pattern
        self._any_extension = self._by_extension.pop(b"")
        self._need_name = sum(self._by_name)

    def matching(self, path: bytes, extension: bytes) -> int:
        folder = path[: path.rfind(b"/") + 1]
        bits = self._folders.get(folder)
        if bits is None:
            if len(self._folders) > _REMEMBERED_FOLDERS:
                self._folders.clear()
            bits = self._folders[folder] = sum(
                bit for bit, pattern in self._by_folder if folder.startswith(pattern.prefix) and pattern.matches(folder)
            )
        bits &= self._by_extension.get(extension, 0) | self._any_extension
        undecided = bits & self._need_name
        while undecided:
            bit = undecided & -undecided
            undecided ^= bit
            if not self._by_name[bit].matches(path):
                bits ^= bit
        if self._legacy and not path.isascii():
            bits |= sum({bit for bit, pattern in self._legacy if pattern.matches(path)})
        return bits
