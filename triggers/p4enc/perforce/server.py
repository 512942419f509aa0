"""One connection, in raw mode, whose failures say what to do."""

import os
import re
from contextlib import suppress
from functools import cached_property
from typing import Any

import P4

from p4enc import __version__
from p4enc.model.errors import RequestTooLarge, ServerError
from p4enc.model.file import path_bytes, path_text
from p4enc.model.limits import DEFAULT_TIMEOUT
from p4enc.perforce.variables import Login as Login
from p4enc.perforce.variables import Variables, is_encodable, native_bytes, native_text
from p4enc.reading.traits import ServerTraits

Record = dict[str, Any]

FAILED = 3  # The severity of an error.

# Perforce's numbers for its messages.
_TRIGGER_OUTPUT = 7530
_UNICODE_CLIENTS_ONLY = 7190
_NO_PROTECTIONS = 6600
_LEVEL_WITH_UTF8_TYPE = 40  # 2015.2
_TOO_LARGE = ("Request too large", "Too many rows scanned", "Operation took too long", "Too much memory used")
_NO_TICKET = ("P4PASSWD", "session has expired", "session was logged out")
_ADVICE = (
    (_NO_TICKET, "The account '{user}' has no valid ticket in {tickets}: it must log in again (p4 login)"),
    (
        ("password has expired", "Password must be set"),
        "The account '{user}' must set a new password itself (p4 passwd), and then log in again (p4 login). "
        "With dm.user.resetpassword=1, a password that an administrator set is not enough",
    ),
    (
        ("login2", "factor authentication"),
        "The account '{user}' needs a multi-factor login (p4 login2). A trigger cannot answer one, "
        "so a trigger's account needs an AuthMethod without +2fa",
    ),
    (
        ("authenticity of", "IDENTIFICATION HAS CHANGED"),
        "The server's fingerprint must be trusted first (p4 trust)",
    ),
    (
        _TOO_LARGE,
        "The account '{user}' needs a group with unlimited MaxResults, MaxScanRows, MaxLockTime and MaxMemory",
    ),
    (("exceeded maximum configured duration",), "The server at {port} stopped answering"),
)


class Server:
    def __init__(self, login: Login) -> None:
        self._login = login
        self._variables = Variables(login)
        self._has_run = self._speaks_unicode = False
        self._failure: ServerError | None = None
        self._attributes: dict[str, object] = {}
        self._p4 = p4 = self._variables.new_client()
        p4.prog, p4.version, p4.encoding = "p4enc", __version__, "raw"
        p4.set_tunable("net.maxwait", str(login.timeout or DEFAULT_TIMEOUT))
        self.port = self._variables.port
        self.ticket_file = self._variables.ticket_file
        self.user_charset = self._variables.charset

    @property
    def user(self) -> str:
        return self._variables.name("P4USER", self._speaks_unicode)

    @property
    def client(self) -> str:
        return self._variables.name("P4CLIENT", self._speaks_unicode)

    def in_workspace(self, name: str) -> "Server":
        """The server as that workspace sees it: with its opened files, and the whole of its task stream."""
        if not (is_encodable(name) and is_encodable(self.client)):
            exact = name if self.is_unicode else native_text(path_bytes(name))
            return Server(self._login._replace(client=exact))  # P4Python could not set it, or put it back.
        view = Server.__new__(Server)  # Importing `copy` would cost each submit 0.3 ms.
        vars(view).update(vars(self), _attributes={"client": name})
        return view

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
        is_first, self._has_run = not self._has_run, True
        with self._variables.applied():
            if is_first:
                self._connect()
            output = self._p4.run(*encoded, **self._attributes, **attributes)
            if is_first and self._has_met_unicode_server():
                self._speak_unicode()  # It has refused the command; or for `info`, misread our names.
                output = self._p4.run(*encoded, **attributes)
        messages = self._p4.messages
        errors = [str(item) for item in messages if item.severity >= FAILED and item.msgid != _NO_PROTECTIONS]
        if output is False or not self._p4.connected():
            self._failure = self.failure(errors[-1] if errors else "Partner exited unexpectedly.", is_lost=True)
            raise self._failure
        for error in errors:
            if error.startswith(_TOO_LARGE):
                raise self.failure(error)
        if chatter := [str(message) for message in messages if message.msgid == _TRIGGER_OUTPUT]:
            output = [item for item in output if not _is_among(item, chatter)]
        return output, errors

    def failure(self, message: str, is_lost: bool = False) -> ServerError:
        otherwise = "The connection to {port} was lost. " if is_lost else ""
        advice = next((f"{text}. " for signs, text in _ADVICE if any(sign in message for sign in signs)), otherwise)
        text = advice.format(user=self.user, port=self.port, tickets=self.ticket_file)
        if any(sign in message for sign in _NO_TICKET):
            text = _why_unreadable("ticket", self.ticket_file) or text
        elif "authenticity of" in message and (trust := self.setting("P4TRUST")):
            text = _why_unreadable("trust", trust) or text
        text += "Perforce said: " + " ".join(message.split()).rstrip(".")
        return RequestTooLarge(text) if message.startswith(_TOO_LARGE) else ServerError(text)

    def _connect(self) -> None:
        self._p4.exception_level = 1  # At 0, a failed connect gives no reason.
        try:
            self._p4.connect()
        except (P4.P4Exception, UnicodeDecodeError) as error:
            self._failure = ServerError(f"cannot connect to {self.port}. {self.failure(_reason_in(error))}")
            raise self._failure from error
        self._p4.exception_level = 0

    def _has_met_unicode_server(self) -> bool:
        if errors := [message.msgid for message in self._p4.messages if message.severity >= FAILED]:
            return _UNICODE_CLIENTS_ONLY in errors
        return bool(self._p4.connected() and self._p4.server_unicode)

    def _speak_unicode(self) -> None:
        self._speaks_unicode = True
        self._p4.charset, self._p4.user, self._p4.client = "utf8", self.user, self.client
        if os.name == "nt":
            self._p4.ticket_file = self.ticket_file  # Its path is now taken as UTF-8.

    def setting(self, name: str) -> str | None:
        """A P4 variable, from the environment or a P4CONFIG file."""
        return self._variables.get(name)

    def local_path(self, client_file: bytes) -> str:
        """Where a file is that the server names in local syntax."""
        if not self.is_unicode:
            return native_text(client_file)
        if os.name == "nt":
            return path_text(client_file)
        # On Unix the p4 program writes names in P4CHARSET, and other clients in UTF-8.
        if not client_file.isascii() and not os.path.lexists(client_file):
            with suppress(UnicodeError):
                return os.fsdecode(client_file.decode().encode(self._variables.codec_of_names))
        return os.fsdecode(client_file)

    def native_name(self, path: bytes) -> str | None:
        """A plain server's path as this Windows machine shows it, if `as_typed` gives the same bytes back."""
        if os.name != "nt" or path.isascii() or self.is_unicode:
            return None
        name = native_text(path)
        return name if name.isprintable() and native_bytes(name) == path else None

    def as_typed(self, path: bytes) -> bytes:
        """A path from the command line (`path_bytes`), as the p4 program would send it."""
        text = path_text(path)
        if path.isascii():
            return path
        if self.is_unicode:
            return path if is_encodable(text) else path.decode(self._variables.codec_of_names, "replace").encode()
        return native_bytes(text) if os.name == "nt" and is_encodable(text) else path

    def as_read_by_p4(self, name: str) -> bytes:
        """A depot path as the p4 program reads it from a file. UnicodeEncodeError if it cannot be spelled so."""
        return name.encode(self._variables.codec_of_names) if self._speaks_unicode else path_bytes(name)

    @cached_property
    def info(self) -> dict[str, str]:
        return {key: text_of(value) for key, value in self.run("info")[0].items()}

    @cached_property
    def ignores_case(self) -> bool:
        self._learn_modes()
        return bool(self._p4.server_case_insensitive)

    def _learn_modes(self) -> None:
        if self._failure:
            raise self._failure
        if not self._has_run:
            self.run("depots")

    def folded(self, name: bytes | str) -> bytes:
        """Equal for names that the server takes to be the same."""
        name = path_bytes(name) if isinstance(name, str) else name
        return name.lower() if self.ignores_case else name

    @property
    def is_unicode(self) -> bool:
        self._learn_modes()
        return self._speaks_unicode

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

    def without_remote_depots(self, wildcard: bytes = b"//...") -> list[bytes]:
        """It alone; or if it could reach another server's files, each of this server's own depots in its place."""
        if re.match(rb"//(?:(?!\.\.\.)[^/*])+/", wildcard) or b"remote" not in self._depot_types.values():
            return [wildcard]
        return [b"//%s/..." % name for name, kind in self._depot_types.items() if kind in (b"local", b"stream")]

    @cached_property
    def _depot_types(self) -> dict[bytes, bytes]:
        return {record["name"]: record["type"] for record in self.run("depots")}

    def groups_of(self, user: str) -> list[Record]:
        """With the groups that these belong to. Owning a group is not being in it."""
        records = self.run("groups", "-i", user)
        return [group for group in records if b"1" in (group.get("isUser"), group.get("isSubGroup"))]


def _is_among(item: object, texts: list[str]) -> bool:
    return (item.decode("utf-8", "replace") if isinstance(item, bytes) else item) in texts


def _reason_in(error: Exception) -> str:
    """Why a connect failed. `str` gives only the first line, and Windows words the rest in its own code page."""
    if isinstance(error, UnicodeDecodeError):
        return native_text(error.object).removeprefix("[P4.connect()] ")
    return str(getattr(error, "value", error)).removeprefix("[P4.connect()] ")


def text_of(value: bytes | str) -> str:
    return value if isinstance(value, str) else path_text(value)


def _why_unreadable(kind: str, location: str) -> str | None:
    try:
        with open(location, "rb"):
            return None
    except FileNotFoundError:
        return None  # Then logging in, or trusting, is the right advice.
    except OSError as error:
        return (
            f"The {kind} file {location} cannot be read ({error.strerror}). "
            "The OS account that runs p4enc (for the trigger, p4d's) needs read access to it and its folder. "
        )
