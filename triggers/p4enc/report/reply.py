"""What the submitter is told. Its reader may have modest English, P4V and no p4enc."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from p4enc.engine.tally import Tally
from p4enc.engine.verdict import Verdict
from p4enc.model.english import plural
from p4enc.model.file import File
from p4enc.model.finding import FileResult
from p4enc.model.source import Whereabouts
from p4enc.report import lines
from p4enc.report.causes import Causes, Room
from p4enc.report.escaping import ascii_line, printable, with_characters

MAX_BYTES = 16_000  # About as much as anyone scrolls through in a dialog.
MAX_WORDS = 99  # For one cause. A longer reply is not read.
_MAX_LINE = 1500  # Characters, so that no one line takes the room of the rest.
_MAX_UNCHECKED = 10  # They mostly have one cause.
_MAX_NOTES = 3  # The last ones, which are about the whole submit.
# One cause takes the first of these that keeps it within its words, or else the last.
_ROOMS = (*map(Room, range(10, 0, -1)), *(Room(1, sentences) for sentences in (3, 2, 1)), Room(1))
_STATES = {
    None: "Nothing was submitted, and nothing is lost.",
    Whereabouts.OPENED: "Nothing was submitted, and your files are still open.",
    Whereabouts.SHELVED: "It is shelved. First run: p4 unshelve -s {0} -c {0}",
    Whereabouts.POPULATED: "Nothing was branched.",
}
_TO_SUBMIT_A_SHELF = ("Then run: p4 shelve -f -c {}", "then run: p4 revert -c {} //...", "then run: p4 submit -e {}")
_TO_SEE_ALL: dict[Whereabouts | None, str] = {
    Whereabouts.OPENED: "run: p4enc precheck -c {}",
    Whereabouts.POPULATED: "run p4enc audit on the source.",
    Whereabouts.SUBMITTED: "run p4enc change with the number of the submitted change.",
}


def compose_reply(
    change: str,
    tally: Tally,
    results: Sequence[FileResult],
    contact: str | None,
    verdict: Verdict,
    is_shelf: bool = False,
    encoding: str = "ascii",
    listing: Sequence[File] = (),
) -> str:
    is_refused = verdict.exit_status != 0
    causes, whereabouts = Causes(), None
    for result in (result for result in results if result.counts):
        # Whoever has just shelved still has the files open. After a submit, nobody has.
        whereabouts = Whereabouts.OPENED if is_shelf else result.whereabouts if is_refused else Whereabouts.SUBMITTED
        file = result.file._replace(change=change) if is_shelf or is_refused else result.file
        causes.add(result._replace(file=file, whereabouts=whereabouts))
    opening = _shelf_opening(change, tally) if is_shelf else _opening(change, tally, verdict, len(causes))
    closing = [*causes.old_lines(), *_closing(tally, contact, len(causes))]
    if is_refused:
        opening += " " + _STATES.get(whereabouts, _STATES[None]).format(change)
    if is_refused and whereabouts is Whereabouts.SHELVED and not tally.suggestion:
        closing[:0] = (step.format(change) for step in _TO_SUBMIT_A_SHELF)
    if is_shelf and tally.errors:
        closing.append(f"Correct the errors before you submit it. To update the shelf, run: p4 shelve -f -c {change}")
    head, tail = _fitted([opening], encoding), _fitted(closing, encoding)
    is_cut = bool(tally.errors and tally.has_uncounted)
    rest = f"To see the rest, {_TO_SEE_ALL.get(whereabouts, 'run: p4enc change {}').format(change)}\n"
    # If the policy is at fault, the files' names are of little use.
    for room in (each._replace(is_at_least=is_cut, listing=listing) for each in _ROOMS):
        if tally.suggestion and room.files > 1:
            continue
        body, size = "", MAX_BYTES - len((head + tail + rest).encode()) - len("\n\n")
        for block in chain(_unchecked(tally), causes.blocks(encoding, (), (), room)):
            if len((longer := body + _fitted(block, encoding)).encode()) > size:
                body += rest
                break
            body = longer
        else:
            body += rest if is_cut and len(causes) > 1 else ""
        reply = "\n".join(filter(None, (head, body, tail)))
        if len(causes) != 1 or len(reply.split()) <= MAX_WORDS:
            break
    return reply


def _fitted(block: Iterable[str], encoding: str) -> str:
    """A client shows ? for what its P4CHARSET lacks, so a command to be copied is always ASCII."""

    def shown(line: str) -> str:
        if encoding == "ascii":
            return ascii_line(line)
        words, lead, command = line.rpartition("run: p4") if "run: p4" in line else (line, "", "")
        return printable(with_characters(words)) + lead + ascii_line(command)

    cut = (shown(line[:_MAX_LINE]) for line in block)
    return "".join((line if len(line) < _MAX_LINE else line[:_MAX_LINE] + "...") + "\n" for line in cut)


def _shelf_opening(change: str, tally: Tally) -> str:
    if not (tally.counts or tally.unchecked):
        return f"p4enc checked the shelf of change {change}."
    outcome = f"it has {lines.totals(tally)}" if tally.counts else "p4enc could not check it"
    return f"p4enc warning: change {change} is shelved, but {outcome}."


def _opening(change: str, tally: Tally, verdict: Verdict, causes: int) -> str:
    is_refused, let_through_by = verdict.exit_status != 0, verdict.let_through_by
    if is_refused and tally.errors:
        return f"p4enc refused change {change}" + (f": {lines.totals(tally)}." if causes > 1 else ".")
    if is_refused:
        return f"p4enc could not check change {change}, so it is refused."
    if let_through_by:
        outcome = "would have refused" if tally.errors else "could not check"
        return f"p4enc warning: it {outcome} change {change}, which goes through because of {let_through_by}."
    return f"p4enc accepted change {change}" + (f", with {lines.totals(tally)}." if causes else ".")


def _unchecked(tally: Tally) -> Iterator[list[str]]:
    # A failure of the whole run explains those of single files.
    for failure in sorted(tally.unchecked, key=lambda failure: failure.name is not None)[:_MAX_UNCHECKED]:
        yield [lines.unchecked_line(failure)]
    if len(tally.unchecked) > _MAX_UNCHECKED:
        yield [f"could not check {plural(len(tally.unchecked) - _MAX_UNCHECKED, 'more file')}"]


def _closing(tally: Tally, contact: str | None, causes: int) -> Iterator[str]:
    if causes and len(tally.by_rule) > 1:
        by_rule = ", ".join(f"{count:,} {rule}" for rule, count in tally.by_rule.items())
        about = f" To read about a rule, run: p4enc explain {next(iter(tally.by_rule))}" if causes > 1 else ""
        yield f"Totals: {lines.at_least(tally.has_uncounted)}{by_rule}.{about}"
    yield from lines.note_lines(tally)[-_MAX_NOTES:]
    if tally.unchecked:
        yield f"For what could not be checked, ask {contact or 'your Perforce administrator'}. Then submit again."
    elif contact and tally.errors:
        yield f"Ask {contact}." if tally.suggestion else f"If this is wrong, ask {contact}."
