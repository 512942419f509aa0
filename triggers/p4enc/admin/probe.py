"""The trigger line through which doctor has p4d start the program, as nobody else can start it as p4d would.

It waits on a read-only command that is seldom used; a line that doctor added and took out again could be left behind.
p4d runs it before it checks the caller's rights, so it answers only to a secret from the trigger table, which only
super users can read. The secret stands in the line's pattern, as a command that does not exist. The program gets only
its digest, because p4d shows the whole command line to the caller when it cannot start it.
"""

import hashlib
import re
import secrets

from p4enc.admin.setup import Setup
from p4enc.model.paths import path_bytes
from p4enc.perforce.forms import Table
from p4enc.perforce.trigger_table import NAMES, PROBE, REQUEST, own_lines, trigger_line

_COMMAND = "ldaps"
_SECRET = re.compile(rf"(^{NAMES[PROBE]}\s+{PROBE}\s+pre-user-\({_COMMAND}\|)([0-9a-f]{{32}})")


def new_secret() -> str:
    return secrets.token_hex(16)


def secret_in(table: Table | None) -> str | None:
    lines = own_lines(table, PROBE) if table else []
    return next((found[2] for line in lines if (found := _SECRET.match(line))), None)


def without_secret(line: str) -> str:
    """For output, which people paste into tickets."""
    return _SECRET.sub(r"\1SECRET", line)


def probe_line(setup: Setup, table: Table | None) -> str:
    """It keeps the table's secret, if that has one."""
    secret = secret_in(table) or new_secret()
    return trigger_line(PROBE, f"pre-user-({_COMMAND}|{secret})$", [*_command(setup, secret), *REQUEST])


def knock(secret: str) -> list[str]:
    """The p4 command that the line answers."""
    return [_COMMAND, "-t", secret]


def knocked_command(setup: Setup) -> list[str]:
    """What p4d would run for a knock."""
    secret = new_secret()
    return [*_command(setup, secret), REQUEST[0], "user-" + ",".join(knock(secret))]


def is_knock(request: str, digest: str) -> bool:
    return _digest(request.rpartition(",")[2]) == digest


def _command(setup: Setup, secret: str) -> list[str]:
    return [*setup.program, "doctor", "--as-trigger", _digest(secret), *setup.enforcing().flags()]


def _digest(secret: str) -> str:
    return hashlib.sha256(path_bytes(secret)).hexdigest()[:32]
