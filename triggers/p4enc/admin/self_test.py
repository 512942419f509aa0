"""Finds whether the trigger can do its job by doing it, as nearly as possible as p4d would, and says how near."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from p4enc import __version__
from p4enc.admin import machine
from p4enc.admin.machine import os_account_name, this_program
from p4enc.admin.setup import FAIL, OK, UNKNOWN, WARN, Diagnosis, Setup
from p4enc.admin.trigger_lines import NAMES, PROBE, probe_command, probe_request
from p4enc.model.errors import CouldNotCheck, RequestTooLarge
from p4enc.perforce.forms import TableForm
from p4enc.perforce.gate_settings import load_from_server
from p4enc.perforce.server import Server, text_of
from p4enc.policy.loading import load_fonts

_MARK = "p4enc-rehearsal:"
_TOO_OLD = "unrecognized arguments: --as-trigger"
_TOPIC = "program"
_TO_PROVE = "p4enc install --write has p4d start it, and lets doctor do so from then on"
_OLDEST_RELEASE = "2015.1"
_DAY = 86_400
LEAST_TICKET_SECONDS = 30 * _DAY  # A shorter one was not meant to last.
_SMALL_CHANGE = 50  # Files. The trial should take no longer than a usual submit.
_CHANGES_TRIED = 10  # The newest. Each takes a question to the server.
_MOST_QUOTED = 500  # Characters, from the end: that is where a traceback gives its cause.


class SelfTest(NamedTuple):
    diagnoses: list[Diagnosis]
    port: str = ""
    address: str = ""  # The trigger's own, as the protections table sees it.
    os_account: str = ""
    version: str = __version__

    def has_failed(self, topic: str) -> bool:
        return any((each.status, each.topic) == (FAIL, topic) for each in self.diagnoses)


def as_answer(self_test: SelfTest) -> str:
    """One line of ASCII, which passes through any server unchanged."""
    diagnoses = [(each.status, each.topic, each.text) for each in self_test.diagnoses]  # As every release reads them.
    return _MARK + json.dumps(self_test._asdict() | {"diagnoses": diagnoses}) + "\n"


def run_self_test(setup: Setup, admin: Server, table: TableForm | None) -> SelfTest:
    if (request := probe_request(setup, admin, table)) and (self_test := _by_p4d(setup, admin, request)):
        return self_test
    setup = setup.reaching(machine.likely_server_port(admin))
    root = machine.local_root(admin)
    account = machine.p4d_account(root) if root else None
    if root and account and account.can_be_taken and (self_test := _as_os_account(setup, admin, root, account)):
        return self_test
    self_test = self_test_here(setup)
    text = (
        f"not proved for p4d: that its OS account can start {' '.join(setup.program)}, use the ticket, trust and log "
        f"files, and reach %serverport%. The lines above are for '{self_test.os_account}' on this machine. {_TO_PROVE}"
    )
    return _adding(self_test, Diagnosis(UNKNOWN, _TOPIC, text))


def _by_p4d(setup: Setup, admin: Server, request: list[str]) -> SelfTest | None:
    """None if p4d did not run the line, as when another trigger refuses the command first."""
    errors = admin.attempt(*request, input="")[1]  # Without the line, it asks for a password.
    said = next((error for error in errors if f"'{NAMES[PROBE]}'" in error or _MARK in error), None)
    if said is None:
        return None
    if (self_test := _understood(said)) is None:
        return _no_answer(setup, said)
    text = f"p4d started {' '.join(setup.program)} as the OS account '{self_test.os_account}', for the lines above"
    return _adding(self_test, Diagnosis(OK, _TOPIC, text))


def _as_os_account(setup: Setup, admin: Server, root: str, account: machine.OsAccount) -> SelfTest | None:
    """None if the program is too old to be asked. Its own lines still work."""
    try:
        run = subprocess.run(
            probe_command(setup),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=root,
            **_like_p4d(admin, account),
        )
    except OSError as error:
        return _no_answer(setup, error.strerror or str(error))
    said = run.stdout.decode("utf-8", "replace")
    if (self_test := _understood(said)) is None:
        return None if _TOO_OLD in said else _no_answer(setup, said)
    text = (
        f"{' '.join(setup.program)} ran as p4d's OS account, '{self_test.os_account}', for the lines above. "
        f"Not proved: that it runs the same in p4d's own environment. {_TO_PROVE}"
    )
    return _adding(self_test, Diagnosis(UNKNOWN, _TOPIC, text))


def _like_p4d(admin: Server, account: machine.OsAccount) -> dict[str, Any]:
    """The arguments for `subprocess` that take away the caller's own rights and credentials."""
    personal = ("P4PASSWD", "P4TICKETS", "P4TRUST", "P4ENVIRO")
    environment = {name: value for name, value in os.environ.items() if name not in personal}
    arguments: dict[str, Any] = {"env": environment | machine.p4d_environment(admin)}
    if sys.platform != "win32" and os.geteuid() != account.uid:
        import pwd

        arguments |= {"user": account.uid, "group": account.gid, "extra_groups": []}
        for entry in (entry for entry in pwd.getpwall() if entry.pw_uid == account.uid):
            arguments["extra_groups"] = os.getgrouplist(entry.pw_name, entry.pw_gid)
            arguments["env"]["HOME"] = entry.pw_dir
    return arguments


def _understood(said: str) -> SelfTest | None:
    try:
        fields = json.loads(said.partition(_MARK)[2].partition("\n")[0])
        self_test = SelfTest(**{name: fields[name] for name in SelfTest._fields})
        self_test = self_test._replace(diagnoses=[Diagnosis(*parts) for parts in self_test.diagnoses])
    except (ValueError, KeyError, TypeError):
        return None
    if self_test.version == __version__:
        return self_test
    text = (
        f"the trigger is p4enc {self_test.version}, and this is {__version__}. "
        "To change the trigger's release, add --program to p4enc install --write, with that release's p4enc"
    )
    return _adding(self_test, Diagnosis(WARN, _TOPIC, text))


def _no_answer(setup: Setup, said: str) -> SelfTest:
    program, end = " ".join(setup.program), " ".join(said.split())[-_MOST_QUOTED:]
    if _TOO_OLD in said:
        text = (
            f"{program} is p4enc 1.0.0, which would not understand these lines. Give --program the path of this release"
        )
    else:
        text = (
            f"p4d's OS account cannot run {program}, so every submit would be refused. It needs to read and run that "
            f"file and its Python, on the server's machine. It said: {end or 'nothing'}"
        )
    return SelfTest([Diagnosis(FAIL, _TOPIC, text)])


def _adding(self_test: SelfTest, diagnosis: Diagnosis) -> SelfTest:
    return self_test._replace(diagnoses=[*self_test.diagnoses, diagnosis])


def self_test_here(setup: Setup) -> SelfTest:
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
    return SelfTest(diagnoses, setup.port, address, os_account_name())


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
    recent = (text_of(record["change"]) for record in server.run("changes", f"-m{_CHANGES_TRIED}", "-s", "submitted"))
    change = next((number for number in recent if _is_small(server, number)), None)
    if change is None:
        return Diagnosis(UNKNOWN, "trial", "the depot has no small, recent change to try the trigger on")
    flags = setup.enforcing()._replace(log=None).flags()
    command = [*this_program(), "trigger", "--change", change, "--shelved", *flags]  # It is not in flight.
    run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if run.returncode in (0, 1) and not run.stderr:
        return Diagnosis(OK, "trial", f"the trigger read and judged change {change}")
    return Diagnosis(WARN, "trial", f"the trigger could not check change {change}. To see why: p4enc change {change}")


def _is_small(server: Server, change: str) -> bool:
    try:
        wildcards = [wildcard + b"@=" + change.encode() for wildcard in server.without_remote_depots()]
        return 0 < len(server.run("files", f"-m{_SMALL_CHANGE + 1}", wildcards)) <= _SMALL_CHANGE
    except RequestTooLarge:
        return False


def _diagnose_log(location: str) -> Diagnosis:
    target = location if os.path.exists(location) else os.path.dirname(location) or "."
    if os.access(target, os.W_OK) and not os.path.isdir(location):
        return Diagnosis(OK, "log", f"{location} can be written")
    return Diagnosis(FAIL, "log", f"the OS account '{os_account_name()}' cannot write {location}")
