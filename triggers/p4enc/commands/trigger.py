"""Checks a change in flight. p4d runs this on change-content; `p4enc install` writes the line."""

import sys
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from p4enc.commands import options
from p4enc.engine.filters import DisplayLimit
from p4enc.engine.tally import Tally
from p4enc.engine.verdict import as_enforced
from p4enc.gate.gate import Gate
from p4enc.model.errors import CouldNotCheck
from p4enc.model.finding import FileResult
from p4enc.perforce.server import Login, Server
from p4enc.report.lines import SHOWN_PER_RULE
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


def run(arguments: Namespace) -> int:
    started = time.monotonic()
    variables = _read_variables() if arguments.io else {}
    # With triggers.io=0 none arrive, and the dictionary's exit status of 0 would pass every submit.
    arguments.io = bool(variables)
    for name in ("change", "port", "unless_from_edge"):
        given = getattr(arguments, name) or ""
        setattr(arguments, name, variables.get(given.strip("%"), given) if given.startswith("%") else given)
    if arguments.unless_from_edge == _EDGE_SUBMIT:
        # The edge has judged it, and knew where its files came from. The commit server is not told.
        return _answer(arguments, "", 0)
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
        source = ChangeSource(server, arguments.change, is_in_flight=True)
        gate = Gate(server, arguments.config, arguments.paths or ())
        gate.judge(source, tally, DisplayLimit(SHOWN_PER_RULE, _DESCRIBED))

    verdict = as_enforced(tally.verdict, tally.errors, arguments.warn_only, arguments.on_error == "allow")
    if arguments.log:
        _log(arguments, variables.get("user") or _submitter(source), verdict.name, tally, time.monotonic() - started)
    reply = compose_reply(arguments.change, tally, results, gate.contact if gate else None, verdict)
    return _answer(arguments, reply, verdict.exit_status)


def _submitter(source: ChangeSource | None) -> str | None:
    with suppress(CouldNotCheck):
        return source.changelist.user if source else None
    return None


def _log(arguments: Namespace, user: str | None, verdict: str, tally: Tally, seconds: float) -> None:
    from p4enc.report.log import append_to_log

    try:
        append_to_log(arguments.log, arguments.change, user, verdict, tally, seconds)
    except OSError as error:
        tally.note(
            f"the log {arguments.log} could not be written ({error.strerror or error}). "
            "The verdict stands; please tell your Perforce administrator."
        )


def _read_variables() -> dict[str, str]:
    lines = sys.stdin.buffer.read().decode("utf-8", "surrogateescape").split("\n")
    return {key: value.rstrip("\r") for key, _, value in (line.partition(":") for line in lines) if key}


def _answer(arguments: Namespace, reply: str, status: int) -> int:
    if not arguments.io:
        sys.stdout.write(reply)
        return status
    # With triggers.io=1 the verdict is a dictionary. The reply is printable ASCII and line feeds.
    message = reply.rstrip("\n").replace("%", "%25").replace("\n", "%0A")
    sys.stdout.write(f"action:{'fail' if status else 'pass'}\n" + (f"message:{message}\n" if message else ""))
    return 0
