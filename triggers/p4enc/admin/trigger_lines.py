"""The lines that a set-up needs in the trigger table."""

from p4enc.admin.machine import has_edges
from p4enc.admin.probe import probe_line
from p4enc.admin.setup import Setup
from p4enc.model.errors import CouldNotCheck
from p4enc.model.paths import path_text
from p4enc.perforce.depot_policy import load_from_server
from p4enc.perforce.forms import Table
from p4enc.perforce.server import Server
from p4enc.perforce.trigger_table import EDGE, PUSH, REQUEST, SHELVE, SUBMIT, trigger_line
from p4enc.policy.loading import is_depot_path

FIRST_RELEASE_WITH_PUSH_TRIGGERS = "2015.2"


def wanted_lines(setup: Setup, admin: Server, table: Table | None) -> list[str]:
    command = _trigger_command(setup)
    paths = [path_text(path) for path in setup.paths]
    if paths:
        paths += _policy_files(setup, admin)  # Or a submit could break them unseen.
    commands = {SUBMIT: [*command, *REQUEST]}
    if has_edges(admin):
        commands = {SUBMIT: [*command, "--unless-from-edge", "%command%", *REQUEST], EDGE: commands[SUBMIT]}
    if admin.release >= FIRST_RELEASE_WITH_PUSH_TRIGGERS:
        commands[PUSH] = [*command, *REQUEST]
    if setup.on_shelve:
        # The log is of submits.
        commands[SHELVE] = [*_trigger_command(setup._replace(log=None, warn_only=True)), "--shelved", *REQUEST]
    lines = [trigger_line(event, path, words) for event, words in commands.items() for path in paths or ["//..."]]
    return [*lines, probe_line(setup, table)]


def _trigger_command(setup: Setup) -> list[str]:
    return [*setup.program, "trigger", "--change", "%change%", *setup.flags()]


def _policy_files(setup: Setup, admin: Server) -> list[str]:
    try:
        fonts = load_from_server(admin, setup.config).font_files
    except CouldNotCheck:
        fonts = []  # doctor says why.
    return [location for location in (setup.config or "", *fonts) if is_depot_path(location)]
