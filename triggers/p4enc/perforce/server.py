"""One connection, in raw mode, with failures turned into errors that say what to do."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

import P4

from p4enc import DEFAULT_TIMEOUT, __version__
from p4enc.model.errors import RequestTooLarge, ServerError
from p4enc.model.paths import path_bytes, path_text
from p4enc.model.server_traits import ServerTraits

Record = dict[str, Any]

FAILED = 3  # The severity of an error.

_UNICODE_CLIENTS_ONLY = 7190
_NO_PROTECTIONS = 6600
_LEVEL_WITH_UTF8_TYPE = 40  # 2015.2
_TOO_LARGE = ("Request too large", "Too many rows scanned", "Operation took too long")
# A real workspace could be restricted, or share the host's name with a depot.
_NO_WORKSPACE = "p4enc-no-workspace"
_ADVICE = (
    (
        (
            "P4PASSWD",
            "session has expired",
            "session was logged out",
            "password has expired",
            "Password must be set",
        ),
        "The account '{user}' has no valid ticket in {tickets}: it must log in again (p4 login)",
    ),
    (
        ("authenticity of", "IDENTIFICATION HAS CHANGED"),
        "The server's fingerprint must be trusted first (p4 trust)",
    ),
    (_TOO_LARGE, "The account '{user}' needs a group with unlimited MaxResults, MaxScanRows and MaxLockTime"),
    (("exceeded maximum configured duration",), "The server at {port} stopped answering"),
)


class Login(NamedTuple):
    """Each that is None comes from the environment, as it does for `p4`."""

    port: str | None = None
    user: str | None = None
    client: str | None = _NO_WORKSPACE
    tickets: str | None = None
    trust: str | None = None
    timeout: int | None = None


class Server:
    def __init__(self, login: Login) -> None:
        self._trust = login.trust
        self._has_run = False
        self._failure: ServerError | None = None
        given = {"port": login.port, "user": login.user, "client": login.client, "ticket_file": login.tickets}
        try:
            self._p4 = p4 = P4.P4()
            self.user_charset: str = p4.charset
            for attribute, value in given.items():
                if value is not None:
                    # P4Python crashes the interpreter on a string that is not valid Unicode.
                    setattr(p4, attribute, value.encode("utf-8", "replace").decode())
        except P4.P4Exception as error:
            raise ServerError(f"bad Perforce settings: {error}") from error
        p4.prog, p4.version, p4.encoding = "p4enc", __version__, "raw"
        # Left unset, it costs a round trip and writes to the P4ENVIRO file.
        p4.charset = "none"
        p4.set_tunable("net.maxwait", str(login.timeout or DEFAULT_TIMEOUT))
        self.port: str = p4.port
        self.user: str = p4.user
        self.client: str = p4.client
        self.ticket_file: str = p4.ticket_file

    def run(self, *arguments: str | bytes | list[bytes], **attributes: object) -> list[Any]:
        """The command's output. Warnings, such as "no such file(s)", give none."""
        output, errors = self.attempt(*arguments, **attributes)
        if errors:
            raise self.failure(errors[0])
        return output

    def attempt(self, *arguments: str | bytes | list[bytes], **attributes: object) -> tuple[list[Any], list[str]]:
        """The command's output and its errors. Raises only if the connection failed or a limit was passed."""
        encoded = [path_bytes(argument) if isinstance(argument, str) else argument for argument in arguments]
        if self._failure:
            raise self._failure  # Asking again would only wait for the time limit again.
        with _trust_file(self._trust):
            if not self._has_run:
                self._connect()
            output = self._p4.run(*encoded, **attributes)
        messages = [message for message in self._p4.messages if message.severity >= FAILED]
        if not self._has_run and any(message.msgid == _UNICODE_CLIENTS_ONLY for message in messages):
            self._p4.charset, self._has_run = "utf8", True
            return self.attempt(*arguments, **attributes)
        self._has_run = True
        errors = [str(message) for message in messages if message.msgid != _NO_PROTECTIONS]
        if output is False or not self._p4.connected():
            self._failure = self.failure(errors[-1] if errors else "Partner exited unexpectedly.", is_lost=True)
            raise self._failure
        for error in errors:
            if error.startswith(_TOO_LARGE):
                raise self.failure(error)
        return output, errors

    def failure(self, message: str, is_lost: bool = False) -> ServerError:
        otherwise = "The connection to {port} was lost. " if is_lost else ""
        advice = next((f"{text}. " for signs, text in _ADVICE if any(sign in message for sign in signs)), otherwise)
        text = advice.format(user=self.user, port=self.port, tickets=self.ticket_file)
        text += "Perforce said: " + " ".join(message.split()).rstrip(".")
        return RequestTooLarge(text) if message.startswith(_TOO_LARGE) else ServerError(text)

    def _connect(self) -> None:
        self._p4.exception_level = 1  # At 0, a failed connect gives no reason.
        try:
            self._p4.connect()
        except P4.P4Exception as error:
            reason = self.failure(str(error).partition("] ")[2])
            self._failure = ServerError(f"cannot connect to {self.port}. {reason}")
            raise self._failure from error
        self._p4.exception_level = 0

    def setting(self, name: str) -> str | None:
        """A P4 variable, from the environment or a P4CONFIG file."""
        value: str | None = self._p4.env(name)
        return value

    @cached_property
    def info(self) -> dict[str, str]:
        return {key: text_of(value) for key, value in self.run("info")[0].items()}

    @cached_property
    def ignores_case(self) -> bool:
        if not self._has_run:
            self.run("depots")
        return bool(self._p4.server_case_insensitive)

    def folded(self, name: bytes | str) -> bytes:
        """Equal for names that the server takes to be the same."""
        name = path_bytes(name) if isinstance(name, str) else name
        return name.lower() if self.ignores_case else name

    @property
    def is_unicode(self) -> bool:
        return bool(self._p4.server_unicode)

    @cached_property
    def traits(self) -> ServerTraits:
        return ServerTraits(self.ignores_case, self._p4.server_level >= _LEVEL_WITH_UTF8_TYPE, self.is_unicode)

    @property
    def release(self) -> str:
        """Such as 2015.1."""
        return self.info["serverVersion"].split("/")[2]

    @property
    def is_ssl(self) -> bool:
        return self.port.startswith("ssl")

    def ticket_seconds(self) -> int | None:
        """How long the account's ticket lasts; None if it works without one."""
        status = self.run("login", "-s")[0]
        return int(status["TicketExpiration"]) if isinstance(status, dict) and "TicketExpiration" in status else None

    def configurable(self, name: str) -> str | None:
        """None when the account may not ask."""
        records, errors = self.attempt("configure", "show", name)
        values = [text_of(record["Value"]) for record in records if isinstance(record, dict)]
        return None if errors else values[0] if values else ""

    def groups_of(self, user: str) -> list[Record]:
        """With the groups that these belong to. Owning a group is not being in it."""
        records = self.run("groups", "-i", user)
        return [group for group in records if b"1" in (group.get("isUser"), group.get("isSubGroup"))]


@contextmanager
def _trust_file(location: str | None) -> Iterator[None]:
    """P4Python has no attribute for it, and `doctor` has two connections that differ in it."""
    previous = os.environ.get("P4TRUST")
    if location:
        os.environ["P4TRUST"] = location
    try:
        yield
    finally:
        if previous is not None:
            os.environ["P4TRUST"] = previous
        elif location:
            del os.environ["P4TRUST"]


def text_of(value: bytes | str) -> str:
    return value if isinstance(value, str) else path_text(value)
