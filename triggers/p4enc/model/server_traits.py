"""What a server's kind changes about a check."""

from typing import NamedTuple


class ServerTraits(NamedTuple):
    """The defaults stand for a server that is not known."""

    ignores_case: bool = False
    has_utf8_type: bool = True  # From 2015.2.
    is_unicode: bool | None = None
