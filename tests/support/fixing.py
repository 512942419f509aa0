"""An edit of one file in, and what the gate finds and `fix` makes of it out. It all happens in memory."""

from functools import cache
from typing import NamedTuple
from unittest import mock

from p4enc.engine.tally import Tally
from p4enc.model.file import File, LocalCopy
from p4enc.model.repair import Request
from p4enc.repair.source_repair import repair_source
from support.edits.case import is_utf16, text_of
from support.judging import checklists_for
from support.memory_depot import MemoryDepot

_checklists = cache(checklists_for)


class Fixed(NamedTuple):
    findings: list  # Before the repair.
    content: bytes
    type: str
    steps: tuple[str, ...]
    reasons: list[str]  # Why more was not done.


def fixed(name, old, new, type="text", preset="utf8", entry="", charset="utf-8", **request):
    """`old` is None for an added file. `request` has the fields of `Request`."""
    depot, checklists = MemoryDepot(), _checklists(preset, entry)
    earlier = []
    if old is not None:
        earlier = [depot.revision(name, *((text_of(old).encode(), "utf16") if is_utf16(old) else (old, "text")))]
    local = LocalCopy(name, "unix", charset, in_workspace=True)
    file = File(b"//depot/" + name.encode(), type.encode(), b"edit" if earlier else b"add", local=local)
    depot.contents[file], depot.parents[file] = new, earlier
    depot.opened.append(file)
    (checked, findings), tally = depot.check(checklists), Tally(lambda result: None)
    with mock.patch("p4enc.repair.source_repair.why_unwritable", lambda location: None):
        plans = [each.plan for each in repair_source(depot, checklists, Request(**request), tally, None, None)]
    for failure in (*checked.unchecked, *tally.unchecked):
        raise failure.crash or AssertionError(failure.reason)
    if not plans:
        return Fixed(findings, new, type, (), [])
    draft, declined, _ = plans[0]
    return Fixed(findings, draft.content, draft.file.type.decode(), draft.steps, list(map(str, declined)))
