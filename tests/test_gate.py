"""History, waivers, hidden paths and audits on the stand-in, with what only later servers do."""

import pytest

from p4enc.perforce.server import Login, Server
from p4enc.policy.patterns import PatternSet
from p4enc.sources import depot
from p4enc.sources.change import ChangeSource
from p4enc.sources.submission import sources_of_submitted
from support.stand_in import StandIn

BAD, OTHER = b"caf\xe9\n", b"th\xe9\n"
FORGIVING = "paths: [{match: //..., inherited: warning}, {match: //depot/skipped/..., skip: true}]"


@pytest.fixture
def server():
    server = StandIn()
    yield server
    server.stop()


@pytest.fixture
def trigger(server, p4enc, policy):
    def run(config="", *flags):
        return p4enc("trigger", "--change", 9, "-p", server.port, "-u", "p4enc", "--config", policy(config), *flags)

    return run


def resolves(path, *taken):
    record = {"depotFile": path}
    for index, (action, source, first, last) in enumerate(taken):
        fields = {"Action": action, "FromFile": source, "StartFromRev": first, "EndFromRev": last}
        record |= {f"resolve{name}{index}": value for name, value in fields.items()}
    return [record]


def made_from(server):
    source = ChangeSource(Server(Login(server.port, "p4enc")), "9", is_in_flight=True)
    [found] = source.earlier.made_from(source.listing).values()
    return [(file.path + b"#" + file.revision).decode() for file in found]


@pytest.mark.parametrize(("history", "status"), [([BAD], 0), ([OTHER], 1), ([BAD, b"ok"], 0), ([BAD + b"x", b"ok"], 1)])
def test_an_edit_inherits_from_the_last_revision_or_an_equal_one(server, trigger, history, status):
    server.submitted[b"//depot/a.txt"] = history
    server.files[b"//depot/a.txt"] = ("text", "edit", BAD)
    server.answers["fstat -Or"] = []
    assert trigger(FORGIVING).status == status


def test_the_replaced_revision_comes_first_then_merged_ones(server):
    server.submitted = {b"//d/a": [BAD, OTHER], b"//d/b": [OTHER], b"//d/c": [OTHER]}
    server.files[b"//d/a"] = ("text", "integrate", BAD)
    server.answers["fstat -Or"] = resolves("//d/a", ("merge from", "//d/b", 1, 1), ("ignored", "//d/c", 1, 1))
    assert made_from(server) == ["//d/a#2", "//d/b#1"]


def test_a_renames_source_comes_first(server):
    server.submitted = {b"//d/b": [OTHER], b"//d/c": [OTHER]}
    server.files[b"//d/a"] = ("text", "move/add", BAD)
    server.answers["fstat -Or"] = resolves("//d/a", ("merge from", "//d/b", 1, 1), ("moved from", "//d/c", 1, 1))
    assert made_from(server) == ["//d/c#1", "//d/b#1"]


def test_an_undo_inherits_from_the_revision_before_those_undone(server):
    server.submitted[b"//d/a"] = [BAD, b"ok\n", b"ok\nmore\n"]
    server.files[b"//d/a"] = ("text", "edit", BAD + b"more\n")
    server.answers["fstat -Or"] = resolves("//d/a", ("undid", "//d/a", 2, 2))
    assert made_from(server) == ["//d/a#3", "//d/a#1"]
    logged = {"depotFile": b"//d/a", "how": [[b"undid"]], "file": [[b"//d/a"]], "srev": [[b"#1"]], "erev": [[b"#2"]]}
    assert sources_of_submitted([logged]) == {b"//d/a": [(b"//d/a", b"1")]}


@pytest.mark.parametrize("is_told", [False, True])
@pytest.mark.parametrize(("folder", "status"), [("main", 0), ("skipped", 1)])
def test_populate(server, trigger, folder, status, is_told):
    for name, content in ((b"a.txt", BAD), (b"sub/b.txt", OTHER)):
        server.submitted[b"//depot/%s/%s" % (folder.encode(), name)] = [content, b"later\n"]
        server.files[b"//depot/new/" + name] = ("text", "branch", content)
    server.answers["fstat -Or"] = []
    request = ["--request", f"user-populate,-d,a%2Cb,//depot/{folder}/...#1,//depot/new/..."] * is_told
    assert trigger(FORGIVING, *request).status == status


def test_naming_a_source_proves_nothing(server, trigger):
    server.submitted[b"//depot/main/a.txt"] = [BAD + b"x"]
    server.files[b"//depot/new/a.txt"] = ("text", "branch", BAD)
    server.answers["fstat -Or"] = []
    assert trigger(FORGIVING, "--request", "user-populate,//depot/main/...,//depot/new/...").status == 1


@pytest.mark.parametrize(
    ("kind", "action", "content", "status"),
    [
        ("sparsedev", "branch", BAD, 0),
        ("sparserel", "branch", BAD, 0),
        ("sparsedev", "branch", OTHER, 1),
        ("sparsedev", "edit", BAD, 1),
        ("task", "branch", BAD, 1),
    ],
)
def test_opening_a_file_in_a_sparse_stream_is_never_refused(server, trigger, kind, action, content, status):
    server.submitted[b"//st/main/a.txt"] = [BAD, b"ok\n"]
    server.files[b"//st/dev/a.txt"] = ("text", action, content)
    server.answers["streams"] = [{"Stream": "//st/dev", "Parent": "//st/main", "Type": kind}]
    assert trigger().status == status


@pytest.mark.parametrize(
    ("user", "group", "description", "status"),
    [
        ("lead", {"group": "leads", "isUser": 1}, "p4enc-bypass: the build is down", 0),
        ("lead", {"group": "leads", "isSubGroup": 1}, "[P4ENC-BYPASS: why]", 0),
        ("lead", {"group": "leads", "isOwner": 1}, "p4enc-bypass: why", 1),
        ("lead", {"group": "others", "isUser": 1}, "p4enc-bypass: why", 1),
        ("lead", {"group": "leads", "isUser": 1}, "p4enc-bypass:\nwhy", 1),
        ("lead", {"group": "leads", "isUser": 1}, "no-p4enc-bypass: why", 1),
        ("importer", {"group": "others", "isUser": 1}, "Import", 0),
    ],
)
def test_waivers(server, trigger, user, group, description, status):
    server.files[b"//depot/a.txt"] = ("text", "add", BAD)
    form = {"User": user, "Client": "ws", "Status": "pending", "Description": description}
    server.answers |= {"change": [form], "groups": [group]}
    assert trigger("bypass: {groups: leads}\nexempt-users: importer").status == status


@pytest.mark.parametrize(
    ("lines", "config", "status"),
    [
        (["read * //..."], "", 0),
        (["read * //depot/..."], "", 2),
        (["read * //...", "list * -//depot/secret/..."], "", 2),
        (["read * //...", "list * -//depot/secret/..."], "paths: [{match: //depot/secret/..., skip: true}]", 0),
        (["read * //...", "list * -//depot/secret/...", "read * //depot/..."], "", 0),
        (["read * //...", "=write * -//depot/secret/..."], "", 0),
        (["read * //...", "list 10.0.0.0/8 -//depot/secret/..."], "", 0),
        (["read * //...", "list 127.0.* -//depot/secret/..."], "", 2),
        (["read 10.0.0.5,127.0.0.1 //..."], "", 0),
        (["read 10.0.0.5,[::1] //..."], "", 2),
        (["read * //...", "list 10.0.0.5,127.0.0.0/8 -//depot/secret/..."], "", 2),
    ],
)
def test_a_checked_path_must_not_be_hidden(server, trigger, lines, config, status):
    server.files[b"//depot/a.txt"] = ("text", "add", b"ok\n")
    server.answers["info"] = [{"clientAddress": "127.0.0.1"}]
    server.answers["protects"] = [
        {"perm": level, "host": host, "depotFile": path.lstrip("-"), **({"unmap": ""} if path[0] == "-" else {})}
        for level, host, path in map(str.split, lines)
    ]
    assert trigger(config).status == status


@pytest.mark.parametrize(
    ("said", "advice"),
    [
        ("Too much memory used (over 100M); see 'p4 help maxmemory'.", "and MaxMemory"),
        ("Multi factor authentication required! Run 'p4 login2'.", "AuthMethod"),
        ("Your password has expired, please change your password.", "(p4 passwd)"),
    ],
)
def test_what_a_later_server_says_gets_advice(server, trigger, said, advice):
    server.answers["files"] = said
    run = trigger()
    assert (run.status, advice in run.out) == (2, True)


@pytest.mark.parametrize(("fields", "status"), [({"shelved": "", "stream": "//st/main"}, 0), ({"shelved": ""}, 2)])
def test_a_shelf_of_only_a_stream_spec_has_nothing_to_refuse(server, p4enc, fields, status):
    server.answers["describe -s -S"] = [{"change": 9, "status": "pending", **fields}]
    assert p4enc("change", 9, "-p", server.port, "-u", "p4enc").status == status


@pytest.mark.parametrize("command", [["doctor"], ["install", "--create-account", "--write"]])
def test_a_server_that_allows_no_triggers(server, p4enc, command):
    server.answers["triggers"] = 'The command "triggers" is not allowed in Helix Core Cloud.'
    run = p4enc(*command, "-p", server.port, "-u", "admin")
    assert (run.status, "allows no triggers" in run.err, "docs/ci.md" in run.err) == (2, True, True)


@pytest.mark.parametrize("batch_size", [3, 10_000])
@pytest.mark.parametrize(("path", "checked", "errors"), [("//...", 16, 8), ("//depot/....txt", 12, 4)])
def test_an_audit_reads_each_file_once(server, p4enc, monkeypatch, batch_size, path, checked, errors):
    monkeypatch.setattr(depot, "BATCH_SIZE", batch_size)
    server.submitted = {b"//depot/%d/%d/a%d.txt" % (n % 2, n % 3, n): [BAD, BAD if n < 4 else b"ok"] for n in range(12)}
    server.submitted |= {b"//depot/f%d.ini" % n: [BAD] for n in range(4)}
    report = p4enc("audit", path, "-p", server.port, "-u", "p4enc", "--format", "json").json
    assert (report["checked"], report["errors"], report["unchecked"]) == (checked, errors, [])


@pytest.mark.parametrize(
    ("path", "ignore_case", "matches"),
    [
        ("//d/外部/表/a".encode("cp932"), False, True),
        ("//d/外部/表/a".encode("cp932").replace(b"\\", b"/"), False, True),
        ("//d/外部/表/a".encode("cp932").lower(), True, True),
        ("//d/外部/表/a".encode("cp932").lower(), False, False),
        ("//d/内部/表/a".encode("cp932"), False, False),
    ],
)
def test_a_pattern_matches_its_spelling_in_a_code_page(path, ignore_case, matches):
    assert PatternSet(["//d/外部/表/...".encode()], ignore_case).matching(path, b"") == matches
