"""Single characters that a tool cut in two, by decoding UTF-8 one buffer at a time. The rest of the file is spared."""

import re

from p4enc.text.damage.accident import REPLACEMENT_BYTES
from p4enc.text.encodings import is_valid

_CONTEXT, _TELLING_CONTEXT = 16, 10  # In bytes: on each side, and in all besides spaces.
_MOST_SEARCHES, _MOST_BYTES_SEARCHED = 200, 20 << 20
_CUT = rb"(?<!\xef\xbf\xbd)(?:\xef\xbf\xbd){1,4}(?!\xef\xbf\xbd)"
_CHARACTER = rb"((?!\xef\xbf\xbd)[\xc2-\xf4][\x80-\xbf]{1,3})"


class SplitFinder:
    """Knows a cut character by the text on both sides of it, so the rest of its line may have been rewritten."""

    def __init__(self, gone: list[bytes]) -> None:
        self._lines = dict.fromkeys(line.strip() for line in gone if is_valid(line, "utf-8"))
        self._text = b"\n".join([b"", *self._lines, b""])
        self._searches_left = min(_MOST_SEARCHES, _MOST_BYTES_SEARCHED // len(self._text))

    def trace(self, line: bytes) -> tuple[bytes, bytes | None] | None:
        """The old line, and this one with its characters back if that is all that it differs in."""
        if REPLACEMENT_BYTES not in line or not self._lines or not is_valid(line, "utf-8"):
            return None
        text = b"\n" + line.strip() + b"\n"
        old, whole, is_sure = None, line, True
        for cut in re.finditer(_CUT, text):
            if not self._searches_left:
                break
            before = text[max(0, cut.start() - _CONTEXT) : cut.start()].rpartition(REPLACEMENT_BYTES)[2]
            after = text[cut.end() : cut.end() + _CONTEXT].partition(REPLACEMENT_BYTES)[0]
            if len(b"".join((before + after).split())) < _TELLING_CONTEXT:
                continue
            self._searches_left -= 1
            pattern = re.compile(re.escape(before) + _CHARACTER + re.escape(after))
            if found := pattern.search(self._text):
                start = self._text.rfind(b"\n", 0, found.start(1)) + 1
                old = self._text[start : self._text.index(b"\n", start)]
                is_sure &= set(pattern.findall(self._text)) == {found[1]}
                whole = whole.replace(cut[0], found[1], 1)
        return (old, whole if is_sure and whole.strip() in self._lines else None) if old else None
