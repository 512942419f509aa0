"""Which findings an edited line inherits."""

import pytest

from p4enc.policy.checklists import Checklists
from p4enc.policy.loading import load_policy
from p4enc.reading.traits import ServerTraits
from support.memory_depot import MemoryDepot


def verdict(preset, name, new, *older):
    """The lines with errors, and the rules that only warn because their findings are old."""
    text = f"paths: [{{match: //..., inherited: warning, extends: {preset}}}]".encode()
    depot = MemoryDepot()
    depot.open(name, new, *(depot.revision(name, each) for each in older))
    tally, findings = depot.check(Checklists(load_policy("//p.yaml", lambda _: text), ServerTraits()))
    assert not tally.unchecked
    errors = [each.line for each in findings if each.severity == "error"]
    return errors, {each.rule for each in findings if each.is_inherited}


LINES = {
    "non-ascii": ("default", "a.cs", 'Draw(1, "Wait…");\n'.encode()),
    "invalid-encoding": ("utf8", "a.lua", 'Draw(1, "待機表示", 1)\n'.encode("cp932")),
    "garbled-text": ("utf8", "a.cs", 'Draw(1, "Waitâ€¦");\n'.encode()),
    "bidi-control": ("utf8", "a.cs", 'Draw(1, "\u202eWait");\n'.encode()),
    "stray-character": ("utf8", "a.cpp", "int a = 1;\u00a0int b = 1;\n".encode()),
    "tool-misread": ("utf8", "a.ps1", 'Draw 1 "Wait…"\n'.encode()),
    "engine-misread": ("ue5", "a.ini", b'Key1="Caf\xe9"\n'),
    "outside-bmp": ("utf8, rules: {outside-bmp: error}", "a.cs", 'Draw(1, "😀");\n'.encode()),
    "undrawable-text": ("sci11", "a.sc", '(Print 1 "待")\n'.encode()),
    "garbled-literal": ("utf8", "a.cpp", 'void f() { Draw(1, L"Café au lait"); }\n'.encode()),
    "swallowed-byte": ("utf8", "a.cpp", 'void f() { Draw(1, "Wait…"); }\n'.encode()),
    "swallowed-newline": ("utf8", "a.cpp", "int a = 1;  // 終了\nint b;\n".encode()),
    "backslash-trail": ("cjk-source", "a.cpp", "int a = 1;  // 可能\nint b;\n".encode("cp932")),
}


@pytest.mark.parametrize("rule", LINES)
def test_old_text_on_an_edited_line_is_old_and_a_copy_of_it_is_new(rule):
    preset, name, old = LINES[rule]
    edited = old.replace(b"1", b"22")
    errors, inherited = verdict(preset, name, edited, old)
    assert (errors, rule in inherited) == ([], True)
    assert verdict(preset, name, edited + edited, old)[0]


@pytest.mark.parametrize(
    ("old", "new", "errors"),
    [
        ('f("café", "naïve");', 'f("café",\n"naïve");', []),
        ('f("café",\n"naïve");', 'f("naïve", "café");', []),
        ('f("café", "naïve");', 'g("naïve");', []),
        ('f("café");', '// f("café");', []),
        ('// f("café");', 'f("café");', [1]),
        ('f("café");', 'f("thé");', [1]),
        ('f("café");', 'f("café", "thé");', [1]),
        ('f("café");', 'f("café", "café");', [1]),
        ('f("café");', 'g("café");\nf("café");', [1]),
        ("\ufeffusing System;", "\ufeff// Title\nusing System;", []),
        ('\ufeff"key","en"', "\ufeffkey,en", []),
        ("\ufeffÄrger = 1;", "Ärger = 2;", []),
        ("\ufeffusing System;", "\ufeffusing Café;", [1]),
        ("\ufeffusing System;\n// café", "\ufeff// café", []),
        ("/* é */ f(); // café", '/* é */ f("café");', [1]),
        ('f("é");\n// café', 'f("é"); // café', []),
        ("using Café;", "\ufeffusing Café;", [1]),
    ],
)
def test_each_old_word_excuses_one(old, new, errors):
    assert verdict("default", "a.cs", new.encode(), old.encode())[0] == errors


def test_a_word_that_both_sides_of_a_merge_have_excuses_one():
    new, ours, theirs = (text.encode() for text in ("c é\nd é\n", "a é\n", "b é\n"))
    assert verdict("default", "a.txt", new, ours, theirs)[0] == [2]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("// 終了\n\nint b;\n", "// 終了\nint b;\n"),
        ("// 終了\nint b;\n", "/* 1 */ // 終了\nint c;\n"),
        ('auto a = "é";\n', 'auto a = L"é";\n'),
        ('#if 0\nauto a = L"é";\n#endif\n', 'auto a = L"é";\n'),
    ],
)
def test_an_edit_that_makes_old_text_harmful_is_new(old, new):
    assert verdict("utf8", "a.cpp", new.encode(), old.encode())[0]


def test_repairing_a_finding_does_not_make_the_one_behind_it_new():
    old, repaired = "#pragma region 初期化\n", "#pragma region // 初期化\n"
    assert verdict("default", "a.cpp", old.encode(), old.encode()) == ([], {"stray-character"})
    assert verdict("default", "a.cpp", repaired.encode(), old.encode()) == ([], {"non-ascii"})


def test_a_finding_that_is_still_behind_another_excuses_no_copy():
    old = "#pragma region 初期化\n"
    assert verdict("default", "a.cpp", f"{old}// 初期化\n".encode(), old.encode())[0] == [2]


def test_a_line_of_several_megabytes_hands_down_too():
    old = "café ".encode() * 500_000
    assert verdict("default", "a.txt", old + b"\nmore\n", old)[0] == []
