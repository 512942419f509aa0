"""The trigger's user, group, ticket and trust file. Each step is planned only if it is still needed."""

import os
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress

from p4enc.admin.machine import check_file_place, for_p4d, local_root, p4d_account, shipped_form, uses_ssl
from p4enc.admin.rollback import Rollback, Step
from p4enc.admin.self_test import LEAST_TICKET_SECONDS, run_self_test
from p4enc.admin.setup import Setup
from p4enc.admin.trigger_lines import visible_table, with_probe_line
from p4enc.model.errors import CouldNotCheck, ServerError
from p4enc.perforce.forms import read_form
from p4enc.perforce.server import Login, Server, text_of
from p4enc.perforce.variables import keeping_saved_password

DEFAULT_USER = "p4enc"
_FINGERPRINT = re.compile(r"(?:[0-9A-F]{2}:){15,}[0-9A-F]{2}")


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
    setup: Setup, admin: Server, rollback: Rollback, is_in_use: bool, access: list[Step]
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
        yield Step(f"create the user '{user}', which takes a licence", lambda: _create_user(admin, user, rollback))
    # A password on an account that a live gate uses without one would refuse every submit.
    gets_password = is_new or not (is_in_use or "passwordChange" in admin.run("user", "-o", user)[0])
    if gets_password:
        yield Step("give it a random password, which is not shown or kept", lambda: set_random_password(admin, user))
    yield from _group_steps(admin, user, rollback)
    yield from access  # After the password, or anyone could read as it. Before the login, which needs access.
    yield from _ticket_steps(setup, admin, gets_password)


def _create_user(admin: Server, user: str, rollback: Rollback) -> None:
    email = text_of(admin.run("user", "-o")[0]["Email"])
    form = re.sub(r"(?m)^Email:.*", lambda _: f"Email: {email}", _form_for(user, "user"))
    admin.run("user", "-f", "-i", input=form)
    rollback.add("user", "-f", "-d", user)


def _group_steps(admin: Server, user: str, rollback: Rollback) -> Iterator[Step]:
    if any(admin.folded(group["group"]) == admin.folded(user) for group in admin.groups_of(user)):
        return
    if any(admin.folded(group["group"]) == admin.folded(user) for group in admin.run("groups")):
        raise CouldNotCheck(f"the group '{user}' already exists, for others. Give --trigger-user another name")
    form = _form_for(user, "group")
    if re.search(r"(?m)^MaxMemory:", read_form(admin, "group", user)):  # Older servers would refuse the field.
        form = form.replace("\nUsers:", "\nMaxMemory: unlimited\nUsers:")

    def create() -> None:
        admin.run("group", "-i", input=form)
        rollback.add("group", "-d", user)

    yield Step(f"create the group '{user}' for it, with no limits and a ticket that does not expire", create)


def _form_for(user: str, name: str) -> str:
    return re.sub(rf"\b{DEFAULT_USER}\b", user, shipped_form(name))


def set_random_password(admin: Server, user: str) -> str:
    password = _random_password()
    errors = admin.attempt("passwd", user, input=[password, password])[1]
    # Where a trigger checks passwords, p4d keeps none, and the account is not open to others either.
    if errors and "external authentication" not in errors[0]:
        raise admin.failure(errors[0])
    return password


def _random_password() -> str:
    return f"Aa1-{secrets.token_urlsafe(30)}"  # The start makes it strong by Perforce's rule.


def _ticket_steps(setup: Setup, admin: Server, gets_password: bool) -> Iterator[Step]:
    if setup.tickets and (gets_password or not _has_lasting_ticket(setup, admin)):
        check_file_place(tickets := setup.tickets, admin)
        yield Step(f"log it in, and keep its ticket in {tickets}", lambda: _log_in(setup, tickets, admin))


def _has_lasting_ticket(setup: Setup, admin: Server) -> bool:
    try:
        seconds = _connect(setup, admin).ticket_seconds()
    except ServerError:
        return False
    return seconds is None or seconds >= LEAST_TICKET_SECONDS


def _connect(setup: Setup, admin: Server) -> Server:
    return setup._replace(port=admin.port, trust=None).connect()


def _log_in(setup: Setup, tickets: str, admin: Server) -> None:
    login = ["login", *([] if locks_tickets(admin) else ["-a"]), setup.user]
    with for_p4d(tickets, admin):
        admin.run(*login, ticket_file=tickets)  # A super user needs no password for it.
        if any("password has expired" in error for error in _connect(setup, admin).attempt("login", "-s")[1]):
            # With dm.user.resetpassword=1, only a password that the account set itself counts.
            old, new = set_random_password(admin, setup.user), _random_password()
            admin.run(*login, ticket_file=tickets)
            with keeping_saved_password():
                _connect(setup, admin).run("passwd", input=[old, new, new])
            admin.run(*login, ticket_file=tickets)


def trust_steps(setup: Setup, connect: Callable[[], Server], rollback: Rollback) -> Iterator[Step]:
    admin = connect()
    if not (setup.trust and uses_ssl(admin)):
        return
    is_made = os.path.exists(setup.trust) and has_user(admin, setup.user)
    if is_made and not run_self_test(setup, admin, visible_table(admin)).has_failed("trust"):
        return
    check_file_place(trust := setup.trust, admin)

    def make() -> None:
        with with_probe_line(setup, admin, rollback):
            port = run_self_test(setup, fresh := connect(), visible_table(fresh)).port  # Only p4d knows %serverport%.
        if port:  # Else doctor says why the program did not run.
            _trust(port, trust, admin)

    yield Step(f"trust the server in {trust}, at the address that the trigger will use", make)


def _trust(port: str, trust: str, admin: Server) -> None:
    def said(server: Server, *arguments: str) -> list[str]:
        output, errors = server.attempt("trust", *arguments)
        return _FINGERPRINT.findall(" ".join([*map(text_of, output), *errors]))

    server = Server(Login(port, admin.user, trust=trust))
    for fingerprint in said(server, "-n")[-1:]:
        if fingerprint not in said(admin, "-l"):
            raise CouldNotCheck(
                f"the trigger connects to {port}, whose fingerprint you have not trusted: {fingerprint}. "
                f"If it is right, run: p4 -p {port} trust"
            )
        with for_p4d(trust, admin):
            server.run("trust", "-f", "-i", fingerprint)


def with_credential_files(setup: Setup, admin: Server) -> Setup:
    """Names the caller's ticket and trust files if the account works with them, since p4d would not look there."""
    if (setup.tickets and setup.trust) or not has_user(admin, setup.user):
        return setup
    with suppress(CouldNotCheck):  # doctor says why.
        server = setup._replace(port=admin.port).connect()
        if server.ticket_seconds() is not None and not setup.tickets:
            setup = setup._replace(tickets=os.path.abspath(server.ticket_file))
        if server.is_ssl and not setup.trust:
            default = os.path.expanduser("~/p4trust.txt" if os.name == "nt" else "~/.p4trust")
            setup = setup._replace(trust=os.path.abspath(server.setting("P4TRUST") or default))
    return setup


def has_user(admin: Server, user: str) -> bool:
    records, errors = admin.attempt("users", "-a", user)
    return bool(records) or any("no such user" not in error for error in errors)


def is_administrator(admin: Server, user: str) -> bool:
    records = admin.attempt("protects", "-m", "-u", user)[0]
    return any(record.get("permMax") in (b"super", b"admin") for record in records)


def locks_tickets(admin: Server) -> bool:
    """Whether the server gives none that is valid from every address."""
    return admin.configurable("auth.tickets.nounlocked") in ("1", "2")


def with_default_files(setup: Setup, admin: Server) -> Setup:
    """In P4ROOT, which p4d's OS account can surely use. If that is a link, beside it: it may be switched."""
    names = {"tickets": "p4enc.tickets", "log": "p4enc.jsonl"} | ({"trust": "p4enc.trust"} if uses_ssl(admin) else {})
    root = local_root(admin)
    if missing := [name for name in names if getattr(setup, name) is None]:
        if root is None:
            raise CouldNotCheck(
                "--create-account must run on the server's machine, to write files that the trigger reads. If this is "
                f"that machine, p4d does not say where its folder is: give {', '.join(f'--{name}' for name in missing)}"
            )
        above = os.path.dirname(root)
        folder = above if os.path.islink(root) and _has_same_owner(above, root) else root
        paths = {name: os.path.join(folder, names[name]) for name in missing}
        setup = setup._replace(**paths)  # type: ignore[arg-type]
    return setup


def _has_same_owner(folder: str, root: str) -> bool:
    account = p4d_account(root)
    return account is None or os.stat(folder).st_uid == account.uid
