"""What the tests of install and doctor share."""

import os
import re
from pathlib import Path

from support.p4d import BOT, PASSWORD, Workspace
from support.platforms import typed_words

READ_ONLY = (f"list user {BOT} * -//...", f"read user {BOT} * //...")


def table(ws, command="triggers"):
    """Without the digest of doctor's secret, which is random."""
    return [re.sub("[0-9a-f]{32}", "X", line) for line in exact_table(ws, command)]


def exact_table(ws, command="triggers"):
    parts = ws.p4.run(command, "-o", tagged=False)
    body = max(parts, key=len).decode().rpartition(":\n")[2]
    return [line.strip() for line in body.strip().splitlines()]


def state(ws):
    """All that install may change."""
    tables = [table(ws, command) for command in ("triggers", "protect", "typemap")]
    lists = {"users": "User", "groups": "group", "clients": "client", "changes": "change"}
    names = [sorted(record[field] for record in ws.run(command)) for command, field in lists.items()]
    return tables, names, {record["name"]: record["value"] for record in ws.run("property", "-l")}


def require_tickets(ws, *others):
    """Security level 3. At that level `p4 passwd` saves nothing in the registry, and only its passwords count."""
    ws.run("configure", "set", "security=3")
    for p4 in (ws.p4, *others):
        p4.disconnect()
        p4.connect()
        p4.run("passwd", input=[PASSWORD, PASSWORD])
        p4.run("login", input=PASSWORD)


def ssl_workspace(start_server, tmp_path):
    # Servers as old as 2015.1 speak only TLS 1.0.
    (tmp_path / os.environ["P4CONFIG"]).write_text("ssl.client.tls.version.min=10\n")
    server = start_server(ssl=True)
    admin = server.connect()
    admin.run("trust", "-y")
    return Workspace(server, p4=admin)


def roll_back(ws, output):
    """Runs the p4 commands that install printed."""
    for line in output.partition("To undo this run")[2].splitlines()[1:]:
        words = typed_words(line)
        assert words[:5] == ["p4", "-p", ws.server.port, "-u", ws.user]
        if "<" in words:
            ws.p4.run(*words[5:-2], input=Path(words[-1]).read_text("utf-8"))
        else:
            ws.run(*words[5:])
