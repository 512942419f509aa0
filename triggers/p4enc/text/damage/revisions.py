"""One side of an edit as text: its encoding, and the words of its changed lines."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import compress, count, filterfalse
from typing import NamedTuple

from p4enc.text.characters import LONG_TEXT, characters_of
from p4enc.text.damage.changed_lines import Side, bare_lines
from p4enc.text.damage.latin import LATIN_PAGES, latin_surprise
from p4enc.text.damage.mojibake import may_be_utf8_by_chance
from p4enc.text.damage.replay import look_alikes
from p4enc.text.damage.words import WORD, spread
from p4enc.text.encodings import count_high_bytes, is_valid
from p4enc.text.escapes import Dialect, may_have_escapes, unescaped
from p4enc.text.lines import pieces_of
from p4enc.text.ranking import Evidence, Reading, fitting_encodings, legacy_lines
from p4enc.text.recoding import best_readings
from p4enc.text.writing import CLEAR_LEAD, CODE_PAGES, looks_written

CONTEXT = 200  # Shared lines that are kept around each change, and at the top: they hold keys and headings.
_LARGE_EDIT = 1 << 19  # In bytes. Past it, to find each text by its key takes seconds.
_SAMPLE_LINES, _SAMPLE_BYTES, _RANKED_BYTES = 400, 20_000, 1500  # More would take longer, and choose the same.
_KEPT_IN_A_CODE_PAGE = 0.75  # The share of a new revision's characters that the old one has too, in the right reading.
_KEPT_IN_A_RARE_PAGE = 0.99  # Few tools save in one, so it must fit all but perfectly.
_WHOLE_IN_BROKEN_UTF8 = 0.45  # The share that a trip through a double-byte code page leaves.
_FEWEST_SHORT_CHARACTERS, _WHOLE_IF_SHORT = 12, 0.7  # Chance makes a third of GBK into characters of two bytes.
_FEWEST_FOR_A_RARE_PAGE = 3  # Different bytes. Some page or other reads one or two as old letters.
_SURE_LEAD = 8  # In bits, over every other Latin reading, before the old text is written in another encoding.
_SIGNS_AS_SPACES = bytes(byte if WORD.match(chr(byte)) else ord(" ") for byte in range(256))
_FOR_THE_POLICY = 30  # In bits: the lead that another encoding needs over the one that is named.


class Excerpt(NamedTuple):
    """Some lines, with those around them."""

    text: str
    indexes: list[int]  # That each has in the file.


class Revision:
    def __init__(self, side: Side, dialect: Dialect, made_from: "Revision | None" = None) -> None:
        self.data, self.named, self.is_utf8, self._excess = side.data, side.named, side.is_utf8, side.changed
        self.dialect = dialect
        self.made_from = made_from
        self.is_much_changed = sum(map(len, side.changed)) > _LARGE_EDIT
        # By index. Of lines that are alike, nothing says which is the changed one, so all count.
        kept = {line: line for line in side.changed}
        self.changed = {index: line for index, line in enumerate(map(kept.get, self.lines())) if line is not None}

    def lines(self) -> Iterator[bytes]:
        return bare_lines(self.data)

    @cached_property
    def _changed_legacy_lines(self) -> list[bytes]:
        return legacy_lines(dict.fromkeys(self.changed.values()))

    @cached_property
    def _legacy_lines(self) -> list[bytes]:
        return legacy_lines(self.lines())

    @cached_property
    def evidence(self) -> Evidence:
        """A word that recurs is no further evidence."""
        lines = b"\n".join(spread(self._legacy_lines, _SAMPLE_LINES))[: 10 * _SAMPLE_BYTES]
        words = list(dict.fromkeys(filterfalse(bytes.isascii, re.findall(rb"[^\0-/:->]{1,120}", lines))))
        lone = [word for word in words if len(word) == 1]  # Nor is a list of single letters.
        words = [word for word in words if len(word) > 1] + lone[:2]
        words = spread(words, 1 + len(words) * _RANKED_BYTES // (1 + sum(map(len, words))))
        return Evidence(re.findall(rb"[^ ].{0,100}[^ ]*", b" ".join(words)))

    @cached_property
    def codec(self) -> str:
        """Nothing records it, so it is the reading that keeps most of the old text, or looks most like writing."""
        if self.is_utf8:
            is_named = self.named and self.named != "utf-8" and not self.data.isascii()
            return self.named if self.named and is_named and not self._has_evident_utf8(self.named) else "utf-8"
        if self._is_broken_utf8() and not self._pages_with_old_words:
            return "utf-8"
        if self._codec_keeping_most:
            return self._codec_keeping_most
        named = [self.named] if self.named else []
        ranking = self.evidence.ranking([*named, *CODE_PAGES, "utf-8"], [*named, "utf-8"], within=_FOR_THE_POLICY)
        best = min(ranking, key=lambda reading: reading.bits - _FOR_THE_POLICY * (reading.codec in named))
        if not self.made_from and best.codec in LATIN_PAGES:
            return min(self._latin_readings, key=lambda each: each.bits - _FOR_THE_POLICY * (each.codec in named)).codec
        if not self.made_from or best.codec in ("utf-8", *named):
            return best.codec
        # What an accident leaves in a Western code page looks like no language, or like the wrong one.
        is_east_asian = re.search("[\u3000-\ud7ff]", best.text) and looks_written(best.text)
        return best.codec if is_east_asian else "cp1252"

    @cached_property
    def is_codec_sure(self) -> bool:
        """Whether no other reading comes close, for the file or for any line."""
        if self.is_utf8 or self.codec == "utf-8":
            return True
        if len({self._sample.decode(page, "replace") for page in self._pages_with_old_words}) > 1:
            return self.codec == self.named
        if self._codec_keeping_most == self.codec:
            return True
        evidence = Evidence(self._changed_legacy_lines or self._legacy_lines)
        ranking = self.evidence.ranking()
        if ranking[0].codec in LATIN_PAGES:
            rivals = [ranking[0], *(each for each in ranking if each.codec not in LATIN_PAGES)]
            is_clear = _leads(ranking[0].codec, rivals) and _leads(self.codec, self._latin_readings)
        else:
            is_clear = _leads(self.codec, ranking, CLEAR_LEAD)  # With less, one short word in 50 is misread.
        return (is_clear or self.codec == self.named) and evidence.foreign_line(self.codec) is None

    @cached_property
    def _latin_readings(self) -> list[Reading]:
        """The likeliest first. Of pages that read it alike, the named or the commonest."""
        sample = b"\n".join(spread(self._legacy_lines, _SAMPLE_LINES))[: 10 * _SAMPLE_BYTES]
        pages = [*reversed(LATIN_PAGES), *LATIN_PAGES.keys() & {self.named}]
        texts = {sample.decode(page, "replace"): page for page in pages}
        return sorted(Reading(latin_surprise(text) + LATIN_PAGES[page], page, text) for text, page in texts.items())

    def _is_broken_utf8(self) -> bool:
        """Lines in a code page have few whole characters of three bytes by chance, and more of two."""
        sample = b"\n".join(spread(self._legacy_lines, _SAMPLE_LINES))[:_SAMPLE_BYTES]
        whole, high = re.sub("[\0-\x7f]+", "", sample.decode("utf-8", "ignore")), count_high_bytes(sample)
        long = len(re.sub("[\0-\u07ff]+", "", whole))
        if long >= 2 and 3 * long > _WHOLE_IN_BROKEN_UTF8 * high:
            return True
        return len(whole) >= _FEWEST_SHORT_CHARACTERS and len(whole.encode()) > _WHOLE_IF_SHORT * high

    def _has_evident_utf8(self, legacy: str) -> bool:
        return any(fitting_encodings(line, legacy) == ["utf-8"] for line in filterfalse(bytes.isascii, self.lines()))

    @cached_property
    def _sample(self) -> bytes:
        return b"\n".join(self._changed_legacy_lines)[:_SAMPLE_BYTES]

    @cached_property
    def _pages_with_old_words(self) -> list[str]:
        """Words say more than letters. Pages that tie may still differ on what the edit added."""
        if not ((old := self.made_from) and old.is_utf8):
            return []
        old_text = unescaped(old.excerpt.text, old.dialect).encode("utf-8", "replace")
        return best_readings(self._sample, old_text, self.named)

    @cached_property
    def _codec_keeping_most(self) -> str | None:
        """Of the text that it was made from."""
        if not (old := self.made_from):
            return None
        if not (sample := self._sample):
            return None if old.is_utf8 else old.codec
        if sample.count(b"\xbf") * 2 > count_high_bytes(sample) > 2:
            return "iso8859-1"  # Vim's marks.
        letters = Counter(re.sub("[\0-\x7f]+", "", unescaped(old.excerpt.text, old.dialect)))
        had = letters.keys() - {"\ufffd"}
        had.update("".join(map(look_alikes, had)))

        def kept(codec: str) -> float:
            text = re.sub("[\0-\x7f]+", "", sample.decode(codec, "replace"))
            return sum(map(had.__contains__, text)) / (len(text) or 1)

        pages = [old.codec, *([self.named] if self.named else []), "utf-8", *(CODE_PAGES | LATIN_PAGES)]
        if old.is_utf8 and self.data.count(b"??") > (left := count_high_bytes(self.data)):
            # Marks stand for what the page lacks, so it is not one that has far more of the old text than is left.
            had_room = (sum(times for each, times in letters.items() if each.encode(page, "ignore")) for page in pages)
            pages = [page for page, room in zip(pages, had_room, strict=True) if page == "utf-8" or room <= 2 * left]
        best = max(pages, key=kept)
        if proved := self._pages_with_old_words:
            return best if best in proved else max(proved, key=kept)
        is_usual = re.match("cp9|cp12|cp874|gbk|utf-8", best) or best in (old.codec, self.named)
        if not is_usual and sum(byte > 0x7F for byte in set(sample)) < _FEWEST_FOR_A_RARE_PAGE:
            return None
        least = _KEPT_IN_A_CODE_PAGE if is_usual else _KEPT_IN_A_RARE_PAGE
        return best if kept(best) > (_WHOLE_IN_BROKEN_UTF8 if best == "utf-8" else least) else None

    def codec_of(self, line: bytes) -> str:
        """A file in a code page can have lines that were pasted in UTF-8."""
        if self.codec == "utf-8" or line.isascii() or not is_valid(line, "utf-8"):
            return self.codec
        if may_be_utf8_by_chance(line, self.codec):
            return self.codec
        if len(line.decode(self.codec, "replace")) < len(line):
            return "utf-8" if fitting_encodings(line, self.codec) == ["utf-8"] else self.codec
        # Mojibake in a Western code page can be UTF-8 by chance, of characters that the file never had.
        old = self.made_from
        is_chance = old and old.is_utf8 and not any(each > "\x7f" and old.has(each) for each in set(line.decode()))
        return self.codec if is_chance else "utf-8"

    def decoded(self, lines: Iterable[bytes]) -> str:
        """With a surrogate for each invalid byte. Escapes stay as they are spelt."""
        if self.is_utf8:
            return b"\n".join(lines).decode(self.codec, "surrogateescape")
        return "\n".join(line.decode(self.codec_of(line), "surrogateescape") for line in lines)

    @cached_property
    def words(self) -> Counter[str]:
        """Those of the changed lines."""
        words = Counter[bytes]()  # They are split and counted in half the time that strings take.
        for piece in pieces_of(b"\n".join(self.excess_lines()), rb"\n|,"):
            text = unescaped(self.decoded(piece.split(b"\n")), self.dialect)
            words.update(text.encode("utf-8", "surrogatepass").translate(_SIGNS_AS_SPACES).split())
        return Counter({word.decode("utf-8", "surrogatepass"): times for word, times in words.items()})

    def excess_lines(self) -> Iterator[bytes]:
        """Those that it has more of. A line feed marks each gap, so a wrapped word is joined only with its own end."""
        left, last = dict(self._excess), -1
        for index, line in self.changed.items():
            if left[line]:
                left[line] -= 1
                yield line if index == last + 1 else b"\n" + line
                last = index

    def has(self, character: str) -> bool:
        """Spelt as itself."""
        if not (self.is_utf8 and self.codec == "utf-8"):
            return character in self.excerpt.text
        if len(self.data) > LONG_TEXT:
            return character in self._characters
        return character.encode("utf-8", "surrogatepass") in self.data

    @cached_property
    def _characters(self) -> set[str]:
        return characters_of(piece.decode() for piece in pieces_of(self.data))

    def decoded_lines(self) -> list[str]:
        pieces = (piece.removesuffix(b"\n").split(b"\n") for piece in pieces_of(self.data, rb"\n"))
        return [line for piece in pieces for line in self.decoded(piece).split("\n")]

    def lines_not_from(self, old: "Revision") -> Iterator[tuple[int, str]]:
        """The changed ones, less ASCII that only has other signs, as when a row of "???" loses its quotes."""
        had = Counter(_words_of(line) for line in old.excess_lines() if line.isascii() and not may_have_escapes(line))
        alike = {line: words for line in self._excess if had and (words := _words_of(line)) in had}
        for line, words in alike.items():
            had[words] -= self._excess[line]
        kept = {line for line, words in alike.items() if had[words] >= 0}
        return ((index, self.decoded([line])) for index, line in self.changed.items() if line not in kept)

    @cached_property
    def excerpt(self) -> Excerpt:
        return self.excerpt_around(self.changed)

    def excerpt_around(self, wanted: Iterable[int]) -> Excerpt:
        indexes = [0]
        for index in (0, *wanted):
            indexes += range(max(indexes[-1] + 1, index - CONTEXT), index + CONTEXT + 1)
        return Excerpt(self.decoded(compress(self.lines(), map(set(indexes).__contains__, count()))), indexes)


def _words_of(line: bytes) -> tuple[bytes, ...]:
    return tuple(line.translate(_SIGNS_AS_SPACES).split())


def _leads(codec: str, ranking: list[Reading], least: int = _SURE_LEAD) -> bool:
    best, *others = ranking
    lead = least + 2 * CODE_PAGES.get(codec, 0)
    return best.codec == codec and all(other.bits - best.bits >= lead for other in others)
