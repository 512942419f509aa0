"""Reads lines that may be partly UTF-8 and partly in one legacy encoding."""

import re

from p4enc.text.encodings import ASCII_BYTES, is_valid, reads_in_pairs
from p4enc.text.writing import surprise

_SAMPLE_LENGTH = 2000
_LEAD = 8  # In bits, for one of two readings of a line to count as the right one.


def fitting_encodings(line: bytes, legacy: str) -> list[str]:
    """Of UTF-8 and `legacy`: the one that this line is in; both if it does not tell; neither if it is in neither."""
    valid = [codec for codec in dict.fromkeys(("utf-8", legacy)) if is_valid(line, codec)]
    if valid == [legacy] and legacy != "utf-8" and _holds_some_utf8(line, legacy):
        return []
    if len(valid) < 2:
        return valid
    lead = _lead_of_utf8(line, legacy)
    return ["utf-8"] if lead >= _LEAD else [legacy] if -lead >= _LEAD else valid


def _lead_of_utf8(data: bytes, legacy: str) -> float:
    first = max(len(data) - len(data.lstrip(ASCII_BYTES)) - 1, 0)
    sample = data[first : first + _SAMPLE_LENGTH]
    return surprise(sample.decode(legacy, "replace")) - surprise(sample.decode("utf-8", "replace"))


def _holds_some_utf8(line: bytes, legacy: str) -> bool:
    """Whether a run of it reads far better as UTF-8. Double-byte text often has a short one by chance."""
    least = 4 * _LEAD if reads_in_pairs(legacy) else _LEAD
    runs = re.finditer(rb"[A-Za-z]?(?:[\xc2-\xf4][\x80-\xbf]{1,3})+[A-Za-z]?", line[: 2 * _SAMPLE_LENGTH])
    # A run that starts or ends inside one of the line's characters is such a chance.
    return any(
        is_valid(run[0], "utf-8")
        and is_valid(line[: run.start()], legacy)
        and is_valid(line[run.end() :], legacy)
        and _lead_of_utf8(run[0], legacy) >= least
        for run in runs
    )
