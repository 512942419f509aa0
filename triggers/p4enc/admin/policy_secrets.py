"""What a policy's text gives away, who may read it all the same, and the protections that stop that."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from p4enc.model.file import path_text
from p4enc.perforce.forms import TableForm
from p4enc.perforce.protections import Protection, is_about_files, may_list_some, may_read, may_write, may_write_some
from p4enc.perforce.server import Server, text_of
from p4enc.policy.patterns import Pattern, legacy_spellings
from p4enc.report.lines import some_of

ANY_HOST = "*"
# As init 1.1.0 and earlier wrote a line of someone's source: always with text beyond ASCII, or its escapes.
_SAMPLE = re.compile(rb'(?m)^[ \t]*#   \S.*: ".*(?:[\x80-\xff]|\\[uUx][0-9A-Fa-f]{2}).*"[ \t]*(?:\n|\Z)')
_PATH = re.compile(rb"""(["'])-?(//.+?)\1|(?<![:\w/])(//[^\s,\])]+)""")
_ESCAPE = re.compile(rb"\\u([0-9A-Fa-f]{4})|\\U([0-9A-Fa-f]{8})")
_NAMES_LISTED = 5  # Enough to show what kind of people they are.


class Person(NamedTuple):
    """With no name, one who could be made tomorrow: in no group, or put in just one."""

    name: str
    groups: frozenset[str]
    label: str


class _Line(NamedTuple):
    is_for_group: bool
    name: str
    host: str
    protection: Protection


class _People:
    """Everyone whom a protections table lets in, and what each may see. Only a super user can ask this."""

    def __init__(self, admin: Server, table: TableForm) -> None:
        self._admin = admin
        self._lines = [
            _Line(kind == "group", self._folded(name), host, self._protection(level, path))
            for level, kind, name, host, path in table.rows
            if is_about_files(level)
        ]
        # A large site has thousands of people and of lines, so no one is tried against each line.
        self._places: dict[tuple[bool, str], list[int]] = defaultdict(list)
        for place, line in enumerate(self._lines):
            self._places[line.is_for_group, line.name].append(place)
        self._wildcards = [(is_group, name) for is_group, name in self._places if "*" in name]
        self._places_for = cache(self._find_places)
        self.everyone = list(self._everyone())

    def hosts(self, person: Person) -> list[str]:
        return list(dict.fromkeys([ANY_HOST, *(line.host for line in self._lines_of(person))]))

    def protections(self, person: Person, host: str, with_all_exclusions: bool = False) -> tuple[Protection, ...]:
        """Host patterns may overlap, so what is safe from one is known only `with_all_exclusions`."""
        return tuple(
            line.protection
            for line in self._lines_of(person)
            if line.host in (ANY_HOST, host) or (with_all_exclusions and line.protection.is_exclusion)
        )

    def _lines_of(self, person: Person) -> list[_Line]:
        groups = (self._places_for(True, group) for group in person.groups)
        return [self._lines[place] for place in sorted(self._places_for(False, person.name).union(*groups))]

    def _find_places(self, is_group: bool, name: str) -> set[int]:
        """In the table, of the lines for one user or group."""
        name = self._folded(name)
        matching = (each for each in self._wildcards if each[0] == is_group and fnmatchcase(name, each[1]))
        return set(self._places.get((is_group, name), ())).union(*(self._places[each] for each in matching))

    def _everyone(self) -> Iterator[Person]:
        of_user, of_group = defaultdict(set), defaultdict[str, set[str]](set)
        for record in self._admin.run("groups"):
            group, member = text_of(record["group"]), text_of(record.get("user", ""))
            of_group.setdefault(group, set())
            if record.get("isSubGroup") == b"1":
                of_group[member].add(group)
            if record.get("isUser") == b"1":
                of_user[self._folded(member)].add(group)

        def with_parents(groups: set[str]) -> frozenset[str]:
            wider = groups.union(*(of_group.get(group, ()) for group in groups))
            return frozenset(groups) if wider == groups else with_parents(wider)

        named = [line.name for line in self._lines if not line.is_for_group and "*" not in line.name]
        users = [*named, *of_user, *(text_of(record["User"]) for record in self._admin.run("users"))]
        for key, user in sorted({self._folded(user): user for user in users}.items()):
            yield Person(user, with_parents(of_user[key]), user)
        for group in sorted(of_group):
            yield Person("", with_parents({group}), f"a new member of {group}")
        yield Person("", frozenset(), "a new user")

    def _protection(self, level: str, path: str) -> Protection:
        return Protection(level, Pattern(self._admin.folded(path.removeprefix("-"))), path.startswith("-"))

    def _folded(self, name: str) -> str:
        return text_of(self._admin.folded(name))


def without_samples(text: bytes) -> bytes:
    return _SAMPLE.sub(b"", text)


class Exposure:
    """Of one text, such as all of a policy's revisions, under one protections table."""

    def __init__(self, admin: Server, table: TableForm, text: bytes, trigger_user: str, place: str = "") -> None:
        """`place` is the policy's own path, which everyone is told."""
        self._admin = admin
        self._place = admin.folded(place)
        self._people = _People(admin, table)
        self._trigger_user = trigger_user
        self._text = admin.folded(_ESCAPE.sub(_unescaped, without_samples(text)))
        paths = {found[2] or found[3].rstrip(b":;") for found in _PATH.finditer(self._text)}
        self._folders = [Pattern(folder) for folder in sorted(set(map(_folder_of, paths)) - {b"//..."})]
        self._hidden_from = cache(self._find_hidden)

    def outsiders(self, policy: str | None = None) -> dict[str, str]:
        """Those who may read the policy, or with None any property, each with a path in it that is hidden from them."""
        found = {}
        for person in self._people.everyone:
            for host in self._people.hosts(person):
                protections = self._people.protections(person, host)
                is_let_in = may_list_some(protections, Pattern(b"//..."))
                reads = may_read(protections, self._admin.folded(policy)) if policy else is_let_in
                if reads and (hidden := self._hidden(person, protections)):
                    found[person.label] = hidden
        return found

    def sealing_rows(self, policy: str) -> list[list[str]]:
        """They shut everyone out, and let back in each reader who may see all that the policy names."""
        rows = [["list", "user", "*", "*", f"-{policy}"], ["read", "user", self._trigger_user, "*", policy]]
        levels = {person: self._safe_levels(person, self._admin.folded(policy)) for person in self._others}
        return [*rows, *self._granting_rows(levels, policy)]

    def shut_out(self, policy: str) -> dict[Person, list[str]]:
        """Those who may submit but not read the policy, each with the hosts from which it has no secret for them."""
        found: dict[Person, list[str]] = {}
        for person in self._others:
            for host in self._people.hosts(person):
                protections = self._people.protections(person, host)
                if may_write_some(protections) and not may_read(protections, self._admin.folded(policy)):
                    hosts = found.setdefault(person, [])
                    if ANY_HOST not in hosts and not self._hidden(person, self._people.protections(person, host, True)):
                        hosts.append(host)
        return found

    def opening_rows(self, policy: str) -> list[list[str]]:
        """They let in those who are shut out for no reason that is in the policy."""
        shut_out, folded = self.shut_out(policy), self._admin.folded(policy)
        levels = {person: [("read", host) for host in shut_out.get(person, ())] for person in self._others}
        readers = {person for person in levels if may_read(self._people.protections(person, ANY_HOST, True), folded)}
        needy = {person: grants for person, grants in levels.items() if person not in readers}
        if needy and all(grants == [("read", ANY_HOST)] for grants in needy.values()):
            return [["read", "user", "*", ANY_HOST, policy]]
        return self._granting_rows(needy, policy)

    @property
    def _others(self) -> list[Person]:
        return [person for person in self._people.everyone if person.name != self._trigger_user]

    @staticmethod
    def _granting_rows(levels: dict[Person, list[tuple[str, str]]], policy: str) -> list[list[str]]:
        """To a whole group where all its members get the same."""
        rows: list[list[str]] = []
        people = list(levels)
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
        for host in self._people.hosts(person):
            protections = self._people.protections(person, host)
            strictly = self._people.protections(person, host, with_all_exclusions=True)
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
                is_known = line.pattern.matches(self._place)
                if name and not is_known and re.search(rb"(?<![\w-])%s(?![\w-])" % re.escape(name), self._text):
                    yield line.pattern


def describe_outsiders(outsiders: dict[str, str]) -> str:
    example = next(iter(outsiders.values()))
    return f"paths, such as {example}, that the protections hide from {some_people(list(outsiders))}"


def some_people(names: list[str]) -> str:
    return some_of(names, _NAMES_LISTED)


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
