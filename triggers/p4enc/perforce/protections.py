"""The server leaves out files that an account may not list, and says nothing. This finds where."""

import fnmatch
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from p4enc.model.file import path_text
from p4enc.perforce.server import Record, Server, text_of
from p4enc.policy.checklists import Checklists
from p4enc.policy.model import settings_from
from p4enc.policy.patterns import Pattern
from p4enc.syntax.kinds import KINDS, TABLE

WRITE_LEVELS = ("write", "=write", "owner", "admin", "super")
_EVERYTHING = Pattern(b"//...")
_FILLER = b"~any~"


class Protection(NamedTuple):
    level: str
    pattern: Pattern
    is_exclusion: bool


def protection_from(server: Server, record: Record) -> Protection:
    return Protection(text_of(record["perm"]), Pattern(server.folded(record["depotFile"])), "unmap" in record)


def own_protections(server: Server, admin: Server | None = None) -> list[Protection] | None:
    """None when the table is empty, and everyone may do everything.

    With dm.protects.hide=1 an account is not shown its own exclusions, but a super user (`admin`) is.
    """
    records = (admin and admin.attempt("protects", "-u", server.user)[0]) or server.run("protects")
    lines = [protection_from(server, record) for record in records if _is_for_this_host(server, record)]
    return [line for line in lines if is_about_files(line.level)] if records else None


def is_about_files(level: str) -> bool:
    """The others are about stream specs, and the table itself."""
    return "streamspec" not in level and level != "owner"


def _is_for_this_host(server: Server, record: Record) -> bool:
    """Worked out here, because Perforce documents `protects -h` as for super users only."""
    hosts = text_of(record["host"]).replace("[", "").replace("]", "").split(",")
    return "*" in hosts or any(_is_at(server.info["clientAddress"].strip("[]"), host) for host in hosts)


def _is_at(address: str, host: str) -> bool:
    import ipaddress  # Few tables name hosts, and it would cost every submit 3 ms.

    try:
        return ipaddress.ip_address(address) in ipaddress.ip_network(host.lstrip("*"), strict=False)
    except ValueError:
        return fnmatch.fnmatchcase(address, host)


def _has_right(right: str, protections: Sequence[Protection], path: bytes) -> bool:
    for level, pattern, is_exclusion in reversed(protections):
        # A right such as =read is given and taken alone. Excluding any other level takes every right away.
        if level.startswith("="):
            decides = level == f"={right}"
        else:
            decides = is_exclusion or {"list": True, "read": level != "list", "write": level in WRITE_LEVELS}[right]
        if decides and pattern.matches(path):
            return not is_exclusion
    return False


may_list, may_read, may_write = (partial(_has_right, right) for right in ("list", "read", "write"))


def may_list_some(protections: Sequence[Protection], region: Pattern) -> bool:
    return any(may_list(protections, path) for path in _granted_examples(protections, region))


def may_write_some(protections: Sequence[Protection]) -> bool:
    return any(may_write(protections, path) for path in _granted_examples(protections, _EVERYTHING))


def _granted_examples(protections: Sequence[Protection], region: Pattern) -> Iterator[bytes]:
    grants = (line.pattern for line in protections if not line.is_exclusion)
    paths = (path for grant in grants for path in (_filled_from(region, grant), *_overlaps(region, grant)))
    return filter(region.matches, paths)


def _filled_from(region: Pattern, other: Pattern) -> bytes:
    """A path in the region, with the other's folder for each `*`."""
    pairs = zip_longest(region.text.split(b"/"), other.example(_FILLER).split(b"/"), fillvalue=b"")
    names = [theirs if own == b"*" and theirs else own for own, theirs in pairs]
    return Pattern(b"/".join(names).rstrip(b"/")).example(_FILLER)


def describe_blind_spot(
    server: Server, protections: Sequence[Protection] | None, checklists: Checklists, user: str | None = None
) -> str | None:
    """What is wrong and how to mend it, if the policy checks a path that the account cannot list."""
    user = user or server.user
    for region in _doubtful_regions(protections) if protections is not None else ():
        is_blind = any(not may_list(protections or (), path) for path in checked_examples(region, checklists))
        if is_blind and _takes_submits(server, region):
            where = path_text(region.text)
            spelled = f'"{where}"' if " " in where else where
            mend = f"Add this as the last line of the protections table: read user {user} * {spelled}"
            if region is _EVERYTHING:
                return (
                    f"the account '{user}' can list only part of the depot, so files elsewhere would pass unseen. "
                    f"{mend} (or, in the policy, skip: true for //... and skip: false for what it can see)"
                )
            return (
                f"the account '{user}' cannot list {where}, so files there would pass unseen. "
                f'{mend} (or add to the policy\'s paths: {{match: "{where}", skip: true}})'
            )
    return None


def _takes_submits(server: Server, region: Pattern) -> bool:
    """Not in a spec or remote depot, which are often hidden. `depots` would leave a hidden one out."""
    depot, is_whole, _ = region.prefix[2:].partition(b"/")
    forms = server.attempt("depot", "-o", depot)[0] if is_whole else []
    return not any(isinstance(form, dict) and text_of(form["Type"]) in ("spec", "remote") for form in forms)


def _doubtful_regions(protections: Sequence[Protection]) -> Iterator[Pattern]:
    for line in reversed(protections):
        if line.level.startswith("="):
            continue
        if line.pattern.text == _EVERYTHING.text:
            if not line.is_exclusion:
                return
            break
        if line.is_exclusion:
            yield line.pattern
    yield _EVERYTHING


def checked_examples(region: Pattern, checklists: Checklists) -> Iterator[bytes]:
    return (path for path in examples(region, checklists) if is_checked(path, checklists))


def is_checked(path: bytes, checklists: Checklists) -> bool:
    settings = settings_from(checklists.assignments(path))
    return not settings.skip and any(map(settings.is_on, settings.rules))


def examples(region: Pattern, checklists: Checklists) -> Iterator[bytes]:
    """Made-up paths in a region: some for each policy pattern that overlaps it."""
    texts = {match.pattern.lower() if checklists.ignore_case else match.pattern for match in checklists.policy.matches}
    named = {name for entry in checklists.policy.entries for name in entry.kinds}
    kinds = [*{kind.language: kind for kind in reversed(TABLE)}.values(), *(KINDS[name] for name in sorted(named))]
    extensions = [b"", *(b"." + name.encode() for kind in kinds for name in kind.extensions.split()[:1])]
    seen = set()
    for other in (_EVERYTHING, *map(Pattern, sorted(texts))):
        if not (other.prefix.startswith(region.prefix) or region.prefix.startswith(other.prefix)):
            continue
        for path in _overlaps(region, other, extensions):
            if path not in seen and region.matches(path) and other.matches(path):
                seen.add(path)
                yield path


def _overlaps(one: Pattern, other: Pattern, extensions: Sequence[bytes] = (b"",)) -> Iterator[bytes]:
    for first, second in ((one, other), (other, one)):
        example = first.example(_FILLER)
        spliced = example.removesuffix(first.suffix) + second.example(_FILLER).removeprefix(second.prefix)
        for path in (example, spliced):
            yield from (path + extension for extension in extensions)
