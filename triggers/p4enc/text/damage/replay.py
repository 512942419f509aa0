"""Puts old lines through accidents, to find one that gives the new lines."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product
from typing import NamedTuple

from p4enc.text.damage.accident import (
    DOUBLE_BYTE,
    REPLACEMENT_BYTES,
    WORD,
    dropping_bad_bytes,
    read,
    save,
    skipping_one_byte,
    trusting_lead_bytes,
)
from p4enc.text.damage.old_encoding import OldEncoding, spread
from p4enc.text.encodings import is_valid
from p4enc.text.writing import CODE_PAGES

_SAVED_AS = ("cp1252", *DOUBLE_BYTE, "cp1251", "cp1250")
_SAMPLE_BYTES, _KEPT_BYTES = 20_000, 400
_MOST_TIMES = 4
_SPACE = b" \t\r\v\f"


class Replay(NamedTuple):
    read_as: str
    saved_as: str
    as_windows: bool = False
    then_read_as: str | None = None  # By a second tool, which saved it as UTF-8.
    times: int = 1  # A script that misreads a file does so on each run.
    decoder: Callable[[bytes], bytes] | None = None  # One that treats bad bytes in a way of its own.

    @property
    def ends_in(self) -> str:
        return "utf-8" if self.then_read_as else self.saved_as

    def of(self, lines: list[bytes]) -> list[bytes]:
        if self.decoder:
            return list(map(self.decoder, lines))
        saved = b"\r\n".join(lines)
        for _ in range(self.times):
            saved = save(read(saved, self.read_as, self.as_windows), self.saved_as, self.as_windows)
        return (read(saved, self.then_read_as).encode() if self.then_read_as else saved).split(b"\r\n")

    def spares(self, lines: list[bytes]) -> bool:
        return not any(b"?" in outcome for outcome in self.of([line.replace(b"?", b"") for line in lines]))


def _unspaced(line: bytes) -> bytes:
    return line.translate(None, _SPACE)


def exact_key(line: bytes) -> bytes:
    return _unspaced(line).replace(REPLACEMENT_BYTES, b"?")


def loose_key(line: bytes) -> bytes:
    """Tools differ in how many marks they leave for one character."""
    return re.sub(rb"\?\?+", b"?", exact_key(line))


def words_key(line: bytes) -> bytes:
    """For a line that its author edited too: only the words that may be damaged."""
    words = list(marked_words(line))
    # What comes before tells a comment or a literal from the operator "??".
    opening = line[: words[0].start()].rstrip()[-1:] if words else b""
    return b" ".join([opening, *(word[0] for word in words)]).replace(REPLACEMENT_BYTES, b"?")


def marked_words(line: bytes) -> Iterator[re.Match[bytes]]:
    return (word for word in WORD.finditer(line) if b"?" in word[0] or not word[0].isascii())


Key = Callable[[bytes], bytes]
KEYS: tuple[Key, ...] = (exact_key, loose_key, words_key)


def best_replay(gone: list[bytes], fresh: list[bytes], kept: list[bytes], old: OldEncoding) -> Replay | None:
    """The one that turns most of the lines that are gone into fresh ones. It may be a right conversion.

    Of equals, one that would have spared the `kept` lines: a trip through Shift-JIS takes only the emoji.
    """
    kept = [line for line in spread(kept, _SAMPLE_BYTES // _KEPT_BYTES) if len(line) <= _KEPT_BYTES]
    gone = [line for line in gone if len(line) <= _SAMPLE_BYTES] or [min(gone, key=len)[:_SAMPLE_BYTES]]
    sample = spread(gone, max(1, len(gone) * _SAMPLE_BYTES // sum(map(len, gone))))
    replays = list(_replays(old, fresh, kept))
    outcomes: dict[Replay, list[bytes]] = {}
    verbatim = set(map(_unspaced, fresh))
    for key in map(cache, KEYS):  # Many accidents have the same outcome.
        wanted = set(map(key, fresh))
        best, most = None, (0, 0, False)
        for replay in replays:
            if replay not in outcomes:
                outcomes[replay] = [new for old, new in zip(sample, replay.of(sample), strict=True) if new != old]
            hits = [new for new in outcomes[replay] if key(new) in wanted]
            # Keys take "?" and U+FFFD as one, so two accidents can tie until the marks themselves are compared.
            score = len(hits), sum(_unspaced(new) in verbatim for new in hits), bool(hits) and replay.spares(kept)
            if score > most:
                best, most = replay, score
            if score == (len(sample), len(sample), True):
                break
        if best:
            return best
    return None


def _replays(old: OldEncoding, fresh: list[bytes], kept: list[bytes]) -> Iterator[Replay]:
    """Right readings come first, so that they win a tie."""
    beyond_ascii = [line for line in fresh if not line.isascii()]
    validity = {is_valid(line, "utf-8") for line in beyond_ascii}
    likely = list(dict.fromkeys([*old.ranking[:2], "utf-8"]))
    if True in validity:
        for read_as in dict.fromkeys(
            [*likely, "cp1252", "iso8859-1", *CODE_PAGES, "cp437", "euc_kr", "gb2312", "ascii"]
        ):
            yield Replay(read_as, "utf-8")
            if read_as in (*DOUBLE_BYTE, "utf-8") or read_as.startswith("cp12"):
                yield Replay(read_as, "utf-8", as_windows=True)
        for read_as, then_read_as in product(dict.fromkeys(["utf-8", old.likeliest]), ("cp1252", *DOUBLE_BYTE)):
            yield Replay(read_as, "utf-8", then_read_as=then_read_as)
        for codec in DOUBLE_BYTE:
            yield Replay(codec, codec, as_windows=True, then_read_as="utf-8")
        if old.likeliest != "utf-8":
            yield Replay("utf-8", "utf-8", decoder=dropping_bad_bytes)
            yield Replay("utf-8", "utf-8", decoder=trusting_lead_bytes)
        if any(REPLACEMENT_BYTES in line for line in beyond_ascii):
            yield from (Replay(codec, "utf-8", decoder=partial(skipping_one_byte, codec)) for codec in DOUBLE_BYTE)
        if any(0xCE in line for line in beyond_ascii):
            yield Replay("iso8859-7", "utf-8")
        yield from _western_misreadings(old, b"".join(beyond_ascii))
    if True in validity or (kept and old.likeliest == "utf-8"):
        for saved_as in _SAVED_AS:
            yield Replay(old.likeliest, saved_as, then_read_as=saved_as)
            yield Replay(old.likeliest, saved_as, as_windows=True, then_read_as=saved_as)
            yield Replay(old.likeliest, saved_as, then_read_as="utf-8")
    savers = ["ascii"] * (len(beyond_ascii) < len(fresh)) + [*_SAVED_AS] * (False in validity)
    for saved_as in savers:
        for read_as in dict.fromkeys([*likely, "cp1252", *[saved_as] * (saved_as in DOUBLE_BYTE)]):
            yield Replay(read_as, saved_as, as_windows=True)  # First, since its look-alikes may leave no mark.
            yield Replay(read_as, saved_as)


def _western_misreadings(old: OldEncoding, fresh: bytes) -> Iterator[Replay]:
    """The rarer ones. All leave letters or signs of Latin-1, which few other edits have."""
    if 0xC2 not in fresh and 0xC3 not in fresh:
        return
    yield Replay("iso8859-15", "utf-8")
    for saved_as in _SAVED_AS[1:]:
        yield Replay(old.likeliest, saved_as, then_read_as="cp1252")
    if "Ã".encode() in fresh:
        for times in range(2, _MOST_TIMES + 1):
            yield Replay("cp1252", "utf-8", as_windows=True, times=times)
            yield Replay("cp1252", "utf-8", times=times)
            yield Replay("iso8859-1", "utf-8", times=times)
