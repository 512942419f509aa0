"""The trigger's user and group, for `install --create-account`. Each step is planned only if it is still needed."""

import re
from collections.abc import Iterator

from p4enc.admin.access_checks import has_user, is_administrator
from p4enc.admin.credentials import set_random_password, ticket_steps
from p4enc.admin.setup import Setup
from p4enc.admin.shipped import shipped_form
from p4enc.admin.step import Step
from p4enc.admin.way_back import WayBack
from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.forms import read_form
from p4enc.perforce.server import Server, text_of

DEFAULT_USER = "p4enc"


def is_own_account(admin: Server, user: str) -> bool:
    """Whether it is one for the trigger alone. A person's account must not lose its rights or its password."""
    if admin.folded(user) == admin.folded(admin.user):
        return False
    if not has_user(admin, user):
        return True
    full_name = text_of(admin.run("user", "-o", user)[0]["FullName"])
    is_named_so = user == DEFAULT_USER or f"\nFullName: {full_name}\n" in shipped_form("user")
    return is_named_so and not is_administrator(admin, user)


def account_steps(
    setup: Setup, admin: Server, way_back: WayBack, is_in_use: bool, access: list[Step]
) -> Iterator[Step]:
    user = setup.user
    if not re.fullmatch(r"[A-Za-z_][\w.-]*", user, re.ASCII):
        raise CouldNotCheck(f"'{user}' cannot be the new account's name: use ASCII letters, digits, _, - and .")
    if not is_own_account(admin, user):
        raise CouldNotCheck(
            f"'{user}' is an administrator or someone's own account, and --create-account would take its rights away. "
            "Give --trigger-user a new name, or leave out --create-account"
        )
    is_new = not has_user(admin, user)
    if is_new:
        yield Step(f"create the user '{user}', which takes a licence", lambda: _create_user(admin, user, way_back))
    # A password on an account that a live gate uses without one would refuse every submit.
    gets_password = is_new or not (is_in_use or "passwordChange" in admin.run("user", "-o", user)[0])
    if gets_password:
        yield Step("give it a random password, which is not shown or kept", lambda: set_random_password(admin, user))
    yield from _group_steps(admin, user, way_back)
    yield from access  # After the password, or anyone could read as it. Before the login, which needs access.
    yield from ticket_steps(setup, admin, gets_password)


def _create_user(admin: Server, user: str, way_back: WayBack) -> None:
    email = text_of(admin.run("user", "-o")[0]["Email"])
    form = re.sub(r"(?m)^Email:.*", lambda _: f"Email: {email}", _form_for(user, "user"))
    admin.run("user", "-f", "-i", input=form)
    way_back.add("user", "-f", "-d", user)


def _group_steps(admin: Server, user: str, way_back: WayBack) -> Iterator[Step]:
    if any(admin.folded(group["group"]) == admin.folded(user) for group in admin.groups_of(user)):
        return
    if any(admin.folded(group["group"]) == admin.folded(user) for group in admin.run("groups")):
        raise CouldNotCheck(f"the group '{user}' already exists, for others. Give --trigger-user another name")
    form = _form_for(user, "group")
    if re.search(r"(?m)^MaxMemory:", read_form(admin, "group", user)):  # Older servers would refuse the field.
        form = form.replace("\nUsers:", "\nMaxMemory: unlimited\nUsers:")

    def create() -> None:
        admin.run("group", "-i", input=form)
        way_back.add("group", "-d", user)

    yield Step(f"create the group '{user}' for it, with no limits and a ticket that does not expire", create)


def _form_for(user: str, name: str) -> str:
    return re.sub(rf"\b{DEFAULT_USER}\b", user, shipped_form(name))
