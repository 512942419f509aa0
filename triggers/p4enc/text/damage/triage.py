"""Says from a file alone whether an edit could have damaged it, so that few earlier revisions need to be read."""

import re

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


def shows_damage(data: bytes) -> bool:
    """A narrower test, for whether a whole history is worth reading."""
    from p4enc.text.damage.garbling import Examiner

    return re.search(_STRAY_IN_CODE, data) is not None or next(Examiner().find(data), None) is not None
