"""Seeded files made of awkward fragments. P4ENC_FUZZ_SCALE multiplies the number of cases."""

import os
import random

from support.judging import checklists_for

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
        b"# coding: cp932\n",
        b"chcp 936\n",
        b"a\0b\0c\0\n\0",
        b"// p4enc: allow invalid-encoding -- why",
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
    ("cjk-source", "encoding: cp932, rules: {outside-code-page: warning}"),
    ("cjk-source", "encoding: gb18030, compiler-code-pages: 932"),
    ("cjk-source", "encoding: euc-jp, compiler-code-pages: [936, 65001]"),
    ("cjk-source", "encoding: ascii"),
    ("ue3", ""),
    ("ue3", "encoding: cp949"),
    ("ue5", ""),
    ("utf8", "allow-inline: true, rules: {stored-crlf: error}"),
    ("sci11", ""),
    ("sci11", "utf8-text: never, case-map: cp1252, encoding: cp932"),
    ("sci11", "utf8-text: never, case-map: cp1252"),
]
NAMES = [
    "a.cpp",
    "a.cpp",
    "a.cpp",
    "a.int",
    "a.uc",
    "a.usf",
    "a.sc",
    "a.txt",
    "a.ini",
    "a.py",
    "a.bat",
    "a.ps1",
    "a.xml",
    "a.hlsl",
    "é.txt",
]
TYPES = ["text", "text", "text", "binary", "utf16", "utf8", "unicode"]


def random_cases(count):
    checklists = [checklists_for(*policy, is_unicode=False) for policy in POLICIES]
    for seed in range(count * SCALE):
        chance = random.Random(seed)
        content = b"".join(chance.choices(FRAGMENTS, k=chance.randint(0, 25)))
        if chance.random() < 0.1:
            content = chance.randbytes(chance.randint(0, 40))
        elif chance.random() < 0.2:
            content = content.decode("utf-8", "ignore").encode(chance.choice(["utf-16", "utf-16-be", "utf-32"]))
        yield chance, content, chance.choice(NAMES), chance.choice(TYPES), chance.choice(checklists)
