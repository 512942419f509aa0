"""All that `install` is asked to make before the trigger lines."""

from collections.abc import Callable
from typing import NamedTuple

from p4enc.admin.doctor import visible_table
from p4enc.admin.new_account import account_steps
from p4enc.admin.policy_submit import policy_steps, revisions_of, sample_removal_steps, text_to_submit
from p4enc.admin.setup import Setup
from p4enc.admin.step import Step
from p4enc.admin.table_additions import PolicyToGuard, protection_steps, typemap_steps
from p4enc.admin.trigger_files import with_default_files
from p4enc.admin.trusting import trust_steps
from p4enc.admin.way_back import WayBack
from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.depot_policy import load_from_server
from p4enc.perforce.server import Server
from p4enc.perforce.trigger_table import command_words, gate_command
from p4enc.policy.loading import is_depot_path


class Wishes(NamedTuple):
    create_account: bool
    policy_place: str | None  # Where in the depot the set-up's local policy goes.
    typemap: str | None
    seal_policy: bool


def plan(setup: Setup, wishes: Wishes, connect: Callable[[], Server], way_back: WayBack) -> tuple[Setup, list[Step]]:
    """The set-up that the steps lead to. Whatever can be seen to be wrong is raised here, before any is taken."""
    if not any(wishes):
        return setup, []
    admin = connect()
    if (table := visible_table(admin)) is None:
        raise CouldNotCheck(f"only a super user can do this, and '{admin.user}' is not one")
    submit: list[Step] = []
    to_guard = None
    if wishes.policy_place and setup.config:
        submit += policy_steps(admin, setup.config, wishes.policy_place)
        if submit:
            to_guard = PolicyToGuard(wishes.policy_place, text_to_submit(setup.config), setup.user, is_new=True)
        setup = setup._replace(config=wishes.policy_place)
    if not submit:
        load_from_server(admin, setup.config)
    if wishes.seal_policy and not submit:
        if not (setup.config and is_depot_path(setup.config)):
            raise CouldNotCheck("--seal-policy is for a policy that is in the depot, and this gate has none")
        text = b"\n".join(revisions_of(admin, setup.config).values())
        to_guard = PolicyToGuard(setup.config, text, setup.user, is_new=False)
        submit += sample_removal_steps(admin, setup.config)
    user = setup.user if wishes.create_account else None
    access = list(protection_steps(admin, way_back, user, to_guard))
    steps = [*access, *submit]
    if wishes.create_account:
        setup = with_default_files(setup, admin)
        is_in_use = setup.user in command_words(gate_command(table))
        steps = [
            *account_steps(setup, admin, way_back, is_in_use, access),
            *submit,
            *trust_steps(setup, connect, way_back),
        ]
    if wishes.typemap:
        steps += typemap_steps(admin, way_back, wishes.typemap)
    return setup, steps
