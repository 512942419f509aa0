"""A source that is, or will be, one submit."""

from functools import cached_property
from typing import Protocol

from p4enc.model.file import File
from p4enc.model.source import Source
from p4enc.perforce.server import Server, text_of


class Changelist:
    """A change's form."""

    def __init__(self, server: Server, number: str) -> None:
        self._server = server
        self.number = number

    @cached_property
    def _form(self) -> dict[str, str]:
        record = self._server.run("change", "-o", self.number)[0]
        form = {field: text_of(value) for field, value in record.items() if not isinstance(value, list)}
        if "\ufffd" in form["User"] + form["Client"]:
            # P4Python has replaced what is not UTF-8. It leaves this command's output alone.
            described = self._server.run("describe", "-s", self.number)[0]
            form |= {"User": text_of(described["user"]), "Client": text_of(described["client"])}
        return form

    @property
    def user(self) -> str:
        return self._form["User"]

    @property
    def client(self) -> str:
        return self._form["Client"]

    @property
    def is_submitted(self) -> bool:
        return self._form["Status"] == "submitted"

    @property
    def description(self) -> str | None:
        """None when the change is restricted, and the server hides it from this account."""
        text = self._form.get("Description", "")
        return None if self._form.get("Type") == "restricted" and text.startswith("<description: restricted") else text


class Submission(Source, Protocol):
    may_hide_files: bool  # The listing is only what the account may see.

    @property
    def listing(self) -> list[File]: ...

    @property
    def changelist(self) -> Changelist | None:
        """None for files that are not yet in one numbered change."""

    def only_opens_sparse_files(self) -> bool: ...
