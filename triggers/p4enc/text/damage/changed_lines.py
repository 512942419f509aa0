"""Sets aside the lines that two revisions share, and passes most sound edits on the bytes that are left."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, filterfalse

from p4enc.text.encodings import UTF8_BOM, count_high_bytes, is_valid, reads_in_pairs
from p4enc.text.escapes import may_have_escapes
from p4enc.text.lines import pieces_of

_RUN, _REACH = 600, 16_000  # In bytes: the lines that are sought together in the other revision, and how far off.
_MARKS_IN_BYTES = rb"\?|\xbf\xbf|\xef\xbf\xbd|\x81E|[\x81-\x9f].E(?![A-Za-z])"
_MAY_BE_UNTYPED = rb"\?(?:[?a-z\\&\x80-\xff]|(?<=[\x80-\xff].))"
_MAY_BE_SAVED_MOJIBAKE = (rb"\+(?:\xc2|[\xa1-\xbf])", rb"-\xc2?\xa6", rb"\x81E")  # Each is sought by its first byte.
# Not wide Latin letters, which have look-alikes, nor Korea's single letters, which are what it makes of kana.
_EAST_ASIAN = (("\u3000", "\u30ff"), ("\u3400", "\ud7a3"), ("！", "＠"))
_JAPANESE_MARK = "・"  # What Japanese Windows writes for bytes that it cannot read.
_LARGEST_REWORDING = 1 << 14  # In bytes. Among more, some character is sure to be rare.


class Side:
    """Of an edit. `data` is 8-bit text: give UTF-16 as UTF-8. `named` is its encoding, if that is known."""

    def __init__(self, data: bytes, named: str | None) -> None:
        self.named = "utf-8" if data.startswith(UTF8_BOM) else named
        data = data.removeprefix(UTF8_BOM)
        self.data = data.replace(b"\r\n", b"\n") if b"\r" in data else data
        self.is_utf8 = all(is_valid(piece, "utf-8") for piece in pieces_of(self.data))
        self.changed: dict[bytes, int] = {}  # The lines that it has more of than the other side, and how many more.


def set_aside_shared(old: Side, new: Side) -> None:
    # Where only one is UTF-8, the same bytes may not be the same text.
    is_reread = old.is_utf8 != new.is_utf8
    sides = (old.data, new.data) if is_reread else _without_shared_runs(old.data, new.data)
    before, now = (Counter(bare_lines(data)) for data in sides)
    for side, own, other in ((old, before, now), (new, now, before)):
        differing = dict(filterfalse(other.items().__contains__, own.items())) if not is_reread else own
        side.changed = {
            line: more
            for line, times in differing.items()
            if (more := times if is_reread and not line.isascii() else times - other.get(line, 0)) > 0
        }


def may_have_lost(old: Side, new: Side) -> bool:
    """Once their shared lines are set aside."""
    went, came = b"\n".join(old.changed), b"\n".join(new.changed)
    if not (old.is_utf8 or new.is_utf8 or old.named):
        # Nothing shows what either is in, so only marks can show a loss.
        return len(re.findall(_MARKS_IN_BYTES, came)) > len(re.findall(_MARKS_IN_BYTES, went))
    if not came:
        return False
    if may_show_marks(came) or may_have_escapes(went):
        return True
    return not (went.isascii() or _is_plain_rewording(old, new, went, came) or _have_same_words(old, new))


def may_show_marks(data: bytes) -> bool:
    patterns = (_MAY_BE_UNTYPED, *(() if data.isascii() else _MAY_BE_SAVED_MOJIBAKE))
    return any(re.search(pattern, data) for pattern in patterns)


def _is_plain_rewording(old: Side, new: Side, went: bytes, came: bytes) -> bool:
    """Whether East Asian text gave way to ASCII, to characters that the file had, or to the commonest of all.

    An accident leaves marks, look-alikes or strange characters, and this edit has none.
    """
    codec = old.named or "utf-8"
    is_read_alike = old.named == new.named and old.is_utf8 == new.is_utf8 == (codec == "utf-8")
    if not is_read_alike or not (old.is_utf8 or reads_in_pairs(codec)) or len(went) + len(came) > _LARGEST_REWORDING:
        return False
    if b"?" in came or may_have_escapes(came) or new.data.isascii():  # A save may have dropped all the rest.
        return False
    taken, brought = (set(data.decode(codec, "replace")) for data in (went, came))
    if _JAPANESE_MARK in brought:
        return False
    if any(each > "\x7f" and not any(low <= each <= high for low, high in _EAST_ASIAN) for each in taken | brought):
        return False
    if not (fresh := {each for each in brought - taken if not each.isascii()}):
        return True
    from p4enc.text.characters import commonest  # A comment that is only deleted has no use for it.

    rare = fresh - commonest()
    had = old.data.decode(codec, "replace").encode() if rare and not old.is_utf8 else old.data
    return all(each.encode() in had for each in rare)


def bare_lines(data: bytes) -> Iterator[bytes]:
    """Without their line feeds."""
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


def _have_same_words(old: Side, new: Side) -> bool:
    """Whether the changed lines differ only in words of ASCII, as when the code before a comment is edited."""

    def words_by_line(side: Side) -> Counter[bytes]:
        found = Counter[bytes]()
        for line in filterfalse(bytes.isascii, side.changed):
            words = (word for word in re.findall(rb"[^\0-/:->]+", line) if not word.isascii())
            found[b" ".join(words)] += side.changed[line]
        return found

    went, came = (sum(count_high_bytes(line) * times for line, times in side.changed.items()) for side in (old, new))
    return went == came and old.named == new.named and words_by_line(old) == words_by_line(new)
