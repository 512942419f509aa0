"""Whether p4enc itself shows anyone what the protections hide from them."""

from collections.abc import Iterator

from p4enc.admin.policy_secrets import Exposure, describe_outsiders, without_samples
from p4enc.admin.policy_submit import revisions_of
from p4enc.admin.setup import FAIL, NEEDS_SUPER, OK, UNKNOWN, WARN, Diagnosis, Setup
from p4enc.admin.way_back import typed
from p4enc.perforce.forms import read_table
from p4enc.perforce.server import Server
from p4enc.policy.loading import is_depot_path

_TOPIC = "secrets"


def diagnose_secrets(setup: Setup, admin: Server, is_super: bool) -> Iterator[Diagnosis]:
    policy = setup.config if setup.config and is_depot_path(setup.config) else None
    if not (policy or setup.paths):
        return
    if not is_super:
        yield Diagnosis(UNKNOWN, _TOPIC, NEEDS_SUPER)
        return
    table = read_table(admin, "protect")
    paths = b" ".join(b'"%s"' % path for path in setup.paths)
    if paths and (outsiders := Exposure(admin, table, paths, setup.user).outsiders()):
        text = (
            f"p4 property -l shows everyone the gate's --path, which has {describe_outsiders(outsiders)}. "
            "Set the limit in the policy, with skip: true for //... and skip: false for these paths. Then run:"
        )
        yield Diagnosis(FAIL, _TOPIC, text, [_command(admin, "p4enc", "install", "--write", "--path", "//...")])
    if policy:
        revisions = revisions_of(admin, policy)
        outsiders = Exposure(admin, table, b"\n".join(revisions.values()), setup.user).outsiders(policy)
        yield _diagnose_policy(admin, policy, revisions, outsiders)


def _diagnose_policy(admin: Server, policy: str, revisions: dict[int, bytes], outsiders: dict[str, str]) -> Diagnosis:
    sampled = [number for number, text in revisions.items() if without_samples(text) != text]
    faults = [f"names {describe_outsiders(outsiders)}, who may read it"] if outsiders else []
    if max(revisions) in sampled:
        faults.append("has sample lines of your files")
    if faults:
        # No obliterate yet: it could take the only revision, and then every submit would be refused.
        text = f"{policy}, or an old revision of it, {'; and it '.join(faults)}. Run this, and then doctor again:"
        return Diagnosis(WARN, _TOPIC, text, [_command(admin, "p4enc", "install", "--write", "--seal-policy")])
    if sampled:
        text = "old revisions of the policy have sample lines of your files. To destroy those revisions, run:"
        commands = [_command(admin, "p4", "obliterate", "-y", f"{policy}#{number},{number}") for number in sampled]
        return Diagnosis(WARN, _TOPIC, text, commands)
    return Diagnosis(OK, _TOPIC, "the policy shows no one a path that is hidden from them")


def _command(admin: Server, program: str, *words: str) -> str:
    if program == "p4":
        return typed(program, "-p", admin.port, "-u", admin.user, *words)
    return typed(program, *words, "--port", admin.port, "--user", admin.user)
