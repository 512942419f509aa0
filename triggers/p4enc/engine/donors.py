"""Guesses where an added file's text comes from: a file that the same change deletes, or takes lines out of."""

import heapq
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache

from p4enc.model.file import File
from p4enc.text.bulk import is_plain_text

# ASCII words outlast every accident, and any change of quotes or order.
_ONLY_WORDS = bytes(byte if bytes([byte]).isalnum() or byte == ord("_") else ord(" ") for byte in range(256))
_WORDS_INDEXED, _LEAST_INDEXED = 300_000, 32  # In all, and of one donor.
_VOTES_A_FILE = 1000  # With the rarest words voting first, this keeps the whole search linear.
_MOST_DONORS = 4  # Each takes a whole comparison.


class Donors:
    def __init__(self, revisions: Sequence[File], texts_of: Callable[[File], tuple[bytes, bytes]]) -> None:
        """`texts_of` gives a revision's text, and that of the file now."""
        self._texts_of = texts_of
        self._words_of = lru_cache(2 * _MOST_DONORS)(lambda older: _words(self._gone(older)))
        self._by_text: dict[int, File] = {}
        self._holders: dict[bytes, list[File]] = defaultdict(list)
        # The others compete too, so that a file with old damage is not blamed on a sound one that is like it.
        self._with_text: set[File] = set()
        for older in revisions:
            if gone := self._gone(older):
                self._by_text[hash(gone)] = older
                if not is_plain_text(gone):
                    self._with_text.add(older)
                sample = heapq.nsmallest(
                    max(_WORDS_INDEXED // len(revisions), _LEAST_INDEXED), _words(gone), zlib.crc32
                )
                for token in (*sample, *_names(older)):
                    self._holders[token].append(older)

    def _gone(self, older: File) -> bytes:
        before, now = self._texts_of(older)
        kept = set(now.splitlines())
        return b"\n".join(line for line in before.splitlines() if line not in kept) if now else before

    def of(self, added: File, text: bytes) -> list[File]:
        """Those that had text to lose, the likeliest first. A file can join several."""
        if not self._with_text or hash(text) in self._by_text:
            return []  # If it is a deleted file unchanged, it has lost nothing.
        left, found = _words(text), list[File]()
        for older in self._likeliest(left | _names(added)):
            words = self._words_of(older)
            is_namesake = _name(older) == _name(added)
            smaller = len(words) if found else min(len(words), len(left))
            if (is_namesake and not found) or 2 * len(words & left) >= smaller:
                found.append(older)
                left = left - words
        return [older for older in found if older in self._with_text]

    def _likeliest(self, tokens: set[bytes]) -> list[File]:
        votes: dict[File, float] = defaultdict(float)
        room = _VOTES_A_FILE
        for token in sorted(tokens & self._holders.keys(), key=lambda token: (len(self._holders[token]), token)):
            holders = self._holders[token]
            for older in holders[:room]:
                votes[older] += 1 / len(holders)
            if (room := room - len(holders)) <= 0:
                break
        return heapq.nlargest(_MOST_DONORS, votes, key=votes.__getitem__)


def _words(text: bytes) -> set[bytes]:
    """Where there are none, only the number of lines is left to go by."""
    return set(text.translate(_ONLY_WORDS).split()) or {b"%d lines" % len(text.strip().splitlines())}


def _name(file: File) -> bytes:
    return file.path.rpartition(b"/")[2].lower()


def _names(file: File) -> set[bytes]:
    """Its own and its folders', marked so that none is taken for a word."""
    return {b"/" + name for name in file.path.lower().split(b"/")[2:]}
