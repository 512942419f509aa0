"""The forms in deploy/, which an admin can also load by hand."""

import site
import sysconfig
from pathlib import Path

from p4enc.model.errors import CouldNotCheck

_PACKAGE = Path(__file__).resolve().parent.parent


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
