"""Seeded properties. P4ENC_FUZZ_SCALE multiplies the number of cases."""

import contextlib
import random
import re

import P4
import pytest

from p4enc.model.file import extension_of
from p4enc.perforce.wildcards import cover
from p4enc.policy.patterns import Pattern, PatternSet
from p4enc.reading import reader
from p4enc.rules import RULE_NAMES
from p4enc.syntax.c_lexer import Lexer
from p4enc.targets.sci import DamagedFont, read_font
from p4enc.text import sniffing
from support.fonts import font_file
from support.judging import checklists_for, judge
from support.random_files import FRAGMENTS, SCALE, random_cases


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
    assert sorted({*rules, "lost-text", "changed-encoding"}) == RULE_NAMES  # Those need a history.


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
        assert [finding[:6] for finding in judge(content, type=type, checklists=checklists)] == [
            finding[:6] for finding in whole
        ], text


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
