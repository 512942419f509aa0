"""Reads lines that may be partly UTF-8 and partly in one legacy encoding."""

import re
import unicodedata
from collections.abc import Sequence

from p4enc.text.encodings import is_valid

_SUGGESTED = ("cp932", "cp949", "gbk", "cp950", "cp1252", "cp1251")
_SAMPLE_LINES = 50
_SIGNS = "\xa0-\xbf\xd7\xf7\u2010-\u2027\u2030-\u203b\u20ac\u2116\u2122\u2190-\u27bf\ufe0f\U0001f300-\U0001faff"
_LATIN = "\xc0-\xd6\xd8-\xf6\xf8-\u017f\u01a0\u01a1\u01af\u01b0\u0218-\u021b\u1ea0-\u1ef9"
_EVERYDAY_ROWS = (("cp932", 0x81, 0x98), ("gb2312", 0xA1, 0xD7), ("cp950", 0xA1, 0xC6), ("euc_kr", 0xA1, 0xC8))


def fitting_encodings(line: bytes, legacy: str) -> list[str]:
    """Of UTF-8 and `legacy`: the one that this line is in; both if it does not tell; neither if it is in neither."""
    valid = [codec for codec in dict.fromkeys(("utf-8", legacy)) if is_valid(line, codec)]
    if valid == [legacy] and legacy != "utf-8" and _holds_some_utf8(line, legacy):
        return []
    if len(valid) < 2:
        return valid
    return [codec for codec in valid if looks_written(line.decode(codec))] or valid


def likely_encoding(lines: Sequence[bytes]) -> str | None:
    """A code page to suggest to a person, for the lines that are not UTF-8."""
    sample = [line for line in lines if not is_valid(line, "utf-8")][:_SAMPLE_LINES]
    scores = {
        codec: sum(looks_written(line.decode(codec)) for line in sample)
        for codec in _SUGGESTED
        if all(is_valid(line, codec) for line in sample)
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] * 2 > len(sample) else None


def _holds_some_utf8(line: bytes, legacy: str) -> bool:
    runs = (run.decode("utf-8", "ignore") for run in re.findall(rb"(?:[\xc2-\xf4][\x80-\xbf]{1,3})+", line[:4000]))
    least = 1 if len(b"\xe0\xe0".decode(legacy, "replace")) == 2 and is_valid(b"\xe0\xe0", legacy) else 3
    is_suspect = any(len(run) >= least and looks_written(f"a{run}" if least == 1 else run) for run in runs)
    return is_suspect and not looks_written(line.decode(legacy))


def looks_written(text: str) -> bool:
    return all(map(_is_written, re.finditer(r"([A-Za-z]?)([^\0-\x7f]+)(?=([A-Za-z]?))", text[:2000])))


def _is_written(match: re.Match[str]) -> bool:
    before, run, after = match.groups()
    if re.fullmatch(f"[{_SIGNS}]+", run):
        return True
    if letters := re.fullmatch(f"[\xa0\xa1\xab\xbf\u2018-\u201e]*([{_LATIN}]{{1,3}})[\xa0\xbb\u2019-\u2026]*", run):
        word = before + letters[1] + after
        return (
            (len(word) > len(letters[1]) or run in "\xe0\xe8\xe9\xc0\xc9")
            and word[1:] in (word[1:].lower(), word[1:].upper())
            and not (before.islower() and letters[1].isupper())
        )
    if before.islower() and len(run) == 1:
        return False
    letters_only = re.sub(f"[{_SIGNS}]", "", run)
    if max(letters_only) < "\u2000":
        scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in letters_only}
        return len(scripts) == 1 and len(letters_only) > 1 and not scripts & {"LATIN", "MODIFIER", "COMBINING", ""}
    return any(
        all(len(code := letter.encode(codec, "ignore")) == 2 and first <= code[0] <= last for letter in letters_only)
        for codec, first, last in _EVERYDAY_ROWS
    )
