"""Has the account checks run as nearly as possible as p4d runs the trigger, and says how near that was."""

import json
import os
import subprocess
import sys
from typing import Any

from p4enc import __version__
from p4enc.admin import machine
from p4enc.admin.account_checks import Rehearsal, rehearse_here
from p4enc.admin.probe import knock, knocked_command, probe_line, secret_in
from p4enc.admin.setup import FAIL, OK, UNKNOWN, WARN, Diagnosis, Setup
from p4enc.perforce.forms import Table
from p4enc.perforce.server import Server
from p4enc.perforce.trigger_table import NAMES, PROBE, own_lines

_MARK = "p4enc-rehearsal:"
_TOO_OLD = "unrecognized arguments: --as-trigger"
_TOPIC = "program"
_TO_PROVE = "p4enc install --write has p4d start it, and lets doctor do so from then on"


def as_answer(rehearsal: Rehearsal) -> str:
    """One line of ASCII, which passes through any server unchanged."""
    diagnoses = [(each.status, each.topic, each.text) for each in rehearsal.diagnoses]  # As every release reads them.
    return _MARK + json.dumps(rehearsal._asdict() | {"diagnoses": diagnoses}) + "\n"


def rehearse(setup: Setup, admin: Server, table: Table | None) -> Rehearsal:
    secret = secret_in(table) if table and own_lines(table, PROBE) == [probe_line(setup, table)] else None
    if secret and (rehearsal := _by_p4d(setup, admin, secret)):
        return rehearsal
    setup = setup.reaching(machine.likely_server_port(admin))
    root = machine.local_root(admin)
    account = machine.p4d_account(root) if root else None
    if root and account and account.can_be_taken and (rehearsal := _as_os_account(setup, admin, root, account)):
        return rehearsal
    rehearsal = rehearse_here(setup)
    text = (
        f"not proved for p4d: that its OS account can start {' '.join(setup.program)}, use the ticket, trust and log "
        f"files, and reach %serverport%. The lines above are for '{rehearsal.os_account}' on this machine. {_TO_PROVE}"
    )
    return _adding(rehearsal, Diagnosis(UNKNOWN, _TOPIC, text))


def _by_p4d(setup: Setup, admin: Server, secret: str) -> Rehearsal | None:
    """None if p4d did not run the line, as when another trigger refuses the command first."""
    errors = admin.attempt(*knock(secret), input="")[1]  # Without the line, it asks for a password.
    said = next((error for error in errors if f"'{NAMES[PROBE]}'" in error or _MARK in error), None)
    if said is None:
        return None
    if (rehearsal := _understood(said)) is None:
        return _no_answer(setup, said)
    text = f"p4d started {' '.join(setup.program)} as the OS account '{rehearsal.os_account}', for the lines above"
    return _adding(rehearsal, Diagnosis(OK, _TOPIC, text))


def _as_os_account(setup: Setup, admin: Server, root: str, account: machine.OsAccount) -> Rehearsal | None:
    """None if the program is too old to be asked. Its own lines still work."""
    try:
        run = subprocess.run(
            knocked_command(setup),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=root,
            **_like_p4d(admin, account),
        )
    except OSError as error:
        return _no_answer(setup, error.strerror or str(error))
    said = run.stdout.decode("utf-8", "replace")
    if (rehearsal := _understood(said)) is None:
        return None if _TOO_OLD in said else _no_answer(setup, said)
    text = (
        f"{' '.join(setup.program)} ran as p4d's OS account, '{rehearsal.os_account}', for the lines above. "
        f"Not proved: that it runs the same in p4d's own environment. {_TO_PROVE}"
    )
    return _adding(rehearsal, Diagnosis(UNKNOWN, _TOPIC, text))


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


def _understood(said: str) -> Rehearsal | None:
    try:
        fields = json.loads(said.partition(_MARK)[2].partition("\n")[0])
        rehearsal = Rehearsal(**{name: fields[name] for name in Rehearsal._fields})
        rehearsal = rehearsal._replace(diagnoses=[Diagnosis(*parts) for parts in rehearsal.diagnoses])
    except (ValueError, KeyError, TypeError):
        return None
    if rehearsal.version == __version__:
        return rehearsal
    text = f"the trigger is p4enc {rehearsal.version}, and this is {__version__}"
    return _adding(rehearsal, Diagnosis(WARN, _TOPIC, text))


def _no_answer(setup: Setup, said: str) -> Rehearsal:
    program = " ".join(setup.program)
    if _TOO_OLD in said:
        text = (
            f"{program} is p4enc 1.0.0, which would not understand these lines. Give --program the path of this release"
        )
    else:
        text = (
            f"p4d's OS account cannot run {program}, so every submit would be refused. It needs to read and run that "
            f"file and its Python, on the server's machine. It said: {' '.join(said.split())[-500:] or 'nothing'}"
        )
    return Rehearsal([Diagnosis(FAIL, _TOPIC, text)])


def _adding(rehearsal: Rehearsal, diagnosis: Diagnosis) -> Rehearsal:
    return rehearsal._replace(diagnoses=[*rehearsal.diagnoses, diagnosis])
