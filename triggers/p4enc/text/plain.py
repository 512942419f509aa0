"""Plain text: what nearly every file is, and what most rules have nothing to say of."""

import re

from p4enc.text.encodings import is_plain
from p4enc.text.escapes import may_have_escapes

# XML is known by this line whatever the file's name, and its parser refuses ASCII that claims to be UTF-16.
_DECLARES_ANOTHER_ENCODING = rb"""[^>]{0,120}?\sencoding\s*=\s*["'](?!(?i:utf-8))"""
LONGEST_SIGN = 16  # Past the start, no sign that text is not plain is longer. Pieces overlap by this much.


def is_plain_text(data: bytes) -> bool:
    """Printable ASCII that spells no other text, and has no row of question marks where some may have been."""
    if data.startswith(b"<?xml") and re.match(_DECLARES_ANOTHER_ENCODING, data):
        return False
    return is_plain(data) and not may_have_escapes(data) and not (b"?" in data and b"??" in data)


def may_show_damage(data: bytes) -> bool:
    """Whether it has a mark of lost text, or anything that could be mojibake."""
    return b"?" in data or not is_plain_text(data)
