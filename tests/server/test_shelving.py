"""The shelve-commit line warns, and never refuses."""


def test_a_shelf_is_warned_of_but_never_refused(ws):
    ws.set_trigger("--warn-only --shelved", event="shelve-commit")
    ws.add("a.txt", b"\xe9\n")
    change = ws.number()
    warned = ws.attempt("shelve", "-c", change)
    assert warned.accepted
    assert f"change {change} is shelved, but it has 1 error" in warned.output
    assert "//depot/a.txt:1:1: error non-ascii" in warned.output
    ws.write("a.txt", b"ok\n")
    assert "p4enc" not in ws.attempt("shelve", "-f", "-c", change).output
    ws.set_trigger("--warn-only --shelved --config /missing.yaml", event="shelve-commit")
    failed = ws.attempt("shelve", "-f", "-c", change)
    assert (failed.accepted, "is shelved, but p4enc could not check it" in failed.output) == (True, True)
