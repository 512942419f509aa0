"""How commands other than the trigger reach the server and find its policy."""

import os
from argparse import Namespace

from p4enc.admin.machine import damage_policy
from p4enc.commands import options
from p4enc.model.errors import PolicyError
from p4enc.perforce.gate_settings import GateSettings, load_from_server, read_gate_settings
from p4enc.perforce.server import Login, Server
from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import is_depot_path
from p4enc.report.escaping import p4enc_word


class ClosedPolicy(PolicyError):
    """The protections hide it from this user."""


def connect(arguments: Namespace) -> Server:
    login = Login(arguments.port, arguments.user, timeout=arguments.timeout)
    return Server(login._replace(client=arguments.client) if "client" in arguments else login)


def find_policy(arguments: Namespace, server: Server) -> GateSettings:
    """The one that was asked for; else the one that the trigger was installed with, and its paths."""
    if (config := options.config_from(arguments)) is not None:
        return GateSettings(config, ())
    settings = read_gate_settings(server)
    if settings.config and not is_depot_path(settings.config) and not os.path.exists(settings.config):
        raise PolicyError(
            f"the trigger's policy, {settings.config}, is a file on the server's machine. "
            "Pass a copy with --config, or ask your Perforce administrator to keep it in the depot"
        )
    if settings.config and is_depot_path(settings.config) and _is_closed(server, settings.config):
        raise ClosedPolicy(
            f"the account '{server.user}' may not read the gate's policy, so p4enc cannot give the gate's verdict "
            "here. A submit is still checked. Ask your Perforce administrator for a copy with your own paths, and "
            "give it with --config. Until then, to find only destroyed text and wrong file types, "
            f"add: --config {p4enc_word(damage_policy())}"
        )
    return settings


def _is_closed(server: Server, path: str) -> bool:
    records, errors = server.attempt("protects", "-m", path)
    is_depot_hidden = any("must refer to client" in error for error in errors)
    return is_depot_hidden or any(record.get("permMax") in (b"none", b"list") for record in records)


def find_checklists(arguments: Namespace, server: Server) -> Checklists:
    settings = find_policy(arguments, server)
    return Checklists(load_from_server(server, settings.config).limited_to(settings.paths), server.traits)
