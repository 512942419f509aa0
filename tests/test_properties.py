"""Seeded properties. P4ENC_FUZZ_SCALE multiplies the number of cases."""

import contextlib
import os
import random
import re

import P4
import pytest

from p4enc.engine.repair.draft import Draft
from p4enc.engine.repair.planning import plan_repair
from p4enc.model.file import File, LocalCopy
from p4enc.model.paths import extension_of
from p4enc.perforce.wildcards import cover
from p4enc.policy.patterns import Pattern, PatternSet
from p4enc.reading import reader
from p4enc.syntax.c_lexer import Lexer
from p4enc.targets.sci.font import DamagedFont, read_font
from p4enc.text import sniffing
from p4enc.text.sniffing import wide_by_bom
from support import msvc_model
from support.cpp_generator import Generator
from support.fonts import font_file
from support.judging import checklists_for, judge

SCALE = int(os.environ.get("P4ENC_FUZZ_SCALE", "1"))
FRAGMENTS = [
    *(
        b"\n",
        b"\r\n",
        b"\r",
        b" ",
        b"a",
        b"1",
        b"\0",
        b"\x1a",
        b"\xff\xfe",
        b"\xfe\xff",
        b"\xef\xbb\xbf",
        b"\xed\xa0\x80",
    ),
    *(b"//", b"/*", b"*/", b'"', b"'", b"\\", b"%", b'R"(', b')"', b'R"x(', b";", b"{", b"(", b")", b"\\\n"),
    *(
        b"#if 0\n",
        b"#endif\n",
        b"#else\n",
        b"#pragma region ",
        b"#include ",
        b"#define A ",
        b"\x95\\",
        b"\xe9",
        b"\x81",
    ),
    *(text.encode() for text in ("中", "あ", "’", "😀", "\u202e", "ș", "\u0a0d", "ω")),
]
POLICIES = [
    ("default", ""),
    ("default", "encoding: utf-8, rules: {missing-bom: error, outside-bmp: error}"),
    ("cjk-source", ""),
    ("cjk-source", "encoding: cp932"),
    ("cjk-source", "encoding: gb18030, compiler-code-pages: 932"),
    ("cjk-source", "encoding: euc-jp, compiler-code-pages: [936, 65001]"),
    ("cjk-source", "encoding: ascii"),
    ("ue3", ""),
    ("ue3", "encoding: cp949"),
    ("ue5", ""),
    ("sci11", ""),
    ("sci11", "utf8-text: never, case-map: cp1252, encoding: cp932"),
    ("sci11", "utf8-text: never, case-map: cp1252"),
]
NAMES = ["a.cpp", "a.cpp", "a.cpp", "a.int", "a.uc", "a.usf", "a.sc", "a.txt", "a.ini"]
TYPES = ["text", "text", "text", "binary", "utf16", "utf8", "unicode"]


def random_cases(count):
    checklists = [checklists_for(*policy) for policy in POLICIES]
    for seed in range(count * SCALE):
        chance = random.Random(seed)
        content = b"".join(chance.choices(FRAGMENTS, k=chance.randint(0, 25)))
        if chance.random() < 0.1:
            content = chance.randbytes(chance.randint(0, 40))
        elif chance.random() < 0.2:
            content = content.decode("utf-8", "ignore").encode(chance.choice(["utf-16", "utf-16-be", "utf-32"]))
        yield chance, content, chance.choice(NAMES), chance.choice(TYPES), chance.choice(checklists)


def test_no_bytes_crash_a_rule_and_chunking_never_changes_findings(monkeypatch):
    monkeypatch.setattr(sniffing, "HEAD_SIZE", 16)  # Or these small files would be held back whole.
    rules = set()
    for chance, content, name, type, checklists in random_cases(6000):
        options = {"checklists": checklists, "stored": chance.random() < 0.5}
        whole = judge(content, name, type, **options)
        cuts = sorted(chance.choices(range(len(content) + 1), k=4))
        pieces = [content[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
        assert judge(pieces, name, type, **options) == whole, content
        rules.update(finding.rule for finding in whole)
    assert len(rules) == 15


@pytest.mark.parametrize(("codec", "type"), [("utf-8", "text"), ("cp932", "text"), ("utf-16", "utf16")])
def test_block_edges_never_move_a_finding(monkeypatch, codec, type):
    entry = f"rules: {{outside-bmp: error}}, encoding: {codec}"
    checklists = checklists_for("default", entry)
    for seed in range(300 * SCALE):
        chance = random.Random(seed)
        text = "A=1\n" + "".join(chance.choices(["a", "bcdefgh", "\n", "\r\n", "\r", "表", "あ", "😀"], k=40))
        content = text.encode(codec, "ignore")
        monkeypatch.setattr(reader, "BLOCK_SIZE", 1 << 20)
        whole = judge(content, type=type, checklists=checklists)
        monkeypatch.setattr(reader, "BLOCK_SIZE", chance.randint(5, 20))
        assert judge(content, type=type, checklists=checklists) == whole, text


def draft_of(content, name, type, checklists):
    return Draft(File(b"//depot/" + name.encode(), type.encode(), local=LocalCopy(name, "win")), content, checklists)


def test_fix_never_adds_an_error_and_is_done_after_one_run():
    repaired = 0
    for chance, content, name, type, checklists in random_cases(3000):
        target = chance.choice([None, None, "utf-8", "utf-8-bom", "utf-16"])
        original = draft_of(content, name, type, checklists)
        first = plan_repair(original, target, None).draft
        repaired += first.content != content
        if not {"bad-utf16", "wrong-type", "engine-misread"} & original.errors.keys() and not wide_by_bom(content):
            assert first.errors.keys() <= original.errors.keys(), content
        # With the new type, and with the old (but not `unicode`, which drops a BOM that was added).
        for again in [first.file.type.decode(), *[type] * (type != "unicode")]:
            assert (
                plan_repair(draft_of(first.content, name, again, checklists), target, None).draft.content
                == first.content
            ), (content, name, type, target)
    assert repaired > 100


@pytest.mark.parametrize("codec", ["utf-8", "cp932", "gbk", "cp1252"])
def test_fix_keeps_the_text_and_the_program_and_leaves_no_hazard_in_a_comment(codec):
    checklists, passed = checklists_for("cjk-source", f"encoding: {codec}"), 0
    for seed in range(200 * SCALE):
        content = Generator(seed, codec).source()
        draft = plan_repair(draft_of(content, "a.cpp", "text", checklists), None, None).draft
        before, after = (version.decode(codec).removeprefix("\ufeff") for version in (content, draft.content))
        assert re.sub("[ .'’]", "", after) == re.sub("[ .'’]", "", before)
        assert msvc_model.program(after.encode()) == msvc_model.program(before.encode())
        left = judge(draft.content, "a.cpp", checklists=checklists)
        assert not [finding for finding in left if finding.message.startswith("this comment")], before
        passed += bool(draft.steps and not left)
    assert passed > 10


@pytest.mark.parametrize("target", ["utf-8", "utf-8-bom", "utf-16"])
def test_a_conversion_keeps_the_decoded_text_and_passes(target):
    checklists = checklists_for("default", "encoding: cp932, rules: {non-ascii: off}")
    for seed in range(100 * SCALE):
        text = "名=" + "".join(random.Random(seed).choices("a \r\n表示ソ①ｱ\\", k=30))
        draft = plan_repair(draft_of(text.encode("cp932"), "a.txt", "text", checklists), target, "cp932").draft
        assert draft.content.decode("utf-16" if target == "utf-16" else "utf-8-sig") == text
        assert judge(draft.content, "a.txt", draft.file.type.decode(), checklists=checklists) == []


def test_no_bytes_crash_the_font_reader():
    outcomes = set()
    for seed in range(2000 * SCALE):
        chance = random.Random(seed)
        font = bytearray(font_file(chance.randint(1, 12)))
        for _ in range(chance.randint(0, 3)):
            font[chance.randrange(len(font))] = chance.randrange(256)
        outcome = "damaged"
        with contextlib.suppress(DamagedFont):
            parsed = read_font(bytes(font[: chance.choice([None, chance.randrange(len(font))])]))
            outcome = parsed.blank_slots <= set(parsed.slots)
        outcomes.add(outcome)
    assert outcomes == {"damaged", True}


def random_path(chance):
    return "//d/" + "/".join(
        "".join(chance.choices(["a", "b", ".c", "%40"], k=chance.randint(1, 3))) for _ in range(chance.randint(1, 3))
    )


def test_the_matcher_agrees_with_p4_map():
    matches = 0
    for seed in range(400 * SCALE):
        chance = random.Random(seed)
        texts = []
        for _ in range(4):
            literals = [chance.choice(["a", "b", "/", ".c", "a/", "/b", "%40"]) for _ in range(chance.randint(1, 4))]
            wildcards = [chance.choice(["...", "*", f"%%{number + 1}"]) for number in range(len(literals))]
            text = "//d/" + "".join(map("".join, zip(wildcards, literals, strict=True)))
            texts.append(text + chance.choice(["", "...", "*"]))
        patterns, maps = PatternSet([text.encode() for text in texts]), [P4.Map(text) for text in texts]
        for path in (random_path(chance) for _ in range(30)):
            expected = sum(bool(view.includes(path)) << index for index, view in enumerate(maps))
            assert patterns.matching(path.encode(), extension_of(path.encode())) == expected, (texts, path)
            matches += bool(expected)
    assert matches > 1000


def test_wildcards_cover_each_wanted_file_once_and_nothing_else():
    for seed in range(500 * SCALE):
        chance = random.Random(seed)
        paths = sorted({random_path(chance) + chance.choice(["", ".", "é"]) for _ in range(chance.randint(2, 40))})
        wanted = chance.sample(paths, chance.randint(1, len(paths)))
        patterns = [Pattern(text.encode()) for text in cover(wanted, dict.fromkeys(set(paths) - set(wanted), 1))]
        assert sorted(path for pattern in patterns for path in paths if pattern.matches(path.encode())) == sorted(
            wanted
        )


def test_skipping_ahead_finds_the_same_tokens_as_lexing_each_in_turn():
    for seed in range(3000 * SCALE):
        chance = random.Random(seed)
        text = re.sub(
            rb"\r(?!\n)", b"\n", b"".join(chance.choices([*FRAGMENTS, b"/", b"*", b"\n", b"/*", b"*/"], k=30))
        )
        tokens, plain = [], Lexer(text)
        while len(tokens) < len(text):
            token = plain.token_from(len(tokens))
            tokens += [token] * (token.end - token.start)
        lexer = Lexer(text)
        offsets = [offset for offset, byte in enumerate(text) if byte > 127 and chance.random() < 0.3]
        assert [lexer.token_at(offset) for offset in offsets] == [tokens[offset] for offset in offsets], text
