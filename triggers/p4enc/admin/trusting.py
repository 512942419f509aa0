"""The trust file of a new account, for `ssl:`."""

import os
import re
from collections.abc import Callable, Iterator

from p4enc.admin.access_checks import has_user
from p4enc.admin.doctor import visible_table
from p4enc.admin.rehearsing import rehearse
from p4enc.admin.setup import FAIL, Setup
from p4enc.admin.step import Step
from p4enc.admin.switching import on_trial
from p4enc.admin.trigger_files import check_file_place, for_p4d, uses_ssl
from p4enc.admin.way_back import WayBack
from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.server import Login, Server, text_of

_FINGERPRINT = re.compile(r"(?:[0-9A-F]{2}:){15,}[0-9A-F]{2}")


def trust_steps(setup: Setup, connect: Callable[[], Server], way_back: WayBack) -> Iterator[Step]:
    admin = connect()
    if not (setup.trust and uses_ssl(admin)):
        return
    if os.path.exists(setup.trust) and has_user(admin, setup.user):
        diagnoses = rehearse(setup, admin, visible_table(admin)).diagnoses
        if not any((each.status, each.topic) == (FAIL, "trust") for each in diagnoses):
            return
    check_file_place(trust := setup.trust, admin)

    def make() -> None:
        with on_trial(setup, admin, way_back):
            port = rehearse(setup, fresh := connect(), visible_table(fresh)).port  # Only p4d knows %serverport%.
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
