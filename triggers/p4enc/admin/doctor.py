"""Runs every check."""

from collections.abc import Iterator

from p4enc.admin import access_checks, coverage_checks, policy_checks, secrecy_checks, typemap_checks
from p4enc.admin.account_checks import Rehearsal
from p4enc.admin.rehearsing import rehearse
from p4enc.admin.setup import FAIL, UNKNOWN, Diagnosis, Setup, is_healthy
from p4enc.model.errors import CouldNotCheck, ServerError
from p4enc.perforce.depot_policy import load_from_server
from p4enc.perforce.forms import Table, read_table
from p4enc.perforce.server import Server
from p4enc.perforce.trigger_table import gate_command
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import is_depot_path, load_fonts


def visible_table(admin: Server) -> Table | None:
    """The trigger table, which only a super user may read."""
    try:
        return read_table(admin, "triggers")
    except ServerError as error:
        if "permission" in str(error):
            return None
        raise


def diagnose(setup: Setup, admin: Server, is_installing: bool = False, may_write: bool = False) -> list[Diagnosis]:
    """`admin` is the caller's own connection, for what the trigger's account may not see."""
    table = visible_table(admin)
    diagnoses, rehearsal = [], Rehearsal([])
    if not access_checks.has_user(admin, setup.user):
        diagnoses.append(access_checks.diagnose_missing_user(admin, setup.user))
    # Connecting as a missing user creates it, which takes a licence.
    if not diagnoses or (may_write and is_healthy(diagnoses)):
        rehearsal = rehearse(setup, admin, table)
    diagnoses += [*rehearsal.diagnoses, *access_checks.diagnose_user(admin, setup.user)]
    diagnoses += access_checks.diagnose_limits(setup.user, admin.groups_of(setup.user))
    if not any(each.status == FAIL and each.topic == "policy" for each in diagnoses):
        diagnoses += _diagnose_by_policy(setup, admin, rehearsal, table, is_installing)
    diagnoses.append(coverage_checks.diagnose_io(setup, admin))
    if not is_installing:
        diagnoses.append(coverage_checks.diagnose_installation(setup, admin, table))
    if is_healthy(diagnoses):
        diagnoses += coverage_checks.diagnose_unproved(admin)
    return diagnoses


def _diagnose_by_policy(
    setup: Setup, admin: Server, rehearsal: Rehearsal, table: Table | None, is_installing: bool
) -> Iterator[Diagnosis]:
    try:
        policy = load_from_server(admin, setup.config)
        load_fonts(policy)
    except CouldNotCheck as error:
        if any(each.topic == "policy" for each in rehearsal.diagnoses):
            where = "" if is_depot_path(setup.config or "") else ". Run doctor on the server's machine"
            text = f"protections, patterns and typemap: the trigger can read the policy, but you cannot: {error}{where}"
            yield Diagnosis(UNKNOWN, "not checked", text)
        else:
            yield Diagnosis(FAIL, "policy", str(error))
        return
    checklists = Checklists(policy.limited_to(setup.paths), admin.traits)
    yield from access_checks.diagnose_protections(admin, setup.user, rehearsal.address, checklists)
    if setup.config:
        yield from policy_checks.diagnose_writers(admin, setup.config)
        yield from policy_checks.diagnose_patterns(admin, checklists)
    yield from secrecy_checks.diagnose_secrets(setup, admin, is_super=table is not None)
    is_on = is_installing or table is None or bool(gate_command(table))
    yield from typemap_checks.diagnose_typemap(admin, read_table(admin, "typemap"), checklists, setup, is_on)
    yield from coverage_checks.diagnose_ways_round(setup, admin, policy, None if is_installing else table)
