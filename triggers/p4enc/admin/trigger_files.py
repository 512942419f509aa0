"""Where the trigger's ticket, trust and log files go, and who owns them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from p4enc.admin import machine
from p4enc.admin.setup import Setup
from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.server import Server


def with_default_files(setup: Setup, admin: Server) -> Setup:
    """In P4ROOT: the one folder that p4d's OS account can surely use, and which moves with the server."""
    names = {"tickets": "p4enc.tickets", "log": "p4enc.jsonl"} | ({"trust": "p4enc.trust"} if uses_ssl(admin) else {})
    root = machine.local_root(admin)
    if missing := [name for name in names if getattr(setup, name) is None]:
        if root is None:
            raise CouldNotCheck(
                "--create-account must run on the server's machine, to write files that the trigger reads. If this is "
                f"that machine, p4d does not say where its folder is: give {', '.join(f'--{name}' for name in missing)}"
            )
        paths = {name: os.path.join(root, names[name]) for name in missing}
        setup = setup._replace(**paths)  # type: ignore[arg-type]
    return setup


def uses_ssl(admin: Server) -> bool:
    return admin.is_ssl or admin.info.get("serverEncryption") == "encrypted"


def check_file_place(location: str, admin: Server) -> None:
    root = machine.local_root(admin)
    account = machine.p4d_account(root) if root else None
    if account and not account.can_be_taken:
        raise CouldNotCheck(f"p4d could not read a {location} that you write: run this as p4d's OS account, or as root")
    if not os.access(os.path.dirname(location), os.W_OK) or os.path.isdir(location):
        raise CouldNotCheck(f"cannot write {location}: its folder must exist, and you need write access to it")


@contextmanager
def for_p4d(location: str, admin: Server) -> Iterator[None]:
    """Perforce writes such a file afresh, for its writer alone. It keeps its owner; a new one goes to p4d's account."""
    root = machine.local_root(admin)
    owner = machine.p4d_account(root) if root else None
    if owner and os.path.exists(location):
        owner = machine.OsAccount(os.stat(location).st_uid, os.stat(location).st_gid)
    try:
        yield
    finally:
        if sys.platform != "win32" and owner and os.path.exists(location) and os.stat(location).st_uid != owner.uid:
            os.chown(location, *owner, follow_symlinks=False)
