"""Seeded properties of `fix`, with real readers as oracles: Python, an XML parser and gcc."""

import ast
import random
import re
import shutil
import subprocess
from xml.dom import minidom

import pytest

from p4enc.engine.file_check import Earlier
from p4enc.model.file import File, LocalCopy
from p4enc.model.repair import Request
from p4enc.reading.reader import read_whole
from p4enc.repair.draft import Draft
from p4enc.repair.planning import plan_repair
from p4enc.text.encodings import is_valid
from support import msvc_model
from support.cpp_generator import Generator
from support.judging import checklists_for, judge, plan
from support.random_files import SCALE, random_cases

WORDS = {
    "cp932": ["表示する", "設定", "ソート", "ｶﾀｶﾅ", "①", "予定表"],
    "gbk": ["目录", "设置界面", "模式", "说", "错误", "小时"],
    "cp949": ["설정", "무기", "치", "장비합니다"],
    "cp950": ["功能", "許可", "設定畫面"],
    "cp1252": ["Café", "Größe", "it’s", "TERMINÉ\xa0!", "5 °C"],
    "cp1251": ["Привет", "Имя", "Ёж"],
}
ANY_TEXT = "rules: {non-ascii: off}"


def test_fix_never_worsens_the_verdict_and_is_done_after_one_run():
    repaired = 0
    for chance, content, name, type, checklists in random_cases(3000):
        target = chance.choice([None, None, "utf-8", "utf-8-bom", "utf-16"])
        original, first = plan(content, name, type, checklists, target)
        repaired += first.content != content
        assert first.errors <= original.errors or (original.check.is_masked and original.errors), content
        # With the new type, and with the old (unless one of them drops or adds a BOM by itself).
        for again in [first.file.type.decode(), *[type] * (type != "unicode" and first.traits.type.base != "utf8")]:
            assert plan(first.content, name, again, checklists, target)[1].content == first.content, (
                content,
                name,
                type,
                target,
            )
    assert repaired > 100


def test_a_finding_that_names_fix_is_repaired_by_that_command():
    named = 0
    for _, content, name, type, checklists in random_cases(3000):
        for finding in judge(content, name, type, checklists=checklists):
            if finding.remedy:
                named += 1
                _, draft = plan(content, name, type, checklists, *finding.remedy.request)
                left = judge(draft.content, name, draft.file.type.decode(), checklists=checklists)
                assert finding.message not in [other.message for other in left if other.line == finding.line], content
    assert named > 300


@pytest.mark.parametrize("codec", ["utf-8", "cp932", "gbk", "cp1252"])
def test_fix_keeps_the_text_and_the_program_and_leaves_no_hazard_in_a_comment(codec):
    checklists, passed = checklists_for("cjk-source", f"encoding: {codec}"), 0
    for seed in range(200 * SCALE):
        content = Generator(seed, codec).source()
        _, draft = plan(content, "a.cpp", "text", checklists)
        before, after = (version.decode(codec).removeprefix("\ufeff") for version in (content, draft.content))
        if not any("literals" in step for step in draft.steps):  # gcc and cl judge those.
            assert re.sub("[ .'’]", "", after).replace("region//", "region") == re.sub("[ .'’]", "", before)
            assert msvc_model.program(after.encode()) == msvc_model.program(before.encode())
        left = judge(draft.content, "a.cpp", checklists=checklists)
        assert not [finding for finding in left if "This comment" in finding.message], before
        passed += bool(draft.steps and not left)
    assert passed > 10


@pytest.mark.parametrize("target", ["utf-8", "utf-8-bom", "utf-16"])
def test_a_conversion_keeps_the_decoded_text_and_passes(target):
    checklists = checklists_for("default", ANY_TEXT)
    for seed in range(100 * SCALE):
        text = "名=" + "".join(random.Random(seed).choices("a \r\n表示ソ①ｱ\\", k=30))
        _, draft = plan(text.encode("cp932"), "a.txt", "text", checklists, target, "cp932", None, True)
        assert draft.content.decode("utf-16" if target == "utf-16" else "utf-8-sig") == text
        assert judge(draft.content, "a.txt", draft.file.type.decode(), checklists=checklists) == []


def conversions(name, count, make):
    """Each text that `make` gives, and what a random conversion of its file leaves."""
    checklists, converted = checklists_for("default", ANY_TEXT), 0
    for seed in range(count * SCALE):
        chance = random.Random(seed)
        codec = chance.choice(list(WORDS))
        values = [" ".join(chance.choices(WORDS[codec], k=chance.randint(1, 3))) for _ in range(chance.randint(1, 4))]
        content, stated = make(chance, codec, values)
        target = chance.choice(["utf-8", "utf-8", "utf-8-bom", "utf-16"])
        _, draft = plan(content, name, "text", checklists, target, stated)
        if draft.content != content:
            converted += 1
            yield values, draft.content
    assert converted > count * SCALE // 2


def test_lines_in_either_encoding_keep_their_text():
    def make(chance, codec, values):
        return b"".join(f"A={value}\n".encode(chance.choice([codec, codec, "utf-8"])) for value in values), codec

    for values, content in conversions("a.ini", 600, make):
        text = content.decode("utf-16" if content.startswith(b"\xff\xfe") else "utf-8-sig")
        assert text == "".join(f"A={value}\n" for value in values)


def test_destroyed_text_comes_back_as_it_was_or_stays_as_it_is():
    checklists, whole = checklists_for(entry=ANY_TEXT), 0
    for seed in range(300 * SCALE):
        chance = random.Random(seed)
        codec = chance.choice(list(WORDS))
        lines = [f"K{n}={' '.join(chance.choices(WORDS[codec], k=3))}" for n in range(chance.randint(1, 8))]
        edited = [*chance.sample(lines, chance.randint(1, len(lines))), "New=1"]
        actual = chance.choice([codec, "utf-8"])
        read_as, saved_as = chance.choice(
            [(actual, "ascii"), ("utf-8", "utf-8"), ("latin-1", "utf-8"), ("gbk", "utf-8")]
        )
        damaged = "\n".join(edited).encode(actual).decode(read_as, "replace").encode(saved_as, "replace")
        file = File(b"//depot/a.ini", b"text", b"edit", b"1", LocalCopy("a.ini", "unix"))
        earlier = read_whole(file._replace(local=None), checklists.of(file).traits, "\n".join(lines).encode(actual))
        content = plan_repair(Draft(file, damaged, checklists, Earlier((), [earlier])), Request()).draft.content
        for line, was, meant in zip(content.split(b"\n"), damaged.split(b"\n"), edited, strict=True):
            assert line in (was, meant.encode(actual), meant.encode()), (seed, line, meant)
        assert content == damaged or is_valid(content, actual) or is_valid(content, "utf-8"), seed
        whole += content in ("\n".join(edited).encode(actual), "\n".join(edited).encode())
    assert whole > 240 * SCALE


def test_python_reads_the_same_values():
    def make(chance, codec, values):
        head = chance.choice(["", "#!/usr/bin/env python\n"]) + chance.choice(
            ["# coding: {}", "# vim: fileencoding={}"]
        )
        return f"{head.format(codec)}\nvalues = {values!r}  # {values[0]}\n".encode(codec), chance.choice([None, codec])

    for values, content in conversions("a.py", 300, make):
        assert ast.literal_eval(ast.parse(content).body[0].value) == values


def test_an_xml_parser_reads_the_same_values():
    def make(chance, codec, values):
        items = "".join(f'<v n="{value}"/><!-- {value} -->\r\n' for value in values)
        return f'<?xml version="1.0" encoding="{codec}"?>\r\n<a>{items}</a>'.encode(codec), chance.choice([None, codec])

    for values, content in conversions("a.xml", 300, make):
        assert [item.getAttribute("n") for item in minidom.parseString(content).getElementsByTagName("v")] == values


@pytest.mark.skipif(not shutil.which("gcc"), reason="no gcc")
@pytest.mark.parametrize(("codec", "charset"), [("cp932", "CP932"), ("gbk", "GBK")])
def test_gcc_compiles_a_repaired_file_as_it_was_meant(tmp_path, codec, charset):
    def assembly(content, *flags):
        command = ["gcc", "-S", "-w", "-std=gnu++17", "-x", "c++", *flags, "-", "-o", "-"]
        return subprocess.run(command, input=content, capture_output=True, check=True).stdout

    checklists, repaired = checklists_for("cjk-source", f"encoding: {codec}, compiler-code-pages: 1252"), 0
    for seed in range(150 * SCALE):
        content = Generator(seed, codec).source()
        original, draft = plan(content, "a.cpp", "text", checklists, [None, "utf-8"][seed % 2])
        if original.errors and not draft.errors:
            repaired += 1
            assert assembly(draft.content) == assembly(
                content, f"-finput-charset={charset}", f"-fexec-charset={charset}"
            )
    assert repaired > 5
