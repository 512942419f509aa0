"""What is on this machine: p4enc itself, the forms that it ships from deploy/, and p4d's folder and OS account."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.server import Server, text_of

_PACKAGE = Path(__file__).resolve().parent.parent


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
    return os.path.normpath(root) if os.path.isabs(root) and os.path.isdir(root) else None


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


def servers_of_kind(admin: Server, kind: str) -> list[str]:
    """The IDs of those whose Services end so."""
    records = admin.attempt("servers")[0]
    return [text_of(record["ServerID"]) for record in records if text_of(record.get("Services", "")).endswith(kind)]


def this_program() -> list[str]:
    if getattr(sys, "frozen", False):  # The Windows folder.
        return [sys.executable]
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


def uses_ssl(admin: Server) -> bool:
    return admin.is_ssl or admin.info.get("serverEncryption") == "encrypted"


def check_file_place(location: str, admin: Server) -> None:
    root = local_root(admin)
    account = p4d_account(root) if root else None
    if account and not account.can_be_taken:
        raise CouldNotCheck(f"p4d could not read a {location} that you write: run this as p4d's OS account, or as root")
    if not os.access(os.path.dirname(location), os.W_OK) or os.path.isdir(location):
        raise CouldNotCheck(f"cannot write {location}: its folder must exist, and you need write access to it")


@contextmanager
def for_p4d(location: str, admin: Server) -> Iterator[None]:
    """Perforce writes such a file afresh, for its writer alone. It keeps its owner; a new one goes to p4d's account."""
    root = local_root(admin)
    owner = p4d_account(root) if root else None
    if owner and os.path.exists(location):
        owner = OsAccount(os.stat(location).st_uid, os.stat(location).st_gid)
    try:
        yield
    finally:
        if sys.platform != "win32" and owner and os.path.exists(location) and os.stat(location).st_uid != owner.uid:
            os.chown(location, *owner, follow_symlinks=False)


def shipped_folder() -> Path:
    # The Windows folder or pip's --target; pip's default; --user.
    installed = (_PACKAGE.parent, sysconfig.get_path("data"), site.getuserbase())
    for folder in (_PACKAGE.parent.parent / "deploy", *(Path(base, "share", "p4enc") for base in installed)):
        if (folder / "user.txt").is_file():
            return folder
    raise CouldNotCheck("p4enc's forms (share/p4enc) are missing: install p4enc again with pip")


def damage_policy() -> str:
    """Where the policy is that finds only what is wrong under any policy."""
    return str(shipped_folder() / "damage.yaml")


def shipped_form(name: str) -> str:
    return (shipped_folder() / f"{name}.txt").read_text("utf-8")
