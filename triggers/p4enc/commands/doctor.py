"""Proves the trigger's set-up, connected as its account. Flags that are not given come from the installed line."""

from argparse import ArgumentParser, Namespace

from p4enc.admin.doctor import diagnose, diagnose_installation
from p4enc.commands import trigger_setup
from p4enc.report.console import open_console


def add_arguments(parser: ArgumentParser) -> None:
    trigger_setup.add_arguments(parser)


def run(arguments: Namespace) -> int:
    admin = trigger_setup.connect(arguments)
    setup = trigger_setup.wanted_setup(arguments, admin)
    console = open_console()
    if not trigger_setup.show_diagnoses(console, diagnose(setup, admin)):
        return 1
    trigger_setup.show_diagnoses(console, [diagnose_installation(setup, admin)])
    return 0
