"""Finds the files that `fix` is given, and the policy that their submit would meet."""

from argparse import Namespace
from collections.abc import Iterator
from typing import NamedTuple

from p4enc.admin.shipped import damage_policy
from p4enc.commands import connecting, local_files, options
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import path_bytes
from p4enc.model.source import Source
from p4enc.perforce.depot_policy import load_from_server
from p4enc.perforce.server import Server
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import is_depot_path
from p4enc.repair.backups import Workspace
from p4enc.repair.source_repair import Retype
from p4enc.sources.located import LocatedSource, why_no_workspace
from p4enc.sources.workspace import WorkspaceSource


class Work(NamedTuple):
    source: Source
    checklists: Checklists
    retype: Retype | None = None
    workspace: Workspace | None = None


def find(arguments: Namespace, tally: Tally) -> Iterator[Work]:
    depot_paths = [path_bytes(location) for location in arguments.locations if is_depot_path(location)]
    if len(depot_paths) == len(arguments.locations):
        yield _opened_files(arguments, depot_paths, tally)
    elif depot_paths or arguments.change:
        raise CouldNotCheck("give local paths, or opened files (depot paths, -c), but not both")
    else:
        yield from _local_files(arguments, tally)


def _opened_files(arguments: Namespace, depot_paths: list[bytes], tally: Tally) -> Work:
    server = connecting.connect(arguments)
    checklists = _checklists(arguments, server, tally)
    source = WorkspaceSource(server, arguments.change, depot_paths)
    if depot_paths and not source.listing:
        if arguments.change:
            raise CouldNotCheck(f"no such file is open in change {arguments.change}. To see its change, run: p4 opened")
        raise CouldNotCheck(f"no such file is open in the workspace '{server.client}': run p4 edit first")
    return Work(source, checklists, _retyper(server), workspace_of(server))


def _local_files(arguments: Namespace, tally: Tally) -> Iterator[Work]:
    local = local_files.source_from(arguments, arguments.locations, tally)
    has_config = options.config_from(arguments) is not None
    source: Source = local
    reason = "--depot-root was given"
    if not arguments.depot_root:
        server = connecting.connect(arguments)
        is_named = arguments.port or server.setting("P4PORT")
        reason = why_no_workspace(server, must_answer=not has_config) if is_named else "P4PORT is not set"
        if not reason:
            located = LocatedSource(server, local, keeps_types=arguments.type is not None)
            yield Work(located, _checklists(arguments, server, tally), _retyper(server), workspace_of(server))
            if not located.outside.files:
                return
            source, reason = located.outside, f"some files are not in the workspace '{server.client}'"
    checklists = local_files.checklists_from(arguments)
    if not has_config:
        tally.note(
            f"the default preset was applied, and not your studio's policy, because {reason}. "
            "To name a policy, give --config."
        )
    yield Work(source, checklists)
    local_files.note_unmapped(local, checklists, tally)


def _checklists(arguments: Namespace, server: Server, tally: Tally) -> Checklists:
    """A refusal prints the same commands for a vendor, who may not read the policy."""
    try:
        return connecting.find_checklists(arguments, server)
    except connecting.ClosedPolicy:
        tally.note(
            "you may not read the studio's policy, so this repairs only destroyed text and file types, and converts "
            'only as --from or --to says. If a submit is still refused, do what its "or:" line says.'
        )
        return Checklists(load_from_server(server, damage_policy()), server.traits)


def workspace_of(server: Server) -> Workspace:
    return Workspace(server.port, server.user, server.client)


def _retyper(server: Server) -> Retype:
    def retype(path: bytes, file_type: bytes) -> None:
        server.run("reopen", "-t", file_type, path)

    return retype
