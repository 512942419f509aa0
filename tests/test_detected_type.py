"""The type that `check` assumes is the one that the p4 program gives."""

import subprocess
from pathlib import Path

import pytest

from p4enc.text.sniffing import HEAD_SIZE, detect_type
from support.p4d import P4_PROGRAM

BOM = b"\xef\xbb\xbf"
TYPES = {
    b"utf8": [BOM, BOM + "あ\n".encode(), BOM + b"a\xe3\x81", BOM + b"a\n" * HEAD_SIZE + b"\xe9"],
    b"text": [
        b"",
        b"\xe9\n",
        b"\xff\xfe",
        b"\xfe\xff",
        BOM + b"ab\xe9c\n",
        BOM + b"\xed\xa0\x80\n",
        BOM + b"\xc0\x80\n",
    ],
    b"utf16": [b"\xff\xfe \0", b"\xff\xfea\0 \0\n\0x"],
    b"binary": [BOM + b"a\x01", b"\xff\xfea", b"\xff\xfeab\n", b"\xfe\xff\0a\0 \0\n", b"\xff\xfe \0\0\xdc \0"],
}
CASES = [(type, content) for type, contents in TYPES.items() for content in contents]


def test_detected_types():
    assert [(detect_type(content[:HEAD_SIZE]), content) for _, content in CASES] == CASES


@pytest.mark.skipif(not P4_PROGRAM, reason="needs the p4 program")
def test_the_p4_program_agrees(ws):
    for type, content in CASES:
        command = [P4_PROGRAM, "-p", ws.server.port, "-u", ws.user, "-c", ws.name, "-ztag", "add", "-n"]
        said = subprocess.run([*command, ws.write("a", content)], input=b"", capture_output=True).stdout
        # A server with no utf8 type says what it takes in its place.
        assert b"... type " + type in said or (type == b"utf8" and b"utf8" in said), (content[:20], said)


def test_check_says_that_it_took_a_file_with_a_bom_for_utf8(p4enc):
    Path("a.txt").write_bytes(BOM + "é\n".encode())
    run = p4enc("check", "a.txt")
    assert (run.status, "taken to have the type utf8" in run.out, "--type text" in run.out) == (0, True, True)
    run = p4enc("check", "a.txt", "--type", "text")
    assert (run.status, "taken to have" in run.out) == (1, False)
