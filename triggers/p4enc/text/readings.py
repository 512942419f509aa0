"""Reads lines that may be partly UTF-8 and partly in one legacy encoding."""

from functools import lru_cache
from itertools import islice

from p4enc.text.encodings import ASCII_BYTES, is_valid, reads_in_pairs
from p4enc.text.lazy_pattern import lazy_pattern
from p4enc.text.lines import lines_of
from p4enc.text.writing import surprise

_SAMPLE_LENGTH = 2000
_LINES_WEIGHED = 20
_LEAD = 8  # In bits, for one of two readings of a line to count as the right one.
_RUN_OF_UTF8 = lazy_pattern(rb"[A-Za-z]?(?:[\xc2-\xf4][\x80-\xbf]{1,3})+[A-Za-z]?")


def fitting_encodings(line: bytes, legacy: str) -> list[str]:
    """Of UTF-8 and `legacy`: the one that this line is in; both if it does not tell; neither if it is in neither."""
    is_utf8 = is_valid(line, "utf-8")
    if legacy == "utf-8" or not is_valid(line, legacy):
        return ["utf-8"] * is_utf8
    if not is_utf8:
        return [] if _holds_some_utf8(line, legacy) else [legacy]
    lead = _lead_of_utf8(line, legacy)
    return ["utf-8"] if lead >= _LEAD else [legacy] if -lead >= _LEAD else ["utf-8", legacy]


def is_plainly_utf8(data: bytes, legacy: str) -> bool:
    """Of valid UTF-8, most of which is valid in a single-byte code page too."""
    lines = islice((line for line in lines_of(data) if not line.isascii()), _LINES_WEIGHED)
    return any(fitting_encodings(line, legacy) == ["utf-8"] for line in lines)


def _lead_of_utf8(data: bytes, legacy: str) -> float:
    first = max(len(data) - len(data.lstrip(ASCII_BYTES)) - 1, 0)
    sample = data[first : first + _SAMPLE_LENGTH]
    return surprise(sample.decode(legacy, "replace")) - surprise(sample.decode("utf-8", "replace"))


def _holds_some_utf8(line: bytes, legacy: str) -> bool:
    """Whether a run of it reads far better as UTF-8. Double-byte text often has a short one by chance."""
    runs = _RUN_OF_UTF8.finditer(line, 0, 2 * _SAMPLE_LENGTH)
    # A run that starts or ends inside one of the line's characters is such a chance.
    return any(
        _is_far_better_as_utf8(run[0], legacy)
        and is_valid(line[: run.start()], legacy)
        and is_valid(line[run.end() :], legacy)
        for run in runs
    )


@lru_cache(1 << 14)
def _is_far_better_as_utf8(run: bytes, legacy: str) -> bool:
    """The same few chance runs come up all through a file."""
    return is_valid(run, "utf-8") and _lead_of_utf8(run, legacy) >= (4 * _LEAD if reads_in_pairs(legacy) else _LEAD)
