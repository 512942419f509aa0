"""Findings as people get them: each cause once, with a count, a command, and a way that needs no p4enc."""

import posixpath
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from p4enc.model.english import line_spans, plural
from p4enc.model.file import WITHOUT_CONTENT, File
from p4enc.model.finding import FileResult, Finding, Origin
from p4enc.model.repair import Remedy
from p4enc.model.settings import ERROR, WARNING
from p4enc.model.source import Whereabouts
from p4enc.report import advice, lines
from p4enc.report.escaping import without_rows_of_escapes

_SPANS_SHOWN = 5  # Of the lines that have a cause.
# In one cause's commands. With more, a reply would pass its words, or have a line cut.
_MOST_NAMES, _MOST_CHARACTERS = 10, 1200
_WHAT_REPAIR_RUNS = r'p4enc fix --write(?: --(?:port|user|client) (?:"[^"]*"|\S+))* -c \w+'
_SENTENCE = r'(?s)(?:"[^"]*"|.)+?(?:\. (?=[A-Z])|\Z)'
_FOR_A_POPULATE = (
    "if the source files are right, ask your Perforce administrator to give the new path their policy. "
    "If not, correct them, submit, and populate again"
)


class Room(NamedTuple):
    """What a reply has for each cause."""

    files: int  # Beside the first.
    sentences: int | None = None  # A message gives the harm first, so its end can be spared.
    is_at_least: bool = False  # The check stopped before the last file.
    listing: Sequence[File] = ()  # All the files of the change.


class _Part(NamedTuple):
    """What one cause did to one file."""

    result: FileResult  # Without its findings, so that a large tree takes little memory.
    first: Finding
    total: int
    lines: list[int]  # Of those that were described.
    advice: frozenset[str]
    remedies: list[Remedy | None]
    explains_others: bool


class Causes:
    """Gathers the results of one change, or of one file."""

    def __init__(self) -> None:
        self._parts: dict[Hashable, list[_Part]] = {}
        self._undescribed: Counter[tuple[str, str]] = Counter()
        self._old: Counter[str] = Counter()  # By rule.
        self._old_files = 0
        self._first_old: tuple[str, Finding] | None = None

    def __len__(self) -> int:
        return len(self._parts)

    @property
    def hides_some(self) -> bool:
        is_folded = any(parts[1:] or parts[0].total > 1 for parts in self._parts.values())
        return is_folded or bool(self._old or self._undescribed)

    def add(self, result: FileResult) -> None:
        if old := {origin: count for origin, count in result.by_origin.items() if origin.is_inherited}:
            self._old_files += 1
            undescribed = Finding(1, 1, next(iter(old)).rule, WARNING, "", "")
            first = next((finding for finding in result.findings if finding.is_inherited), undescribed)
            self._first_old = self._first_old or (result.name, first)
            for origin, count in old.items():
                self._old[origin.rule] += count
        new = sorted((each for each in result.findings if not each.is_inherited), key=lambda each: each.severity)
        rest = result.by_origin - Counter(old) - Counter(finding.origin for finding in new)
        for key, (own, explained) in _by_cause(new, result.whereabouts).items():
            total = len(own) + sum(rest.pop(finding.origin, 0) for finding in own)
            rest = Counter({origin: count for origin, count in rest.items() if not _explains(own[0], origin)})
            part = _Part(
                result._replace(findings=[]),
                own[0],
                total,
                [finding.line for finding in own],
                frozenset(finding.advice for finding in own),
                list(dict.fromkeys(finding.remedy for finding in (*own, *explained))),
                bool(explained),
            )
            self._parts.setdefault((own[0].severity, key), []).append(part)
        for origin, count in rest.items():
            self._undescribed[origin.rule, origin.severity] += count

    def blocks(
        self,
        encoding: str,
        fix_flags: Sequence[str],
        everything: Sequence[str] | None,
        room: Room | None = None,
    ) -> Iterator[list[str]]:
        """The lines of each cause, errors first. `encoding` is what the reader is known to be able to show."""
        printed: dict[tuple[str, ...], str] = {}  # Each command, and the file that it was given for.
        for parts in sorted(self._parts.values(), key=lambda parts: parts[0].first.severity):
            name, (message, by_hand) = parts[0].result.name, _words(parts)
            extent = _extent(parts, bool(room and room.is_at_least and parts[1:]))
            if room and room.sentences:
                message = "".join(re.findall(_SENTENCE, message)[: room.sentences]).rstrip()
            block = [lines.headline(name, parts[0].first, without_rows_of_escapes(message, encoding) + extent)]
            block += _other_files(parts, room)
            commands = _commands(parts, fix_flags, everything, room)
            if commands in printed:
                is_last = commands == next(reversed(printed))
                which = "the same command" + ("" if is_last else f" as for {printed[commands]}")
                block.append(lines.step("fix", f"{which}, for some of it" if _is_partial(parts) else which))
            elif commands:
                printed[commands] = name
                block.append(lines.step("fix", f"{_lead(parts, commands)}: {commands[0]}"))
                block += (f"       then run: {command}" for command in commands[1:])
            yield [*block, lines.step("or" if commands else "fix", without_rows_of_escapes(by_hand, encoding))]
        for (rule, severity), count in self._undescribed.items():
            yield [lines.not_shown(rule, severity, count)]

    def old_lines(self) -> list[str]:
        if not self._first_old:
            return []
        rules = f" ({', '.join(self._old)})" if len(self._old) > 1 else ""
        found = f"{plural(self._old.total(), 'old finding')} in {plural(self._old_files, 'file')}{rules}"
        return [lines.headline(*self._first_old, f"Inherited, so not refused: {found}.")]


def _by_cause(findings: list[Finding], whereabouts: Whereabouts) -> dict[Hashable, tuple[list[Finding], list[Finding]]]:
    """Of one file, errors first. With each cause's own findings go those of other rules that it explains."""
    if whereabouts is Whereabouts.POPULATED:
        # No file is open, so the next step is the same whatever was found.
        errors = [finding for finding in findings if finding.severity == ERROR]
        if errors:
            return {whereabouts: (errors, [])} | _by_cause(findings[len(errors) :], whereabouts)
    groups: dict[Hashable, tuple[list[Finding], list[Finding]]] = {}
    leaders: dict[Hashable, Finding] = {}
    # Of two causes that explain each other, the one that explains more speaks.
    for finding in sorted(findings, key=lambda each: -len(each.cause.explains) if each.cause else 0):
        key: Hashable = finding.cause if finding.cause and finding.cause.message else (finding.origin, finding.cause)
        explaining = [other for other, leader in leaders.items() if _explains(leader, finding.origin)]
        if key not in groups and explaining:
            groups[explaining[0]][1].append(finding)
        else:
            leaders.setdefault(key, finding)
            groups.setdefault(key, ([], []))[0].append(finding)
    return dict(sorted(groups.items(), key=lambda group: leaders[group[0]][:2]))


def _explains(finding: Finding, other: Origin) -> bool:
    """A warning never stands for an error."""
    return finding.cause is not None and other.rule in finding.cause.explains and finding.severity <= other.severity


def _words(parts: Sequence[_Part]) -> tuple[str, str]:
    """The message, and the way that needs no p4enc."""
    first, is_many = parts[0].first, sum(part.total for part in parts) > 1
    message, by_hand = first.message, first.advice
    if first.cause and (is_many or parts[0].explains_others):
        message, by_hand = (is_many and first.cause.message) or message, first.cause.advice
    elif any(part.advice != {by_hand} for part in parts):
        by_hand = f"{by_hand}. Then correct the other places"
    if parts[0].result.whereabouts is Whereabouts.POPULATED:
        return message, _FOR_A_POPULATE if first.severity == ERROR else "correct the source files"
    return message, advice.in_words_of_tools(by_hand, (part.result.file for part in parts))


def _extent(parts: Sequence[_Part], is_at_least: bool = False) -> str:
    total, numbers = sum(part.total for part in parts), set(parts[0].lines)
    at_least = lines.at_least(is_at_least or any(part.result.has_uncounted for part in parts))
    places = plural(total, "line" if all(len(set(part.lines)) == len(part.lines) for part in parts) else "place")
    if parts[1:]:
        files = plural(len(parts), "file")
        return f" ({at_least}{places} in {files})" if total > len(parts) else f" ({at_least}{files})"
    if total == 1:
        return ""
    spans = line_spans(numbers).split(" ", 1)[1].split(", ")
    more = ["..."] if len(spans) > _SPANS_SHOWN or total > len(parts[0].lines) else []
    lead = ":" if places.endswith("lines") else " on lines" if len(numbers) > 1 else " on line"
    return f" ({at_least}{places}{lead} {', '.join([*spans[:_SPANS_SHOWN], *more])})"


def _other_files(parts: Sequence[_Part], room: Room | None) -> list[str]:
    def place(part: _Part) -> str:
        line, column, rule, severity, *_ = part.first
        own_rule = f": {severity} {rule}" if rule != parts[0].first.rule else ""
        return f"{part.result.name}:{line}:{column}{own_rule}{_extent([part]) if room is None else ''}"

    # Nobody has to act on a warning, and its files would push the errors out of sight.
    most = None if room is None else room.files if parts[0].first.severity == ERROR else 1
    shown = list(map(place, parts[1:][:most]))
    if rest := len(parts[1:]) - len(shown):
        shown.append(f"and {rest:,} more")
    return [f"{'        ' if index else '  also: '}{line}" for index, line in enumerate(shown)]


def _commands(
    parts: Sequence[_Part], flags: Sequence[str], everything: Sequence[str] | None, room: Room | None
) -> tuple[str, ...]:
    alike: dict[tuple[Remedy, str | None], list[FileResult]] = {}
    for part in parts:
        # Each run of `fix` also makes the repairs that need no flag.
        remedies = [remedy for remedy in part.remedies if remedy]
        for remedy in [remedy for remedy in remedies if remedy.request != advice.PLAIN][:1] or remedies[:1]:
            alike.setdefault((remedy, part.result.file.change), []).append(part.result)
    commands: dict[str, None] = {}
    for (remedy, _), results in alike.items():
        wildcard = _wildcard_for(results, remedy, room) if room and remedy.request != advice.PLAIN else None
        commands |= dict.fromkeys(advice.commands_for_all(results, remedy, flags, everything, wildcard))
    change = parts[0].result.file.change
    text = "".join(commands)
    if room and len(parts) > advice.FEW_NAMES and (text.count("//") > _MOST_NAMES or len(text) > _MOST_CHARACTERS):
        return (f"p4enc precheck -c {change}",) if change else ()
    # Every file must be open before the command that takes the whole changelist.
    return tuple(sorted(commands, key=lambda command: command.startswith("p4enc")))


def _wildcard_for(results: Sequence[FileResult], remedy: Remedy, room: Room) -> str | None:
    """One that matches these files of the change and no other. A mere preview may take those that were not reached."""
    names = [result.name for result in results]
    if len(names) <= advice.FEW_NAMES or not results[0].file.change or posixpath.commonpath(names) == "/":
        return None
    folder = "/" + posixpath.commonpath(names) + "/"
    extensions = {posixpath.splitext(name)[1] for name in names}
    ending = extensions.pop() if len(extensions) == 1 else ""
    # The server may ignore case.
    matched = (file.name.lower() for file in room.listing if file.action not in WITHOUT_CONTENT)
    count = sum(name.startswith(folder.lower()) and name.endswith(ending.lower()) for name in matched)
    is_safe = count == len(names) or (room.is_at_least and remedy.needs_a_look)
    return f"{folder}...{ending}" if is_safe else None


def _is_partial(parts: Sequence[_Part]) -> bool:
    return any(None in part.remedies for part in parts)


def _lead(parts: Sequence[_Part], commands: Sequence[str]) -> str:
    """What stands before the first command."""
    run = "check the file out, and run" if any(advice.must_open_by_hand(part.result) for part in parts) else "run"
    if commands[0].startswith("p4enc precheck"):
        return f"to get the command, {run}"
    if any(remedy and remedy.needs_a_look for part in parts for remedy in part.remedies):
        return f"to see the repair, {run}"
    is_whole_change = len(commands) == 1 and re.fullmatch(_WHAT_REPAIR_RUNS, commands[0])
    run = f"use Repair (p4enc) in P4V, or {run}" if is_whole_change else run
    return f"for some of it, {run}" if _is_partial(parts) else run
