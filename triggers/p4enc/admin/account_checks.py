"""Whether the trigger can do its job, found by doing it, in the process that stands in for it."""

import os
import subprocess
from collections.abc import Iterator
from typing import NamedTuple

from p4enc import __version__
from p4enc.admin.machine import os_account_name, this_program
from p4enc.admin.setup import FAIL, OK, UNKNOWN, WARN, Diagnosis, Setup
from p4enc.model.errors import CouldNotCheck, RequestTooLarge
from p4enc.perforce.depot_policy import load_from_server
from p4enc.perforce.server import Server, text_of
from p4enc.policy.loading import load_fonts

_OLDEST_RELEASE = "2015.1"
_DAY = 86_400
LEAST_TICKET_SECONDS = 30 * _DAY
_SMALL_CHANGE = 50


class Rehearsal(NamedTuple):
    diagnoses: list[Diagnosis]
    port: str = ""
    address: str = ""  # The trigger's own, as the protections table sees it.
    os_account: str = ""
    version: str = __version__


def rehearse_here(setup: Setup) -> Rehearsal:
    diagnoses: list[Diagnosis] = []
    address, topic = "", "connection"
    try:
        server = setup.connect()
        diagnoses += _diagnose_connection(server)
        address = server.info.get("clientAddress", "")
        topic = "ticket"
        diagnoses.append(_diagnose_ticket(server))
        topic = "policy"
        load_fonts(load_from_server(server, setup.config))
        text = f"{setup.config} is valid" if setup.config else "none, so the default preset applies"
        diagnoses.append(Diagnosis(OK, topic, text))
        topic = "trial"
        diagnoses.append(_diagnose_trial(setup, server))
    except CouldNotCheck as error:
        if "p4 trust" in str(error) or "trust file" in str(error):
            diagnoses.append(Diagnosis(FAIL, "trust", _trust_advice(setup, str(error))))
        else:
            diagnoses.append(Diagnosis(FAIL, topic, str(error)))
    if setup.log:
        diagnoses.append(_diagnose_log(setup.log))
    return Rehearsal(diagnoses, setup.port, address, os_account_name())


def _diagnose_connection(server: Server) -> Iterator[Diagnosis]:
    release = server.release
    mode = ("unicode, " if server.is_unicode else "") + (
        "case-insensitive" if server.ignores_case else "case-sensitive"
    )
    if release < _OLDEST_RELEASE:
        yield Diagnosis(FAIL, "connection", f"p4d {release} is older than {_OLDEST_RELEASE}")
    else:
        yield Diagnosis(OK, "connection", f"{server.port} as '{server.user}': p4d {release}, {mode}")
    yield Diagnosis(OK, "trust", "the fingerprint is trusted" if server.is_ssl else "not needed without ssl:")


def _trust_advice(setup: Setup, cause: str) -> str:
    if "cannot be read" in cause:
        return cause
    where = setup.trust or "a file that you then give with --trust"
    return (
        f"the trigger connects to {setup.port}, and does not trust that address. "
        f"Set P4TRUST to {where}, and run: p4 -p {setup.port} trust ({cause})"
    )


def _diagnose_ticket(server: Server) -> Diagnosis:
    seconds = server.ticket_seconds()
    if seconds is None:
        if server.setting("P4PASSWD"):
            return Diagnosis(WARN, "ticket", "P4PASSWD is set here, and the trigger may not have it: use a ticket file")
        return Diagnosis(OK, "ticket", "the account has no password, so it needs none")
    if seconds < LEAST_TICKET_SECONDS:
        return Diagnosis(
            FAIL,
            "ticket",
            f"it expires in {seconds / 3600:.0f} hours, and then every submit is refused. "
            f"Put '{server.user}' in a group with Timeout: unlimited, and log it in again",
        )
    return Diagnosis(OK, "ticket", f"{server.ticket_file} holds one that lasts {seconds // _DAY:,} more days")


def _diagnose_trial(setup: Setup, server: Server) -> Diagnosis:
    """Runs the trigger itself on a change that is already in the depot."""
    recent = (text_of(record["change"]) for record in server.run("changes", "-m10", "-s", "submitted"))
    change = next((number for number in recent if _is_small(server, number)), None)
    if change is None:
        return Diagnosis(UNKNOWN, "trial", "the depot has no small, recent change to try the trigger on")
    flags = setup.enforcing()._replace(log=None).flags()
    command = [*this_program(), "trigger", "--change", change, *flags]
    run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if run.returncode in (0, 1) and not run.stderr:
        return Diagnosis(OK, "trial", f"the trigger read and judged change {change}")
    return Diagnosis(WARN, "trial", f"the trigger could not check change {change}. To see why: p4enc change {change}")


def _is_small(server: Server, change: str) -> bool:
    try:
        return 0 < len(server.run("files", f"-m{_SMALL_CHANGE + 1}", f"//...@={change}")) <= _SMALL_CHANGE
    except RequestTooLarge:
        return False


def _diagnose_log(location: str) -> Diagnosis:
    target = location if os.path.exists(location) else os.path.dirname(location) or "."
    if os.access(target, os.W_OK) and not os.path.isdir(location):
        return Diagnosis(OK, "log", f"{location} can be written")
    return Diagnosis(FAIL, "log", f"the OS account '{os_account_name()}' cannot write {location}")
