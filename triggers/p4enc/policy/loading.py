"""Gets a policy from a local file, from the depot, or from nowhere."""

from collections.abc import Callable

from p4enc.model.errors import PolicyError
from p4enc.model.file import path_bytes
from p4enc.model.limits import MAX_POLICY_BYTES
from p4enc.policy.model import PathMatch, Policy
from p4enc.policy.schema import parse_policy, preset_entries
from p4enc.reading.traits import Font
from p4enc.targets.sci import DamagedFont, read_font

ReadFile = Callable[[str], bytes]


def is_depot_path(location: str) -> bool:
    return location.startswith("//")


def load_policy(location: str | None, read_depot_file: ReadFile) -> Policy:
    def read_file(location: str) -> bytes:
        return read_depot_file(location) if is_depot_path(location) else read_local_file(location)

    if location is None:
        return Policy(None, preset_entries("default"), read_file)
    policy = parse_policy(read_file(location), location, read_file)
    if is_depot_path(location):
        # Parsing is its check, so that no rule can stand in the way of its repair.
        return policy.skipping([PathMatch(path_bytes(location), False, "it is the policy file")])
    return policy


def read_local_file(location: str) -> bytes:
    try:
        with open(location, "rb") as file:
            return file.read(MAX_POLICY_BYTES + 1)
    except (OSError, ValueError) as error:
        raise PolicyError(f"cannot read {location}: {getattr(error, 'strerror', error)}") from error


def load_font(policy: Policy, font: int | str) -> Font:
    if isinstance(font, int):
        return Font(range(font))
    try:
        return read_font(policy.read_file(font))
    except DamagedFont as error:
        raise PolicyError(f"the font {font} is damaged: {error}") from error


def load_fonts(policy: Policy) -> list[Font]:
    return [load_font(policy, font) for font in policy.font_files]
