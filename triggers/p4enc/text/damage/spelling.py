"""Puts text back into a file, spelt and quoted as the file does it."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise

from p4enc.text.damage.accident import BYTES_OF_A_WORD
from p4enc.text.damage.layouts import Node, Quoting
from p4enc.text.damage.pairing import Pair
from p4enc.text.damage.tracing import Splice, spliced
from p4enc.text.escapes import Dialect, escaped_like, escapes_in, unescaped

_EXAMPLES = 40  # Escapes, which show their style and the case of their digits.
_MAY_BE_ESCAPED = "[^\0-\x7f]|[&<>\"']"
_NOT_PLAIN_IN_YAML = re.compile(r""":\s|\s#|[: ]$|^[-?:]\s|^[,\[\]{}#&*!|>'"%@`]""", re.ASCII)
_ESCAPED_SIGN = re.compile(r'\\(["\\])|"(")')
_INSIDE_QUOTES = {
    "": re.compile("(?s).*"),
    "'": re.compile("(?:[^']|'')*"),
    '"': re.compile(r'(?:[^"\\]|\\[0abtnvfre"/\\N_LPxuU\n])*'),
}


class Speller:
    """`old` and `new` are the two revisions, with their escapes unread."""

    def __init__(self, old: str, new: str, dialect: Dialect) -> None:
        self._old, self._new, self._dialect = old, new, dialect

    def places(self, splices: Sequence[Splice], node: Node) -> Iterator[Splice]:
        """From places in the node's text to places in its spelling. A word that is wrapped stays so."""
        spelt = self._new[node.start : node.end]
        if not ("\\" in spelt or "&" in spelt or "\n" in spelt):
            yield from splices
            return
        spans, done = list[tuple[int, int]](), 0
        for start, end, meaning in (*escapes_in(spelt, self._dialect), (len(spelt), len(spelt), "")):
            spans += [*zip(range(done, start), range(done + 1, start + 1), strict=True), *[(start, end)] * len(meaning)]
            done = end
        spared = {each for each, _ in self._escapes_of(spelt) & self._old_escapes if each > "\x7f"}
        damaged = unescaped(spelt, self._dialect)
        for first, last, text in chain.from_iterable(_around(spared, each, damaged) for each in splices):
            if first < last and damaged[first - 1 : first + 1] == f"\\{text[:1]}":
                first, text = first + 1, text[1:]  # The n of an escape, which passed for the start of a word.
            breaks = [at for at in range(first + 1, last) if "\n" in spelt[spans[at - 1][1] : spans[at][0]]]
            is_shared = len(text) == last - first and "\\" not in text  # A fold must not part an escape.
            for low, high in zip([first, *breaks], [*breaks, last], strict=True):
                part = text[low - first : high - first] if is_shared else text if high == last else ""
                start = spans[low][0] if low < len(spans) else len(spelt)  # A tool may have dropped a last word.
                yield Splice(start, spans[high - 1][1] if high > low else start, part)

    def requoted(self, before: str, pair: Pair) -> str:
        """The old text as its new quotes spell it, since a tool chooses them anew, in YAML and in tables."""
        was, now = _quote_of(self._old, pair.old), _quote_of(self._new, pair.new)
        if was == now or self._new.startswith('"', pair.new.start):
            return before
        if self._dialect is Dialect.YAML:
            return _in_quotes(_bare(before, was), now)
        if isinstance(pair.new.quoting or pair.old.quoting, str):
            return before.replace('"', '""') if now else before.replace('""', '"')
        return before

    def parsed(self, before: str, after: str, pair: Pair) -> tuple[str, str]:
        """The two texts with bare quotes and backslashes, as a tool that parsed the file had them."""
        if self._dialect is not Dialect.YAML and pair.old.quoting != pair.new.quoting:
            return before, after
        quote = _quote_of(self._new, pair.new) if self._dialect is Dialect.YAML else '"'
        return _bare(before, quote), _bare(after, quote)

    def can_take(self, splices: Sequence[Splice], pair: Pair) -> bool:
        """Whether the signs that come back are sure to mean what they did, inside the text's quotes."""
        if not any(re.search(r"""['"\\:#]""", each.text) for each in splices):
            return True
        quote, is_yaml = _quote_of(self._new, pair.new), self._dialect is Dialect.YAML
        damaged = unescaped(self._new[pair.new.start : pair.new.end], self._dialect)
        restored = spliced(damaged, splices)
        if pair.old is pair.new:  # Mojibake does not show whether a backslash in it began an escape.
            gains = {text for start, end, text in splices if text.count("\\") > damaged.count("\\", start, end)}
            return quote != '"' or not gains or (not is_yaml and gains <= self._old_words)
        if is_yaml and pair.are_lines:  # Its quotes may have changed.
            return restored == unescaped(self._old[pair.old.start : pair.old.end], self._dialect)
        if pair.are_lines:  # A quote is doubled only inside others.
            return all(damaged.count('"', 0, start) % 2 for start, _, text in splices if text.endswith('""'))
        inside = _INSIDE_QUOTES[quote].fullmatch
        return not is_yaml or bool(inside(restored)) or not inside(damaged)

    def rewritten(self, splices: Sequence[Splice], pair: Pair) -> Iterator[Splice]:
        """What changes in the new revision: one stretch for each line of the node, or each splice of a whole line."""
        node, places = pair.new, list(self.places(splices, pair.new))
        start, spelt = node.start, self._new[node.start : node.end]
        was = spelt if pair.old is node else self._old[pair.old.start : pair.old.end]
        untouched = spliced(spelt, [each._replace(text="") for each in places])
        lost = {each for each in self._spelt_both_ways.values() if was.count(each) > untouched.count(each)}
        if "\n" in spelt and self._dialect is Dialect.YAML and _quote_of(self._new, node) == '"':
            places = [_with_spaces_kept(each, spelt) for each in places]
        if node.quoting is None:
            for first, last, text in places:
                yield Splice(start + first, start + last, self._spelt(text, lost, was if pair.are_lines else ""))
        else:
            is_escaped = any(self._spelt(each.text, lost) != each.text for each in places)
            yield from self.quoted(places, node, is_escaped, lost)

    def quoted(
        self, places: Sequence[Splice], node: Node, is_escaped: bool = False, lost: Collection[str] = ()
    ) -> Iterator[Splice]:
        """The same for places in its spelling, with the quotes that the restored text needs."""
        start, end = node.start, node.end
        spelt = self._new[start:end]
        text = spliced(spelt, places)
        is_escaped = is_escaped or text.count(" \n") > spelt.count(" \n")
        if isinstance(node.quoting, str):
            # A cell that has lost one of its quotes still has the others.
            if node.quoting in text and not spelt.startswith('"'):
                text = '"' + text.replace('"', '""') + '"'
        elif node.quoting is Quoting.SINGLE and is_escaped:
            start, end, text = start - 1, end + 1, self._double_quoted(_bare(text, "'"), lost)
        elif node.quoting is Quoting.PLAIN and (is_escaped or _NOT_PLAIN_IN_YAML.search(text)):
            text = self._double_quoted(text, lost)
        for was, now in zip(self._new[start:end].split("\n"), text.split("\n"), strict=True):
            if was != now:
                yield Splice(start, start + len(was), now)
            start += len(was) + 1

    def _double_quoted(self, text: str, lost: Collection[str]) -> str:
        return '"' + self._spelt(_in_quotes(text, '"'), lost).replace(" \n", "\\ \n") + '"'

    def _spelt(self, text: str, lost: Collection[str], old_line: str = "") -> str:
        """A character that the file spells both ways gets its old escape only in a text that `lost` one."""
        known, example = self._spellings
        if not example and (not known or known.keys().isdisjoint(text)):
            return text
        if self._spelt_both_ways:
            known = {each: spelt for each, spelt in known.items() if each not in self._spelt_both_ways or spelt in lost}
        # The "<" of a tag, which a misread byte took with it, comes back as it stood.
        parts = {each: old_line.split(known[each]) for each in "&<>\"'" if each in old_line and each in known}
        bare = {each for each, rest in parts.items() if len(rest) == 1 or any(text in part for part in rest)}
        known = known | {each: each for each in bare} if bare else known
        return re.sub(_MAY_BE_ESCAPED, lambda found: known.get(found[0]) or self._escape(found[0], example), text)

    def _escape(self, character: str, example: str) -> str:
        is_needed = example and not character.isascii()
        return escaped_like(example, character, self._dialect is Dialect.YAML) if is_needed else character

    def _escapes_of(self, text: str) -> set[tuple[str, str]]:
        """Each one's meaning and spelling."""
        return {(meaning, text[start:end]) for start, end, meaning in escapes_in(text, self._dialect) if meaning}

    @cached_property
    def _old_words(self) -> set[str]:
        return set(BYTES_OF_A_WORD.findall(unescaped(self._old, self._dialect)))

    @cached_property
    def _old_escapes(self) -> set[tuple[str, str]]:
        return self._escapes_of(self._old)

    @cached_property
    def _spelt_both_ways(self) -> dict[str, str]:
        return {each: spelt for each, spelt in self._spellings[0].items() if each > "\x7f" and each in self._old}

    @cached_property
    def _spellings(self) -> tuple[dict[str, str], str]:
        """The escape for each character, and examples for the others, if they need one.

        They are as the old revision had them, unless the new one plainly does otherwise.
        """
        # In this order a backslash wins: JSON that has both \u00a0 and &nbsp; means the reference to show.
        before, now = dict(sorted(self._old_escapes)), dict(sorted(self._escapes_of(self._new)))
        signs = {each: spelt for each, spelt in now.items() if each.isascii()}
        if self._new.lstrip().startswith("<"):  # Markup, where the accident may have taken every such sign.
            signs = {each: before[each] for each in "&<" if each in before} | signs
        else:  # Here "&amp;" stands among bare ampersands only where it is meant to show.
            bare = {each for each in signs if each in self._new or (each in before and each in self._old)}
            signs = {each: spelt for each, spelt in signs.items() if each not in bare}
        before, now = ({each: spelt for each, spelt in side.items() if each > "\x7f"} for side in (before, now))
        # People type signs such as &nbsp;. Only a tool escapes letters, or what stood as itself.
        is_by_a_tool = any(each.isalpha() or each in self._old for each, _ in now.items() - before.items())
        if self._new.isascii() and (self._old.isascii() or is_by_a_tool):
            return now | before | signs, "".join(sorted(now.values(), reverse=True)[:_EXAMPLES])
        is_unescaped = self._old.isascii()  # And the new one is not.
        return signs | ({} if is_unescaped else before), ""


def _quote_of(text: str, node: Node) -> str:
    before = text[node.start - 1 : node.start]
    return before if before in _INSIDE_QUOTES else ""


def _bare(text: str, quote: str) -> str:
    return _ESCAPED_SIGN.sub(r"\1\2", text) if quote == '"' else text.replace(quote * 2, quote)


def _in_quotes(text: str, quote: str) -> str:
    return re.sub(r'["\\]', r"\\\g<0>", text) if quote == '"' else text.replace(quote, quote * 2)


def _with_spaces_kept(place: Splice, spelt: str) -> Splice:
    """YAML drops a bare space on either side of a fold."""
    start, end, text = place
    if text.endswith(" ") and spelt.startswith("\n", end):
        text = f"{text[:-1]}\\ "
    if text.startswith(" ") and spelt[:start].rstrip(" \t").endswith("\n"):
        text = f"\\{text}"
    return Splice(start, end, text)


def _around(spared: set[str], splice: Splice, damaged: str) -> list[Splice]:
    """An escape that the accident spared, such as &nbsp;, is not written again."""
    if not (shared := "".join(spared.intersection(splice.text))):
        return [splice]
    befores, afters = (re.split(f"([{shared}])", text) for text in (splice.text, damaged[splice.start : splice.end]))
    if befores[1::2] != afters[1::2]:
        return [splice]
    spans = pairwise(accumulate(map(len, afters), initial=splice.start))
    return [Splice(*span, text) for span, text in zip(spans, befores, strict=True) if text != damaged[slice(*span)]]
