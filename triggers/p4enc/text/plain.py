"""Plain text: what nearly every file is, and what most rules have nothing to say of."""

from p4enc.text.encodings import is_plain
from p4enc.text.escapes import may_have_escapes


def is_plain_text(data: bytes) -> bool:
    """Printable ASCII that spells no other text, and has no row of question marks where some may have been."""
    return is_plain(data) and not may_have_escapes(data) and not (b"?" in data and b"??" in data)
