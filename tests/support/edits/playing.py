"""Plays an edit in memory: check, `fix --write`, check. The workspace has LineEnd win."""

from pathlib import Path

from p4enc.engine.tally import Tally
from p4enc.model.file import File, LocalCopy
from p4enc.model.repair import Request
from p4enc.repair.source_repair import repair_source
from support.edits.case import is_utf16, text_of
from support.edits.judge import Played
from support.judging import checklists_for
from support.memory_depot import MemoryDepot

CHECKLISTS = checklists_for("utf8")


def type_of(content):
    return "utf16" if is_utf16(content) else "text"


def play(case, folder, insists=False):
    location = Path(folder, case.file)
    location.write_bytes(case.new)
    errors = _errors(_depot(case, location))
    tally, request = Tally(lambda result: None), Request(insists=insists)
    plans = [outcome.plan for outcome in repair_source(_depot(case, location), CHECKLISTS, request, tally, None, None)]
    _raise_crashes(tally)
    fixed = plans[0].draft.content if plans else case.new
    location.write_bytes(fixed)
    status = max(tally.exit_status, int(any(plan.declined for plan in plans)))
    return Played(errors, fixed, status, errors if fixed == case.new else _errors(_depot(case, location)))


def _depot(case, location):
    depot, content = MemoryDepot(), location.read_bytes()
    revisions = [depot.revision(case.file, _stored(old), type_of(old)) for old in (case.older, case.old) if old]
    local = LocalCopy(str(location), "win", in_workspace=True)
    action = b"edit" if revisions else b"add"
    file = File(b"//depot/" + case.file.encode(), type_of(content).encode(), action, local=local)
    depot.contents[file], depot.parents[file] = content, revisions[-1:]
    depot.opened.append(file)
    depot.history = lambda newest: [(revision, revision.revision.decode()) for revision in reversed(revisions)]
    return depot


def _stored(content):
    return text_of(content).encode() if is_utf16(content) else content.replace(b"\r\n", b"\n")


def _errors(depot):
    tally, findings = depot.check(CHECKLISTS)
    _raise_crashes(tally)
    return {finding.rule for finding in findings if finding.severity == "error"}


def _raise_crashes(tally):
    for failure in tally.unchecked:
        raise failure.crash or AssertionError(failure.reason)
