"""Ranks the code pages that some lines could be in, and says whether the evidence decides between them."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from math import inf
from typing import NamedTuple

from p4enc.text.characters import rarity
from p4enc.text.damage.accident import DOUBLE_BYTE
from p4enc.text.encodings import ASCII_BYTES, codec_named, is_valid, is_wide, reads_in_pairs
from p4enc.text.lines import lines_of
from p4enc.text.writing import (
    CLEAR_LEAD,
    CODE_PAGES,
    is_all_letters,
    is_word_not_character,
    least_surprise,
    looks_written,
    surprise,
)

_DOUBT = 2  # The lead, in bits, of any code page over a named one, for a whole file or for one East Asian line.
_PLAIN_BITS = 4.5  # For each byte: as plain as writing gets, and as no wrong reading does.
_FOR_ONE_SCRIPT = 5  # What any line beyond ASCII costs, however plain.
_FEWEST_BITS = 2  # For each byte: no rival reads better than this.
_VARIED = 12  # Different characters. A wrong reading seldom gives so many plain ones.
_LINE_BYTES_DETECTED = 1000  # More would only slow charset-normalizer.
_EAST_ASIAN = (*DOUBLE_BYTE, "euc_jp")
_SAMPLE_LINES, _LINE_BYTES, _SHOWN_LENGTH = 16, 120, 60  # More would seldom change a ranking.
_ONLY_PRIVATE = "[\0-\x7f\ue000-\uf8ff]+"  # User-defined characters show no code page: a Western ruled line makes them.
_INNER_ASCII = re.compile(rb"(?<=[\0-\x7f]{2})[\0-\x7f]+(?=[\0-\x7f])")

_BYTES_WEIGHED, _LINES_WEIGHED = 2000, 20  # UTF-8 that is meant shows well before these.
_LINE_LEAD = 8  # In bits, for one of two readings of a line to count as the right one.
_LONGEST_BY_CHANCE = 3  # Characters of UTF-8 in a row, in a word of a single-byte code page.
_OF_RARE_SCRIPTS = "[\u0500-\u1dff]+"  # Nobody puts one into a word of another script.
_STARTS_OF_WORDS = ("Рі", "Рё")  # As of "Рівень". No other common syllable is a letter of its own page in UTF-8.
_UTF8_CHARACTER = rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}"
_RUN_OF_UTF8 = re.compile(rb"[A-Za-z]?(?:%s)+[A-Za-z]?" % _UTF8_CHARACTER)


class Reading(NamedTuple):
    bits: float
    codec: str
    text: str  # Of the sample. Code pages that agree on it are one reading.


class Doubt(NamedTuple):
    line: bytes
    rival: str  # The code page in which it reads better, or as well.
    is_close: bool = True
    is_whole_file: bool = True


class Evidence:
    """Of lines that have bytes beyond ASCII. A sample ranks the code pages, and every line can raise a doubt."""

    def __init__(self, lines: Iterable[bytes]) -> None:
        self._lines = list(dict.fromkeys(lines))
        spread = self._lines[:: len(self._lines) // _SAMPLE_LINES + 1]
        self._sample = {_condensed(line): line for line in spread}
        self._bytes = b"\n".join(self._sample)

    def read_as(self, codec: str) -> str:
        # One broken byte must not hand a file to a code page that happens to take it.
        return self._bytes.decode(codec, "replace")

    def ranking(
        self, codecs: Iterable[str] = CODE_PAGES, named: Collection[str] = (), within: float = inf
    ) -> list[Reading]:
        """The likeliest first. A rare code page is held less likely, unless it is `named`.

        Those that cannot come `within` so many bits of the likeliest may be left out, which spares their weighing.
        """

        def reading(codec: str, text: str, measure: Callable[[str], float]) -> Reading:
            is_hopeless = text.count("\ufffd") > max(2, len(text) // 8)
            prior = 0 if codec in named else CODE_PAGES.get(codec, CLEAR_LEAD)
            return Reading((rarity("\ufffd") * len(text) if is_hopeless else measure(text)) + prior, codec, text)

        def bounds(codecs: Iterable[str]) -> dict[str, Reading]:
            measure = _surprise if within == inf else _least_surprise
            return {codec: reading(codec, self.read_as(codec), measure) for codec in codecs}

        def weighed(bound: Reading) -> Reading:
            return reading(bound.codec, bound.text, _surprise)

        codecs = list(dict.fromkeys(codecs))
        found = bounds(codec for codec in codecs if codec in named or codec in _EAST_ASIAN)
        if not any(self._is_beyond_doubt(weighed(each)) for each in found.values() if self._is_beyond_doubt(each)):
            found |= bounds(codec for codec in codecs if codec not in found)
        most = weighed(min(found.values())).bits + within
        readings = [weighed(found[codec]) for codec in codecs if codec in found and found[codec].bits <= most]
        distinct: dict[str, Reading] = {}
        for each in sorted(readings, key=lambda each: each.bits):
            distinct.setdefault(each.text, each)
        return list(distinct.values())

    def _is_beyond_doubt(self, reading: Reading) -> bool:
        """Varied East Asian text that reads this well saves trying every alphabet."""
        is_plain = reading.codec in _EAST_ASIAN and reading.bits <= _PLAIN_BITS * len(self._bytes)
        return is_plain and sum(character > "\u3040" for character in set(reading.text)) >= _VARIED

    def wide_ranking(self, within: float = inf) -> list[Reading]:
        """With what charset-normalizer finds among the rarer code pages. It is slow to import: not for the trigger."""
        ranking = self.ranking(within=within)
        best = ranking[0]
        # One code page for an alphabet such as Cyrillic can pass for another.
        is_alphabet = best.codec not in _EAST_ASIAN and sum(byte > 127 for byte in set(self._bytes)) >= _VARIED
        if not is_alphabet and (self._is_beyond_doubt(best) or looks_written(best.text)):
            return ranking
        from charset_normalizer import from_bytes

        matches = from_bytes(
            b"\n".join(line[:_LINE_BYTES_DETECTED] for line in self._sample.values()), enable_fallback=False
        )
        found = filter(None, (codec_named(match.encoding) for match in matches))
        rarer = (codec for codec in found if codec != "utf-8" and not is_wide(codec))
        return self.ranking([*CODE_PAGES, *rarer], within=within)

    def suggestion(self) -> str | None:
        """The likeliest code page, if its reading is worth showing to a person."""
        best = self.ranking(within=0)[0]
        return best.codec if looks_written(best.text) else None

    def choose(self, named: Sequence[str], favoured: str | None = None) -> tuple[str, Doubt | None]:
        """The likeliest of the encodings that a person named, and why not to trust it.

        `favoured` is what the policy or the file says. Any other of `named` needs a clear lead.
        """
        known = [*named, favoured] if favoured else named
        best, *others = self.ranking(known, known)
        if best.codec not in named:
            others, best = [best], self.ranking(named, known)[0]
        margin = 0 if best.text == self.read_as(favoured or "ascii") else CLEAR_LEAD
        rivals = [other for other in others if other.bits < best.bits + margin]
        likeliest = self.ranking([best.codec, *CODE_PAGES], known, within=0)[0]
        if likeliest.bits < best.bits - _DOUBT:
            rivals.insert(0, likeliest)
        if margin and not rivals and re.fullmatch(_ONLY_PRIVATE, best.text):
            rivals = [other for other in self.ranking() if other.text != best.text]
        if rivals:
            bits, rival, _ = rivals[0]
            return best.codec, Doubt(self.telling_line(best.codec, rival), rival, best.bits - bits < CLEAR_LEAD)
        return best.codec, self.foreign_line(best.codec, named)

    def telling_line(self, *codecs: str) -> bytes:
        """The sample's line with the most varied text, of those on which these code pages differ."""

        def merit(line: bytes) -> tuple[int, int]:
            return len({line.decode(codec, "replace") for codec in codecs}), sum(byte > 127 for byte in set(line))

        return self._sample[max(self._sample, key=merit)]

    def foreign_line(self, codec: str, named: Sequence[str] = ()) -> Doubt | None:
        """A file that several teams have worked on can have lines in another code page."""
        rivals = tuple(rival for rival in dict.fromkeys((*named, *DOUBLE_BYTE, "cp1252")) if rival != codec)
        for line in self._lines:
            if rival := _rival_in(_condensed(line), codec, rivals):
                return Doubt(line, rival, is_whole_file=False)
        return None


def legacy_lines(lines: Iterable[bytes]) -> list[bytes]:
    return [line for line in lines if not line.isascii() and not is_valid(line, "utf-8")]


def excerpt(line: bytes, codec: str) -> str:
    """The part of a line that is worth showing, from just before its first character beyond ASCII."""
    text = line.decode(codec, "replace").strip()
    first = re.search("[^\0-\x7f]", text)
    start = max(0, first.start() - _SHOWN_LENGTH // 4) if first and len(text) > _SHOWN_LENGTH else 0
    return text[start : start + _SHOWN_LENGTH]


def _condensed(line: bytes) -> bytes:
    """Without the ASCII that every code page reads alike, and if possible cut between characters."""
    line = _INNER_ASCII.sub(b"", line.strip(), count=8 * _LINE_BYTES)  # What lies further on is cut off.
    rest = re.search(rb"[\0-\x2f]", line[_LINE_BYTES : 8 * _LINE_BYTES])
    return line[: _LINE_BYTES + rest.start() if rest else 8 * _LINE_BYTES]


@lru_cache(1 << 8)
def _surprise(text: str) -> float:
    return surprise(_with_plain_apostrophes(text))


def _least_surprise(text: str) -> float:
    return least_surprise(_with_plain_apostrophes(text))


def _with_plain_apostrophes(text: str) -> str:
    """It is the commonest sign in English, and would lose to the letter that MacRoman has there."""
    return re.sub("\u2019(?<=[A-Za-z].)(?=[a-z])", "'", text)


def _rival_in(line: bytes, codec: str, rivals: Sequence[str]) -> str | None:
    """For the whole line, or for one word of it. Alphabets differ too little for a small lead to count."""
    bits = _bits(line, codec)
    if bits <= _PLAIN_BITS * len(line) + _FOR_ONE_SCRIPT:
        return None
    words = (word for word in re.findall(rb"[\x40-\xff]+", line) if not word.isascii())
    tests = [(line, _DOUBT), *((word, CLEAR_LEAD) for word in words)] if codec in _EAST_ASIAN else [(line, CLEAR_LEAD)]
    for part, lead in tests:
        if (most := _bits(part, codec) - lead) > _FEWEST_BITS * len(part):
            scores = [
                (_bits(part, rival) + CODE_PAGES.get(rival, 0), rival) for rival in rivals if is_valid(part, rival)
            ]
            if scores and min(scores)[0] < most:
                return min(scores)[1]
    return None


@lru_cache(1 << 15)
def _bits(part: bytes, codec: str) -> float:
    """A long line may have been cut inside a character."""
    return _surprise(part.decode(codec, "replace").removesuffix("\ufffd"))


def fitting_encodings(line: bytes, legacy: str) -> list[str]:
    """Of UTF-8 and `legacy`: the one that this line is in; both if it does not tell; neither if it is in neither."""
    is_utf8 = is_valid(line, "utf-8")
    if legacy == "utf-8" or not is_valid(line, legacy):
        return ["utf-8"] if is_utf8 else []
    if not is_utf8:
        return [] if _holds_some_utf8(line, legacy) else [legacy]
    lead = _lead_of_utf8(line, legacy)
    return ["utf-8"] if lead >= _LINE_LEAD else [legacy] if -lead >= _LINE_LEAD else ["utf-8", legacy]


def is_plainly_utf8(data: bytes, legacy: str) -> bool:
    """Of valid UTF-8, most of which is valid in a single-byte code page too."""
    lines = islice((line for line in lines_of(data) if not line.isascii()), _LINES_WEIGHED)
    return any(fitting_encodings(line, legacy) == ["utf-8"] for line in lines)


def _lead_of_utf8(data: bytes, legacy: str) -> float:
    first = max(len(data) - len(data.lstrip(ASCII_BYTES)) - 1, 0)
    sample = data[first : first + _BYTES_WEIGHED]
    return surprise(sample.decode(legacy, "replace")) - surprise(sample.decode("utf-8", "replace"))


def _holds_some_utf8(line: bytes, legacy: str) -> bool:
    """Whether a run of it reads far better as UTF-8. Double-byte text often has a short one by chance."""
    runs = _RUN_OF_UTF8.finditer(line, 0, 2 * _BYTES_WEIGHED)
    # A run that starts or ends inside one of the line's characters is such a chance.
    return any(
        _is_far_better_as_utf8(run[0], legacy)
        and is_valid(line[: run.start()], legacy)
        and is_valid(line[run.end() :], legacy)
        and not _is_part_of_the_writing(run, legacy)
        for run in runs
    )


def _is_part_of_the_writing(run: re.Match[bytes], legacy: str) -> bool:
    """In a script with no ASCII letters, a few of a word are often UTF-8 by chance."""
    if reads_in_pairs(legacy):
        return False
    text, as_utf8 = run[0].decode(legacy, "replace"), run[0].decode()
    if len(as_utf8) > _LONGEST_BY_CHANCE or text[0] < "\u0370":
        return False
    sides = run.string[: run.start()][-1:], run.string[run.end() :][:1]
    follows, precedes = (not side.isascii() and is_all_letters(side.decode(legacy)) for side in sides)
    if as_utf8.encode(legacy, "ignore"):  # It may have been typed.
        return precedes and not follows and text in _STARTS_OF_WORDS
    if follows or precedes:
        return is_all_letters(text) or re.fullmatch(_OF_RARE_SCRIPTS, as_utf8) is not None
    return is_word_not_character(text, as_utf8, legacy)


@lru_cache(1 << 14)
def _is_far_better_as_utf8(run: bytes, legacy: str) -> bool:
    """The same few chance runs come up all through a file."""
    return is_valid(run, "utf-8") and _lead_of_utf8(run, legacy) >= (
        4 * _LINE_LEAD if reads_in_pairs(legacy) else _LINE_LEAD
    )
