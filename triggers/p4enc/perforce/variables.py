"""The P4 variables of a connection, kept exact.

P4Python takes and gives them only as UTF-8, while a server that is not unicode-mode knows a name by its native bytes.
On Windows it also forgets P4CONFIG when the charset changes. So each connection gets them through the environment.
"""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory
from typing import NamedTuple

import P4

from p4enc.model.errors import ServerError
from p4enc.model.file import path_bytes, path_text
from p4enc.text.encodings import UTF8_BOM

# A real workspace could be restricted, or share the host's name with a depot.
_NO_WORKSPACE = "p4enc-no-workspace"
# A charset left unset would cost a round trip, and write to the P4ENVIRO file.
_ISOLATION = {"P4CONFIG": "p4enc-no-config", "P4ENVIRO": os.devnull, "P4CHARSET": "none"}

Value = str | bytes  # Bytes are in an encoding that depends on the kind of server.
_REGISTRY_KEY, _PASSWORD = r"Software\Perforce\environment", "P4PASSWD"


class Login(NamedTuple):
    """Each that is None comes from the environment, as it does for `p4`."""

    port: str | None = None
    user: str | None = None
    client: str | None = _NO_WORKSPACE
    tickets: str | None = None
    trust: str | None = None
    timeout: int | None = None


class Variables:
    def __init__(self, login: Login) -> None:
        try:
            self._ambient = ambient = P4.P4()
        except (P4.P4Exception, SystemError) as error:
            raise ServerError(f"bad Perforce settings: {error.__cause__ or error}. Check P4CHARSET") from error
        self._values: dict[str, Value] = dict(_in_files(ambient))
        given = {
            "P4PORT": login.port,
            "P4USER": login.user,
            "P4CLIENT": login.client,
            "P4TICKETS": login.tickets,
            "P4TRUST": login.trust,
        }
        self._values |= {name: _exact(value) for name, value in given.items() if value is not None}
        self.port = self.get("P4PORT") or str(ambient.port)
        per_port = f"P4_{self.port.replace('=', '@')}_CHARSET"
        self.charset = self.get("P4CHARSET") or self.get(per_port) or "auto"
        self.ticket_file = self.get("P4TICKETS") or os.path.expanduser(
            "~\\p4tickets.txt" if os.name == "nt" else "~/.p4tickets"
        )
        if os.name == "nt":
            ambient.charset = "utf8"  # Only then does it read the registry and the account's name as Unicode.
        for name, default in (("P4USER", ambient.user), ("P4CLIENT", ambient.client)):
            self._values.setdefault(name, _exact(os.environ.get(name) or default))

    def get(self, name: str) -> str | None:
        value: Value | None = self._values.get(name) or os.environ.get(name) or self._ambient.env(name)
        return native_text(value) if isinstance(value, bytes) else value

    @property
    def codec_of_names(self) -> str:
        from p4enc.perforce.charsets import codec_of_names  # It builds tables, which would cost every submit 1 ms.

        return codec_of_names(self.charset, self.get("P4COMMANDCHARSET"))

    def name(self, variable: str, is_unicode: bool) -> str:
        """P4USER or P4CLIENT, as `path_text` gives the bytes that the server knows it by."""
        value = self._values[variable]
        if isinstance(value, str):
            return value if is_unicode else path_text(native_bytes(value))
        if is_unicode and not value.isascii():
            with suppress(UnicodeDecodeError):
                return value.decode()
            return value.decode(self.codec_of_names, "replace")
        return path_text(value)

    def new_client(self) -> P4.P4:
        names = {variable: path_bytes(self.name(variable, is_unicode=False)) for variable in ("P4USER", "P4CLIENT")}
        with self.applied():
            if os.name != "nt" or all(map(bytes.isascii, names.values())):
                return P4.P4()
            # A file holds the exact bytes. The environment converts them twice, and Wine's cuts double-byte text short.
            with TemporaryDirectory() as folder:
                os.environ["P4ENVIRO"] = os.path.join(folder, "names")
                with open(os.environ["P4ENVIRO"], "wb") as stream:
                    stream.writelines(b"%s=%s\n" % (variable.encode(), name) for variable, name in names.items())
                _set_environment(dict.fromkeys(names))
                p4 = P4.P4()
                p4.user, p4.client  # noqa: B018 (it keeps a name once it has been asked for it)
                return p4

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Needed around every command, since P4Python looks some variables up late."""
        wanted = {name: self.get(name) or "" for name in self._values} | _ISOLATION
        previous = {name: os.environ.get(name) for name in wanted}
        _set_environment(wanted)
        try:
            yield
        finally:
            _set_environment(previous)


def is_encodable(name: str) -> bool:
    """P4Python crashes the interpreter on a string that is not."""
    return not any("\ud800" <= character <= "\udfff" for character in name)


def _exact(value: str) -> Value:
    return value if is_encodable(value) else path_bytes(value)


def _set_environment(values: Mapping[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def _in_files(ambient: P4.P4) -> dict[str, bytes]:
    """The nearest P4CONFIG file comes first, then those above it, the environment, and the P4ENVIRO file."""
    enviro = os.environ.get("P4ENVIRO") or ambient.p4enviro_file
    values = {name: value for name, value in _read(enviro).items() if name not in os.environ} if enviro else {}
    locations = []
    if config := ambient.env("P4CONFIG"):
        folder = ambient.cwd if ambient.cwd.isascii() and "?" not in ambient.cwd else os.getcwd()
        while (location := os.path.join(folder, config)) not in locations:
            locations.append(location)
            folder = os.path.dirname(folder)
    for location in reversed(locations):
        values |= _read(location)
    return values


def _read(location: str) -> dict[str, bytes]:
    values: dict[str, bytes] = {}
    with suppress(OSError), open(location, "rb") as stream:
        for line in stream.read().removeprefix(UTF8_BOM).splitlines():
            name, is_assignment, value = line.strip().partition(b"=")
            if is_assignment and name.startswith(b"P4") and b"\0" not in line:
                folder = native_bytes(os.path.dirname(location))
                values.setdefault(native_text(name), value.replace(b"$configdir", folder))
    return values


@contextmanager
def keeping_saved_password() -> Iterator[None]:
    """For a `passwd` as another account. Windows saves the new one in the caller's registry, whatever P4ENVIRO says."""
    if sys.platform != "win32":
        yield
        return
    import winreg

    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _REGISTRY_KEY) as key:
        saved = None
        with suppress(FileNotFoundError):
            saved = winreg.QueryValueEx(key, _PASSWORD)
        try:
            yield
        finally:
            if saved:
                winreg.SetValueEx(key, _PASSWORD, 0, saved[1], saved[0])
            else:
                with suppress(FileNotFoundError):
                    winreg.DeleteValue(key, _PASSWORD)


def native_bytes(name: str) -> bytes:
    """As a client sends it to a server that is not unicode-mode: on Windows, in the ANSI code page."""
    return name.encode("mbcs", "replace") if os.name == "nt" else os.fsencode(name)


def native_text(name: bytes) -> str:
    return name.decode("mbcs", "replace") if os.name == "nt" else os.fsdecode(name)
