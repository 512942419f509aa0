"""What the submitter is told. It is ASCII, because each P4V shows bytes in its own encoding."""

from collections.abc import Iterator, Sequence

from p4enc.engine.tally import Tally
from p4enc.engine.verdict import Verdict
from p4enc.model.finding import FileResult
from p4enc.model.settings import ERROR, WARNING
from p4enc.model.source import Whereabouts
from p4enc.model.words import plural
from p4enc.report import lines
from p4enc.report.console import ascii_line

MAX_BYTES = 16_000
_MAX_LINE = 1500
_MAX_UNCHECKED = 10
_MAX_NOTES = 3
_TO_SEE_ALL: dict[Whereabouts | None, str] = {
    Whereabouts.OPENED: "run: p4enc precheck -c {}",
    Whereabouts.POPULATED: "run p4enc audit on the path that you populate from.",
}
_NEXT_STEPS = {
    None: ["Nothing was submitted, and nothing is lost. When the cause is gone, submit again."],
    Whereabouts.OPENED: ["Nothing was submitted. Your files are still open. When they are ready, run: p4 submit -c {}"],
    Whereabouts.SHELVED: [
        "Nothing was submitted. When the files are ready, run: p4 shelve -f -c {}",
        "then run: p4 revert -c {} //...",
        "then run: p4 submit -e {}",
    ],
    Whereabouts.POPULATED: [
        "Nothing was branched. Repair the files that you populate from, submit them, and populate again."
    ],
}


def compose_reply(
    change: str,
    tally: Tally,
    results: Sequence[FileResult],
    contact: str | None,
    verdict: Verdict,
    is_shelf: bool = False,
) -> str:
    is_refused = verdict.exit_status != 0
    results = [result for result in results if result.findings]
    if is_shelf or not is_refused:
        # Whoever has just shelved still has the files open. After a submit, nobody has.
        now = Whereabouts.OPENED if is_shelf else Whereabouts.SUBMITTED
        results = [result._replace(whereabouts=now) for result in results]
    if is_shelf or is_refused:
        results = [result._replace(file=result.file._replace(change=change)) for result in results]
    whereabouts = results[0].whereabouts if results else None
    opening = _fitted([_shelf_opening(change, tally) if is_shelf else _opening(change, tally, verdict)])
    if whereabouts is Whereabouts.SHELVED:
        opening += f"The files are on a shelf. Before you repair them, run: p4 unshelve -s {change} -c {change}\n"
    next_steps = _NEXT_STEPS.get(whereabouts, ()) if is_refused else ()
    if is_shelf and tally.errors:
        next_steps = ["Correct the errors before you submit it. To update the shelf, run: p4 shelve -f -c {}"]
    closing = _fitted([*_closing(tally, contact), *(step.format(change) for step in next_steps)])
    body, room = "", MAX_BYTES - len(opening) - len(closing)
    is_cut = bool(tally.errors and tally.has_uncounted)
    for block in _blocks(tally, results):
        text = _fitted(block)
        if len(body) + len(text) > room - 200:
            is_cut = True
            break
        body += text
    if is_cut:
        body += f"The rest is not shown.{_to_see_all(change, whereabouts)}\n"
    return f"{opening}\n{body}\n{closing}".rstrip("\n") + "\n"


def _to_see_all(change: str, whereabouts: Whereabouts | None) -> str:
    if whereabouts is Whereabouts.SUBMITTED:
        return " To see it all, run p4enc change with the number of the submitted change."
    return " To see it all, " + _TO_SEE_ALL.get(whereabouts, "run: p4enc change {}").format(change)


def _fitted(block: Sequence[str]) -> str:
    shown = (ascii_line(line[:_MAX_LINE]) for line in block)
    return "".join((line if len(line) < _MAX_LINE else line[:_MAX_LINE] + "...") + "\n" for line in shown)


def _shelf_opening(change: str, tally: Tally) -> str:
    if not (tally.counts or tally.unchecked):
        return f"p4enc checked the shelf of change {change}."
    outcome = f"it has {lines.totals(tally)}" if tally.counts else "p4enc could not check it"
    return f"p4enc warning: change {change} is shelved, but {outcome}."


def _opening(change: str, tally: Tally, verdict: Verdict) -> str:
    is_refused, let_through_by = verdict.exit_status != 0, verdict.let_through_by
    if is_refused and tally.errors:
        return f"p4enc refused change {change}: {lines.totals(tally)}."
    if is_refused:
        return f"p4enc could not check change {change}, so it is refused."
    if let_through_by:
        outcome = "would have refused" if tally.errors else "could not check"
        return f"p4enc warning: it {outcome} change {change}, which goes through because of {let_through_by}."
    return f"p4enc accepted change {change}" + (f", with {lines.totals(tally)}." if tally.counts else ".")


def _blocks(tally: Tally, results: Sequence[FileResult]) -> Iterator[list[str]]:
    # A failure of the whole run explains those of single files.
    for failure in sorted(tally.unchecked, key=lambda failure: failure.name is not None)[:_MAX_UNCHECKED]:
        yield [lines.unchecked_line(failure)]
    if len(tally.unchecked) > _MAX_UNCHECKED:
        yield [f"could not check {plural(len(tally.unchecked) - _MAX_UNCHECKED, 'more file')}"]
    for severity in (ERROR,) if tally.errors and tally.has_uncounted else (ERROR, WARNING):
        for result in results:
            yield from lines.finding_blocks(result, severity=severity)


def _closing(tally: Tally, contact: str | None) -> Iterator[str]:
    if tally.counts:
        by_rule = ", ".join(f"{count:,} {rule}" for rule, count in tally.by_rule.items())
        by_rule = "at least " * tally.has_uncounted + by_rule
        yield f"Totals: {by_rule}. To read about a rule, run: p4enc explain {next(iter(tally.by_rule))}"
    yield from lines.note_lines(tally)[-_MAX_NOTES:]
    if tally.unchecked:
        yield f"For what could not be checked, ask {contact or 'your Perforce administrator'}."
    elif contact and tally.errors:
        yield f"Questions: ask {contact}."
