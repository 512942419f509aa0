"""What `install` is asked for: its flags, over those of the installed gate or the last one."""

import os
from argparse import Namespace
from collections.abc import Sequence

from p4enc.admin.coverage_checks import uses_trigger_io
from p4enc.admin.doctor import visible_table
from p4enc.admin.machine import this_program
from p4enc.admin.new_account import DEFAULT_USER, is_own_account
from p4enc.admin.policy_submit import POLICY_NAME, default_place
from p4enc.admin.preparing import Wishes
from p4enc.admin.setup import Setup
from p4enc.admin.switching import last_gate
from p4enc.admin.way_back import typed
from p4enc.commands import trigger_setup
from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.server import Server
from p4enc.perforce.trigger_table import gate_command
from p4enc.policy.loading import is_depot_path


def wanted_setup(arguments: Namespace, admin: Server) -> Setup:
    kept = _kept_setup(arguments, admin)
    if arguments.create_account:
        user = arguments.trigger_user or (kept.user if kept.user and is_own_account(admin, kept.user) else DEFAULT_USER)
        kept = kept if user == kept.user else kept._replace(user=user, tickets=None, trust=None)
    setup = trigger_setup.with_given_flags(kept, arguments)
    if arguments.on_shelve is not None:
        setup = setup._replace(on_shelve=arguments.on_shelve)
    if not setup.user:
        raise CouldNotCheck("the trigger needs an account to read with: add --create-account, or --trigger-user NAME")
    if arguments.io is None and (uses_io := uses_trigger_io(admin)) is not None:
        setup = setup._replace(io=uses_io)
    if arguments.program and arguments.program != " ".join(setup.program):  # A kept one may be several words.
        return setup._replace(program=[arguments.program])
    return setup._replace(program=setup.program or this_program())


def with_wishes(setup: Setup, arguments: Namespace, admin: Server) -> tuple[Setup, Wishes]:
    place, is_named_now = arguments.policy_to, arguments.config is not None
    if (arguments.create_account or place) and setup.config is None and os.path.isfile(POLICY_NAME):
        setup, is_named_now = setup._replace(config=os.path.abspath(POLICY_NAME)), True
    is_local = bool(setup.config) and not is_depot_path(setup.config or "")
    if place is None and arguments.create_account and is_local and is_named_now:
        place = default_place(admin)
    elif place == "none" or place == setup.config:
        place = None
    elif place and not is_local:
        raise CouldNotCheck("--policy-to needs a local policy to submit: add --config FILE")
    return setup, Wishes(arguments.create_account, place, arguments.typemap, arguments.seal_policy)


def _kept_setup(arguments: Namespace, admin: Server) -> Setup:
    """The installed gate, or else the last one."""
    table = visible_table(admin)
    installed = gate_command(table) if table else ""
    try:
        kept = trigger_setup.setup_of_command(*last_gate(admin, table)) or Setup("")
    except CouldNotCheck:
        if not arguments.reset:
            raise
        kept = Setup("")
    if arguments.reset:
        return Setup("") if arguments.trigger_user else Setup(kept.user, tickets=kept.tickets, trust=kept.trust)
    # An account with only admin access can set a property, and must not thereby choose what p4d runs.
    if not (installed or arguments.program) and (flag := program_flag(kept.program)):
        raise CouldNotCheck(f"the last gate ran another program than this one. If that is right, add:{flag}")
    return kept


def program_flag(program: Sequence[str]) -> str:
    return f" --program {typed(' '.join(program))}" if program and list(program) != this_program() else ""
