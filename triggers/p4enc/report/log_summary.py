"""Sums up the entries of the trigger's log."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import timedelta
from typing import Any

from p4enc.model.english import plural
from p4enc.model.finding import Unchecked
from p4enc.report.console import Style, joined, styled
from p4enc.report.escaping import printable
from p4enc.report.log_reading import VERDICTS, LogEntry, LoggedExcuse
from p4enc.report.report import TotalsTable

_MAX_FAILURES = 1000  # That are named. In a file that is no log, every line is one.
_UNKNOWN_USER = "(unknown)"
_SUBMITS = ("submits", *VERDICTS)
_RULES = ("findings", "submits")
_PATHS = ("errors", "warnings", "submits")
_WOULD_REFUSE = ("with_errors", "not_checked")


class LogSummary:
    """Shelves are only counted, since the same files come again in a submit."""

    def __init__(self) -> None:
        self.unread = 0  # Parts of the log.
        self._failures: list[Unchecked] = []
        self._shelves = 0
        self._first = self._last = ""
        self._verdicts: Counter[str] = Counter()
        self._weeks: dict[str, Counter[str]] = defaultdict(Counter)
        self._users: dict[str, Counter[str]] = defaultdict(Counter)
        self._rules: dict[str, list[int]] = defaultdict(lambda: [0] * len(_RULES))
        self._paths: dict[str, list[int]] = defaultdict(lambda: [0] * len(_PATHS))
        self._unnamed = 0  # Findings whose file the log does not name.
        self._partly_counted = 0  # Submits in which the trigger stopped counting.
        self._would_refuse: dict[str, list[int]] = defaultdict(lambda: [0] * len(_WOULD_REFUSE))
        self._latest_warned: dict[str, LogEntry] = {}
        self._bypasses: list[LogEntry] = []
        self._excused = 0
        self._excuses: dict[tuple[str, str, str], tuple[str, str, LoggedExcuse]] = {}

    def add(self, entry: LogEntry) -> None:
        if entry.is_shelf:
            self._shelves += 1
            return
        user = entry.user or _UNKNOWN_USER
        self._first, self._last = min(self._first or entry.time, entry.time), max(self._last, entry.time)
        monday = (entry.day - timedelta(entry.day.weekday())).isoformat()
        for verdicts in (self._verdicts, self._weeks[monday], self._users[user]):
            verdicts[entry.verdict] += 1
        self._add_findings(entry)
        if entry.verdict == "warned" and entry.would_refuse:
            self._would_refuse[user][0 if entry.errors else 1] += 1
            if entry.time >= self._latest_warned.get(user, entry).time:
                self._latest_warned[user] = entry
        if entry.verdict == "bypassed":
            self._bypasses.append(entry._replace(files=[], excuses=[]))
        self._excused += entry.excused
        for excuse in entry.excuses:
            # A comment is logged with every later submit of its file. The first names who wrote it.
            key, seen = (excuse.path, excuse.rule, excuse.reason), (entry.time, user, excuse)
            self._excuses[key] = min(self._excuses.get(key, seen), seen)

    def fail(self, failure: Unchecked) -> None:
        self.unread += 1
        if self.unread <= _MAX_FAILURES:
            self._failures.append(failure)

    def _add_findings(self, entry: LogEntry) -> None:
        self._partly_counted += entry.is_lower_bound
        for rule, count in entry.rules.items():
            figures = self._rules[rule]
            figures[0] += count
            figures[1] += 1
        self._unnamed += entry.errors + entry.warnings
        for path, errors, warnings in entry.files:
            figures = self._paths[path]
            figures[0] += errors
            figures[1] += warnings
            figures[2] += 1
            self._unnamed -= errors + warnings

    def _tables(self) -> dict[str, TotalsTable]:
        def submits(verdicts: Counter[str]) -> list[int]:
            return [verdicts.total(), *(verdicts[verdict] for verdict in VERDICTS)]

        users = sorted(self._users.items(), key=lambda item: (item[1]["accepted"] - item[1].total(), item[0]))
        weeks = sorted(self._weeks.items(), reverse=True)
        at_least = ", at least" if self._partly_counted else ""
        return {
            "weeks": TotalsTable(
                "By week, from its Monday (UTC)", _SUBMITS, {week: submits(row) for week, row in weeks}
            ),
            "users": TotalsTable("By user", _SUBMITS, {user: submits(row) for user, row in users}),
            "rules": TotalsTable(f"By rule{at_least}", _RULES, _largest_first(self._rules)),
            "paths": TotalsTable(f"By path{at_least}", _PATHS, _largest_first(self._paths)),
        }

    def fields(self) -> dict[str, Any]:
        tables = {
            field: {name: dict(zip(table.columns, row, strict=True)) for name, row in table.rows.items()}
            for field, table in self._tables().items()
        }
        return {
            "from": self._first or None,
            "to": self._last or None,
            "submits": self._verdicts.total(),
            "shelves": self._shelves,
            "verdicts": {verdict: self._verdicts[verdict] for verdict in VERDICTS},
            **tables,
            "at_least": bool(self._partly_counted),
            "findings_without_path": self._unnamed,
            "would_refuse": {
                user: dict(zip(_WOULD_REFUSE, row, strict=True)) | {"latest": _submit_fields(self._latest_warned[user])}
                for user, row in _largest_first(self._would_refuse).items()
            },
            "bypasses": [_submit_fields(entry) | {"reason": entry.bypass} for entry in self._newest_bypasses()],
            "excused": self._excused,
            "excuses": [
                {"time": time, "user": user, **excuse._asdict()} for time, user, excuse in self._newest_excuses()
            ],
            "unread": [
                {"place": printable(place or ""), "reason": printable(reason)} for place, reason, _ in self._failures
            ],
            "unread_count": self.unread,
        }

    def _newest_bypasses(self) -> list[LogEntry]:
        return sorted(self._bypasses, key=lambda entry: entry.time, reverse=True)

    def _newest_excuses(self) -> list[tuple[str, str, LoggedExcuse]]:
        return sorted(self._excuses.values(), reverse=True)

    def lines(self, limit: int) -> Iterator[str]:
        for table in self._tables().values():
            yield from table.lines(limit)
        if self._partly_counted:
            yield f"The trigger stopped counting in {plural(self._partly_counted, 'submit')}, which had many findings."
            yield ""
        if self._unnamed:
            unnamed = plural(self._unnamed, "finding")
            yield f"The log names no file for {unnamed}. An entry names at most 50 files, and p4enc 1.0.0 named none."
            yield ""
        bypasses = [
            f"{entry.day}  {_submit(entry)}, by {entry.user}: {entry.bypass}" for entry in self._newest_bypasses()
        ]
        yield from _listed("Bypasses", bypasses, limit)
        excuses = [
            f"{time[:10]}  {path}:{line}, {rule}, first submitted by {user}: {reason}"
            for time, user, (path, line, rule, reason) in self._newest_excuses()
        ]
        yield from _listed("Findings that a comment excused", excuses, limit)
        refused = {
            f"{user}; latest: {self._latest_warned[user].day}, {_submit(self._latest_warned[user])}": row
            for user, row in _largest_first(self._would_refuse).items()
        }
        yield from TotalsTable(
            "Submits that enforcing would have refused", ("with errors", "not checked"), refused
        ).lines(limit)
        yield from self._conclusions()
        for place, reason, _ in self._failures[:limit]:
            yield joined(styled("could not read", Style.ERROR), f" {place}: {reason}")
        if self.unread:
            yield f"These totals are incomplete: {plural(self.unread, 'part')} of the log could not be read."

    def _conclusions(self) -> Iterator[str]:
        shelves = f" Left out: {plural(self._shelves, 'check')} of a shelf." if self._shelves else ""
        if not self._verdicts:
            yield f"No submit was found in the log.{shelves}"
            return
        verdicts = ", ".join(f"{self._verdicts[name]:,} {name}" for name in VERDICTS if self._verdicts[name])
        span = f"from {self._first[:10]} to {self._last[:10]}"
        yield f"{plural(self._verdicts.total(), 'submit')} {span}: {verdicts}.{shelves}"
        if count := sum(map(sum, self._would_refuse.values())):
            users = plural(len(self._would_refuse), "user")
            yield f"Enforcing would have refused {plural(count, 'more submit')}, by {users}."
        else:
            yield "Enforcing would have refused no more of these submits."


def _largest_first(rows: Mapping[str, list[int]]) -> dict[str, list[int]]:
    return dict(sorted(sorted(rows.items()), key=lambda item: item[1], reverse=True))


def _submit(entry: LogEntry) -> str:
    return f"change {entry.change or '(unknown)'}" + (f" in the workspace {entry.client}" if entry.client else "")


def _submit_fields(entry: LogEntry) -> dict[str, Any]:
    return {"time": entry.time, "change": entry.change, "user": entry.user, "client": entry.client}


def _listed(heading: str, items: list[str], limit: int) -> Iterator[str]:
    if items:
        yield styled(f"{heading}:", Style.STRONG)
        yield from (f"  {item}" for item in items[:limit])
        if len(items) > limit:
            yield f"  ({plural(len(items) - limit, 'other')})"
        yield ""
