"""What a rule is. A rule knows nothing of I/O, and leaves severity to the policy."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from p4enc.reading.block import Block
from p4enc.reading.traits import FileTraits


class Advice(NamedTuple):
    message: str  # What is there, and what would happen.
    fix: str
    offset: int | None = None  # A better place to point at than the one that was found.
    bom_repairs: bool = False


# What a finding is about.
LINE = "line"  # The first offence on a line. Where two rules find the same byte, the earlier one speaks.
BYTE = "byte"  # Reported whatever else is.
FILE = "file"
WHOLE_MEANING = "meaning"  # The file is not what it seems, so no other rule has anything to say.


class Check(NamedTuple):
    """Finding is cheap and describing is not, so only the findings that are shown get described."""

    find: Callable[[Block], Iterable[int]]  # Offsets, in order.
    describe: Callable[[Block, int], Advice]
    scope: str = LINE
    only_warns: bool = False
    # What must be the same in an older revision for the finding to count as inherited.
    identify: Callable[[Block, int], bytes] = Block.line_at


def file_check(
    is_found: Callable[[Block], object],
    describe: Callable[[Block], Advice],
    scope: str = FILE,
    only_warns: bool = False,
) -> Check:
    return Check(
        lambda text: [0] if text.is_first and is_found(text) else [],
        lambda text, _: describe(text),
        scope,
        only_warns,
        lambda _text, _offset: b"",
    )


def bom_check(describe: Callable[[Block], Advice]) -> Check:
    """Finds a UTF-8 BOM, as a byte that other rules then leave alone."""
    return file_check(lambda text: text.form.has_bom and not text.form.wide, describe, LINE)


class Rule(NamedTuple):
    name: str
    page: str
    applies: Callable[[FileTraits], bool]
    checks: tuple[Check, ...]
    objects_to_plain_ascii: Callable[[FileTraits], bool] = lambda _: False
    reads_content: bool = True
    needs_whole_file: bool = False
    needs_font: bool = False
