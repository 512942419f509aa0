import pytest

from support.judging import checklists_for, judge, places
from support.memory_depot import MemoryDepot

REAL = [
    "[Menu]\r\nStart=開始\r\n",
    "これは空白も改行もない日本語の文章です",
    "あいうえお",
    "上海不是中国的首都上下三不",
    "這是一段沒有空白的繁體中文",
    "띄어쓰기가없는한국어문장입니다",
    "最一",
    "𠮷野家",
    "😀😀",
    "Привет",
    "नमस्तेदुनिया",
    "ਪੰਜਾਬੀ",
    "A\0",
]
MISREAD = {
    "ASCII": b"[Core]\r\nA=1\n",
    "UTF-8": "[Menu]\r\n名前=表示\r\n".encode(),
    "8-bit text": "[Menu]\r\n名前=表示する\r\n".encode("cp932"),
    "byte-swapped UTF-16": "[Menu]\r\n名前=表示\r\n".encode("utf-16-be"),
    "UTF-32": "A=1\n".encode("utf-32-le"),
}


def as_stored(raw):
    """What a little-endian client makes of a utf16 file."""
    return (raw + b"\n" * (len(raw) % 2)).decode("utf-16-le").removeprefix("\ufeff").encode()


@pytest.mark.parametrize("text", REAL)
def test_real_text_passes_in_silence(text):
    assert judge(text.encode(), type="utf16", stored=True) == []
    for codec in ("utf-16-le", "utf-16-be"):
        assert judge(f"\ufeff{text}".encode(codec), type="utf16") == []


@pytest.mark.parametrize("actual", MISREAD)
def test_misread_content_is_recognised_on_the_server_and_behind_a_bom(actual):
    on_server = judge(as_stored(MISREAD[actual]), type="utf16", stored=True)
    on_disk = judge(b"\xff\xfe" + MISREAD[actual], type="utf16")
    for [finding] in (on_server, on_disk):
        assert (finding.rule, finding.line, finding.severity) == ("bad-utf16", 1, "error")
        assert f"really {actual}" in finding.message


@pytest.mark.parametrize(
    "raw",
    [
        b"hello\n",
        b"no line end at all",
        "\ufeffA=1".encode(),
        "Café=Crème brûlée\r\n".encode("cp1252"),
        "이름=설정\r\n".encode("cp949"),
        "名称=设置\n".encode("gbk"),
        "\ufeffA=1\n".encode("utf-32-le"),
        "\ufeffA=1\n".encode("utf-32-be"),
        "日本語の文章だけです".encode("utf-16-be"),
    ],
)
def test_more_misread_content(raw):
    assert places(judge(as_stored(raw), type="utf16", stored=True)) == [("bad-utf16", 1)]


@pytest.mark.parametrize(
    "line", [b"Off", b"Lucky", "Álmos".encode("cp1250"), "Настройки".encode("cp1251"), "別名(_A)...".encode()]
)
def test_a_line_is_refused_though_the_client_drops_its_odd_lf(line):
    [finding] = judge(as_stored(line + b"\r"), type="utf16", stored=True)
    assert (finding.rule, finding.severity) == ("bad-utf16", "error")


@pytest.mark.parametrize("text", ["മലയാളം", "സഹായം…", "…സഹായം", "ശ", "සිංහල"])
def test_malayalam_and_sinhala_are_not_taken_for_a_cr(text):
    assert judge(text.encode(), type="utf16", stored=True) == []


def test_a_tiny_file_that_reads_both_ways_only_warns():
    [finding] = judge("你好".encode(), type="utf16", stored=True)
    assert (finding.severity, "too short to tell" in finding.message) == ("warning", True)


@pytest.mark.parametrize(
    ("raw", "line", "words"),
    [
        ("A\n".encode("utf-16-le"), 1, "UTF-16LE without a BOM"),
        (b"A=1\n", 1, "is really ASCII"),
        ("A\nB".encode("utf-16") + b"C", 2, "odd length"),
        ("A\nB\n".encode("utf-16") + b"\x00\xd8", 3, "U+D800 is half"),
        ("A\n\udc00B".encode("utf-16", "surrogatepass"), 2, "U+DC00 is half of a surrogate pair"),
        ("A\n\ufdd0".encode("utf-16"), 2, "U+FDD0 is not a character"),
        ("A=1\r\n".encode("utf-16") + b"BB=2\r\n", 2, "added 8-bit lines"),
    ],
)
def test_damage_on_disk(raw, line, words):
    [finding] = judge(raw, type="utf16")
    assert (finding.rule, finding.line) == ("bad-utf16", line)
    assert words in finding.message


def test_stored_content_that_is_not_utf8():
    assert places(judge(b"a\nb\xff\xfe\n", type="utf16", stored=True)) == [("bad-utf16", 2)]


@pytest.mark.parametrize("raw", [b"", b"\xff\xfe", b"\xfe\xff"])
def test_empty_files_pass(raw):
    assert judge(raw, type="utf16") == []


@pytest.mark.parametrize(
    ("before", "raw"), [("1.0.22", b"1.0.23"), ("這是一段中文的句子喔耶", "這是一段中文的字句喔耶".encode("cp950"))]
)
def test_the_files_kind_or_its_previous_revision_settles_a_tiny_file(before, raw):
    def severity(name, *earlier):
        depot = MemoryDepot()
        depot.open(
            name, as_stored(raw), *(depot.revision(name, text.encode(), "utf16") for text in earlier), type="utf16"
        )
        return [finding.severity for finding in depot.check(checklists_for())[1]]

    assert severity("a.txt") == severity("a.txt", as_stored(raw).decode()) == ["warning"]
    assert severity("a.txt", before) == severity("a.ini") == ["error"]
