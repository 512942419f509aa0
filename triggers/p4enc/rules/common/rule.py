"""What a rule is. A rule knows nothing of I/O or of commands, and leaves severity to the policy."""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum, Flag, IntEnum, auto
from typing import NamedTuple

from p4enc.model.finding import Cause
from p4enc.model.repair import Repair
from p4enc.reading.block import Block
from p4enc.reading.traits import FileTraits


class Description(NamedTuple):
    message: str  # The harm first, then what causes it.
    advice: str  # What a person can do. The engine adds a command where a repair works.
    span: tuple[int, int] | None = None  # By default, the character that was found.
    cause: Cause | None = None
    quotes: str = ""  # The path of another file, if the words show its name or its text. A submitter may not see it.


class Scope(Enum):
    """What a finding is about, and so which later findings it stands for."""

    LINE = auto()  # The first offence on a line. Where two rules find the same byte, the earlier one speaks.
    BYTE = auto()  # Reported whatever else is.
    DAMAGE = auto()  # The line's text is destroyed. What later rules say of that line would keep it so.
    FILE = auto()
    WHOLE_MEANING = auto()  # The file is not what it seems, so no other rule has anything to say.


class Check(NamedTuple):
    """Finding is cheap and the rest is not, so only the findings that are shown get described."""

    find: Callable[[Block], Iterable[int]]  # Offsets, in order.
    describe: Callable[[Block, int], Description]
    # Alternatives, the best first. The engine tries them, and keeps only what is safe and helps.
    repair: Callable[[Block, int], Iterable[Repair]] = lambda _block, _offset: ()
    scope: Scope = Scope.LINE
    only_warns: bool = False
    # What stays the same when its line moves. An older revision with the same hands the finding down.
    identify: Callable[[Block, int], bytes] = Block.line_at
    # For a finding that no older revision could have had: whether its cause came from one.
    is_handed_down: Callable[[Block, int], bool] | None = None
    yields_to: tuple[str, ...] = ()  # Earlier rules. If one has found an error in the block, this says nothing.
    # Where the line was edited, the offending words are enough to hand it down, if this is the same too.
    harm: Callable[[Block, int], bytes] = lambda _block, _offset: b""


def file_check(
    fault: Callable[[Block], str | None],
    describe: Callable[[Block], Description],
    repair: Callable[[Block], Iterable[Repair]] = lambda _: (),
    scope: Scope = Scope.FILE,
    only_warns: bool = False,
) -> Check:
    """`fault` names what is wrong with the file, if anything. Only a fault of the same name hands itself down."""

    def identify(block: Block, _: int) -> bytes:
        return f"{fault(block)} as {block.traits.type.base}".encode()

    def described(block: Block, _: int) -> Description:
        description = describe(block)
        # Files that need different steps are never shown as one.
        return description._replace(cause=description.cause or Cause("", description.advice))

    return Check(
        lambda block: [0] if block.is_first and fault(block) else [],
        described,
        lambda block, _: repair(block),
        scope,
        only_warns,
        identify,
        harm=identify,
    )


def first_on_each_line(block: Block, offsets: Iterable[int]) -> Iterator[int]:
    line_end = -1
    for offset in sorted(offsets):
        if offset > line_end:
            line_end = block.line_span(offset)[1]
            yield offset


class Needs(Flag):
    TYPE_ONLY = 0
    CONTENT = auto()
    WHOLE_FILE = auto()  # In one block.
    WHOLE_FILE_IF_CPP = auto()
    EARLIER_REVISIONS = auto()  # In `Block.earlier`.
    FONT = auto()


class Rank(IntEnum):
    """The more specific speak first."""

    FORM = auto()  # The file is not what its type says.
    LOSS = auto()  # Proved by an earlier revision.
    DAMAGE = auto()
    FILE = auto()
    PROGRAM = auto()
    TARGET = auto()  # An engine or a tool cannot take it.
    VALIDITY = auto()
    REPERTOIRE = auto()
    HISTORY = auto()  # Nothing is known against it, but that it has changed.


def always(_: FileTraits) -> bool:
    return True


class Rule(NamedTuple):
    name: str
    page: str
    rank: Rank
    applies: Callable[[FileTraits], bool]
    checks: tuple[Check, ...]
    needs: Needs = Needs.CONTENT
    # A promise that it finds nothing where the file and its earlier revisions are `is_plain_text`, of one type.
    passes_plain_text: Callable[[FileTraits], bool] = lambda _: False
    # One quick test in place of all the checks, for the sound blocks that most are.
    may_find: Callable[[Block], object] = lambda _: True
