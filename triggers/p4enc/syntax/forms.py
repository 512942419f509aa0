"""The forms in which text is saved, and what a reader can make of one."""

from enum import Enum
from typing import NamedTuple


class Form(Enum):
    UTF8 = "UTF-8"  # With no BOM.
    UTF8_BOM = "UTF-8 with a BOM"
    UTF16 = "UTF-16"
    CODE_PAGE = "a code page"


class Outcome(Enum):
    """Only WORKS is safe, and only FAILS is a reason to refuse."""

    WORKS = "works"
    FAILS = "fails"  # The reader stops, or takes it for other text.
    VARIES = "varies"  # It depends on which tool reads the file, or on the machine.
    UNKNOWN = "not known"

    @property
    def is_risky(self) -> bool:
        return self in (Outcome.FAILS, Outcome.VARIES)


class Reads(NamedTuple):
    """What a kind's reader does with text beyond ASCII, in a file that declares no encoding."""

    utf8: Outcome = Outcome.UNKNOWN
    utf8_bom: Outcome = Outcome.UNKNOWN
    utf16: Outcome = Outcome.UNKNOWN
    code_page: Outcome = Outcome.UNKNOWN

    def of(self, form: Form) -> Outcome:
        return self[list(Form).index(form)]

    @property
    def assumes_code_page(self) -> bool:
        """With no BOM or declaration, it takes the machine's."""
        return self.utf8 is Outcome.FAILS and self.code_page is Outcome.WORKS
