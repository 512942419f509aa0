"""Checks the files that are open in your workspace, and gives the verdict that a submit would get."""

from argparse import ArgumentParser, Namespace

from p4enc.commands import connecting, options, reporting
from p4enc.gate.gate import Gate
from p4enc.sources.workspace import WorkspaceSource


def add_arguments(parser: ArgumentParser) -> None:
    options.add_workspace(parser)
    options.add_config(parser)
    options.add_connection(parser)
    reporting.add_arguments(parser)


def run(arguments: Namespace) -> int:
    with reporting.reported(arguments, "opened files") as (report, tally, limit):
        server = connecting.connect(arguments)
        report.spell_for_p4, report.everything = server.as_read_by_p4, ()
        source = WorkspaceSource(server, arguments.change)
        settings = connecting.find_policy(arguments, server)
        Gate(server, settings.config, settings.paths).judge(source, tally, limit)
        if not (settings.config or settings.paths):
            tally.note("p4enc install has not named a policy on this server, so the default preset was applied.")
        if settings.warn_only and tally.exit_status:
            tally.note("the gate on this server only warns for now, so this submit would still go through.")
        if not source.listing:
            tally.note(f"no files are open {'in that changelist' if arguments.change else 'in ' + server.client}.")
    return tally.exit_status
