"""Puts text back into a file, spelt and quoted as the file does it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from p4enc.text.damage.layouts import Node, Quoting
from p4enc.text.damage.tracing import Splice, spliced
from p4enc.text.escapes import Dialect, escaped_like, escapes_in

_EXAMPLES = 40
_MAY_BE_ESCAPED = "[^\0-\x7f]|[&<>\"']"
_NOT_PLAIN_IN_YAML = re.compile(r""":\s|\s#|:$|^[-?:]\s|^[,\[\]{}#&*!|>'"%@`]""")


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
        for first, last, text in splices:
            breaks = [at for at in range(first + 1, last) if "\n" in spelt[spans[at - 1][1] : spans[at][0]]]
            for low, high in zip([first, *breaks], [*breaks, last], strict=True):
                part = text[low - first : high - first] if len(text) == last - first else text if high == last else ""
                yield Splice(spans[low][0], spans[high - 1][1], part)

    def rewritten(self, splices: Sequence[Splice], node: Node, old_line: str) -> Iterator[Splice]:
        """What changes in the new revision: one stretch for each line of the node, or each splice of a whole line."""
        places = list(self.places(splices, node))
        start, end = node.start, node.end
        spelt = self._new[start:end]
        if node.quoting is None:
            for first, last, text in places:
                yield Splice(start + first, start + last, self._spelt(text, spelt, old_line))
            return
        text = spliced(spelt, places)
        is_escaped = any(self._spelt(each.text, spelt) != each.text for each in places)
        if isinstance(node.quoting, str):
            # A cell that has lost one of its quotes still has the others.
            if (node.quoting in text or text.startswith('"')) and not spelt.startswith('"'):
                text = '"' + text.replace('"', '""') + '"'
        elif node.quoting is Quoting.SINGLE and is_escaped:
            start, end, text = start - 1, end + 1, self._double_quoted(text.replace("''", "'"))
        elif node.quoting is Quoting.PLAIN and (is_escaped or _NOT_PLAIN_IN_YAML.search(text)):
            text = self._double_quoted(text)
        for was, now in zip(self._new[start:end].split("\n"), text.split("\n"), strict=True):
            if was != now:
                yield Splice(start, start + len(was), now)
            start += len(was) + 1

    def _double_quoted(self, text: str) -> str:
        return '"' + self._spelt(text.replace("\\", "\\\\").replace('"', '\\"'), text) + '"'

    def _spelt(self, text: str, around: str, old_line: str = "") -> str:
        """A character that the file spells both ways is escaped only in a text that has that escape."""
        known, example = self._spellings
        if not example and (not known or known.keys().isdisjoint(text)):
            return text
        if not example and self._spelt_both_ways:
            known = {
                each: spelt for each, spelt in known.items() if each not in self._spelt_both_ways or spelt in around
            }
        # The "<" of a tag, which a misread byte took with it, comes back as it stood.
        bare = {
            each for each in "&<>\"'" if each in old_line and (text in old_line or known.get(each, "") not in old_line)
        }
        known = known | {each: each for each in bare} if bare else known
        return re.sub(_MAY_BE_ESCAPED, lambda found: known.get(found[0]) or self._escape(found[0], example), text)

    def _escape(self, character: str, example: str) -> str:
        is_needed = example and not character.isascii()
        return escaped_like(example, character, self._dialect is Dialect.YAML) if is_needed else character

    @cached_property
    def _spelt_both_ways(self) -> set[str]:
        return {each for each in self._spellings[0] if each > "\x7f" and each in self._old}

    @cached_property
    def _spellings(self) -> tuple[dict[str, str], str]:
        """The escape for each character, and examples for the others, if they need one.

        They are as the old revision had them, unless the new one plainly does otherwise.
        """
        before, now = (
            {meaning: text[start:end] for start, end, meaning in escapes_in(text, self._dialect) if meaning}
            for text in (self._old, self._new)
        )
        # Outside markup, "&amp;" stands among bare ampersands only where it is meant to show.
        is_markup = self._new.lstrip().startswith("<")
        signs = {each: spelt for each, spelt in now.items() if each.isascii() and (is_markup or each not in self._new)}
        before, now = ({each: spelt for each, spelt in side.items() if each > "\x7f"} for side in (before, now))
        # People type signs such as &nbsp;. Only a tool escapes letters, or what stood as itself.
        is_by_a_tool = any(each.isalpha() or each in self._old for each, _ in now.items() - before.items())
        if now and self._new.isascii() and (self._old.isascii() or is_by_a_tool):
            return now | before | signs, "".join(sorted(now.values(), reverse=True)[:_EXAMPLES])
        is_unescaped = self._old.isascii() and not self._new.isascii()
        return signs | ({} if is_unescaped else before), ""
