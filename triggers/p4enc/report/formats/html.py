"""One page that needs nothing else. The findings travel as data, and its script draws only those in view."""

import sys
import time
from base64 import b64encode
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.utils import htmlsafe_json_dumps

from p4enc import __version__
from p4enc.engine.tally import Tally
from p4enc.model.file import path_bytes, path_text
from p4enc.model.finding import FileResult, Finding
from p4enc.report import lines
from p4enc.report.advice import advice_lines
from p4enc.report.escaping import printable
from p4enc.report.report import Report, Spool

_PHRASES_REMEMBERED = 20_000  # So that memory stays flat.


class HtmlReport(Report):
    def start(self) -> None:
        # Each holds JSON in which jinja2 has escaped whatever could end a script element.
        self._files, self._phrases, self._records = Spool(",\n"), Spool(",\n"), Spool(",\n")
        self._numbers: dict[str, int] = {}

    def add(self, result: FileResult) -> None:
        if not result.counts:
            return
        file = {
            "path": printable(result.name),
            "change": self.change,
            "sameAs": result.same_as and printable(result.same_as),
            "counts": [[*key, count] for key, count in result.counts.items()],
            "findings": [] if result.same_as else [self._row(result, finding) for finding in result.findings],
        }
        self._files.append(htmlsafe_json_dumps(file, separators=(",", ":")))

    def _row(self, result: FileResult, finding: Finding) -> list[object]:
        advice = advice_lines(result, finding, self.fix_flags)
        phrases = (finding.rule, finding.severity, lines.full_message(finding))
        before, after = (list(map(printable, pieces)) for pieces in before_and_after(finding))
        return [finding.line, *map(self._number_of, phrases), before, after, *map(self._number_of, advice)]

    def _number_of(self, phrase: str) -> int:
        """Most messages recur, so each is written once."""
        number = self._numbers.get(phrase)
        if number is None:
            if len(self._numbers) >= _PHRASES_REMEMBERED:
                self._numbers.clear()
            number = self._numbers[phrase] = self._phrases.count
            self._phrases.append(htmlsafe_json_dumps(printable(phrase)))
        return number

    def record(self, field: str, item: Mapping[str, Any], texts: Sequence[str]) -> None:
        for line in texts:
            self._records.append(htmlsafe_json_dumps(printable(line)))

    def finish(self, tally: Tally) -> None:
        loader = PackageLoader("p4enc.report", "page")
        templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
        templates.filters |= {"printable": printable, "figure": "{:,}".format}
        script, style = (loader.get_source(templates, name)[0] for name in ("page.js", "page.css"))
        script = script.replace("\r\n", "\n")  # As a browser does, before it compares the hash.
        pieces = templates.get_template("page.html").generate(
            report=self,
            tally=tally,
            account=lines.account(tally),
            failures=[printable(lines.unchecked_line(failure)) for failure in tally.unchecked],
            notes=lines.note_lines(tally),
            rules={name: lines.rule_summary(name) for name in tally.by_rule},
            spools={"files": self._files, "phrases": self._phrases, "records": self._records},
            script=script,
            script_hash=b64encode(sha256(script.encode()).digest()).decode(),
            style=style,
            made=f"p4enc {__version__}, {time.strftime('%Y-%m-%d %H:%M UTC', time.gmtime())}",
        )
        # ASCII survives any shell's redirection.
        sys.stdout.writelines(piece.encode("ascii", "xmlcharrefreplace").decode() for piece in pieces)


def before_and_after(finding: Finding) -> tuple[list[str], list[str]]:
    """Its line as it is, and as `fix` would leave it, in pieces of which every second one is marked.

    The second is empty where the repair is not one that a line can show.
    """
    line, start = finding.excerpt, finding.column - finding.excerpt_column
    end = start + finding.length
    return [line[:start], line[start:end], line[end:]] if line else [], _edited(finding) or _converted(finding)


def _edited(finding: Finding) -> list[str]:
    line, pieces, copied, moved = finding.excerpt, [], 0, 0
    for _, column, old, new, *_ in sorted(set(finding.edits)):
        start = column - finding.excerpt_column
        if start < 0 or (old and start >= len(line) and not moved):
            continue  # In the part of a long line that the excerpt leaves out.
        # An edit of a later step counts columns in the line as the earlier steps left it.
        if start < copied or not line.startswith(old, start) or (moved and not old):
            return []
        pieces += [line[copied:start], new]
        copied, moved = start + len(old), moved or len(new) - len(old)
    return [*pieces, line[copied:]] if pieces else []


def _converted(finding: Finding) -> list[str]:
    source = finding.remedy and finding.remedy.request.source
    is_undecoded = all(character.isascii() or "\udc80" <= character <= "\udcff" for character in finding.excerpt)
    if not source or finding.excerpt.isascii() or not is_undecoded:
        return []
    raw = path_bytes(finding.excerpt)
    # A line that is valid UTF-8 may be kept as it is, in a file that mixes the two.
    return [] if path_text(raw) != finding.excerpt else [raw.decode(source, "surrogateescape")]
