"""Writes entries, and adds one to a policy's text without disturbing the rest."""

import math
import re
from collections.abc import Sequence
from itertools import takewhile

import yaml

from p4enc.model.errors import PolicyError
from p4enc.policy.document import parse_document
from p4enc.policy.patterns import legacy_spellings
from p4enc.text.encodings import is_valid
from p4enc.text.ranking import Evidence

_WIDTH = 110  # A longer list of patterns gets a line for each.
_LINE = re.compile("[^\n\x85\u2028\u2029]*(?:[\n\x85\u2028\u2029]|\\Z)")  # As YAML counts them.


def entry_lines(patterns: Sequence[bytes], settings: Sequence[str]) -> list[str]:
    """In ASCII, so that no shell's redirection can change what they mean."""
    words = [_in_ascii(readable(pattern)) for pattern in patterns]
    one_line = f"  - match: {_one_or_list(words)}"
    is_short = len(words) == 1 or len(one_line) <= _WIDTH
    match = [one_line] if is_short else ["  - match:", *(f"      - {word}" for word in words)]
    return [*match, *(f"    {setting}" for setting in settings)]


def inline_entry(patterns: Sequence[bytes], settings: Sequence[str]) -> str:
    """For a command line, where double quotes are the shell's."""
    return f"{{match: {_one_or_list(list(map(inline_path, patterns)))}, {', '.join(settings)}}}"


def inline_path(path: bytes) -> str:
    text = readable(path)
    return text if _is_plain(text) else "'" + text.replace("'", "''") + "'"


def _one_or_list(words: Sequence[str]) -> str:
    return words[0] if len(words) == 1 else f"[{', '.join(words)}]"


def _is_plain(text: str) -> bool:
    return re.fullmatch(r"[\w/.*+%-]+", text, re.ASCII) is not None


def _in_ascii(text: str) -> str:
    return text if _is_plain(text) else yaml.safe_dump(text, default_style='"', width=math.inf).strip()


def readable(path: bytes) -> str:
    """A name in a code page is written as its text, which a policy matches in that code page too."""
    if not is_valid(path, "utf-8"):
        for reading in Evidence([path]).ranking():
            text = path.decode(reading.codec, "replace")
            if path in legacy_spellings(text.encode()):
                return text
    return "/".join(
        name.decode() if is_valid(name, "utf-8") and b"\\" not in name else "*" for name in path.split(b"/")
    )


def with_entry(text: str, entry: str, location: str) -> str:
    """`entry` is one line."""
    return with_entries(text, [f"  - {entry}"], location)


def with_entries(text: str, entries: Sequence[str], location: str) -> str:
    """`entries` are lines, as `entry_lines` indents them. They go last, but before those that end `init`'s policy."""
    parse_document(text.encode(), location)  # For its limits and its messages.
    root, lines = yaml.compose(text, yaml.SafeLoader), _LINE.findall(text.removesuffix("\n") + "\n")
    fields = root.value if isinstance(root, yaml.MappingNode) else []
    key, paths = next(((key, value) for key, value in fields if str(key.value).lower() == "paths"), (None, None))
    if key is None or paths is None:
        return "".join([*lines, "paths:\n", *_indented(entries, 2)]).lstrip("\n")
    if paths.value == "":
        after, indent = key.start_mark.line + 1, key.start_mark.column + 2
    elif isinstance(paths, yaml.SequenceNode) and not paths.flow_style:
        closing, indent = list(takewhile(_holds_everywhere, reversed(paths.value))), paths.start_mark.column
        after = closing[-1].start_mark.line if closing else paths.end_mark.line
        # The comments above a line belong to it.
        while re.fullmatch(r"\s*(#.*)?\n", lines[after - 1]):
            after -= 1
    else:
        raise PolicyError(f"{location}: 'paths' is not a list with one - for each entry. Use --edit to add this one")
    return "".join([*lines[:after], *_indented(entries, indent), *lines[after:]])


def _indented(lines: Sequence[str], indent: int) -> list[str]:
    """A line that is commented out has its # before the indent."""
    return [re.sub("^(#?)  ", rf"\1{' ' * indent}", line) + "\n" for line in lines]


def _holds_everywhere(entry: yaml.Node) -> bool:
    """A later entry's `extends` or `like` would undo it."""
    fields = {str(key.value): value.value for key, value in entry.value} if isinstance(entry, yaml.MappingNode) else {}
    return fields.keys() <= {"match", "inherited", "compiled-line-ends"} and fields.get("match") == "//..."
