"""Puts old bytes back in a damaged line, and keeps all else that its author wrote there."""

import re
from collections import defaultdict

from p4enc.text.damage.accident import REPLACEMENT_BYTES
from p4enc.text.damage.replay import Replay, exact_key, loose_key, marked_words

_SHORTEST_NAME = 6
_TELLING_WORD = 2  # Bytes besides its marks.


def rebuilt(old: bytes, outcome: bytes, new: bytes) -> bytes | None:
    """`outcome` is what the accident makes of the old line. None if the new one's words are not those."""
    if outcome.strip() == new.strip() or (not new.isascii() and _closed_up(outcome) == _closed_up(new)):
        return new[: len(new) - len(new.lstrip())] + old.strip() + new[len(new.rstrip()) :]
    originals, expected, damaged = (list(marked_words(line)) for line in (old, outcome, new))
    key = exact_key if new.isascii() else loose_key  # Bare marks show only the length of each word.
    if len(originals) != len(expected) or [key(w[0]) for w in expected] != [key(w[0]) for w in damaged]:
        return None
    if _between(old, originals) != _between(outcome, expected):
        return None  # The accident reached past the words: it took a quote, or wrote "(" for "（".
    return _with_words(new, damaged, [word[0] for word in originals])


class Glossary:
    """What one accident made of each old word. It serves lines that were edited too much to be matched whole."""

    def __init__(self, gone: list[bytes], replay: Replay) -> None:
        words = list({word[0] for line in gone for word in marked_words(line)})
        self._outcomes = dict(zip(words, replay.of(words), strict=True))
        self._by_name = defaultdict(list)
        for line in gone:
            self._by_name[name_of(line)].append(line)

    def look_up(self, new: bytes) -> tuple[bytes, bytes] | None:
        """The one old line of the same name, and the new one rebuilt. None unless that puts text for marks."""
        name, damaged = name_of(new), list(marked_words(new))
        if not name or len(self._by_name[name]) != 1:
            return None
        (old,) = self._by_name[name]
        originals = defaultdict(set)
        for word in marked_words(old):
            originals[self._outcomes[word[0]]].add(word[0])
        if any(len(originals[word[0]]) != 1 or not _is_telling(word[0]) for word in damaged):
            return None
        line = _with_words(new, damaged, [min(originals[word[0]]) for word in damaged])
        return (old, line) if exact_key(line).count(b"?") < exact_key(new).count(b"?") else None


def name_of(line: bytes) -> bytes | None:
    """What a line of a translation or a table starts with, however its text was edited."""
    name = re.match(rb"[^\w\x80-\xff]*[\w.]*", line.lstrip())
    return name[0] if name and len(name[0]) >= _SHORTEST_NAME else None


def _is_telling(word: bytes) -> bool:
    return len(exact_key(word).replace(b"?", b"")) >= _TELLING_WORD


def _closed_up(line: bytes) -> bytes:
    """Some tools lose the space after a byte that they cannot read."""
    return line.strip().replace(REPLACEMENT_BYTES, b"?").replace(b"? ", b"?")


def _between(line: bytes, words: list[re.Match[bytes]]) -> list[bytes]:
    starts, ends = [0, *(word.end() for word in words)], [*(word.start() for word in words), len(line)]
    return [line[start:end] for start, end in zip(starts, ends, strict=True)]


def _with_words(line: bytes, places: list[re.Match[bytes]], words: list[bytes]) -> bytes:
    return b"".join(gap + word for gap, word in zip(_between(line, places), [*words, b""], strict=True))
