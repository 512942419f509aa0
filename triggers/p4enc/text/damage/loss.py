"""Damage that the previous revision proves: an old line, put through one accident, is a new line."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from p4enc.text.damage.accident import REPLACEMENT, REPLACEMENT_BYTES, Accident, read
from p4enc.text.damage.matching import Match, Matcher
from p4enc.text.damage.old_encoding import NAMED, NEIGHBOURS, OldEncoding, Readings, favoured_for
from p4enc.text.damage.pieces import Pieces, cut_alike
from p4enc.text.damage.replay import Replay, best_replay, words_key
from p4enc.text.damage.splitting import SplitFinder
from p4enc.text.encodings import UTF8_BOM, is_valid
from p4enc.text.writing import surprise

_LONGEST_BY_CHANCE = 300
_LATIN = ("cp1252", "cp1250", "cp1254", "cp1257", "iso8859-2")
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
        self._named = named
        self._matcher = Matcher(self._old, self._new)
        self._all_gone, self._all_fresh = self._matcher.gone, self._matcher.fresh

    @cached_property
    def _kept(self) -> list[bytes]:
        new = set(self._new)
        return [line for line in dict.fromkeys(self._old) if line in new and not line.isascii()]

    @cached_property
    def _old_words(self) -> set[bytes]:
        return {words_key(line) for line in self._old if not line.isascii()}

    def losses(self) -> list[Loss]:
        losses: list[Loss] = []
        matcher = self._matcher
        if not matcher.gone or not matcher.fresh:
            return losses
        beyond_ascii = [line for line in dict.fromkeys(self._old) if not line.isascii()]
        favoured = favoured_for(beyond_ascii, self._named)
        whole = OldEncoding(beyond_ascii, favoured, self._readings)
        first: tuple[Replay, Loss] | None = None
        for _ in range(_MOST_ACCIDENTS):
            gone = [self._old[i] for i in matcher.gone]
            fresh = list({self._new[j] for j in matcher.fresh})
            replay = best_replay(list(dict.fromkeys(gone)), fresh, self._kept, whole) if gone and fresh else None
            if replay is None:
                break
            outcomes = {i: new for i, new in zip(matcher.gone, replay.of(gone), strict=True) if new != self._old[i]}
            matcher.fresh = sorted({*matcher.fresh, *self._left_with_no_trace(outcomes)})
            matches = matcher.match(outcomes)
            if losses or (replay.read_as != whole.likeliest and len(matches) * 2 < len(gone)):
                matches = list(map(self._doubting_bare_marks, matches))
            for group in self._by_encoding(matches, whole):
                lines = list(dict.fromkeys(self._old[match.old] for match in group))
                has_neighbours = len(lines) + 3 <= len(beyond_ascii) and not _is_pasted_utf8(lines, whole)
                neighbours = {whole.likeliest: NEIGHBOURS} if has_neighbours else {}
                encoding = OldEncoding(lines, neighbours | favoured, self._readings)
                losses += self._judge(group, replay, outcomes, encoding)
            first = first or ((replay, losses[0]) if losses else None)
        losses += self._split_characters()
        if first:
            losses = self._with_known_words(losses, *first)
        losses += self._traces({loss.start for loss in losses}, whole)
        misread = next((loss for loss in losses if loss.accident.actual != loss.accident.read_as == "utf-8"), None)
        if misread and misread.accident.saved_as == "utf-8" and whole.likeliest != "utf-8":
            losses += self._valid_by_chance(misread)
        return losses

    def _doubting_bare_marks(self, match: Match) -> Match:
        """Some accident or other gives as many marks as a reworded line has."""
        new = self._new[match.new]
        return match._replace(is_sure=False) if new.isascii() and b"???" in new else match

    def _left_with_no_trace(self, outcomes: dict[int, bytes]) -> list[int]:
        """New lines that an accident would make plain ASCII, with no mark."""
        plain = {outcome.strip() for outcome in outcomes.values() if outcome.isascii() and b"?" not in outcome}
        plain = plain and plain - set(map(bytes.strip, self._old))
        return [j for j, line in enumerate(self._new) if line.strip() in plain] if plain else []

    def _with_known_words(self, losses: list[Loss], replay: Replay, proven: Loss) -> list[Loss]:
        from p4enc.text.damage.rebuilding import Glossary

        by_start = {loss.start: loss for loss in losses}
        left = [j for j in self._all_fresh if not ((loss := by_start.get(self._starts[j])) and loss.restored_bytes)]
        if not left:
            return losses
        glossary = Glossary([self._old[i] for i in self._all_gone], replay)
        for j in left:
            line, start = self._new[j], self._starts[j]
            if found := glossary.look_up(line):
                before, after = read(found[0], proven.encoding.likeliest), read(line, replay.ends_in)
                loss = by_start.get(start) or Loss(start, start + len(line), before, after, *proven[4:])
                by_start[start] = loss._replace(restored_bytes=found[1])
        return list(by_start.values())

    def _split_characters(self) -> Iterator[Loss]:
        finder = SplitFinder([self._old[i] for i in self._matcher.gone])
        for j in self._matcher.fresh:
            line, start = self._new[j], self._starts[j]
            if traced := finder.trace(line):
                old, whole = traced
                accident, encoding = Accident("utf-8", "utf-8"), OldEncoding([old], {"utf-8": NAMED}, self._readings)
                yield Loss(start, start + len(line), old.decode(), line.decode(), accident, whole, encoding)

    def _traces(self, known: set[int], encoding: OldEncoding) -> Iterator[Loss]:
        unexplained = [j for j in self._all_fresh if self._starts[j] not in known and not self._new[j].isascii()]
        if not unexplained:
            return
        from p4enc.text.damage.traces import find_traces

        for j, trace in find_traces(self._old, self._new, self._all_gone, unexplained, lambda: encoding.likeliest):
            yield Loss(self._starts[j], self._starts[j] + len(self._new[j]), *trace, encoding)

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

    def _by_encoding(self, matches: list[Match], whole: OldEncoding) -> list[list[Match]]:
        """Lines in UTF-8 apart from the rest, unless they are so few that they are valid by chance."""
        groups: dict[bool, list[Match]] = {}
        for match in matches:
            groups.setdefault(is_valid(self._old[match.old], "utf-8"), []).append(match)
        valid = [self._old[match.old] for match in groups.get(True, ())]
        is_chance = len(valid) * 10 < len(matches) and not _is_pasted_utf8(valid, whole)
        return [matches] if is_chance else list(groups.values())

    def _judge(
        self, matches: list[Match], replay: Replay, outcomes: dict[int, bytes], encoding: OldEncoding
    ) -> Iterator[Loss]:
        from p4enc.text.damage.proof import Pair, prove
        from p4enc.text.damage.rebuilding import rebuilt

        pairs = [
            Pair(match, self._old[match.old], outcomes[match.old], self._new[match.new])
            for match in matches
            if match.key is not words_key or words_key(self._new[match.new]) not in self._old_words  # Or it is a copy.
        ]
        for (match, old, outcome, new), before, after, accident in prove(pairs, replay, encoding, self._kept):
            restored, start = rebuilt(old, outcome, new) if match.is_sure else None, self._starts[match.new]
            yield Loss(start, start + len(new), before, after, accident, restored, encoding)


def _is_pasted_utf8(lines: list[bytes], whole: OldEncoding) -> bool:
    """Text in a Latin code page is as good as never valid UTF-8."""
    return whole.likeliest in _LATIN and all(is_valid(line, "utf-8") for line in lines)
