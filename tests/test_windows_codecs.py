"""Importing p4enc's encodings makes the East Asian codecs follow Windows' tables."""

import codecs
import random

import pytest

from p4enc.text.encodings import first_invalid, is_valid
from support.judging import checklists_for, judge, plan


@pytest.mark.parametrize(
    ("codec", "code", "character"),
    [
        ("gbk", "80", "€"),
        ("cp936", "aaa1", "\ue000"),
        ("gbk", "a140", "\ue4c6"),
        ("gbk", "a2ab", "\ue766"),
        ("gbk", "fea0", "\ue864"),
        ("cp949", "c9a1", "\ue000"),
        ("cp949", "fefe", "\ue0bb"),
        ("cp950", "fa40", "\ue000"),
        ("cp950", "8140", "\ueeb8"),
        ("cp950", "c6a1", "\uf6b1"),
        ("cp950", "f9f9", "═"),
        ("cp932", "fbfc", "髙"),
        ("cp932", "f040", "\ue000"),
    ],
)
def test_codes_that_windows_has_go_both_ways(codec, code, character):
    data = b"a" + bytes.fromhex(code) * 300 + b"z"
    assert data.decode(codec) == f"a{character * 300}z"
    assert f"a{character * 300}z".encode(codec) == data


@pytest.mark.parametrize(("codec", "characters"), [("cp932", 9604), ("gbk", 23940), ("cp949", 17236), ("cp950", 19720)])
def test_each_page_has_as_many_pairs_as_on_windows(codec, characters):
    pairs = (bytes([lead, trail]) for lead in range(0x81, 0xFF) for trail in range(256))
    assert sum(is_valid(pair, codec) and len(pair.decode(codec)) == 1 for pair in pairs) == characters


@pytest.mark.parametrize(("codec", "character"), [("cp932", "\u301c"), ("cp932", "¢"), ("cp950", "あ"), ("gbk", "한")])
def test_no_look_alike_is_written(codec, character):
    with pytest.raises(UnicodeEncodeError) as error:
        f"中{character}".encode(codec)
    assert error.value.start == 1
    assert f"a{character}".encode(codec, "replace") == b"a?"


@pytest.mark.parametrize("codec", ["cp932", "gbk", "cp949", "cp950", "cp1252"])
def test_the_machines_own_code_page_keeps_its_name(codec):
    assert codecs.lookup(codec).name == codec


def test_a_bad_byte_is_placed_and_handled_after_a_code_that_only_windows_has():
    data = b"\x80" * 999 + b"\x81\n\xaa\xa1"
    assert first_invalid(data, "gbk") == 999
    assert data.decode("gbk", "replace") == "€" * 999 + "\ufffd\n\ue000"
    decoder = codecs.getincrementaldecoder("gbk")()
    assert decoder.decode(b"\x80\xaa") + decoder.decode(b"\xa1", True) == "€\ue000"


@pytest.mark.parametrize("codec", ["gbk", "cp949"])
def test_any_bytes_come_back(codec):
    data = random.Random(codec).randbytes(20_000)
    assert data.decode(codec, "surrogateescape").encode(codec, "surrogateescape") == data


def test_such_a_file_passes_and_converts():
    content, entry = b"price=5\x80 \xaa\xa1\n", "encoding: gbk, rules: {non-ascii: off}"
    assert judge(content, "a.txt", entry=entry) == []
    _, draft = plan(content, "a.txt", "text", checklists_for("utf8"), "utf-8-bom", "gbk", None, True)
    assert draft.content.decode("utf-8-sig") == "price=5€ \ue000\n"
