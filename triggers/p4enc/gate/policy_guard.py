"""Keeps a submit from breaking, deleting or moving a policy that lives in the depot."""

from collections import Counter
from collections.abc import Sequence

from p4enc.model.errors import PolicyError
from p4enc.model.file import DELETES, File
from p4enc.model.finding import FileResult, Finding
from p4enc.model.settings import ERROR
from p4enc.model.source import Collector
from p4enc.perforce.depot_policy import read_head
from p4enc.perforce.server import Server
from p4enc.policy.loading import is_depot_path, load_fonts, load_policy
from p4enc.policy.model import Policy
from p4enc.sources.submission import Submission

BROKEN_POLICY = "broken-policy"


class BreaksPolicy(Exception):
    def __init__(self, file: File, error: PolicyError) -> None:
        message = f"Every later submit would be refused, because the policy would not load: {error}"
        fix = "correct it, or revert the file. To move the policy, first point p4enc install --config at a copy"
        finding = Finding(1, 1, BROKEN_POLICY, ERROR, message, fix)
        self.result = FileResult(file, [finding], Counter({(BROKEN_POLICY, ERROR): 1}))


def proposed_policy(server: Server, config: str | None, fonts: Sequence[str], submission: Submission) -> Policy | None:
    """The policy as it will be after this submit, if the submit touches it or its fonts."""
    locations = [location for location in (config or "", *fonts) if is_depot_path(location)]
    files = {server.folded(file.path): file for file in submission.listing} if locations else {}
    touched = [files[path] for path in map(server.folded, locations) if path in files]
    if not touched:
        return None

    def read_after_submit(location: str) -> bytes:
        file = files.get(server.folded(location))
        if file is None:
            return read_head(server, location)
        if file.action in DELETES:
            raise PolicyError(f"{location} would be deleted or moved")
        collector = Collector()
        submission.read([file], collector)
        return collector.content()

    try:
        policy = load_policy(config, read_after_submit)
        load_fonts(policy)
    except PolicyError as error:
        raise BreaksPolicy(touched[0], error) from error
    return policy
