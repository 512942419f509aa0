"""A policy that may live in the depot."""

from p4enc.model.errors import PolicyError
from p4enc.model.file import WITHOUT_CONTENT
from p4enc.model.source import Collector
from p4enc.perforce.printing import listed_files, print_revisions
from p4enc.perforce.server import Server
from p4enc.policy.loading import load_policy
from p4enc.policy.model import Policy


def load_from_server(server: Server, config: str | None) -> Policy:
    return load_policy(config, lambda location: read_head(server, location))


def read_head(server: Server, location: str) -> bytes:
    """A small depot file's newest revision."""
    records, errors = server.attempt("files", location)
    files = listed_files(records)
    if errors and "must refer to client" not in errors[0]:
        raise server.failure(errors[0])
    if len(files) != 1 or files[0].action in WITHOUT_CONTENT:
        raise PolicyError(f"cannot read {location}: no such depot file, or the account '{server.user}' may not see it")
    collector = Collector()
    print_revisions(server, files, collector)
    return collector.content()
