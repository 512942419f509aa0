"""A parsed policy."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from p4enc.model.settings import Settings
from p4enc.syntax.kinds import Kind

RULE_PREFIX = "rules."


class PathMatch(NamedTuple):
    pattern: bytes
    is_exclusion: bool
    place: str


class Assignment(NamedTuple):
    value: Any
    place: str


class Entry(NamedTuple):
    matches: tuple[PathMatch, ...]
    languages: frozenset[str]  # Empty for every file.
    assignments: Mapping[str, Assignment]  # By policy key; a rule's key has RULE_PREFIX.
    starts_afresh: bool = False  # It drops what earlier entries have set.
    within: int = 0  # If not 0, it applies only where the entry this many places before it does.
    kinds: frozenset[str] = frozenset()  # Empty for every file.

    def takes(self, kind: Kind) -> bool:
        return (not self.languages or kind.language in self.languages) and (not self.kinds or kind.name in self.kinds)


class Bypass(NamedTuple):
    tag: str
    groups: tuple[str, ...]


class Policy(NamedTuple):
    location: str | None
    entries: tuple[Entry, ...]
    read_file: Callable[[str], bytes]  # Reads a font from where the policy itself came.
    contact: str | None = None
    bypass: Bypass | None = None
    exempt_users: tuple[str, ...] = ()
    extensions: tuple[tuple[bytes, Kind], ...] = ()  # Those that it gives to a language or a kind.

    @property
    def matches(self) -> list[PathMatch]:
        return [match for entry in self.entries for match in entry.matches]

    @property
    def font_files(self) -> list[str]:
        fonts = (entry.assignments["font"].value for entry in self.entries if "font" in entry.assignments)
        return sorted({font for font in fonts if isinstance(font, str)})

    def limited_to(self, paths: Sequence[bytes]) -> "Policy":
        """Skips all but the part of the depot that the trigger was installed on."""
        if not paths:
            return self
        place = "the trigger's --path"
        return self.skipping([PathMatch(b"//...", False, place), *(PathMatch(path, True, place) for path in paths)])

    def skipping(self, matches: Sequence[PathMatch]) -> "Policy":
        entry = Entry(tuple(matches), frozenset(), {"skip": Assignment(True, matches[0].place)})
        return self._replace(entries=(*self.entries, entry))


def settings_from(assignments: Mapping[str, Assignment]) -> Settings:
    rules, fields = {}, {}
    for key, (value, _) in assignments.items():
        if key.startswith(RULE_PREFIX):
            rules[key.removeprefix(RULE_PREFIX)] = value
        else:
            fields[key.replace("-", "_")] = value
    return Settings(rules, **fields)
