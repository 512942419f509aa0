"""What the project ships beside its code must agree with the code."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from p4enc.commands.explain import kinds_page, rule_reference
from p4enc.model import limits
from p4enc.rules import RULE_NAMES, rule_named
from support.p4d import BOT, Workspace

ROOT = Path(__file__).resolve().parent.parent


def test_the_readmes_demonstration(p4enc, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert "p4enc check --config fixtures/p4enc.yaml fixtures" in (ROOT / "README.md").read_text("utf-8")
    run = p4enc("check", "--config", "fixtures/p4enc.yaml", "fixtures", "--format", "json")
    assert [place[:3] for place in run.places] == [
        ("fixtures/Config/Game.ini", 2, "non-ascii"),
        ("fixtures/Localization/Menu.int", 3, "bad-utf16"),
        ("fixtures/ShiftJis/Door.cpp", 5, "backslash-trail"),
        ("fixtures/ShiftJis/Door.cpp", 7, "backslash-trail"),
        ("fixtures/Utf8/Save.cpp", 3, "swallowed-newline"),
        ("fixtures/Utf8/Save.cpp", 5, "swallowed-byte"),
    ]


def test_the_rule_reference_is_current():
    assert (ROOT / "docs/rules.md").read_text("utf-8") == rule_reference(), "run: p4enc explain --all > docs/rules.md"


def test_each_limit_has_its_figure_in_the_docs():
    page = (ROOT / "docs/limits.md").read_text("utf-8")
    # The page gives the first in findings, and the others are part of a method that other pages describe.
    elsewhere = {"MAX_REPAIR_WORK", "IN_MEMORY", "MAX_REVISIONS"}
    figures = re.findall(r"(\d[\d,]*)(?: ([KM])iB)?", page)
    stated = {int(digits.replace(",", "")) << {"": 0, "K": 10, "M": 20}[unit] for digits, unit in figures}
    in_force = {name: value for name, value in vars(limits).items() if re.fullmatch("[A-Z][A-Z_]+", name)}
    assert {name for name, value in in_force.items() if value not in stated} <= elsewhere < set(in_force)


@pytest.mark.parametrize("name", RULE_NAMES)
def test_each_rule_page_has_the_same_headings(name):
    assert re.findall("^### (.*)", rule_named(name).page, re.MULTILINE) == [
        "Files",
        "Why it matters",
        "Example",
        "How to fix it",
    ]


def anchors_of(page):
    headings = re.findall("^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_in_the_docs_lead_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("benchmarks/*.md")]
    links = [
        (page.parent / (name or page.name), anchor)
        for page in pages
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8"))
    ]
    assert len(links) > 10
    assert [target for target, _ in links if not target.exists()] == []
    assert [(target, anchor) for target, anchor in links if anchor and anchor not in anchors_of(target)] == []


def test_the_p4v_tools_check_repair_and_undo(p4enc, ws):
    values = {"$p": ws.server.port, "$u": ws.user, "$c": ws.name, "%p": "default"}
    check, repair, undo = (
        [values.get(word, word) for word in arguments.text.split()]
        for arguments in ElementTree.parse(ROOT / "deploy/p4v-custom-tools.xml").iter("Arguments")
    )
    ws.add("a.cpp", "// It’s open.\n".encode())
    assert [p4enc(*tool).status for tool in (check, repair, check, undo, check)] == [1, 0, 0, 0, 1]


def test_the_windows_folder_leaves_out_nothing_that_p4enc_imports():
    excludes = re.search(r'excludes=\[(.*"ssl".*)\]', (ROOT / "deploy/windows-folder.spec").read_text("utf-8"))[1]
    source = "".join(path.read_text("utf-8") for path in ROOT.glob("triggers/**/*.py"))
    imported = set(re.findall(r"^ *(?:import|from) (\w+)", source, re.MULTILINE))
    assert "yaml" in imported and imported.isdisjoint(re.findall(r'"(\w+)"', excludes))


@pytest.fixture
def p4v_tools(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    return tmp_path / ".p4qt/customtools.xml"


def tool_names(location):
    return [name.text for name in ElementTree.parse(location).iter("Name")]


def test_p4v_gets_tools_that_name_this_program(p4enc, p4v_tools):
    assert p4enc("p4v").status == 0
    assert tool_names(p4v_tools) == ["Check (p4enc)", "Repair (p4enc)", "Undo repair (p4enc)"]
    assert all(Path(command.text).is_file() for command in ElementTree.parse(p4v_tools).iter("Command"))


def test_p4v_keeps_other_tools_and_loses_our_old_ones(p4enc, p4v_tools):
    mine, old = (
        f"<CustomToolDef><Definition><Name>{name}</Name></Definition></CustomToolDef>"
        for name in ("開く &amp; 閉じる", "Check encodings (p4enc)")
    )
    menu = f"<CustomToolFolder><Name>More</Name><CustomToolDefList>{old}{mine}</CustomToolDefList></CustomToolFolder>"
    p4v_tools.parent.mkdir()
    p4v_tools.write_text(f"<CustomToolDefList>{mine}{menu}</CustomToolDefList>", "utf-8-sig")
    others = ["開く & 閉じる", "More", "開く & 閉じる"]
    assert (p4enc("p4v").status, p4enc("p4v").status) == (0, 0)
    assert tool_names(p4v_tools) == [*others, "Check (p4enc)", "Repair (p4enc)", "Undo repair (p4enc)"]
    assert (p4enc("p4v", "--remove").status, tool_names(p4v_tools)) == (0, others)


def test_p4vs_damaged_list_is_left_alone(p4enc, p4v_tools):
    p4v_tools.parent.mkdir()
    p4v_tools.write_bytes(b"<CustomToolDefList><Cus")
    run = p4enc("p4v")
    assert (run.status, "is damaged" in run.err, p4v_tools.read_bytes()) == (2, True, b"<CustomToolDefList><Cus")


@pytest.mark.parametrize("preset", ["default", "cjk-source", "utf8", "ue3", "ue5", "sci11"])
def test_each_example_installs_with_the_deployed_forms_and_agrees_with_its_typemap(p4enc, ws, preset):
    def form(name):
        return (ROOT / "deploy" / name).read_text()

    ws.commit({"admin/p4enc.yaml": (ROOT / f"config/{preset}.yaml").read_bytes()})
    ws.p4.run("user", "-f", "-i", input=form("user.txt"))
    ws.save("group", form("group.txt"))
    ws.save("typemap", form(f"typemap-{re.sub('cjk-source|utf8', 'default', preset)}.txt"))
    ws.protect(*form("protections.txt").partition("Protections:")[2].strip().split("\n\t"))
    for name in ("triggers-windows.txt", "triggers.txt"):
        ws.save("triggers", form(name))
    flags = ["--trigger-user", BOT, "--config", "//depot/admin/p4enc.yaml", "--reset", "--write"]
    run = p4enc("install", *ws.flags, *flags)
    assert run.status == 0
    assert [line for line in run.out.splitlines() if line.startswith("warn") and "patterns" not in line] == []
    developer = Workspace(ws.server, "dev-ws", "dev")
    developer.run("sync")
    developer.edit("admin/p4enc.yaml", b"extends: none\n")
    assert "no permission" in developer.submit().output.lower()


def test_the_page_of_kinds_is_up_to_date():
    assert (ROOT / "docs/kinds.md").read_text("utf-8") == kinds_page(), "run: p4enc explain kinds > docs/kinds.md"
