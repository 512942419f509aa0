"""Puts a local policy in the depot, where the trigger and developers both find it."""

import codecs
import os
import secrets
import tempfile
from collections.abc import Iterator

from p4enc.admin.policy_secrets import without_samples
from p4enc.admin.steps import Step
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import WITHOUT_CONTENT
from p4enc.model.source import Collector
from p4enc.perforce.depot_policy import load_from_server, read_head
from p4enc.perforce.forms import quoted
from p4enc.perforce.printing import listed_files, print_revisions
from p4enc.perforce.server import Server, text_of
from p4enc.policy.loading import is_depot_path, load_fonts, read_local_file

POLICY_NAME = "p4enc.yaml"


def default_place(admin: Server) -> str:
    """A stream depot takes files only through a stream's own workspace."""
    depots = [text_of(depot["name"]) for depot in admin.run("depots") if depot["type"] == b"local"]
    if not depots:
        raise CouldNotCheck(
            "the policy needs a depot that is not for streams. Make one, and run this again: p4 depot admin"
        )
    depot = next((name for name in ("depot", "admin") if name in depots), depots[0])
    return f"//{depot}/admin/{POLICY_NAME}"


def policy_steps(admin: Server, local: str, place: str) -> Iterator[Step]:
    policy = load_from_server(admin, local)
    load_fonts(policy)
    if fonts := [font for font in policy.font_files if not is_depot_path(font)]:
        raise CouldNotCheck(f"{local} names the local font {fonts[0]}. Submit it, and write its depot path there")
    content = text_to_submit(local)
    if all(file.action in WITHOUT_CONTENT for file in listed_files(admin.run("files", place))):
        yield Step(f"submit {local} as {place}. From then on, edit it there", lambda: _submit(admin, content, place))
    elif without_samples(_as_text(read_head(admin, place))) != content:
        raise CouldNotCheck(
            f"{place} already exists, and differs from {local}. To use the depot's, give --config {quoted(place)}; "
            "to use yours, submit it over that one first, or give --policy-to another path"
        )


def text_to_submit(local: str) -> bytes:
    return without_samples(_as_text(read_local_file(local)))


def sample_removal_steps(admin: Server, place: str) -> Iterator[Step]:
    text = _as_text(read_head(admin, place))
    if (content := without_samples(text)) != text:
        yield Step(f"submit {place} without its sample lines", lambda: _submit(admin, content, place, is_new=False))


def revisions_of(admin: Server, place: str) -> dict[int, bytes]:
    revisions = {}
    for file in listed_files(admin.run("files", "-a", place)):
        if file.action not in WITHOUT_CONTENT:
            collector = Collector()
            print_revisions(admin, [file], collector)
            revisions[int(file.revision)] = _as_text(collector.content())
    return revisions


def _as_text(content: bytes) -> bytes:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # As Windows PowerShell's > writes it.
        content = content.decode("utf-16", "replace").encode()
    return content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


def _submit(admin: Server, content: bytes, place: str, is_new: bool = True) -> None:
    name = f"p4enc-install-{secrets.token_hex(4)}"
    workspace = admin.in_workspace(name)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root:
        with open(os.path.join(root, POLICY_NAME), "wb") as stream:
            stream.write(content)
        view = f"{quoted(place)} //{name}/{POLICY_NAME}"
        admin.run("client", "-i", input=f"Client: {name}\nRoot: {root}\nLineEnd: unix\nView:\n\t{view}\n")
        try:
            if not is_new:
                workspace.run("sync", "-k", place)
            workspace.run("add" if is_new else "edit", "-t", "text", f"//{name}/{POLICY_NAME}")
            description = "Add the p4enc policy" if is_new else "Take the sample lines out of the p4enc policy"
            if errors := workspace.attempt("submit", "-d", description)[1]:
                said = " ".join(" ".join(errors).split())
                raise CouldNotCheck(
                    f"{place} could not be submitted. Submit it yourself, and run this again with "
                    f"--config {quoted(place)}. Perforce said: {said}"
                )
        finally:
            workspace.attempt("revert", "-k", "//...")
            for change in admin.run("changes", "-s", "pending", "-c", name):
                workspace.attempt("change", "-d", change["change"])
            admin.run("client", "-f", "-d", name)
