"""The glyphs that a game's font has."""

from typing import NamedTuple


class Font(NamedTuple):
    slots: range
    blank_slots: frozenset[int] = frozenset()
