"""Says from a file alone whether an edit could have damaged it, so that few earlier revisions need to be read."""

import re

from p4enc.text.bulk import is_utf8

# What follows a "?" in each of its ordinary uses in source code, or looks back past it.
_ORDINARY_MARKS = (
    # The end of a question.
    rb"(?<=[\w)\]}'\"`>*%!.\x80-\xff]\?)(?:[ \t]*(?:\r?\n|\Z|\*/)|[)\]\"'`]*(?:[ \t]+[^a-z \t]|\r?\n|\\[nr]|[);,\]]))",
    rb"(?<=[\w)\]>\x80-\xff]\?)[\"')](?!\w)",
    rb"(?<=[^/*#;\"][\s)\]]\?)(?<![Cc]opyright \?)[\s(\\][^;?]{0,400}?[:?]",  # a ? b : c
    rb"(?<=[\w)\] ]\?)[^;?:\n]{1,100}:",  # a?b:c
    rb"(?<=[<(]\?)(?:xml|php|[:=!<iP])|>",  # <?xml ?>, and (?:
    rb"(?<='\?)'",
    rb"(?<=[\w/]\?)[\w-]{1,30}=",  # A URL's query.
    rb"(?<=[\])*+]\?)",  # A regular expression.
    rb"(?<=\w\?)(?:\.[A-Z]|\[)",  # C#'s a?.B
)
# These look like questions: "?" alone or first in quotes, and a short name such as "Jos?" or "Andr?".
_LIKE_QUESTIONS = (
    rb"(?<=\x22\?)(?:\x22|\\[nr]|(?<=[ \t($]\x22\?) )"
    rb"|(?<=\b[A-Z][a-z]{2}\?)(?<!Why\?)(?<!How\?)|(?<=\b[A-Z][a-z]{3}\?)(?<!What\?)"
)
_STRAY_IN_CODE = rb"\?(?:(?!" + b"|".join(_ORDINARY_MARKS) + rb")|" + _LIKE_QUESTIONS + rb")"
_STRAY_ELSEWHERE = rb"\?(?!xml|>)"


def could_be_damaged(data: bytes, is_code: bool) -> bool:
    """`data` is 8-bit text. Nearly every "?" in code is an operator or a question; elsewhere any may be a loss."""
    if b"?" in data and re.search(_STRAY_IN_CODE if is_code else _STRAY_ELSEWHERE, data):
        return True
    if data.isascii():
        return False
    if not is_utf8(data):
        # Vim saves "¿" for each character that Latin-1 lacks.
        has_marks = b"\xef\xbf\xbd" in data or b"\xbf" * 4 in data
        return has_marks or re.search(rb"\?(?<=[\x80-\xff]\?)", data) is not None
    from p4enc.text.damage.garbling import may_be_misread

    return may_be_misread(data)


def shows_damage(data: bytes) -> bool:
    """A narrower test, for whether a whole history is worth reading."""
    from p4enc.text.damage.garbling import Examiner

    return re.search(_STRAY_IN_CODE, data) is not None or next(Examiner().find(data), None) is not None
