"""Shows what `fix` changes in a file."""

from collections.abc import Iterator

from p4enc.model.words import plural
from p4enc.reading.block import Block

_LINES_SHOWN = 20
_LINE_LENGTH = 300


def changed_lines(before: Block, after: Block) -> Iterator[str]:
    """No repair adds or removes a line, so they pair up."""
    if (before.codec, before.form.wide) != (after.codec, after.form.wide):
        return  # Every line's bytes change, and none of its text.
    pairs = enumerate(zip(_lines(before), _lines(after), strict=False), 1)
    changed = [(number, old, new) for number, (old, new) in pairs if old != new]
    for number, old, new in changed[:_LINES_SHOWN]:
        yield from (f"@@ line {number}", f"-{old[:_LINE_LENGTH].rstrip()}", f"+{new[:_LINE_LENGTH].rstrip()}")
    if len(changed) > _LINES_SHOWN:
        yield f"@@ and {plural(len(changed) - _LINES_SHOWN, 'more line')}"


def _lines(text: Block) -> list[str]:
    return text.data[text.bom_length :].decode(text.codec or "ascii", "backslashreplace").split("\n")
