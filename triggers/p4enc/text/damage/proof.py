"""Says whether lines that match an accident lost text, or were rightly converted, repaired or typed."""

import re
from typing import NamedTuple

from p4enc.text.damage.accident import REPLACEMENT, REPLACEMENT_BYTES, Accident, read
from p4enc.text.damage.matching import Match
from p4enc.text.damage.old_encoding import OldEncoding
from p4enc.text.damage.replay import Replay, exact_key, loose_key, words_key
from p4enc.text.writing import CLEAR_LEAD, surprise

_SAMPLE_LINES, _SAMPLE_LENGTH = 20, 1000
_CONTROL = "[\x80-\x9f]"
_OPERATOR = r"[\w)\]] \?\? \S"


class Pair(NamedTuple):
    match: Match
    old: bytes
    outcome: bytes  # What the accident makes of the old line.
    new: bytes


class _Change(NamedTuple):
    pair: Pair
    before: str
    after: str


def prove(
    pairs: list[Pair], replay: Replay, encoding: OldEncoding, kept: list[bytes]
) -> list[tuple[Pair, str, str, Accident]]:
    """Each pair that lost text, with its text before and after. `kept` are the old lines that are unchanged."""
    actual, (read_as, saved_as, _, then_read_as, *_) = encoding.likeliest, replay
    # A wrong reading that is saved as it was read gives the old bytes again, but for those that it dropped.
    keeps_bytes = read_as == saved_as != "utf-8" and then_read_as != saved_as
    is_misread_later = read_as == actual and then_read_as not in (None, "utf-8", saved_as)
    is_garbled = is_misread_later or (not keeps_bytes and encoding.rules_out(read_as))
    now_in = actual if keeps_bytes and not then_read_as else replay.ends_in
    proofs: list[_Change] = []
    look_alikes: list[_Change] = []  # "l" for "ł" could have been typed, so these count only beside proof.
    for pair in pairs:
        key, old = pair.match.key, pair.old
        if _text_and_marks(old) == _text_and_marks(pair.new):
            continue  # Earlier damage can look like the outcome of an accident.
        before, outcome, after = read(old, actual), read(pair.outcome, now_in), read(pair.new, now_in)
        if key is loose_key and after.isascii() and _marks(after) <= before.count("?"):
            continue  # Its "?" is the one that it had.
        # Bytes that are invalid read as U+FFFD already, but they still held a part of the text.
        drops_bytes = pair.outcome.count(REPLACEMENT_BYTES) > old.count(REPLACEMENT_BYTES)
        is_plain = after.isascii() and "?" not in after
        if not is_plain and (drops_bytes or _gains_marks(before, outcome) or (is_garbled and outcome != before)):
            proofs.append(_Change(pair, before, after))
        elif key is exact_key and (is_plain or (read_as == actual and outcome != before)):
            look_alikes.append(_Change(pair, before, after))
    if is_garbled and _is_a_repair(proofs, CLEAR_LEAD if is_misread_later and saved_as != "utf-8" else 0):
        return []
    may_be_typed = saved_as != "utf-8" or all(proof.after.isascii() for proof in proofs)
    if not proofs or (may_be_typed and _could_be_typed(proofs, replay.spares(kept), read_as == actual)):
        return []
    if then_read_as and is_misread_later:
        accident = Accident(saved_as, then_read_as)
    elif any(read(pair.old, read_as) != before for pair, before, _ in proofs):
        accident = Accident(actual, read_as, saved_as)
    elif REPLACEMENT in proofs[0].after:
        accident = Accident(actual, actual)  # No code page has U+FFFD, so this was some other tool's work.
    else:
        accident = Accident(actual, actual, "ascii" if then_read_as else saved_as)
    return [(*change, accident) for change in proofs + look_alikes]


def _could_be_typed(proofs: list[_Change], spares_kept_lines: bool, is_read_rightly: bool) -> bool:
    """People replace a comment with "???", and a full stop or "？" with "?"."""
    if any(proof.after.count(REPLACEMENT) > proof.before.count(REPLACEMENT) for proof in proofs):
        return False
    if any(
        pair.match.key is exact_key and _marks_in_words(after) > _marks_in_words(before)
        for pair, before, after in proofs
    ):
        return False
    lost = [
        "".join(character for character in before if character > "\x7f" and character not in after)
        for pair, before, after in proofs[:100]
        if pair.match.key is exact_key
        or (pair.match.key is words_key and is_read_rightly and "??" in re.sub(_OPERATOR, "", after))
    ]
    are_questions = not any(_lone_marks(after) > _lone_marks(before) for _, before, after in proofs[:100])
    lost = [characters for characters in lost if characters.strip("？¿。！" + "…" * are_questions)]
    roughly_alike = {after for pair, _, after in proofs if pair.match.key is loose_key}
    # An accident spares no line, so lines that kept such text speak against one.
    if not spares_kept_lines:
        return all(len(characters) <= 3 for characters in lost) and len(lost) < 3 and len(roughly_alike) < 5
    return not lost and len(roughly_alike) < 3


def _is_a_repair(proofs: list[_Change], least_harm: int) -> bool:
    """Someone who puts the right letters for the wrong ones seems to cause the opposite accident."""
    harm = 0.0
    for _, before, after in proofs[:_SAMPLE_LINES]:
        if len(before) != len(after) or _gains_marks(before, after):
            return False
        harm += surprise(after[:_SAMPLE_LENGTH]) - surprise(before[:_SAMPLE_LENGTH])
    return harm < least_harm


def _gains_marks(before: str, after: str) -> bool:
    """A C1 control still says which byte it was, and "?" does not."""
    controls_lost = len(re.findall(_CONTROL, before)) > len(re.findall(_CONTROL, after))
    return _marks(after) > _marks(before) or (controls_lost and after.count("?") > before.count("?"))


def _lone_marks(text: str) -> int:
    """Those that end no word."""
    return len(re.findall(r"(?<![\w)\] ])\?", text))


def _marks(text: str) -> int:
    """C1 controls count, since they are what ISO 8859-1 makes of curly quotes and dashes."""
    return len(re.findall("[?\ufffd\x80-\x9f]", text))


def _text_and_marks(line: bytes) -> list[bytes]:
    return re.findall(rb"[?\x80-\xff]+", line)


def _marks_in_words(text: str) -> int:
    return len(re.findall(r"[A-Za-z]\?[a-z]", text))
