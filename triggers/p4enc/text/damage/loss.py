"""Damage that the previous revision proves: an old line, put through one accident, is a new line."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from p4enc.text.damage.accident import REPLACEMENT, REPLACEMENT_BYTES, Accident, read
from p4enc.text.damage.matching import Match, Matcher
from p4enc.text.damage.old_encoding import NAMED, NEIGHBOURS, OldEncoding, Readings
from p4enc.text.damage.pieces import Pieces, cut_alike
from p4enc.text.damage.replay import Replay, best_replay, exact_key, loose_key, marked_words, words_key
from p4enc.text.damage.splitting import SplitFinder
from p4enc.text.encodings import UTF8_BOM, is_valid
from p4enc.text.writing import surprise

_LONGEST_BY_CHANCE = 300
_MOST_ACCIDENTS = 3  # In one edit. A file of mixed encodings can meet more than one.


class Loss(NamedTuple):
    """A line of the new revision, or a piece of a very long one."""

    start: int
    end: int
    before: str
    after: str
    accident: Accident
    # The line with its old bytes back and the author's other edits kept. None if it may have been another line.
    restored_bytes: bytes | None
    encoding: OldEncoding

    @property
    def is_whole_before(self) -> bool:
        return self.restored_bytes is not None and REPLACEMENT not in self.before

    def restored_text(self) -> str | None:
        """None also if it is not sure which encoding the old bytes are in."""
        old = self.restored_bytes or b""
        text = self.encoding.sure_reading(old) if old else None
        return text if text and text.count(REPLACEMENT) <= old.count(REPLACEMENT_BYTES) else None


class _Proof(NamedTuple):
    match: Match
    before: str
    after: str


def compare(
    old: bytes, new: bytes, old_encoding: str | None = None, readings: Readings | None = None
) -> tuple[list[Loss], bool]:
    """What was lost, and whether all that changed was compared.

    Both are 8-bit text: give UTF-16 as UTF-8. `old_encoding` is what the old one is said to be in, if anything.
    Give the same `readings` each time that the same old one is compared.
    """
    if old.isascii() or old == new:
        return [], True
    before, after = cut_alike(old, new)
    named = "utf-8" if old.startswith(UTF8_BOM) else old_encoding
    losses = _Edit(before, after, named, Readings() if readings is None else readings).losses()
    return sorted(losses, key=lambda loss: loss.start), after.is_complete and (before.is_complete or not after.texts)


class _Edit:
    def __init__(self, old: Pieces, new: Pieces, named: str | None, readings: Readings) -> None:
        self._readings = readings
        self._old, self._new, self._starts = old.texts, new.texts, new.starts
        self._favoured = {named: NAMED} if named else {}
        self._matcher = Matcher(self._old, self._new)

    @cached_property
    def _kept(self) -> list[bytes]:
        new = set(self._new)
        return [line for line in dict.fromkeys(self._old) if line in new and not line.isascii()]

    def losses(self) -> list[Loss]:
        losses: list[Loss] = []
        matcher = self._matcher
        if not matcher.gone or not matcher.fresh:
            return losses
        beyond_ascii = [line for line in dict.fromkeys(self._old) if not line.isascii()]
        whole = OldEncoding(beyond_ascii, self._favoured, self._readings)
        for _ in range(_MOST_ACCIDENTS):
            gone = [self._old[i] for i in matcher.gone]
            fresh = list({self._new[j] for j in matcher.fresh})
            replay = best_replay(list(dict.fromkeys(gone)), fresh, self._kept, whole) if gone and fresh else None
            if replay is None:
                break
            outcomes = {i: new for i, new in zip(matcher.gone, replay.of(gone), strict=True) if new != self._old[i]}
            matches = matcher.match(outcomes)
            for group in self._by_encoding(matches):
                lines = list(dict.fromkeys(self._old[match.old] for match in group))
                neighbours = {whole.likeliest: NEIGHBOURS} if len(lines) + 3 <= len(beyond_ascii) else {}
                encoding = OldEncoding(lines, neighbours | self._favoured, self._readings)
                losses += self._judge(group, replay, outcomes, encoding)
        losses += self._split_characters()
        misread = next((loss for loss in losses if loss.accident.actual != loss.accident.read_as == "utf-8"), None)
        return losses + self._valid_by_chance(misread) if misread and misread.accident.saved_as == "utf-8" else losses

    def _split_characters(self) -> Iterator[Loss]:
        finder = SplitFinder([self._old[i] for i in self._matcher.gone])
        for j in self._matcher.fresh:
            line, start = self._new[j], self._starts[j]
            if traced := finder.trace(line):
                old, whole = traced
                accident, encoding = Accident("utf-8", "utf-8"), OldEncoding([old], {"utf-8": NAMED}, self._readings)
                yield Loss(start, start + len(line), old.decode(), line.decode(), accident, whole, encoding)

    def _valid_by_chance(self, misread: Loss) -> list[Loss]:
        """A line in a code page that is valid UTF-8 too keeps its bytes, but now reads as other text."""
        actual, old = misread.accident.actual, {line.strip() for line in self._old if not line.isascii()}
        losses = []
        for line, start in zip(self._new, self._starts, strict=False):
            if (
                line.strip() in old
                and len(line) <= _LONGEST_BY_CHANCE
                and is_valid(line, "utf-8")
                and is_valid(line, actual)
            ):
                before, after = line.decode(actual), line.decode()
                if surprise(before) - NEIGHBOURS < surprise(after):
                    losses.append(
                        Loss(start, start + len(line), before, after, misread.accident, line, misread.encoding)
                    )
        return losses

    def _by_encoding(self, matches: list[Match]) -> list[list[Match]]:
        """Lines in UTF-8 apart from the rest, unless they are so few that they are valid by chance."""
        groups: dict[bool, list[Match]] = {}
        for match in matches:
            groups.setdefault(is_valid(self._old[match.old], "utf-8"), []).append(match)
        return [matches] if len(groups.get(True, ())) * 10 < len(matches) else list(groups.values())

    def _judge(
        self, matches: list[Match], replay: Replay, outcomes: dict[int, bytes], encoding: OldEncoding
    ) -> list[Loss]:
        actual, (read_as, saved_as, _, then_read_as) = encoding.likeliest, replay
        # A wrong reading that is saved as it was read gives the old bytes again, but for those that it dropped.
        keeps_bytes = read_as == saved_as != "utf-8" and then_read_as != saved_as
        is_misread_later = saved_as == "utf-8" and then_read_as is not None and read_as == actual
        is_garbled = is_misread_later or (not keeps_bytes and encoding.rules_out(read_as))
        now_in = "utf-8" if then_read_as else actual if keeps_bytes else saved_as
        proofs = []
        for match in matches:
            if _text_and_marks(self._old[match.old]) == _text_and_marks(self._new[match.new]):
                continue  # Earlier damage can look like the outcome of an accident.
            before, outcome = read(self._old[match.old], actual), read(outcomes[match.old], now_in)
            # Bytes that are invalid read as U+FFFD already, but they still held a part of the text.
            drops_bytes = outcomes[match.old].count(REPLACEMENT_BYTES) > self._old[match.old].count(REPLACEMENT_BYTES)
            if drops_bytes or _marks(outcome) > _marks(before) or (is_garbled and outcome != before):
                proofs.append(_Proof(match, before, read(self._new[match.new], now_in)))
        may_be_typed = saved_as != "utf-8" or all(proof.after.isascii() for proof in proofs)
        if not proofs or (may_be_typed and self._could_be_typed(proofs, replay)):
            return []
        if then_read_as and is_misread_later:
            accident = Accident("utf-8", then_read_as)
        elif any(read(self._old[match.old], read_as) != before for match, before, _ in proofs):
            accident = Accident(actual, read_as, saved_as)
        elif REPLACEMENT in proofs[0].after:
            accident = Accident(actual, actual)  # No code page has U+FFFD, so this was some other tool's work.
        else:
            accident = Accident(actual, actual, "ascii" if then_read_as else saved_as)
        losses = []
        for (i, j, _, is_sure), before, after in proofs:
            restored = _restore(self._old[i], outcomes[i], self._new[j]) if is_sure else None
            start = self._starts[j]
            losses.append(Loss(start, start + len(self._new[j]), before, after, accident, restored, encoding))
        return losses

    def _could_be_typed(self, proofs: list[_Proof], replay: Replay) -> bool:
        """People replace a comment with "???", and a full stop or "？" with "?"."""
        if any(proof.after.count(REPLACEMENT) > proof.before.count(REPLACEMENT) for proof in proofs):
            return False
        if any(
            match.key is exact_key and _marks_in_words(after) > _marks_in_words(before)
            for match, before, after in proofs
        ):
            return False
        lost = [
            "".join(character for character in before if character > "\x7f" and character not in after)
            for match, before, after in proofs[:100]
            if match.key is exact_key or (match.key is words_key and "??" in after)
        ]
        lost = [characters for characters in lost if characters.strip("？¿。…！")]
        roughly_alike = {after for match, _, after in proofs if match.key is loose_key}
        # An accident spares no line, so lines that kept such text speak against one.
        if not replay.spares(self._kept):
            return all(len(characters) <= 3 for characters in lost) and len(lost) < 3 and len(roughly_alike) < 5
        return not lost and len(roughly_alike) < 3


def _marks(text: str) -> int:
    """C1 controls count, since they are what ISO 8859-1 makes of curly quotes and dashes."""
    return len(re.findall("[?\ufffd\x80-\x9f]", text))


def _text_and_marks(line: bytes) -> list[bytes]:
    return re.findall(rb"[?\x80-\xff]+", line)


def _marks_in_words(text: str) -> int:
    return len(re.findall(r"[A-Za-z]\?[a-z]", text))


def _between(line: bytes, words: list[re.Match[bytes]]) -> list[bytes]:
    starts, ends = [0, *(word.end() for word in words)], [*(word.start() for word in words), len(line)]
    return [line[start:end] for start, end in zip(starts, ends, strict=True)]


def _restore(old: bytes, outcome: bytes, new: bytes) -> bytes | None:
    """Puts the old words in place of the damaged ones, and keeps all else that the new line has."""
    if outcome.strip() == new.strip():
        return new[: len(new) - len(new.lstrip())] + old.strip() + new[len(new.rstrip()) :]
    originals, expected, damaged = (list(marked_words(line)) for line in (old, outcome, new))
    if len(originals) != len(expected) or [loose_key(w[0]) for w in expected] != [loose_key(w[0]) for w in damaged]:
        return None
    if _between(old, originals) != _between(outcome, expected):
        return None  # The accident reached past the words: it took a quote, or wrote "(" for "（".
    pieces, done = [], 0
    for word, original in zip(damaged, originals, strict=True):
        pieces += [new[done : word.start()], original[0]]
        done = word.end()
    return b"".join(pieces) + new[done:]
