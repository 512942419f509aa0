"""Which characters a name may have. Measured over the Basic Multilingual Plane with MSVC 19.44, gcc 12 and clang 14."""

import unicodedata

from p4enc.text.lazy_pattern import lazy_pattern

# MSVC and gcc follow C++11's Annex E, and so does clang in C. In C++, clang follows Unicode's XID properties.
_OUTSIDE_ANNEX = lazy_pattern(
    "[\x80-\xa7\xa9\xab\xac\xae\xb0\xb1\xb6\xbb\xbf\xd7\xf7\u1680\u180e\u2000-\u200a\u200e-\u2029\u202f-\u203e"
    "\u2041-\u2053\u2055-\u205f\u2190-\u245f\u2500-\u2775\u2794-\u2bff\u2e00-\u2e7f\u3000-\u3003\u3008-\u3020\u3030"
    "\ue000-\uf8ff\ufd3e\ufd3f\ufdd0-\ufdef\ufe45\ufe46\ufffe\uffff\U000efffe-\U0010ffff]"
    "|^[\u0300-\u036f\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f]"
)
_INVISIBLE = lazy_pattern(
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180d\u200b-\u200d\u2060-\u206f\u3164\ufe00-\ufe0f\uffa0]"
)
# Cyrillic and Greek letters that most fonts draw as Latin ones.
_LATIN_TWINS = dict(
    zip(map(ord, "аеорсухіјѕАВЕКМНОРСТХІЈЅοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ"), "aeopcyxijsABEKMHOPCTXIJSoABEZHIKMNOPTYX", strict=True)
)


def outside_annex(word: str) -> int | None:
    found = _OUTSIDE_ANNEX.search(word)
    return found.start() if found else None


def outside_xid(word: str) -> int | None:
    if word[0].isascii():
        word = "_" + word[1:]
    if word.replace("$", "_").isidentifier():
        return None
    return next(at for at, each in enumerate(word) if each != "$" and not ("_" + each if at else each).isidentifier())


def invisible(word: str) -> int | None:
    found = _INVISIBLE.search(word)
    return found.start() if found else None


def posing_as_ascii(word: str) -> int | None:
    """Full-width punctuation; or any look-alike, in a word that would pass for ASCII. `敵ＨＰ` poses as nothing."""
    has_latin = any(each.isascii() and each.isalpha() for each in word)
    looks = [(at, ascii_twin(each, has_latin)) for at, each in enumerate(word) if not each.isascii()]
    if looks and all(twin for _, twin in looks):
        return looks[0][0]
    return next((at for at, twin in looks if twin and not twin.isalnum() and twin != "_"), None)


def ascii_twin(character: str, among_latin: bool = True) -> str | None:
    if "\uff01" <= character <= "\uff5e" or "\ufe50" <= character <= "\ufe6b" or character == "\u037e":
        twin = unicodedata.normalize("NFKC", character)
        return twin if twin.isascii() else None
    return _LATIN_TWINS.get(ord(character)) if among_latin else None
