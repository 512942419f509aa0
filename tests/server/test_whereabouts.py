"""Where the files of a change in flight are, which decides the repair commands that a refusal prints."""

import sys

import pytest

from support.p4d import Workspace, start_edge

PROBE = """
import sys
from p4enc.perforce.server import Login, Server
from p4enc.sources.change import ChangeSource
source = ChangeSource(Server(Login(sys.argv[1], "p4enc")), sys.argv[2], True)
print(f"<{source.whereabouts.name}>")
sys.exit(1)
"""


@pytest.mark.parametrize("place", ["one server", "the edge", "the commit server"])
def test_whereabouts_in_flight(ws, start_server, tmp_path, place):
    ws.commit({"old/a.txt": b"a\n"})
    (tmp_path / "probe.py").write_text(PROBE)
    command = f"{sys.executable} {tmp_path}/probe.py %serverport% %change%"
    events = ["change-content", *["edge-content"] * (place == "the edge")]
    ws.table("triggers", "Triggers", *(f'{event} {event} //... "{command}"' for event in events))
    if place != "one server":
        ws = Workspace(start_edge(start_server, ws), "on-edge")

    def said(outcome):
        return outcome.output.partition("<")[2].partition(">")[0] or outcome.output

    ws.add("b.txt", b"b\n")
    refusal = ws.submit()
    seen = [said(refusal)]
    ws.run("shelve", *["-p"] * (place != "one server"), "-c", refusal.change)
    ws.run("revert", "//...")
    seen.append(said(ws.submit("-e", refusal.change)))
    seen.append(said(ws.attempt("populate", "//depot/old/...", "//depot/new/...")))
    assert seen == ["OPENED", "SHELVED", "POPULATED"]
