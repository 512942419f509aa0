"""What can be learnt of the machine that p4d runs on."""

import os
import sys
import sysconfig
from typing import NamedTuple

from p4enc.perforce.server import Server, text_of


class OsAccount(NamedTuple):
    uid: int
    gid: int

    @property
    def can_be_taken(self) -> bool:
        """Whether this process may act as it."""
        return sys.platform != "win32" and os.geteuid() in (0, self.uid)


def local_root(admin: Server) -> str | None:
    """P4ROOT, if p4d runs on this machine and says where."""
    root = admin.info.get("serverRoot", "")
    return root if os.path.isabs(root) and os.path.isdir(root) else None


def p4d_account(root: str) -> OsAccount | None:
    """Taken to be the owner of its database. Windows does not tell."""
    if os.name == "nt":
        return None
    database = os.path.join(root, "db.counters")
    status = os.stat(database if os.path.exists(database) else root)
    return OsAccount(status.st_uid, status.st_gid)


def likely_server_port(admin: Server) -> str:
    """What p4d would give for %serverport%, if that can be reached from here; else the caller's own address."""
    if not local_root(admin):
        return admin.port
    prefix = "ssl:" if admin.info.get("serverEncryption") == "encrypted" else ""
    return prefix + admin.info["serverAddress"] if "serverAddress" in admin.info else admin.port


def p4d_environment(admin: Server) -> dict[str, str]:
    """The ticket and trust files that p4d's own environment names, and so hands to a trigger."""
    names = ("P4TICKETS", "P4TRUST")
    settings = [record for name in names for record in admin.attempt("configure", "show", name)[0]]
    return {
        text_of(record["Name"]): text_of(record["Value"])
        for record in settings
        if isinstance(record, dict) and record.get("Type") == b"environment"
    }


def has_edges(admin: Server) -> bool:
    return any(record.get("Services") == b"edge-server" for record in admin.attempt("servers")[0])


def this_program() -> list[str]:
    script = os.path.join(sysconfig.get_path("scripts"), "p4enc.exe" if os.name == "nt" else "p4enc")
    return [script] if os.path.exists(script) else [sys.executable, "-m", "p4enc"]


def os_account_name() -> str:
    if sys.platform == "win32":
        return os.environ.get("USERNAME", "?")
    import pwd

    try:
        return pwd.getpwuid(os.geteuid()).pw_name
    except KeyError:
        return str(os.geteuid())
