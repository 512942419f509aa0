"""The new account's password and ticket."""

import secrets
from collections.abc import Iterator

from p4enc.admin.account_checks import LEAST_TICKET_SECONDS
from p4enc.admin.setup import Setup
from p4enc.admin.step import Step
from p4enc.admin.trigger_files import check_file_place, for_p4d
from p4enc.model.errors import ServerError
from p4enc.perforce.saved_password import keeping_saved_password
from p4enc.perforce.server import Server


def set_random_password(admin: Server, user: str) -> str:
    password = _random_password()
    errors = admin.attempt("passwd", user, input=[password, password])[1]
    # Where a trigger checks passwords, p4d keeps none, and the account is not open to others either.
    if errors and "external authentication" not in errors[0]:
        raise admin.failure(errors[0])
    return password


def _random_password() -> str:
    return f"Aa1-{secrets.token_urlsafe(30)}"  # The start makes it strong by Perforce's rule.


def ticket_steps(setup: Setup, admin: Server, gets_password: bool) -> Iterator[Step]:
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
    with for_p4d(tickets, admin):
        admin.run("login", "-a", setup.user, ticket_file=tickets)  # A super user needs no password for it.
        if any("password has expired" in error for error in _connect(setup, admin).attempt("login", "-s")[1]):
            # With dm.user.resetpassword=1, only a password that the account set itself counts.
            old, new = set_random_password(admin, setup.user), _random_password()
            admin.run("login", "-a", setup.user, ticket_file=tickets)
            with keeping_saved_password():
                _connect(setup, admin).run("passwd", input=[old, new, new])
            admin.run("login", "-a", setup.user, ticket_file=tickets)
