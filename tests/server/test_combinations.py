"""Every checking command, on every kind of server."""

import pytest

from support.p4d import REQUEST, Workspace

CONFIG = ["--config", "//depot/p4enc.yaml"]
BAD = "f();\n// it’s\n".encode()


@pytest.mark.parametrize("talkative", [False, True], ids=["alone", "other triggers"])
@pytest.mark.parametrize("ignore_case", [False, True], ids=["case-sensitive", "case-insensitive"])
@pytest.mark.parametrize("unicode", [False, True], ids=["plain", "unicode"])
def test_every_command(start_server, p4enc, policy, unicode, ignore_case, talkative):
    ws = Workspace(start_server(unicode=unicode, ignore_case=ignore_case))
    rules = "paths: [{match: //..., inherited: warning}, {match: //depot/LIB/..., skip: true}]"
    ws.commit({"p4enc.yaml": rules.encode(), "old/日本.cpp": BAD, "lib/a.cpp": BAD})
    if talkative:
        ws.add_talkative_triggers()
    ws.set_trigger(f"{' '.join(CONFIG)} --log {ws.root}/../log {REQUEST}")

    def errors(*words):
        run = p4enc(*words, "--format", "json")
        assert (run.json["unchecked"], run.status) == ([], 1)
        return [(path, line) for path, line, _, severity in run.places if severity == "error"]

    in_lib = [] if ignore_case else [("//depot/lib/a.cpp", 2)]
    assert errors("audit", "//depot/...", *CONFIG, *ws.flags) == [*in_lib, ("//depot/old/日本.cpp", 2)]
    assert f"skip: {str(ignore_case).lower()}" in p4enc("explain", "//depot/lib/a.cpp", *CONFIG, *ws.flags).out

    ws.add("語.cpp", BAD)
    ws.run("edit", "old/日本.cpp")
    ws.run("move", "old/日本.cpp", "old/moved.cpp")
    new, local_policy = [("//depot/語.cpp", 2)], ["--config", policy(rules)]
    assert [line for _, line in errors("check", ws.root / "語.cpp", *local_policy)] == [2]
    for config in (CONFIG, local_policy):
        assert errors("precheck", "--client", ws.name, *config, *ws.flags) == new
    change = ws.shelve()
    assert errors("change", change, *CONFIG, *ws.flags) == new
    ws.run("shelve", "-d", "-c", change)
    refusal = ws.submit("-c", change)
    assert (refusal.accepted, ".cpp:2:6: error non-ascii" in refusal.output) == (False, True)

    assert p4enc("fix", "--write", "//depot/語.cpp", "--client", ws.name, *CONFIG, *ws.flags).status == 0
    assert ws.submit("-c", change).accepted
    assert ws.attempt("populate", "-d", "Branch", "//depot/old/...", "//depot/new/...").accepted
    assert p4enc("change", f"{change},now", *CONFIG, *ws.flags).status == 0
