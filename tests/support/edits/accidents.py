"""The ways in which a save destroys text.

Each takes the text, a function that gives a code page by its number, and the page of the text's own language.
"""

from collections.abc import Callable
from typing import NamedTuple


class Accident(NamedTuple):
    damage: Callable
    starts_in_own_page: bool = False  # Otherwise the text was Unicode.
    saved_as: int | None = None  # The code page that the file ends in. Otherwise it is Unicode.
    zeroes_from: float | None = None  # The share of the file that a crash leaves as it was written.


def saved_as(number):
    return Accident(lambda text, page, own: page(number).decode(page(number).encode(text)), saved_as=number)


def read_as(number, times=1):
    def damage(text, page, own):
        for _ in range(times):
            text = page(number).decode(text.encode())
        return text

    return Accident(damage)


def own_page_read_as(number):
    return Accident(lambda text, page, own: page(number).decode(page(own).encode(text)), starts_in_own_page=True)


def read_as_utf8(text, page, own):
    return page(own).encode(text).decode("utf-8", "replace")


def then(first, second):
    def damage(text, page, own):
        return second.damage(first.damage(text, page, own), page, own)

    return Accident(damage, first.starts_in_own_page, second.saved_as)


def read_and_saved_as(number):
    """Most bytes pass through, so the file is still nearly UTF-8. This is what the next program makes of it."""

    def damage(text, page, own):
        return page(number).encode(page(number).decode(text.encode())).decode("utf-8", "surrogateescape")

    return Accident(damage)


def sign_extended(text, page, own):
    return "".join(chr(byte if byte < 0x80 else 0xFF00 + byte) for byte in text.encode())


def untouched(text, page, own):
    return text


READ_AS_UTF8 = Accident(read_as_utf8, starts_in_own_page=True)
ACCIDENTS = {
    **{f"saved as {number}": saved_as(number) for number in (1252, 1250, 1251, 932, 936, 949)},
    "saved as ASCII": Accident(lambda text, page, own: text.encode("ascii", "replace").decode()),
    **{f"read as {number}": read_as(number) for number in (1252, 1250, 1251, 932, 936, 949, 437, 850)},
    **{f"read as {number} twice": read_as(number, 2) for number in (1252, 1251, 936)},
    "read as 1252 three times": read_as(1252, 3),
    "read as 437, saved as 1252": then(read_as(437), saved_as(1252)),
    **{f"own page read as {number}": own_page_read_as(number) for number in (1252, 936)},
    "read as UTF-8": READ_AS_UTF8,
    **{f"read as UTF-8, then as {number}": then(READ_AS_UTF8, read_as(number)) for number in (1252, 936)},
    "read and saved as 932": read_and_saved_as(932),
    "char cast to wide": Accident(sign_extended),
    "all zeroed": Accident(untouched, zeroes_from=0),
    "tail zeroed": Accident(untouched, zeroes_from=0.6),
}
