"""Puts a policy in the depot, where the trigger and developers both find it, and changes it there."""

import codecs
import difflib
import os
import secrets
import tempfile
from collections.abc import Iterator

from p4enc.admin.policy_secrets import Exposure, describe_outsiders, without_samples
from p4enc.admin.rollback import Step
from p4enc.model.errors import CouldNotCheck, PolicyError
from p4enc.model.file import WITHOUT_CONTENT, File, path_text
from p4enc.model.source import Collector
from p4enc.perforce.forms import quoted, read_table
from p4enc.perforce.gate_settings import load_from_server, read_head
from p4enc.perforce.printing import listed_files, print_revisions
from p4enc.perforce.server import Server, text_of
from p4enc.policy.loading import is_depot_path, load_fonts, load_policy, read_local_file
from p4enc.policy.patterns import legacy_spellings

POLICY_NAME = "p4enc.yaml"
# Ends the entry that skips a new project. Files can be surveyed only once they are in the depot.
AWAITS_FIT = "# Until p4enc policy --fit is run on its files."
_BASES_TRIED = 20  # The newest revisions, of which a local copy may have been made.


def default_place(admin: Server) -> str:
    """A stream depot takes files only through a stream's own workspace."""
    depots = [text_of(depot["name"]) for depot in admin.run("depots") if depot["type"] == b"local"]
    if not depots:
        raise CouldNotCheck(
            "the policy needs a depot that is not for streams. Make one, and run this again: p4 depot admin"
        )
    depot = next((name for name in ("depot", "admin") if name in depots), depots[0])
    usual, other = (f"//{depot}/{folder}/{POLICY_NAME}" for folder in ("admin", "p4enc"))
    # Developers must read it, and many studios hide a folder named admin.
    is_hidden = _exclusions(admin, usual) > _exclusions(admin, other)
    return other if is_hidden and not admin.run("files", "-e", usual) else usual


def _exclusions(admin: Server, place: str) -> int:
    lines = admin.attempt("protects", "-a", place)[0]
    return sum("unmap" in line and line["perm"] not in (b"=write", b"=open", b"=branch") for line in lines)


def policy_steps(admin: Server, local: str, place: str) -> Iterator[Step]:
    policy = load_from_server(admin, local)
    load_fonts(policy)
    if fonts := [font for font in policy.font_files if not is_depot_path(font)]:
        raise CouldNotCheck(f"{local} names the local font {fonts[0]}. Submit it, and write its depot path there")
    content = text_to_submit(local)
    if all(file.action in WITHOUT_CONTENT for file in listed_files(admin.run("files", place))):
        text = f"submit {local} as {place}. From then on, change it with p4enc policy"
        yield Step(text, lambda: _submit(admin, content, place, "Add the p4enc policy"))
    elif without_samples(_as_text(read_head(admin, place))) != content:
        raise CouldNotCheck(
            f"{place} already exists, and differs from {local}. To use the depot's, give --config {quoted(place)}; "
            "to use yours, submit it with p4enc policy first, or give --policy-to another path"
        )


def text_to_submit(local: str) -> bytes:
    return without_samples(_as_text(read_local_file(local)))


def sample_removal_steps(admin: Server, place: str) -> Iterator[Step]:
    change = PolicyChange(admin, place)
    if (content := without_samples(change.text)) != change.text:
        description = "Take the sample lines out of the p4enc policy"
        yield Step(f"submit {place} without its sample lines", lambda: change.submit(content, description))


def spelling_with_files(server: Server, path: bytes) -> bytes | None:
    """A policy matches a name in each code page, on a server that keeps names as their bytes."""
    spellings = [server.as_typed(path), *([] if server.is_unicode else sorted(legacy_spellings(path)))]
    return next((each for each in spellings if server.run("files", "-m1", "-e", each)), None)


def revisions_of(admin: Server, place: str, *flags: str) -> dict[int, bytes]:
    files = listed_files(admin.run("files", "-a", *flags, place))
    return {int(file.revision): _text_of(admin, file) for file in files if file.action not in WITHOUT_CONTENT}


def _text_of(admin: Server, file: File) -> bytes:
    print_revisions(admin, [file], collector := Collector())
    return _as_text(collector.content())


class PolicyChange:
    """Of the revision that is the newest now. If another is submitted meanwhile, the server refuses this one."""

    def __init__(self, admin: Server, place: str, trigger_user: str = "") -> None:
        self._admin, self.place, self._trigger_user = admin, place, trigger_user
        files = listed_files(admin.attempt("files", "-e", place)[0])
        if len(files) != 1:
            raise PolicyError(f"cannot read {place}: no such depot file, or the account '{admin.user}' may not see it")
        self._revision = int(files[0].revision)
        self.text = _text_of(admin, files[0])

    def difference(self, text: bytes) -> Iterator[str]:
        old, new = (path_text(each).splitlines() for each in (self.text, text))
        return difflib.unified_diff(old, new, f"{self.place}#{self._revision}", "new", lineterm="", n=2)

    def validate(self, text: bytes, name: str) -> None:
        """As the trigger will load it, with its fonts in the depot."""
        if not text.strip():
            raise PolicyError(f"{name} is empty")
        try:
            load_fonts(load_policy(self.place, lambda at: text if at == self.place else read_head(self._admin, at)))
        except PolicyError as error:
            raise PolicyError(str(error).replace(f"{self.place}:", f"{name}:")) from error

    def require_latest_base(self, text: bytes, name: str) -> None:
        """A copy that is as near to an older revision as to the newest was probably made from the older."""
        distance = _distance(self.text, text)
        revisions = revisions_of(self._admin, self.place, "-m", str(_BASES_TRIED))
        for number, older in sorted(revisions.items(), reverse=True):
            if older != self.text and _distance(older, text) <= distance:
                raise CouldNotCheck(
                    f"{name} would undo what was submitted after {self.place}#{number}. "
                    "Make your change again with p4enc policy --edit; or if you mean to undo that, add --force"
                )

    def require_no_leak(self, text: bytes) -> None:
        """Only a super user may read the protections."""
        if self._admin.attempt("protect", "-o")[1]:
            return
        table = read_table(self._admin, "protect")
        added = b"\n".join(line for line in text.splitlines() if line not in self.text.splitlines())
        if outsiders := Exposure(self._admin, table, added, self._trigger_user, self.place).outsiders(self.place):
            raise CouldNotCheck(
                f"the policy would name {describe_outsiders(outsiders)}, who may read it. Write * for the hidden name. "
                "Or add --force, and then shut them out of the policy with p4enc install --write --seal-policy"
            )

    def submit(self, text: bytes, description: str) -> None:
        _submit(self._admin, text, self.place, description, self._revision)


def _distance(one: bytes, other: bytes) -> int:
    lines, others = one.splitlines(), other.splitlines()
    blocks = difflib.SequenceMatcher(None, lines, others, autojunk=False).get_matching_blocks()
    return len(lines) + len(others) - 2 * sum(block.size for block in blocks)


def _as_text(content: bytes) -> bytes:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # As Windows PowerShell's > writes it.
        content = content.decode("utf-16", "replace").encode()
    return content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _submit(admin: Server, content: bytes, place: str, description: str, replaced: int | None = None) -> None:
    name = f"p4enc-install-{secrets.token_hex(4)}"
    workspace = admin.in_workspace(name)
    streams = (text_of(record["Stream"]) for record in admin.run("streams", "-T", "Stream"))
    stream = next((each for each in streams if admin.folded(place).startswith(admin.folded(f"{each}/"))), None)
    view = f"Stream: {stream}" if stream else f"View:\n\t{quoted(place)} //{name}/{POLICY_NAME}"
    inner = place[len(stream) + 1 :] if stream else POLICY_NAME
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root:
        os.makedirs(os.path.dirname(os.path.join(root, inner)), exist_ok=True)
        with open(os.path.join(root, inner), "wb") as file:
            file.write(content)
        admin.run("client", "-i", input=f"Client: {name}\nRoot: {root}\nLineEnd: unix\n{view}\n")
        try:
            if replaced:
                workspace.run("sync", "-k", f"{place}#{replaced}")
            errors = workspace.attempt("edit" if replaced else "add", "-t", "text", f"//{name}/{inner}")[1]
            if not workspace.run("opened"):
                why = errors[0].strip() if errors else "The protections forbid it, or someone has it locked"
                raise CouldNotCheck(f"the account '{admin.user}' may not change {place}. {why}")
            if errors := workspace.attempt("submit", "-d", description)[1]:
                if replaced and max(revisions_of(admin, place, "-m1"), default=0) != replaced:
                    raise CouldNotCheck(f"someone has changed {place} meanwhile. Make your change again, on top of it")
                instead = "" if replaced else f" Submit it yourself, and run this again with --config {quoted(place)}."
                said = " ".join(" ".join(errors).split())
                raise CouldNotCheck(f"{place} could not be submitted.{instead} Perforce said: {said}")
        finally:
            workspace.attempt("revert", "-k", "//...")
            for change in admin.run("changes", "-s", "pending", "-c", name):
                workspace.attempt("change", "-d", change["change"])
            admin.run("client", "-d", name)


def save_policy(text: bytes, name: str) -> None:
    try:
        # Without a BOM, some Windows editors would open it in a code page.
        with open(name, "xb") as file:
            file.write(text if text.isascii() else "\ufeff".encode() + text)
    except OSError as error:
        raise CouldNotCheck(f"cannot write {name}: {error.strerror}") from error
