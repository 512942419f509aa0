"""Knows, by its name, a folder that holds other people's code."""

import re

_CERTAIN = re.compile(
    rb"(?i)_*(?:(?:third|3rd)(?:[-_ ]?part(?:y|ies))(?:[-_ ]?(?:libs?|libraries|code|source))?|3rd"
    rb"|externals?|extern|node_modules|site-packages)"
)
# Studios keep their own code under these names too. A game's vendor may sell swords.
_POSSIBLE = re.compile(rb"(?i)vendors?|contrib|deps|dependenc(?:y|ies)|middleware|sdks?|libs")


def is_certain(name: bytes) -> bool:
    return _CERTAIN.fullmatch(name) is not None


def is_possible(name: bytes) -> bool:
    return _POSSIBLE.fullmatch(name) is not None
