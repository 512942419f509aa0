"""Two revisions as text, with what they share set aside."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, compress, count, filterfalse

from p4enc.text.characters import LONG_TEXT, characters_of
from p4enc.text.damage.best_fit import look_alikes
from p4enc.text.damage.words import WORD, spread
from p4enc.text.encodings import UTF8_BOM, count_high_bytes, is_valid, reads_in_pairs
from p4enc.text.escapes import Dialect, unescaped
from p4enc.text.lines import pieces_of
from p4enc.text.ranking import Evidence, fitting_encodings, legacy_lines
from p4enc.text.writing import CODE_PAGES, looks_written

CONTEXT = 200  # Shared lines that are kept around each change, and at the top: they hold keys and headings.
_SAMPLE_LINES, _SAMPLE_BYTES, _RANKED_BYTES = 400, 20_000, 1500
_KEPT_IN_A_CODE_PAGE = 0.75  # The share of a new revision's characters that the old one has too, in the right reading.
_WHOLE_IN_BROKEN_UTF8 = 0.45  # The share that a trip through a double-byte code page leaves.
_FEWEST_FOR_A_RARE_PAGE = 3  # Different bytes. Some page or other reads one or two as old letters.
_SURE_LEAD = 8  # In bits, over every other reading, before the old text is written in another encoding.
_RUN, _REACH = 600, 16_000  # In bytes: the lines that are sought together in the other revision, and how far off.
_SIGNS_AS_SPACES = bytes(byte if WORD.match(chr(byte)) else ord(" ") for byte in range(256))
_FOR_THE_POLICY = 30  # In bits: the lead that another encoding needs over the one that is named.


class Revision:
    """One side of an edit. `data` is 8-bit text: give UTF-16 as UTF-8. `named` is its encoding, if that is known."""

    def __init__(self, data: bytes, named: str | None, dialect: Dialect) -> None:
        self.named = "utf-8" if data.startswith(UTF8_BOM) else named
        data = data.removeprefix(UTF8_BOM)
        self.data = data.replace(b"\r\n", b"\n") if b"\r" in data else data
        self.dialect = dialect
        self.is_utf8 = all(is_valid(piece, "utf-8") for piece in pieces_of(self.data))
        self.changed: dict[bytes, int] = {}  # The lines that it has more of than the other side, and how many more.
        self.made_from: Revision | None = None

    def put_changes_in_order(self) -> None:
        """Samples are taken by position. A changed line may also stand earlier, in a run that was not counted."""
        self.changed = {line: self.changed[line] for line in filter(self.changed.__contains__, self.lines())}

    def lines(self) -> Iterator[bytes]:
        return _lines_of(self.data)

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
        if self._is_broken_utf8():
            return "utf-8"
        if self.made_from and (kept := self._keeping_most_of(self.made_from)):
            return kept
        named = [self.named] if self.named else []
        ranking = self.evidence.ranking([*named, *CODE_PAGES, "utf-8"], [*named, "utf-8"], within=_FOR_THE_POLICY)
        best = min(ranking, key=lambda reading: reading.bits - _FOR_THE_POLICY * (reading.codec in named))
        # What an accident leaves in a Western code page looks like no language, or like the wrong one.
        is_western = self.made_from and best.codec not in ("utf-8", *named) and not reads_in_pairs(best.codec)
        return (
            "cp1252"
            if is_western or (self.made_from and best.codec not in ("utf-8", *named) and not looks_written(best.text))
            else best.codec
        )

    @cached_property
    def is_codec_sure(self) -> bool:
        """Whether no other reading comes close, for the file or for any line."""
        if self.is_utf8 or self.codec == "utf-8":
            return True
        if self.made_from and self._keeping_most_of(self.made_from) == self.codec:
            return True
        evidence = Evidence(legacy_lines(self.changed) or self._legacy_lines)
        # Vietnamese reads as Icelandic in Windows-1252, and no other code page shows that.
        best, *others = self.evidence.ranking([*CODE_PAGES, "cp1258"])
        lead = _SURE_LEAD + 2 * CODE_PAGES.get(self.codec, 0)
        is_clear = best.codec == self.codec and all(other.bits - best.bits >= lead for other in others)
        return (is_clear or self.codec == self.named) and evidence.foreign_line(self.codec) is None

    def _is_broken_utf8(self) -> bool:
        """Lines in a code page have few whole characters of three bytes by chance."""
        sample = b"\n".join(spread(self._legacy_lines, _SAMPLE_LINES))[:_SAMPLE_BYTES]
        whole = sum(each > "\u07ff" for each in sample.decode("utf-8", "ignore"))
        return whole >= 2 and 3 * whole > _WHOLE_IN_BROKEN_UTF8 * count_high_bytes(sample)

    def _has_evident_utf8(self, legacy: str) -> bool:
        return any(fitting_encodings(line, legacy) == ["utf-8"] for line in filterfalse(bytes.isascii, self.lines()))

    def _keeping_most_of(self, old: "Revision") -> str | None:
        sample = b"\n".join(legacy_lines(self.changed))[:_SAMPLE_BYTES]
        if not sample:
            return None if old.is_utf8 else old.codec
        if sample.count(b"\xbf") * 2 > count_high_bytes(sample) > 2:
            return "iso8859-1"  # Vim's marks.
        had = set(unescaped(old.excerpt[0], old.dialect)) - {"\ufffd"}
        had.update("".join(map(look_alikes, had)))

        def kept(codec: str) -> float:
            text = re.sub("[\0-\x7f]+", "", sample.decode(codec, "replace"))
            return sum(map(had.__contains__, text)) / (len(text) or 1)

        pages = [old.codec, *([self.named] if self.named else []), "utf-8", *CODE_PAGES]
        if old.is_utf8 and self.data.count(b"??") > (left := count_high_bytes(self.data)):
            # Marks stand for what the page lacks, so it is not one that has far more of the old text than is left.
            letters = re.sub("[\0-\x7f]+", "", unescaped(old.excerpt[0], old.dialect))
            had_room = (len(letters) - letters.encode(page, "replace").count(b"?") for page in pages)
            pages = [page for page, room in zip(pages, had_room, strict=True) if page == "utf-8" or room <= 2 * left]
        best = max(pages, key=kept)
        is_usual = re.match("cp9|cp12|cp874|gbk|utf-8", best) or best in (old.codec, self.named)
        if not is_usual and sum(byte > 0x7F for byte in set(sample)) < _FEWEST_FOR_A_RARE_PAGE:
            return None
        least = _KEPT_IN_A_CODE_PAGE if is_usual else 0.99
        return best if kept(best) > (_WHOLE_IN_BROKEN_UTF8 if best == "utf-8" else least) else None

    def codec_of(self, line: bytes) -> str:
        """A file in a code page can have lines that were pasted in UTF-8."""
        if self.codec == "utf-8" or self.is_utf8 or line.isascii() or not is_valid(line, "utf-8"):
            return self.codec
        is_western = len(line.decode(self.codec, "replace")) == len(line)
        return "utf-8" if is_western or fitting_encodings(line, self.codec) == ["utf-8"] else self.codec

    def decoded(self, lines: Iterable[bytes]) -> str:
        """With a surrogate for each invalid byte. Escapes stay as they are spelt."""
        if self.is_utf8:
            return b"\n".join(lines).decode(self.codec, "surrogateescape")
        return "\n".join(line.decode(self.codec_of(line), "surrogateescape") for line in lines)

    @cached_property
    def words(self) -> Counter[str]:
        """Those of the changed lines."""
        words = Counter[bytes]()  # They are split and counted in half the time that strings take.
        wraps_words = self.dialect in (Dialect.PO, Dialect.YAML)
        lines = self._changed_in_order() if wraps_words else Counter(self.changed).elements()
        for piece in pieces_of(b"\n".join(lines), rb"\n|,"):
            text = unescaped(self.decoded(piece.split(b"\n")), self.dialect)
            words.update(text.encode("utf-8", "surrogatepass").translate(_SIGNS_AS_SPACES).split())
        return Counter({word.decode("utf-8", "surrogatepass"): times for word, times in words.items()})

    def _changed_in_order(self) -> Iterator[bytes]:
        """With an empty line at each gap, so that a wrapped word is joined only with its own end."""
        left, last = dict(self.changed), -1
        for index, line in zip(self.changed_indexes, filter(left.__contains__, self.lines()), strict=True):
            if left[line]:
                left[line] -= 1
                yield line if index == last + 1 else b"\n" + line
                last = index

    def has(self, character: str) -> bool:
        """Spelt as itself."""
        if not (self.is_utf8 and self.codec == "utf-8"):
            return character in self.excerpt[0]
        if len(self.data) > LONG_TEXT:
            return character in self._characters
        return character.encode("utf-8", "surrogatepass") in self.data

    @cached_property
    def _characters(self) -> set[str]:
        return characters_of(piece.decode() for piece in pieces_of(self.data))

    @cached_property
    def changed_indexes(self) -> list[int]:
        return list(compress(count(), map(self.changed.__contains__, self.lines())))

    def changed_lines(self) -> Iterator[tuple[int, str]]:
        lines = filter(self.changed.__contains__, self.lines())
        return zip(self.changed_indexes, (self.decoded([line]) for line in lines), strict=True)

    @cached_property
    def excerpt(self) -> tuple[str, list[int]]:
        """The changed lines with those around them, and the index that each has in the file."""
        indexes = [0]
        for index in (0, *self.changed_indexes):
            indexes += range(max(indexes[-1] + 1, index - CONTEXT), index + CONTEXT + 1)
        return self.decoded(compress(self.lines(), map(set(indexes).__contains__, count()))), indexes


def set_aside_shared(old: Revision, new: Revision) -> None:
    # Where only one is UTF-8, the same bytes may not be the same text.
    is_reread = old.is_utf8 != new.is_utf8
    sides = (old.data, new.data) if is_reread else _without_shared_runs(old.data, new.data)
    before, now = (Counter(_lines_of(data)) for data in sides)
    for side, own, other in ((old, before, now), (new, now, before)):
        differing = dict(filterfalse(other.items().__contains__, own.items())) if not is_reread else own
        side.changed = {
            line: more
            for line, times in differing.items()
            if (more := times if is_reread and not line.isascii() else times - other.get(line, 0)) > 0
        }
    new.made_from = old


def _lines_of(data: bytes) -> Iterator[bytes]:
    return chain.from_iterable(piece.removesuffix(b"\n").split(b"\n") for piece in pieces_of(data, rb"\n"))


def _without_shared_runs(old: bytes, new: bytes) -> tuple[bytes, bytes]:
    """Takes the same whole lines out of both, which is many times faster than to count them. Each keeps its last."""
    went, came = [], []
    old_done = new_done = start = 0
    while start - old_done < _REACH and (end := old.find(b"\n", start + _RUN, -1) + 1):
        run = old[start:end]
        is_next = new.startswith(run, new_done, -1)
        found = new_done if is_next else new.find(b"\n" + run, new_done, min(new_done + _REACH, len(new) - 1)) + 1
        if is_next or found:
            went.append(old[old_done:start])
            came.append(new[new_done:found])
            old_done, new_done = end, found + len(run)
        start = end
    return b"".join([*went, old[old_done:]]), b"".join([*came, new[new_done:]])


def have_same_words(old: Revision, new: Revision) -> bool:
    """Whether the changed lines differ only in words of ASCII, as when the code before a comment is edited."""

    def words_by_line(side: Revision) -> Counter[bytes]:
        found = Counter[bytes]()
        for line in filterfalse(bytes.isascii, side.changed):
            words = (word for word in re.findall(rb"[^\0-/:->]+", line) if not word.isascii())
            found[b" ".join(words)] += side.changed[line]
        return found

    went, came = (sum(count_high_bytes(line) * times for line, times in side.changed.items()) for side in (old, new))
    return went == came and old.named == new.named and words_by_line(old) == words_by_line(new)
