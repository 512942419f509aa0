"""Follows an old text through the damaged one, to learn what stands for what."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from p4enc.text.damage.replay import Replay, is_misreading, look_alikes, outcome
from p4enc.text.damage.words import IN_WORD, WORD, is_telling, is_unmarked_ascii, marked

# Tools add and drop these when they write a file anew.
_LAYOUT_OF_A_TEXT = frozenset(" \t\n\"'\\")
_LAYOUT_OF_A_LINE = _LAYOUT_OF_A_TEXT | set(",;|")
_NEARBY = 9  # Characters. The sign beside a word is sought so far, past spaces and backslashes.
_LONGEST_RUN = 200  # Of one sign, such as the spaces that line up a column.
_PIECE = re.compile(f"(?s){IN_WORD}+|.")
_CUT = re.compile("[\ufffd\udc80-\udcff]{1,4}")  # One character that a tool read a byte at a time.


class Splice(NamedTuple):
    """A stretch of the damaged text, and what it was."""

    start: int
    end: int
    text: str


def spliced(text: str, splices: Sequence[Splice]) -> str:
    pieces, done = [], 0
    for start, end, new in splices:
        pieces += [text[done:start], new]
        done = end
    return "".join([*pieces, text[done:]])


def trace(old: str, new: str, replays: Sequence[Replay], are_lines: bool = False) -> list[Splice] | None:
    """None unless accidents and layout are all that they differ in."""
    damaged, splices, at, done = marked(new), list[Splice](), 0, 0
    layout, after_layout = _LAYOUT_OF_A_LINE if are_lines else _LAYOUT_OF_A_TEXT, False
    while piece := _PIECE.match(old, done):
        done = piece.end()
        is_after_a_mark = bool(splices) and splices[-1].end == at < len(new) and damaged[at - 1] == "?"
        if piece[0] == " " and is_after_a_mark and (new[at] not in layout or old[done : done + 1] == new[at] != " "):
            splices[-1] = splices[-1]._replace(text=f"{splices[-1].text} ")  # The accident took the space too.
            continue
        if piece[0] in layout:
            at, after_layout = at + new.startswith(piece[0], at), True
            continue
        if after_layout and 0 < at < len(new) and layout.isdisjoint(new[at - 1 : at + 1]):
            return None  # Two words have become one.
        while not (found := next(_readings(piece, new, damaged, at, replays), None)):
            if new[at : at + 1] not in layout or not (after_layout or not piece.start() or new[at] in '\\"'):
                return None
            at += 1
        text, end = found
        if new[at:end] != text:
            splices.append(Splice(at, end, text))
        at, done, after_layout = end, piece.start() + len(text), False
    return splices if layout.issuperset(new[at:]) and not _lacks_a_quote(old, new, splices, replays) else None


def _lacks_a_quote(old: str, new: str, splices: Sequence[Splice], replays: Sequence[Replay]) -> bool:
    """A quote that a misread byte took with it is no change of layout."""
    if not any(map(is_misreading, replays)):
        return False
    restored = spliced(new, splices)
    is_left_open = restored.startswith("'") and not restored.endswith("'") and not old.startswith("'")
    return is_left_open or (old + restored).count('"') % 2 == 1


def trace_words(old: str, new: str, replays: Sequence[Replay]) -> list[Splice] | None:
    """For a text whose author changed its ASCII too: the words that have more than that must all agree."""
    olds, news = ([word for word in WORD.finditer(text) if not is_unmarked_ascii(word[0])] for text in (old, new))
    if len(olds) != len(news):
        return None
    splices, damaged = [], marked(new)
    for before, word in zip(olds, news, strict=True):
        # The signs around it tell a comment or a literal from an operator.
        if _signs_around(before) != _signs_around(word) or trace(before[0], word[0], replays) is None:
            return None
        if word[0] != before[0]:
            readings = _readings(before, new, damaged, word.start(), replays)
            text = next((text for text, end in readings if end == word.end()), before[0])  # With a sign that it took.
            splices.append(Splice(*word.span(), text))
    return None if _lacks_a_quote(old, new, splices, replays) else splices


def _signs_around(word: re.Match[str]) -> list[str]:
    nearest = (
        word.string[max(0, word.start() - _NEARBY) : word.start()].rstrip()[-1:],
        word.string[word.end() :][:_NEARBY].lstrip()[:1],
    )
    return ["word" if WORD.match(each) else each for each in nearest]


def _readings(
    piece: re.Match[str], new: str, damaged: str, at: int, replays: Sequence[Replay]
) -> Iterator[tuple[str, int]]:
    """Each old text that could stand at this place, and where it ends."""
    word = piece[0]

    def ends_there(end: int) -> bool:
        return end > 0 and not (WORD.match(word) and WORD.match(new, end))

    if new.startswith(word, at) and ends_there(at + len(word)):
        yield word, at + len(word)
    if word.isascii():
        return
    following = piece.string[piece.end() : piece.end() + _LONGEST_RUN]
    # A tool that parsed the file gave the accident a bare quote.
    signs = ["\\", '"'] if following.startswith('\\"') else [following[:1]]
    outcomes = {replay: marked(outcome(replay, word)) for replay in replays}
    for replay, made in outcomes.items():
        # A misread byte can take the next one with it, unless the file still has that.
        for sign in signs if is_misreading(replay) else ():
            longer = marked(outcome(replay, word + sign))
            if longer != made + sign and (end := _end_of(longer, damaged, at)) > 0:
                yield word + _eaten(following, new[end : end + _LONGEST_RUN]), end
    for made in outcomes.values():
        if ends_there(end := _end_of(made, damaged, at)):
            # A tool that writes the file anew escapes a backslash that was half of a character.
            now = new[end : end + _LONGEST_RUN]
            is_escaped = made.endswith("\\") and _leading("\\", now) > _leading("\\", following)
            yield word, end + is_escaped
    if ends_there(end := _end_of_stand_ins(word, new, at)):
        yield word, end
    elif (
        end > 0
        and following.startswith(" ")
        and damaged[end - 1] == "?" != damaged[end]
        and (len(word) == 1 or is_telling(damaged[at:end], word))
    ):
        yield f"{word} ", end


def _eaten(following: str, now: str) -> str:
    """The sign, if fewer of its kind stand there now. In quotes it may be spelt with two characters."""
    sign = following[:1]
    kind = '\\"' if sign == "\\" else sign
    now = re.sub("\n *", " ", now)  # A fold stands for one space, whatever its indent.
    missing = _leading(kind, following) - _leading(kind, now)
    return following[: 2 if missing > 1 and sign in "\\'\"" else missing > 0]


def _end_of(made: str, damaged: str, at: int) -> int:
    """Tools differ in how many marks they leave, but in a word of only marks their number is all the evidence."""
    if damaged.startswith(made, at):
        return at + len(made)
    start, is_count_free = at, not made.isascii() or is_telling(made)
    pieces = re.findall(r"(?s)\?+|.", made) if is_count_free else list(made)
    for index, piece in enumerate(pieces):
        if at > start and not damaged.startswith(piece[0], at) and damaged[at : at + 1] in ("\\", '"'):
            at += 1
        if not damaged.startswith(piece[0], at):
            return -1
        # More marks at either end may be a word that the author added.
        latest = len(damaged) if is_count_free and 0 < index < len(pieces) - 1 else at + len(piece)
        at += 1
        while piece[0] == "?" and at < latest and damaged.startswith("?", at):
            at += 1
    return at


def _leading(signs: str, text: str) -> int:
    return len(text) - len(text.lstrip(signs))


def _end_of_stand_ins(word: str, new: str, at: int) -> int:
    """Whatever the tool was: each character is itself, a mark or a look-alike."""
    for index, character in enumerate(word):
        now = new[at : at + 1]
        if now == character:
            at += 1
        elif character.isascii() or not now:
            return -1
        elif cut := _CUT.match(new, at):
            is_one = len(word) > 1 and not _CUT.match(new, at - 1) and new.startswith(word[index + 1 :][:1], cut.end())
            at = cut.end() if is_one else at + 1
        elif character < "\u3000" and new.startswith("?" * len(character.encode()), at) and _is_alone(word, index):
            at += len(character.encode())
        elif now in "?¿" or now in look_alikes(character):
            at += 2 if new.startswith('""', at) else 1
        elif new.startswith('\\"', at) and '"' in look_alikes(character):
            at += 2
        else:
            return -1
    return at


def _is_alone(word: str, index: int) -> bool:
    """Among ASCII letters, a row of marks can only be the one character's bytes."""
    return len(word) > 1 and is_unmarked_ascii(word[max(0, index - 1) : index] + word[index + 1 : index + 2])
