import random

import pytest

from p4enc.text.bulk import high_bytes, lines_beyond_ascii
from p4enc.text.encodings import is_valid


@pytest.mark.parametrize("codec", ["cp932", "gbk", "gb18030", "cp1252"])
def test_leaving_out_ascii_lines_changes_no_verdict_on_validity(codec):
    chance, verdicts, left_out = random.Random(0), set(), 0
    fragments = [b"\n", b"a" * 149, b"b" * 300 + b"\n", b"\x81", b"\x95\\", b"\x810\x810", b"\xe0\xe0"]
    for _ in range(3000):
        data = b"".join(chance.choices(fragments, k=chance.randint(1, 9)))
        sifted = lines_beyond_ascii(data)
        assert (is_valid(sifted, codec), high_bytes(sifted)) == (is_valid(data, codec), high_bytes(data))
        verdicts.add(is_valid(data, codec))
        left_out += len(data) - len(sifted)
    assert verdicts == {True, False} and left_out
