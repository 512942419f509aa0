"""Proves the trigger's set-up, and changes nothing. Flags that are not given come from the installed line."""

from argparse import REMAINDER, SUPPRESS, ArgumentParser, Namespace

from p4enc.admin.account import with_credential_files
from p4enc.admin.doctor import diagnose
from p4enc.admin.machine import this_program
from p4enc.admin.self_test import as_answer, self_test_here
from p4enc.admin.setup import Setup, is_healthy
from p4enc.admin.trigger_lines import SHELVE, gate_command, is_probe_request, last_gate, own_lines, visible_table
from p4enc.commands import setup_flags
from p4enc.commands.trigger import REQUEST_FLAG, Exchange
from p4enc.model.errors import CouldNotCheck
from p4enc.perforce.server import Login, Server
from p4enc.report.console import open_console


def add_arguments(parser: ArgumentParser) -> None:
    setup_flags.add_arguments(parser)
    parser.add_argument("--as-trigger", help=SUPPRESS)  # The digest of the secret that p4d must pass on.
    parser.add_argument(REQUEST_FLAG, nargs=REMAINDER, default=[], help=SUPPRESS)


def run(arguments: Namespace) -> int:
    if arguments.as_trigger:
        return _answer_p4d(arguments)
    login = Login(arguments.port, arguments.user, timeout=arguments.timeout)
    if not arguments.trigger_user:  # Then the caller may be the trigger's account.
        login = login._replace(tickets=arguments.tickets, trust=arguments.trust)
    admin = Server(login)
    table = visible_table(admin)
    if not (table or arguments.trigger_user or arguments.config):
        last = setup_flags.setup_of_command(*last_gate(admin, None))
        if last and last.user != admin.user:  # Or it would advise giving the caller sight of every path.
            raise CouldNotCheck("only a super user can test the gate. To check your opened files, run: p4enc precheck")
    installed = setup_flags.setup_of_command(gate_command(table), bool(own_lines(table, SHELVE))) if table else None
    setup = setup_flags.with_given_flags(installed or Setup(admin.user, this_program()), arguments)
    diagnoses = diagnose(setup if installed else with_credential_files(setup, admin), admin)
    open_console().lines(line for diagnosis in diagnoses for line in diagnosis.shown())
    return 0 if is_healthy(diagnoses) else 1


def _answer_p4d(arguments: Namespace) -> int:
    exchange = Exchange(["--io"])  # It answers as triggers.io says, whichever that is today.
    if not is_probe_request(exchange.variables.get("argsQuoted") or " ".join(arguments.request), arguments.as_trigger):
        return exchange.answer("", 0)  # Someone wants the command itself.
    setup = setup_flags.setup_of_arguments(arguments)._replace(port=exchange.expanded(arguments.port))
    return exchange.answer(as_answer(self_test_here(setup)), 1)
