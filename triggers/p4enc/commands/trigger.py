"""Checks a change in flight. p4d runs this on change-content; `p4enc install` writes the line."""

import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from p4enc.commands import options
from p4enc.commands.trigger_exchange import REQUEST_FLAG, Exchange
from p4enc.engine.filters import SHOWN_PER_RULE, DisplayLimit
from p4enc.engine.tally import Tally
from p4enc.engine.verdict import as_enforced
from p4enc.gate.gate import Gate
from p4enc.model.errors import CouldNotCheck, explain_failure
from p4enc.model.finding import FileResult
from p4enc.perforce.server import Login, Server
from p4enc.sources.change import ChangeSource

_DESCRIBED = 50  # Nobody reads further, and each costs the submit time.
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
        metavar="TEXT",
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
    tally = Tally(results.append)
    gate = source = None
    encoding = "ascii"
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
        gate.judge(source, tally, DisplayLimit(SHOWN_PER_RULE, _DESCRIBED), source.copied_from)
        # Each client shows a plain server's bytes in its own way. A unicode server's it converts to its P4CHARSET.
        with suppress(CouldNotCheck):  # The failure is in the tally already.
            encoding = "utf-8" if server.is_unicode else "ascii"

    verdict = as_enforced(tally.verdict, tally.errors, arguments.warn_only, arguments.on_error == "allow")
    if arguments.log:
        _log(arguments, source, tally, results, verdict.name, started)
    if not (tally.counts or tally.unchecked or tally.notes):
        return exchange.answer("", verdict.exit_status)
    try:
        # A clean submit does not wait for these, and a failure to import them must not lose the verdict.
        from p4enc.gate.discretion import Discretion
        from p4enc.report.reply import compose_reply

        listing, contact = (gate.listing, gate.contact) if gate else ((), None)
        Discretion([file.name for file in listing], arguments.config).withhold(tally, results)
        reply = compose_reply(arguments.change, tally, results, contact, verdict, arguments.shelved, encoding, listing)
    except Exception as error:
        # The verdict is known, so this is no submit that could not be checked.
        outcome = "refused" if verdict.exit_status else "accepted"
        reply = (
            f"p4enc {outcome} this change, but could not write its report: {explain_failure(error)!a}\n"
            "To see the findings, run: p4enc precheck\n"
        )
    return exchange.answer(reply, verdict.exit_status, encoding)


def _request(arguments: Namespace) -> str | None:
    variables = arguments.exchange.variables
    if "command" in variables:
        return f"{variables['command']},{variables.get('argsQuoted', '')}"
    return arguments.request or None


def _log(
    arguments: Namespace,
    source: ChangeSource | None,
    tally: Tally,
    results: list[FileResult],
    verdict: str,
    started: float,
) -> None:
    try:
        from p4enc.report.log import Run, append_to_log

        user, client = _submitter(arguments.exchange, source)
        if_enforcing = as_enforced(tally.verdict, tally.errors, False, arguments.on_error == "allow")
        run = Run(arguments.change, user, client, arguments.shelved, verdict, if_enforcing.exit_status != 0)
        append_to_log(arguments.log, run, tally, results, time.monotonic() - started)
    except Exception as error:
        reason = (error.strerror or error) if isinstance(error, OSError) else explain_failure(error)
        tally.note(
            f"the log {arguments.log} could not be written ({reason}). "
            "The verdict stands; please tell your Perforce administrator."
        )


def _submitter(exchange: Exchange, source: ChangeSource | None) -> tuple[str | None, str | None]:
    """The user, and the workspace."""
    user, client = exchange.variables.get("user"), exchange.variables.get("client")
    if source and not (user and client):
        with suppress(CouldNotCheck):
            return user or source.changelist.user, source.changelist.client
    return user, client
