"""Everyone whom a protections table lets in, and what each may see. Only a super user can ask this."""

from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from p4enc.perforce.forms import Table
from p4enc.perforce.protections import Protection
from p4enc.perforce.server import Server, text_of
from p4enc.policy.patterns import Pattern

ANY_HOST = "*"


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


class Audience:
    def __init__(self, admin: Server, table: Table) -> None:
        self._admin = admin
        self._lines = [
            _Line(kind == "group", self._folded(name), host, self._protection(level, path))
            for level, kind, name, host, path in table.rows
            if "streamspec" not in level and level != "owner"
        ]
        self.people = list(self._people())

    def hosts(self, person: Person) -> list[str]:
        return list(dict.fromkeys([ANY_HOST, *(line.host for line in self._lines_of(person))]))

    def protections(self, person: Person, host: str, with_all_exclusions: bool = False) -> tuple[Protection, ...]:
        """Host patterns may overlap, so what is safe from one is known only `with_all_exclusions`."""
        return tuple(
            line.protection
            for line in self._lines_of(person)
            if line.host in (ANY_HOST, host) or (with_all_exclusions and line.protection.is_exclusion)
        )

    def _lines_of(self, person: Person) -> Iterator[_Line]:
        user, groups = [self._folded(person.name)], list(map(self._folded, person.groups))
        for line in self._lines:
            names = groups if line.is_for_group else user
            if line.name in names or ("*" in line.name and any(fnmatchcase(name, line.name) for name in names)):
                yield line

    def _people(self) -> Iterator[Person]:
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
