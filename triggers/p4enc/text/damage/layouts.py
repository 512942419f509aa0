"""Reads a file's layout as a tree, so that each text is known by its key and column, and not by where it stands."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import cache, partial
from itertools import islice
from typing import Literal, NamedTuple

from p4enc.text.damage.words import WORD, is_unmarked_ascii
from p4enc.text.escapes import Dialect, unescaped

COMMENT_STARTS = ("//", "/*", "*", "#", ";", "--", "<!--", "'")
_ROWS_SAMPLED, _HEAD = 50, 9999  # Rows, and characters: enough to show a layout.
_FEWEST_ROWS, _REGULAR_SHARE = 3, 0.9  # With as many tabs, for a file of any name to be a table.
_FEWEST_KEYED_TEXTS = 3  # In code that holds a table of translations.
_STRING = r'"([^"\\\n]*(?:\\.[^"\\\n]*)*)"'
_JSON_TOKEN = rf"{_STRING}(\s*:)?|([\[{{])|([\]}}])|([0-9A-Za-z.+-]+)"
# The tables of Lua, JavaScript and their kin. Comments are matched only to be passed over.
_CODE_TOKEN = (
    rf"(?://|--|#).*|'[^'\\\n]*(?:\\.[^'\\\n]*)*'(?![\w\]]*\s*[=:])|(\{{)|(\}})"
    rf"""|(?:\[?["']([^"'\n]*)["']\]?|\[?(\w+)\]?)\s*(?:=>?|:)\s*(?=["{{])|{_STRING}|\w+"""
)
_XML_TOKEN = r"(?s)<!\[CDATA\[(.*?)\]\]>|<!--(.*?)-->|<[?!][^>]*>|<(/?)([\w:.-]+)([^<>]*)>|([^<]+)"
_ATTRIBUTE = r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')"""
_PO_FIELD = r'(?m)^(msg[\w\[\]]+) +"([^"\\\n]*(?:(?:\\.|"\n")[^"\\\n]*)*)"'
# A value runs on over the lines that a quote or a deeper indent holds to it, or outside YAML a backslash.
_ENTRY = (
    r"(?m)^([ \t]*)(- +)?(?:\[([^\]\n]*)\]\s*$|((?:[^=:\\\n]|\\.)*[=:])?[ \t]*"
    r"""("(?:[^"\\]|\\[\s\S]){0,9999}"$|'(?:[^']|''){0,9999}'$|%s.*))"""
)
_CONTINUED = r"(?:.*\\\n)*"
_FOLDED = r"(?:\n[ \t]{%d,}(?!- )(?:[^:\n]|:\S)+$)*"


class Quoting(Enum):
    """YAML's ways to write a text in which no escape is read."""

    PLAIN = auto()
    SINGLE = auto()


class Node(NamedTuple):
    label: str  # Its key or column. An item of a list has none, and is known by what it holds.
    start: int
    end: int
    children: Callable[[], list["Node"]] | None = None
    quoting: Quoting | str | None = None  # If other text may need other quotes. For a bare cell, its delimiter.


def trees_of(old: str, new: str, dialect: Dialect, is_table: bool) -> tuple[list[Node], list[Node]]:
    """They are tolerant, since an accident can eat a quote or a delimiter."""
    if is_table or (dialect is Dialect.DATA and _looks_like_a_table(old)):
        return _tables(old, new)
    if dialect is Dialect.PROGRAM:
        if len(re.findall(r'[=:>] *"[^"\n]*[^\0-\x7f]', old)) < _FEWEST_KEYED_TEXTS:
            return [], []
        reader = _tables_in_code
    elif dialect is Dialect.PO:
        reader = _catalogue
    elif re.match(r'\s*(?:\{\s*"|\[\s*["{\[])', old):
        reader = _json
    elif re.match(r"\s*<[?!\w]", old):
        reader = _xml
    else:
        reader = partial(_outline, dialect=dialect)
    return reader(old), reader(new)


def line_nodes(text: str) -> list[Node]:
    """Each is labelled with its words that no accident changes."""
    return [
        Node(" ".join(filter(is_unmarked_ascii, WORD.findall(line[0]))), *line.span())
        for line in re.finditer(r"\S.*", text)
    ]


def comments_of(text: str, lines: list[Node]) -> list[Node]:
    """Each is labelled with the line that it stands above."""
    comments, waiting = list[Node](), list[Node]()
    for line in lines:
        if text.startswith(COMMENT_STARTS, line.start):
            waiting.append(line)
            continue
        name = line.label.replace(" ", "+")
        comments += (each._replace(label=f"{name}:{at}/{len(waiting)}") for at, each in enumerate(waiting) if name)
        waiting = []
    return comments


def _opened(stack: list[list[Node]], label: str, start: int) -> None:
    children: list[Node] = []
    stack[-1].append(Node(label, start, start, children.copy))
    stack.append(children)


def _json(text: str) -> list[Node]:
    stack: list[list[Node]] = [[]]
    key = "."
    for token in re.finditer(_JSON_TOKEN, text):
        if token[2]:
            key = unescaped(token[1], Dialect.DATA)
            continue
        if token[3]:
            _opened(stack, key, token.start())
        elif token[4]:
            del stack[max(1, len(stack) - 1) :]
        else:
            stack[-1].append(Node(key, *token.span(token.lastindex or 0)))
        key = ""
    return stack[0]


def _tables_in_code(text: str) -> list[Node]:
    stack: list[list[Node]] = [[]]
    key = ""
    for token in re.finditer(_CODE_TOKEN, text):
        if token[1]:
            _opened(stack, key or ("" if stack[1:] else "."), token.start())  # A file may return one table.
        elif token[2]:
            del stack[max(1, len(stack) - 1) :]
        elif token[5] is not None and (key or token[5].isascii()):
            stack[-1].append(Node(key, *token.span(5)))
        key = token[3] or token[4] or ""
    return stack[0]


def _xml(text: str) -> list[Node]:
    stack: list[list[Node]] = [[]]
    for token in re.finditer(_XML_TOKEN, text):
        if token[3]:
            del stack[max(1, len(stack) - 1) :]
        elif token[4]:
            attributes = list(re.compile(_ATTRIBUTE).finditer(text, *token.span(5)))
            names = [each[2] or each[3] or "" for each in attributes if re.search("(?i)(name|id|key|lang)$", each[1])]
            _opened(stack, " ".join([token[4], *sorted(filter(is_unmarked_ascii, names))]), token.start())
            stack[-1] += (Node(each[1], *each.span(each.lastindex or 0)) for each in attributes)
            if token[5].endswith("/"):
                stack.pop()
        elif token.lastindex and not token[0].isspace():
            stack[-1].append(Node("" if token.lastindex == 2 else ".", *token.span(token.lastindex)))
    return stack[0]


def _catalogue(text: str) -> list[Node]:
    stack: list[list[Node]] = [[]]
    last = ""
    for field in re.finditer(_PO_FIELD, text):
        if field[1] in ("msgctxt", "msgid") and last != "msgctxt":
            del stack[1:]
            _opened(stack, "", field.start())
        stack[-1].append(Node(last := field[1], *field.span(2)))
    return stack[0]


def _outline(text: str, dialect: Dialect) -> list[Node]:
    """YAML, .ini and their kin: keys under sections, or under keys that are less indented."""
    stack: list[list[Node]] = [[]]
    depths = [-2.0]
    done = 0

    def close_to(depth: float) -> None:
        while depths[-1] >= depth:
            del depths[-1], stack[-1]

    def open_at(depth: float, label: str, start: int) -> None:
        close_to(depth)
        _opened(stack, label, start)
        depths.append(depth)

    for entry in re.finditer(_ENTRY % ("" if dialect is Dialect.YAML else _CONTINUED), text):
        indent, dash, section, key, value = entry.groups("")
        if entry.start() < done or not (dash or section or key or value):
            continue
        depth = len(indent + dash) if dialect is Dialect.YAML else 0
        label = " ".join(WORD.findall(unescaped(key, dialect)))
        if dash:  # A list may be indented no further than its key.
            open_at(len(indent) + 0.5, "", entry.start())
        if section:
            open_at(-1, section, entry.start())
        elif not value:
            open_at(depth, label, entry.start())
        else:
            close_to(depth)
            folded = re.compile(_FOLDED % (depth + 1), re.M).match(text, entry.end()) if key else None
            done = folded.end() if folded and dialect is Dialect.YAML else entry.end()
            if is_unmarked_ascii(label) and (label or dash):
                leaf = Node(label or ".", entry.start(5), done)
                stack[-1].append(_scalar(text, leaf) if dialect is Dialect.YAML else leaf)
    return stack[0]


def _scalar(text: str, leaf: Node) -> Node:
    first, last = text[leaf.start], text[leaf.end - 1]
    if first in "\"'" and first == last and leaf.end - leaf.start > 1:
        return Node(leaf.label, leaf.start + 1, leaf.end - 1, None, Quoting.SINGLE if first == "'" else None)
    is_plain_text = first not in "\"'[{|>&*!" and " #" not in text[leaf.start : leaf.end]
    return leaf._replace(quoting=Quoting.PLAIN) if is_plain_text else leaf


def _looks_like_a_table(text: str) -> bool:
    widths = Counter(line.count("\t") for line in text[:_HEAD].split("\n")[:-1] if not line.startswith("\t"))
    return any(tabs and times >= max(_FEWEST_ROWS, _REGULAR_SHARE * widths.total()) for tabs, times in widths.items())


class _Table:
    def __init__(self, text: str) -> None:
        self._text = text
        self.delimiter = max(",;\t|", key=self._regularity)
        spans = [self.cells(*row) for row in islice(self._rows(self.delimiter), _ROWS_SAMPLED)]
        width = Counter(map(len, spans)).most_common(1)[0][0] if spans else 0
        rows = [[text[start:end].strip() for start, end in row] for row in spans if len(row) == width]
        self.heading = next((row for row in rows if all(row)), rows[0] if rows else [])  # A title has empty cells.
        self.is_translated = [not all(is_unmarked_ascii(row[column]) for row in rows) for column in range(width)]
        self.labels = [f"column {column}" for column in range(width)]

    def _regularity(self, delimiter: str) -> tuple[int, int]:
        rows = islice(self._rows(delimiter), _ROWS_SAMPLED)
        widths = Counter(len(self.cells(*row, delimiter)) for row in rows)
        return max(((times, width) for width, times in widths.items() if width > 1), default=(0, 0))

    def _rows(self, delimiter: str) -> Iterator[tuple[int, int]]:
        quoted = rf'(?<![^\n{delimiter}])"(?:[^"]|""){{0,9999}}"(?![^\n{delimiter}])'
        return (row.span() for row in re.finditer(rf'(?:[^\n"]+|{quoted}|")+', self._text))

    def cells(self, start: int, end: int, delimiter: str = "") -> list[tuple[int, int]]:
        pattern = _cell_pattern(delimiter or self.delimiter)
        return [cell.span(cell.lastindex or 0) for cell in pattern.finditer(self._text, start, end)]

    def nodes(self) -> list[Node]:
        return [Node("", *row, partial(self._cell_nodes, *row)) for row in self._rows(self.delimiter)]

    def _cell_nodes(self, start: int, end: int) -> list[Node]:
        cells = self.cells(start, end)
        if len(cells) != len(self.labels):
            return []
        return [
            Node(label, first, last, None, None if self._text[first - 1 : first] == '"' else self.delimiter)
            for label, (first, last) in zip(self.labels, cells, strict=True)
        ]


def table_written_again(old: list[str], new: list[str], quotes_all: bool) -> list[str]:
    """The old lines with the new ones' delimiter. Those of an irregular table stay as they are."""
    quoting: Literal[0, 1] = csv.QUOTE_ALL if quotes_all else csv.QUOTE_MINIMAL
    was, now = (_Table("\n".join(lines[:_ROWS_SAMPLED])).delimiter for lines in (old, new))
    writer = csv.writer(text := io.StringIO(), delimiter=now, lineterminator="\n", quoting=quoting)
    try:
        writer.writerows(csv.reader((f"{line}\n" for line in old), delimiter=was, strict=True))
    except csv.Error:
        return old
    return text.getvalue().split("\n")[:-1]


@cache
def _cell_pattern(delimiter: str) -> re.Pattern[str]:
    return re.compile(rf'(?<![^\n{delimiter}])(?:"([^"]*(?:""[^"]*)*)"(?![^{delimiter}])|([^{delimiter}]*))')


def _tables(old_text: str, new_text: str) -> tuple[list[Node], list[Node]]:
    """A column is the one with its heading. Those that have no such heading keep their order, if nothing is added."""
    old, new = _Table(old_text), _Table(new_text)
    sources = {
        new.heading.index(name): column
        for column, name in enumerate(old.heading)
        if is_unmarked_ascii(name) and old.heading.count(name) == new.heading.count(name) == 1
    }
    olds = [column for column in range(len(old.labels)) if column not in sources.values()]
    news = [column for column in range(len(new.labels)) if column not in sources]
    groups = [(olds, news)]
    if len(olds) != len(news):
        groups = [
            ([i for i in olds if old.is_translated[i] == kind], [j for j in news if new.is_translated[j] == kind])
            for kind in (True, False)
        ]
    for before, now in groups:
        sources |= dict(zip(now, before, strict=True)) if len(before) == len(now) else {}
    new.labels = [old.labels[sources[j]] if j in sources else f"new column {j}" for j in range(len(new.labels))]
    return old.nodes(), new.nodes()
