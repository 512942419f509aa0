"""Compares two revisions with no engine around them."""

from p4enc.text.damage.changed_lines import Side, may_have_lost, set_aside_shared
from p4enc.text.damage.comparison import Comparison
from p4enc.text.escapes import Dialect


def compare(old, new, named=None, dialect=Dialect.DATA, is_table=False):
    old, new = (Side(text.encode() if isinstance(text, str) else text, named) for text in (old, new))
    set_aside_shared(old, new)
    if not may_have_lost(old, new):
        old.changed = new.changed = {}
    return Comparison(old, new, dialect, is_table)


def restored(old, new, **options):
    """The new revision's text, with all that can be put back."""
    comparison, new = compare(old, new, **options), new.encode() if isinstance(new, str) else new
    lines = new.decode(comparison.new.codec, "surrogateescape").split("\n")
    for line, column, damaged, text, *_ in sorted(comparison.restorations(), reverse=True):
        assert lines[line].startswith(damaged, column)
        lines[line] = lines[line][:column] + text + lines[line][column + len(damaged) :]
    return "\n".join(lines)
