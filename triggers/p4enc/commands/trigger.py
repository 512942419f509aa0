"""Checks a change in flight. p4d runs this on change-content; `p4enc install` writes the line."""

import time
from argparse import REMAINDER, ArgumentParser, Namespace
from contextlib import suppress

from p4enc.commands import options
from p4enc.commands.trigger_exchange import REQUEST_FLAG, Exchange
from p4enc.engine.filters import DisplayLimit
from p4enc.engine.tally import Tally
from p4enc.engine.verdict import as_enforced
from p4enc.gate.gate import Gate
from p4enc.model.errors import CouldNotCheck, explain_failure
from p4enc.model.finding import FileResult
from p4enc.perforce.server import Login, Server
from p4enc.report.lines import SHOWN_PER_RULE, totals
from p4enc.report.reply import compose_reply
from p4enc.sources.change import ChangeSource

_DESCRIBED = 120  # More findings than a reply has room for.
_EDGE_SUBMIT = "rmt-SubmitShelf"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--change", required=True, metavar="N", help="give %%change%%")
    options.add_connection(parser, required=True)
    options.add_trigger_flags(parser)
    parser.add_argument(
        "--unless-from-edge",
        metavar="COMMAND",
        help="give %%command%%, on a commit server whose edges run the trigger on edge-content",
    )
    parser.add_argument("--shelved", action="store_true", help="on shelve-commit, with --warn-only: judge the shelf")
    parser.add_argument(
        REQUEST_FLAG,
        nargs=REMAINDER,
        help="last of all, give %%quote%%%%command%%,%%argsQuoted%%%%quote%%: it names the source of a populate",
    )


def run(arguments: Namespace) -> int:
    started = time.monotonic()
    exchange: Exchange = arguments.exchange
    for name in ("change", "port", "unless_from_edge"):
        setattr(arguments, name, exchange.expanded(getattr(arguments, name) or ""))
    if arguments.unless_from_edge == _EDGE_SUBMIT:
        # The edge has judged it, and knew where its files came from. The commit server is not told.
        return exchange.answer("", 0)
    results: list[FileResult] = []
    tally = Tally(lambda result: results.append(result) if result.findings else None)
    gate = source = None
    with tally.catching_failures():
        if not options.is_number(arguments.change):
            raise CouldNotCheck(
                f"--change is '{arguments.change}', not a number. p4d did not expand it: "
                "the trigger line must be of type change-content, and say --change %change%"
            )
        login = Login(arguments.port, arguments.user, timeout=arguments.timeout)
        server = Server(login._replace(tickets=arguments.tickets, trust=arguments.trust))
        source = ChangeSource(server, arguments.change, is_in_flight=not arguments.shelved, request=_request(arguments))
        gate = Gate(server, arguments.config, arguments.paths or ())
        gate.judge(source, tally, DisplayLimit(SHOWN_PER_RULE, _DESCRIBED))

    verdict = as_enforced(tally.verdict, tally.errors, arguments.warn_only, arguments.on_error == "allow")
    if arguments.log:
        _log(arguments, source, verdict.name, tally, time.monotonic() - started)
    try:
        reply = compose_reply(arguments.change, tally, results, gate.contact if gate else None, verdict)
        if arguments.shelved and (tally.counts or tally.unchecked):
            reply = _shelf_opening(arguments.change, tally) + reply[reply.index("\n") :]
    except Exception as error:
        # The verdict is known, so this is no submit that could not be checked.
        outcome = "refused" if verdict.exit_status else "accepted"
        reply = (
            f"p4enc {outcome} this change, but could not write its report: {explain_failure(error)!a}\n"
            "To see the findings, run: p4enc precheck\n"
        )
    return exchange.answer(reply, verdict.exit_status)


def _request(arguments: Namespace) -> str | None:
    variables = arguments.exchange.variables
    if "command" in variables:
        return f"{variables['command']},{variables.get('argsQuoted', '')}"
    return " ".join(arguments.request) if arguments.request else None  # A line without %quote% splits it.


def _shelf_opening(change: str, tally: Tally) -> str:
    outcome = f"it has {totals(tally)}" if tally.counts else "p4enc could not check it"
    advice = " Correct the errors before you submit it." if tally.errors else ""
    return f"p4enc warning: change {change} is shelved, but {outcome}.{advice}"


def _submitter(source: ChangeSource | None) -> str | None:
    with suppress(CouldNotCheck):
        return source.changelist.user if source else None
    return None


def _log(arguments: Namespace, source: ChangeSource | None, verdict: str, tally: Tally, seconds: float) -> None:
    try:
        from p4enc.report.log import append_to_log

        user = arguments.exchange.variables.get("user") or _submitter(source)
        append_to_log(arguments.log, arguments.change, user, verdict, tally, seconds)
    except Exception as error:
        reason = (error.strerror or error) if isinstance(error, OSError) else explain_failure(error)
        tally.note(
            f"the log {arguments.log} could not be written ({reason}). "
            "The verdict stands; please tell your Perforce administrator."
        )
