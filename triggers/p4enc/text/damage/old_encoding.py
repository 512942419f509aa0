"""Works out what an earlier revision was written in, since nothing records that."""

import re
from collections import Counter
from functools import cached_property

from p4enc.text.damage.accident import DOUBLE_BYTE, REPLACEMENT_BYTES, WORD, read
from p4enc.text.encodings import ASCII_BYTES, is_valid
from p4enc.text.writing import CLEAR_LEAD, CODE_PAGES, lists_letters, surprise

_SAMPLE_LINES, _SAMPLE_BYTES, _LONGEST_WORD = 60, 1500, 120
_SURE_LEAD, _MOST_LONE_LETTERS = 8, 2
# What it counts for, in bits, that an encoding is the one that the policy or a BOM names, or that of the other lines.
NAMED, NEIGHBOURS = 30, 12
_CERTAIN, _CERTAIN_CHARACTERS = 100_000, 8
# As English, French and Italian write it, it is no surprise. MacRoman has "í" in its place, as in "país" and "día".
_APOSTROPHE = r"’(?:(?<=[A-Za-z]’)(?<![Pp]a’)(?=(?:[dmst]|ll|[rv]e)\b)|(?<=[CDLNcdln]’)(?=[ehiuo]\w|a\w\w\w))"
_UTF8 = 6  # Code pages are seldom valid UTF-8 by chance.


class Readings(dict[tuple[bytes, str], float]):
    """The surprise of each sample of one revision in each codec. A repair compares many drafts with that revision."""

    def __missing__(self, key: tuple[bytes, str]) -> float:
        bits = self[key] = surprise(re.sub(_APOSTROPHE, "", read(*key)))
        return bits


class OldEncoding:
    """The likeliest encoding of some lines, and how far it leads the others."""

    def __init__(self, lines: list[bytes], favoured: dict[str, int], readings: Readings) -> None:
        lines = spread(lines, _SAMPLE_LINES)
        # What is left of text that was destroyed earlier looks like no language, but it is certainly UTF-8.
        whole = [line for line in lines if not _is_destroyed_utf8(line)]
        self._for_utf8 = _UTF8 + NAMED * (len(lines) - len(whole))
        self._sample = b"\n".join(_distinct_words(whole))
        self._readings = readings
        # What is said of a whole file does not hold for lines that it cannot read.
        self._favoured = {codec: bits for codec, bits in favoured.items() if _reads_most(self._sample, codec)}
        self._is_certain = self._favoured.get("utf-8") == _CERTAIN
        self._bits: dict[str, float] = {}

    def bits(self, codec: str) -> float:
        if codec not in self._bits:
            bits = self._readings[self._sample, codec] + CODE_PAGES.get(codec, 0)
            self._bits[codec] = bits - self._for_utf8 * (codec == "utf-8") - self._favoured.get(codec, 0)
        return self._bits[codec]

    @cached_property
    def ranking(self) -> list[str]:
        if self._is_certain:
            return ["utf-8"]
        return sorted(dict.fromkeys(["utf-8", *self._favoured, *CODE_PAGES]), key=self.bits)

    @property
    def likeliest(self) -> str:
        return self.ranking[0]

    def rules_out(self, codec: str) -> bool:
        """A long sample adds up the measure's small errors too, so the lead has to grow with it."""
        words = {read(word, self.likeliest): read(word, codec) for word in self._sample.split(b"\n")}
        if lists_letters(" ".join(word for word, other in words.items() if word != other)):
            return False
        lead = self.bits(codec) - self.bits(self.likeliest)
        is_clear = lead >= CLEAR_LEAD + 2 * CODE_PAGES.get(self.likeliest, 0)
        differences = Counter(read(self._sample, codec)) - Counter(read(self._sample, self.likeliest))
        return is_clear and lead >= 1.2 * differences.total()

    def sure_reading(self, line: bytes) -> str | None:
        """The text of one of the lines, unless another reading of it comes close."""
        if _is_destroyed_utf8(line) or self._is_certain:
            return read(line, "utf-8")
        close = [codec for codec in self.ranking if self.bits(codec) - self.bits(self.likeliest) < _SURE_LEAD]
        if len({read(line, codec) for codec in close}) > 1:
            return None
        # A file that several teams worked on can have lines in another code page.
        alone = OldEncoding([line], {"utf-8": -NEIGHBOURS - _UTF8} | {self.likeliest: 0}, self._readings)
        best, second = sorted({self.likeliest, "utf-8", *DOUBLE_BYTE}, key=alone.bits)[:2]
        if alone.bits(self.likeliest) - alone.bits(best) < _SURE_LEAD:
            return read(line, self.likeliest)
        return read(line, best) if alone.bits(second) - alone.bits(best) >= 2 * CLEAR_LEAD else None


def favoured_for(lines: list[bytes], named: str | None) -> dict[str, int]:
    """`lines` are all of a file's beyond ASCII. No code page is UTF-8 by chance for more than a few characters."""
    text = b"\n".join(lines)
    if is_valid(text, "utf-8") and len(set(text.translate(None, ASCII_BYTES).decode())) >= _CERTAIN_CHARACTERS:
        return {"utf-8": _CERTAIN}
    return {named: NAMED} if named else {}


def _is_destroyed_utf8(line: bytes) -> bool:
    return REPLACEMENT_BYTES in line and is_valid(line, "utf-8")


def _reads_most(sample: bytes, codec: str) -> bool:
    lines = sample.split(b"\n")
    return sum(is_valid(line, codec) for line in lines) * 2 >= len(lines)


def spread(lines: list[bytes], most: int) -> list[bytes]:
    return lines[:: -(-len(lines) // most)] if lines else []


def _distinct_words(lines: list[bytes]) -> list[bytes]:
    """Those beyond ASCII. A word that recurs is no further evidence, and nor is a list of single letters."""
    words: dict[bytes, None] = {}
    for line in lines:
        # Earlier damage would count against UTF-8, which it is in.
        found = WORD.findall(line[: 1 << 12].replace(REPLACEMENT_BYTES, b"?"))
        words |= dict.fromkeys([word[:_LONGEST_WORD] for word in found if not word.isascii()][:12])
    for letter in [word for word in words if len(word) == 1][_MOST_LONE_LETTERS:]:
        del words[letter]
    return spread(list(words), max(1, len(words) * _SAMPLE_BYTES // (sum(map(len, words)) + 1)))
