"""How a rule says what would repair a finding, and how a user asks for it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from p4enc.model.english import line_spans

# A target is one of these, or any other name that `codec_named` gives.
UTF8, UTF8_WITH_BOM, UTF16 = TARGETS = ("utf-8", "utf-8-bom", "utf-16")


class Declined(Exception):
    """Why a repair is left to a person."""

    def bare(self) -> "Declined":
        """Fit to be kept: its traceback would hold every draft that was in hand."""
        self.__context__ = self.__cause__ = None
        return self.with_traceback(None)

    def suggested_source(self) -> str | None:
        """A `--from` that may let the repair be made."""
        return None


class Edit(NamedTuple):
    """A change to one line. Lines and columns are those of findings."""

    line: int
    column: int
    old: str
    new: str
    key: str = ""  # What names the text, where its line may not show that.
    leaves_damage: bool = False  # Other text on its line stays destroyed.


class LinesLeft(Declined):
    """Destroyed text that `fix` knows of, and cannot give back."""

    def __init__(self, lines: Iterable[int]) -> None:
        self.lines = sorted(lines)
        super().__init__(f"nothing proves what the text was on {line_spans(self.lines)}")


class Unproved(Declined):
    """A repair that is only a guess."""

    def __init__(self, repair: "Repair") -> None:
        self.edits = repair.edits
        super().__init__(f"it could {repair.summary}, but that would be a guess")


class Repair(NamedTuple):
    """The parts that are set are carried out in this order. Repairs with one summary are made together."""

    summary: str
    recover: Callable[[bytes], bytes] | None = None  # Takes back damage to the bytes, such as a false BOM.
    convert_to: str | None = None
    convert_from: str | None = None  # Where that is proved.
    read_as: str | None = None  # The encoding in which the edits count columns, where only the rule knows it.
    edits: tuple[Edit, ...] = ()
    save_as: str | None = None  # With `read_as`: the encoding that the file is to have after them.
    bom: bool | None = None
    type: str | None = None
    on_request: bool = False  # Made only when `--to` names its `convert_to`.
    goes_back: bool = False  # To the form that the file had, which its tool therefore reads.
    is_guess: bool = False  # Likely, but nothing proves it. It is shown, and made only with `--insist`.

    @property
    def needed_target(self) -> str | None:
        return self.convert_to if self.on_request else None


class Request(NamedTuple):
    """A conversion that the user asks for."""

    target: str | None = None
    source: str | None = None  # As `--from` takes it: one encoding, or several with commas between.
    ambiguous_as: str | None = None  # For lines that are valid both as UTF-8 and in `source`.
    insists: bool = False  # On `source`, whatever the text looks like. With none, on guesses.

    @property
    def takes_guesses(self) -> bool:
        """Whoever vouches for an encoding has not seen the guesses."""
        return self.insists and not self.source

    @property
    def candidates(self) -> tuple[str, ...]:
        return tuple(self.source.split(",")) if self.source else ()


class Remedy(NamedTuple):
    """The run of `fix` that repairs a finding."""

    request: Request
    only_type: str | None = None  # The new type, if that is the whole repair.
    needs_a_look: bool = False  # The source encoding is a suggestion, or the file was too large to try.
