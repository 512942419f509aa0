"""Checks a change in flight. p4d runs this on change-content; `p4enc install` writes the line."""

# p4d must get its answer even if the rest of p4enc cannot be imported, so this file imports that only as it runs.
import sys
import time
from argparse import ArgumentError, ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NoReturn

REQUEST_FLAG = "--request"  # What follows it is the submitter's own text.
_DESCRIBED = 50  # Findings. Nobody reads further, and each costs the submit time.
_MAX_REASON = 1500  # Characters: as many as a line of any other reply may have.
_EDGE_SUBMIT = "rmt-SubmitShelf"


class LineParser(ArgumentParser):
    """Nobody typed a trigger line just now, so a fault in it is no matter for a usage message."""

    def error(self, message: str) -> NoReturn:
        raise ArgumentError(None, message)


class Exchange:
    """What p4d gives a trigger, and how it wants its answer."""

    def __init__(self, words: Sequence[str]) -> None:
        flags = list(takewhile(lambda word: word != REQUEST_FLAG, words))
        # One word, however p4d split it: argparse would fail on a "--" in it, or on half of a flag.
        self.arguments = [*flags, f"{REQUEST_FLAG}={' '.join(words[len(flags) + 1 :])}"]
        self._words = [part for word in flags for part in (word.split("=", 1) if word.startswith("--") else [word])]
        # With triggers.io=1 p4d may expand nothing on the line. With 0 no variables arrive, whatever the flags say.
        may_have_variables = self._is_on("io") or not {"%change%", "%changelist%"}.isdisjoint(self._words)
        self.variables = _read_variables() if may_have_variables else {}
        command = self.variables.get("command")
        self.request = command and f"{command},{self.variables.get('argsQuoted', '')}"

    def expanded(self, word: str) -> str:
        return self.variables.get(word.strip("%"), word) if word.startswith("%") else word

    def answer(self, reply: str, status: int, encoding: str = "ascii") -> int:
        """The exit status. The reply is printable text and line feeds."""
        if self.variables:
            message = reply.rstrip("\n").replace("%", "%25").replace("\n", "%0A")
            reply = f"action:{'fail' if status else 'pass'}\n" + (f"message:{message}\n" if message else "")
            status = 0
        with suppress(OSError):  # The verdict stands, even if nobody hears why.
            # As bytes, or Windows would end each line of the dictionary with CR LF.
            sys.stdout.buffer.write(reply.encode(encoding, "backslashreplace"))
            sys.stdout.buffer.flush()
        return status

    def answer_failure(self, reason: str) -> int:
        """For a failure before any verdict, when even the flags may not have parsed."""
        on_error = [value for flag, value in zip(self._words, self._words[1:], strict=False) if flag == "--on-error"]
        if self._is_on("warn-only"):
            outcome, status = "which goes through because of --warn-only", 0
        elif on_error[-1:] == ["allow"]:
            outcome, status = "which goes through because of --on-error allow", 0
        else:
            outcome, status = "so it is refused", 2
        shown = "".join(character if character.isprintable() else " " for character in reason[:_MAX_REASON])
        reply = f"p4enc could not check this change, {outcome}: {shown}\nPlease tell your Perforce administrator.\n"
        return self.answer(reply, status)

    def _is_on(self, switch: str) -> bool:
        spellings = [word for word in self._words if word in (f"--{switch}", f"--no-{switch}")]
        return spellings[-1:] == [f"--{switch}"]


def _read_variables() -> dict[str, str]:
    try:
        text = "" if sys.stdin.isatty() else sys.stdin.buffer.read().decode("utf-8", "surrogateescape")
    except (OSError, AttributeError):
        return {}  # There is no standard input.
    return {key: value.rstrip("\r") for key, _, value in (line.partition(":") for line in text.split("\n")) if key}


def add_arguments(parser: ArgumentParser) -> None:
    from p4enc.commands import options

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
    from p4enc.commands import options
    from p4enc.engine.filters import SHOWN_PER_RULE, DisplayLimit
    from p4enc.engine.tally import Tally
    from p4enc.engine.verdict import as_enforced
    from p4enc.gate.gate import Gate
    from p4enc.model.errors import CouldNotCheck, explain_failure
    from p4enc.model.finding import FileResult
    from p4enc.perforce.server import Login, Server
    from p4enc.sources.change import ChangeSource

    started = time.monotonic()
    exchange: Exchange = arguments.exchange
    for name in ("change", "port", "unless_from_edge"):
        setattr(arguments, name, exchange.expanded(getattr(arguments, name) or ""))
    if arguments.unless_from_edge == _EDGE_SUBMIT:
        # The edge has judged it, and knew where its files came from. The commit server is not told.
        return exchange.answer("", 0)
    request = exchange.request or arguments.request or None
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
        source = ChangeSource(server, arguments.change, is_in_flight=not arguments.shelved, request=request)
        gate = Gate(server, arguments.config, arguments.paths or ())
        gate.judge(source, tally, DisplayLimit(SHOWN_PER_RULE, _DESCRIBED), source.copied_from)
        # Each client shows a plain server's bytes in its own way. A unicode server's it converts to its P4CHARSET.
        with suppress(CouldNotCheck):  # The failure is in the tally already.
            encoding = "utf-8" if server.is_unicode else "ascii"

    allows_unchecked = arguments.on_error == "allow"
    verdict = as_enforced(tally.verdict, tally.errors, arguments.warn_only, allows_unchecked)
    if arguments.log:
        try:
            from p4enc.report.log import append_to_log

            user, client = exchange.variables.get("user"), exchange.variables.get("client")
            if source and not (user and client):
                with suppress(CouldNotCheck):
                    user, client = user or source.changelist.user, source.changelist.client
            fields = {
                "seconds": round(time.monotonic() - started, 3),
                "change": int(arguments.change) if options.is_number(arguments.change) else None,
                "user": user,
                "client": client,
                "shelf": arguments.shelved,
                "verdict": verdict.name,
                "would_refuse": as_enforced(tally.verdict, tally.errors, False, allows_unchecked).exit_status != 0,
            }
            append_to_log(arguments.log, fields, tally, results)
        except Exception as error:
            reason = (error.strerror or error) if isinstance(error, OSError) else explain_failure(error)
            tally.note(
                f"the log {arguments.log} could not be written ({reason}). "
                "The verdict stands; please tell your Perforce administrator."
            )
    if not (tally.counts or tally.unchecked or tally.notes):
        return exchange.answer("", verdict.exit_status)
    try:
        # A clean submit does not wait for these, and a failure to import them must not lose the verdict.
        from p4enc.gate.redaction import Redaction
        from p4enc.report.reply import compose_reply

        listing, contact = (gate.listing, gate.contact) if gate else ((), None)
        Redaction([file.name for file in listing], arguments.config).withhold(tally, results)
        reply = compose_reply(arguments.change, tally, results, contact, verdict, arguments.shelved, encoding, listing)
    except Exception as error:
        # The verdict is known, so this is no submit that could not be checked.
        outcome = "refused" if verdict.exit_status else "accepted"
        reply = (
            f"p4enc {outcome} this change, but could not write its report: {explain_failure(error)!a}\n"
            "To see the findings, run: p4enc precheck\n"
        )
    return exchange.answer(reply, verdict.exit_status, encoding)
