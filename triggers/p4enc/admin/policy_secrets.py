"""What a policy's text gives away, who may read it all the same, and the protections that stop that."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from p4enc.admin.audience import Audience, Person
from p4enc.model.paths import path_text
from p4enc.model.words import listed
from p4enc.perforce.forms import Table
from p4enc.perforce.protections import Protection, may_list_some, may_read, may_write
from p4enc.perforce.server import Server
from p4enc.policy.patterns import Pattern, legacy_spellings

# As init 1.1.0 and earlier wrote a line of someone's source: always with text beyond ASCII, or its escapes.
_SAMPLE = re.compile(rb'(?m)^[ \t]*#   \S.*: ".*(?:[\x80-\xff]|\\[uUx][0-9A-Fa-f]{2}).*"[ \t]*(?:\n|\Z)')
_PATH = re.compile(rb"""(["'])-?(//.+?)\1|(?<![:\w/])(//[^\s,\])]+)""")
_ESCAPE = re.compile(rb"\\u([0-9A-Fa-f]{4})|\\U([0-9A-Fa-f]{8})")
_NAMES_LISTED = 5


def without_samples(text: bytes) -> bytes:
    return _SAMPLE.sub(b"", text)


class Exposure:
    """Of one text, such as all of a policy's revisions, under one protections table."""

    def __init__(self, admin: Server, table: Table, text: bytes, trigger_user: str) -> None:
        self._admin = admin
        self._audience = Audience(admin, table)
        self._trigger_user = trigger_user
        self._text = admin.folded(_ESCAPE.sub(_unescaped, without_samples(text)))
        paths = {found[2] or found[3].rstrip(b":;") for found in _PATH.finditer(self._text)}
        self._folders = [Pattern(folder) for folder in sorted(set(map(_folder_of, paths)) - {b"//..."})]
        self._hidden_from = cache(self._find_hidden)

    def outsiders(self, policy: str | None = None) -> dict[str, str]:
        """Those who may read the policy, or with None any property, each with a path in it that is hidden from them."""
        found = {}
        for person in self._audience.people:
            for host in self._audience.hosts(person):
                protections = self._audience.protections(person, host)
                is_let_in = may_list_some(protections, Pattern(b"//..."))
                reads = may_read(protections, self._admin.folded(policy)) if policy else is_let_in
                if reads and (hidden := self._hidden(person, protections)):
                    found[person.label] = hidden
        return found

    def sealing_rows(self, policy: str) -> list[list[str]]:
        """They shut everyone out, and let back in each reader who may see all that the policy names."""
        rows = [["list", "user", "*", "*", f"-{policy}"], ["read", "user", self._trigger_user, "*", policy]]
        people = [person for person in self._audience.people if person.name != self._trigger_user]
        levels = {person: self._safe_levels(person, self._admin.folded(policy)) for person in people}
        for group in sorted({group for person in people for group in person.groups}):
            members = [person for person in people if group in person.groups]
            shared = [grant for grant in levels[members[0]] if all(grant in levels[member] for member in members)]
            rows += ([level, "group", group, host, policy] for level, host in shared)
            levels |= {person: [grant for grant in levels[person] if grant not in shared] for person in members}
        for person in filter(lambda person: person.name, people):
            rows += ([level, "user", person.name, host, policy] for level, host in levels[person])
        return rows

    def _safe_levels(self, person: Person, policy: bytes) -> list[tuple[str, str]]:
        """What the person may do with the policy today, and from which host, if nothing in it is hidden from them."""
        grants: dict[str, str] = {}
        for host in self._audience.hosts(person):
            protections = self._audience.protections(person, host)
            strictly = self._audience.protections(person, host, with_all_exclusions=True)
            if _is_super(protections):
                # The exclusion takes every level. Only the caller gets back the one that obliterate needs,
                # since such a line keeps its holder an administrator after their own line is deleted.
                level = "admin" if self._admin.folded(person.name) == self._admin.folded(self._admin.user) else "write"
            elif may_read(strictly, policy) and not self._hidden(person, strictly):
                level = "write" if may_write(strictly, policy) else "read"
            else:
                continue
            if grants.get("*") != level:
                grants[host] = level
        return [(level, host) for host, level in grants.items()]

    def _hidden(self, person: Person, protections: tuple[Protection, ...]) -> str | None:
        """Nothing can be kept from a super user."""
        is_trusted = person.name == self._trigger_user or _is_super(protections)
        return None if is_trusted else self._hidden_from(protections)

    def _find_hidden(self, protections: tuple[Protection, ...]) -> str | None:
        grants = [line for line in protections if not line.is_exclusion]
        for folder in (*self._folders, *self._excluded_by_name(protections)):
            # The table may spell a name in a code page. One spelling must be granted, and none taken away.
            spellings = map(Pattern, {folder.text, *legacy_spellings(folder.text)})
            granted = [spelling for spelling in spellings if may_list_some(grants, spelling)]
            if not (granted and all(may_list_some(protections, spelling) for spelling in granted)):
                return path_text(folder.text)
        return None

    def _excluded_by_name(self, protections: Sequence[Protection]) -> Iterator[Pattern]:
        """A comment, or a pattern such as //*/Secret/..., can name a hidden folder without its whole path."""
        for line in protections:
            if line.is_exclusion and not line.level.startswith("=") and line.pattern.suffix == b"":
                name = line.pattern.text.removesuffix(b"...").rstrip(b"/").rpartition(b"/")[2]
                if name and re.search(rb"(?<![\w-])%s(?![\w-])" % re.escape(name), self._text):
                    yield line.pattern


def describe_outsiders(outsiders: dict[str, str]) -> str:
    names = list(outsiders)
    if len(names) > _NAMES_LISTED:
        names[_NAMES_LISTED:] = [f"{len(names) - _NAMES_LISTED:,} more"]
    return f"paths, such as {next(iter(outsiders.values()))}, that the protections hide from {listed(names, 'and')}"


def _is_super(protections: Sequence[Protection]) -> bool:
    for line in reversed(protections):
        if line.is_exclusion and line.pattern.text == b"//..." and not line.level.startswith("="):
            return False
        if line.level == "super" and not line.is_exclusion:
            return True
    return False


def _folder_of(path: bytes) -> bytes:
    """A pattern for what a path gives away. With a wildcard, its last part is no one's name."""
    folder, _, name = path.rpartition(b"/")
    if not (wildcards := Pattern(name)).wildcards:
        return path.rstrip(b"/.") + b"..."
    return folder + b"/" + wildcards.prefix + b"..."


def _unescaped(found: re.Match[bytes]) -> bytes:
    return chr(min(int(found[1] or found[2], 16), 0x10FFFF)).encode("utf-8", "replace")
