"""Reads the trigger's log, as any release wrote it. A line that is no entry is named, with the reason."""

import gzip
import json
import sys
import zlib
from collections.abc import Callable, Iterator
from datetime import date, datetime, timezone
from functools import partial
from typing import Any, NamedTuple, TextIO

from p4enc.model.finding import Unchecked
from p4enc.model.settings import ERROR, WARNING
from p4enc.report.log import FORMAT_VERSION

VERDICTS = ("accepted", "warned", "refused", "bypassed", "exempt")

_MAX_LINE = 4 << 20  # Far more than the trigger writes.
_MAX_QUOTED = 50  # Characters of a damaged field.
_BLANK = " \t\n\ufeff"  # Files that were joined keep their BOMs.
_ENTRY_START = '{"format":'


class LoggedFile(NamedTuple):
    path: str
    errors: int
    warnings: int


class LoggedExcuse(NamedTuple):
    path: str
    line: int
    rule: str
    reason: str


class LogEntry(NamedTuple):
    time: str
    day: date
    change: int | None
    user: str | None
    client: str | None
    is_shelf: bool
    verdict: str
    would_refuse: bool
    errors: int
    warnings: int
    is_lower_bound: bool  # The trigger stopped counting.
    rules: dict[str, int]
    files: list[LoggedFile]
    excuses: list[LoggedExcuse]
    excused: int
    bypass: str | None


class _NoEntry(Exception):
    pass


def entries_of(location: str, on_failure: Callable[[Unchecked], None]) -> Iterator[LogEntry]:
    try:
        with _open(location) as stream:
            for number, line in enumerate(_lines(stream), 1):
                if number == 1 and "\0" in line[:4] and "{" in line[:4]:
                    raise OSError("it was saved as UTF-16. Copy the file itself, or save it as UTF-8")
                yield from _entries_in(line, f"{location}:{number}", on_failure)
    except (OSError, EOFError, zlib.error) as error:
        on_failure(Unchecked(location, getattr(error, "strerror", None) or str(error)))


def _open(location: str) -> TextIO:
    if location.endswith(".gz"):
        return gzip.open(location, "rt", encoding="utf-8-sig", errors="replace")
    is_input = location == "-"
    return open(
        sys.stdin.fileno() if is_input else location, encoding="utf-8-sig", errors="replace", closefd=not is_input
    )


def _lines(stream: TextIO) -> Iterator[str]:
    """Of a line past the limit, only its start."""
    read = partial(stream.readline, _MAX_LINE)
    for line in iter(read, ""):
        yield line
        while len(line) == _MAX_LINE and not line.endswith("\n"):
            line = read()


def _entries_in(line: str, place: str, on_failure: Callable[[Unchecked], None]) -> Iterator[LogEntry]:
    # After a write that was cut short, the next entry is on the same line.
    before, *starts = line.split(_ENTRY_START)
    entries = [_ENTRY_START + start for start in starts]
    for text in [before, *entries] if before.strip(_BLANK) else entries:
        try:
            yield _entry(json.loads(text.strip(_BLANK)))
        except _NoEntry as error:
            on_failure(Unchecked(place, str(error)))
        except (ValueError, RecursionError):
            is_cut = text.lstrip().startswith(_ENTRY_START) or _ENTRY_START.startswith(text.strip())
            on_failure(
                Unchecked(place, "an entry is cut short or damaged" if is_cut else "it is not a p4enc log entry")
            )


def _entry(fields: Any) -> LogEntry:
    if not isinstance(fields, dict) or type(fields.get("format")) is not int:
        raise _NoEntry("it is not a p4enc log entry")
    if fields["format"] > FORMAT_VERSION:
        raise _NoEntry(f"it has format {fields['format']}, from a newer p4enc. Upgrade this one")
    time, verdict, rules = (
        _utc(_field(fields, "time", str)),
        _field(fields, "verdict", str),
        _field(fields, "rules", dict),
    )
    if verdict not in VERDICTS:
        raise _NoEntry(f"its 'verdict' is not one of {', '.join(VERDICTS)}")
    return LogEntry(
        time.isoformat(timespec="seconds").replace("+00:00", "Z"),
        time.date(),
        _field(fields, "change", int, None),
        _field(fields, "user", str, None),
        _field(fields, "client", str, None),
        _field(fields, "shelf", bool, False),
        verdict,
        _field(fields, "would_refuse", bool, verdict in ("warned", "refused")),
        _field(fields, "errors", int),
        _field(fields, "warnings", int),
        _field(fields, "at_least", bool, False),
        {rule: _field(rules, rule, int) for rule in rules},
        list(map(_file, _field(fields, "files", list, ()))),
        list(map(_excuse, _field(fields, "excuses", list, ()))),
        _field(fields, "excused", int, 0),
        _field(fields, "bypass", str, None),
    )


def _field(fields: Any, name: str, kind: type, default: object = ...) -> Any:
    value = fields.get(name) if type(fields) is dict else None
    if type(value) is kind:
        return value
    if value is None and default is not ...:
        return default
    raise _NoEntry(f"its '{name[:_MAX_QUOTED]}' is missing, or is not what p4enc writes")


def _utc(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text.replace("Z", "+00:00"))
        return time.astimezone(timezone.utc) if time.tzinfo else time.replace(tzinfo=timezone.utc)
    except (ValueError, OverflowError):
        raise _NoEntry(f"its 'time' is '{text[:_MAX_QUOTED]}', not a time such as 2026-12-31T09:00:00Z") from None


def _file(fields: Any) -> LoggedFile:
    counts = {ERROR: 0, WARNING: 0}
    for found in _field(fields, "findings", list):
        severity = _field(found, "severity", str)
        if severity not in counts:
            raise _NoEntry(f"its 'severity' is not {ERROR} or {WARNING}")
        counts[severity] += _field(found, "count", int)
    return LoggedFile(_field(fields, "path", str), counts[ERROR], counts[WARNING])


def _excuse(fields: Any) -> LoggedExcuse:
    path, rule, reason = (_field(fields, name, str) for name in ("path", "rule", "reason"))
    return LoggedExcuse(path, _field(fields, "line", int), rule, reason)
