"""Reads lines that may be partly UTF-8 and partly in one legacy encoding."""

import re
from collections.abc import Sequence

from p4enc.text.encodings import is_valid
from p4enc.text.writing import looks_written, rank_readings, surprise

_SAMPLE_LINES, _SAMPLE_LENGTH = 50, 2000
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


def likely_encoding(lines: Sequence[bytes]) -> str | None:
    """A code page to suggest to a person, for the lines that are not UTF-8."""
    sample = [line for line in lines if len(line) <= _SAMPLE_LENGTH and not is_valid(line, "utf-8")][:_SAMPLE_LINES]
    for _, codec in rank_readings(b"\n".join(sample))[:1]:
        if sum(looks_written(line.decode(codec)) for line in sample) * 2 > len(sample):
            return codec
    return None


def _lead_of_utf8(data: bytes, legacy: str) -> float:
    first = max(len(data) - len(data.lstrip(bytes(range(128)))) - 1, 0)
    sample = data[first : first + _SAMPLE_LENGTH]
    return surprise(sample.decode(legacy, "replace")) - surprise(sample.decode("utf-8", "replace"))


def _holds_some_utf8(line: bytes, legacy: str) -> bool:
    """Whether a run of it reads far better as UTF-8. Double-byte text often has a short one by chance."""
    least = 4 * _LEAD if len(b"\xe0\xe0".decode(legacy, "replace")) == 1 else _LEAD
    runs = re.findall(rb"[A-Za-z]?(?:[\xc2-\xf4][\x80-\xbf]{1,3})+[A-Za-z]?", line[: 2 * _SAMPLE_LENGTH])
    return any(is_valid(run, "utf-8") and _lead_of_utf8(run, legacy) >= least for run in runs)
