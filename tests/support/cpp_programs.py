"""Seeded C++ as studios write it, for a real compiler to judge. Every declaration shows in the assembly."""

import codecs
import random
import re
from typing import NamedTuple

PAGES = (1252, 932, 936, 949, 950)

_JAPANESE = (
    "初期化 制限 終了 です 表示 使用可能 体力 ソート 引 中 ボス 設定ファイル ｱｲﾃﾑ ゲーム データ 予定 敵 。 「はい」 →"
)
_SIMPLIFIED = "初始化 错误 中文 设置 玩家 乗 診 好 文件名 加载资源 ， 。 “是”"
_TRADITIONAL = "初始化 許可 功能 成功 玩家 設定 檔案 一 你好 蓋 ， 。 「是」"
_KOREAN = "초기화 설정 한 플레이어 파일 체력 테스트 똠 ※"
_WESTERN = "café Größe niño é Ü façade años ÿ © ° ’ – €"
WORDS = {
    "cp932": _JAPANESE.split(),
    "gbk": _SIMPLIFIED.split(),
    "cp950": _TRADITIONAL.split(),
    "cp949": _KOREAN.split(),
    "cp1252": _WESTERN.split(),
    "utf-8": f"{_JAPANESE} {_SIMPLIFIED} {_KOREAN} {_WESTERN} Жизнь ▶ 😀".split(),
}
_STRAYS = "\u00a0\u3000；“×"
_PRELUDE = "#define TEXT(s) L##s\n#define _T(s) L##s\n"
_HEADER = b"""\
#define WIDEN(s) L##s
#define JOIN_WIDE(s) L"" s
#define WIDE_TAG L"tag"
#define EXPECT_EQ(a, b) a
#define STRINGIFY(x) #x
template <class T> constexpr T same(T value) { return value; }
"""
# Marks around text that is no part of what the author meant, and around what was meant but left out.
_NOT_MEANT, _ONLY_MEANT = re.compile("\x01([^\x02]*)\x02"), re.compile("\x03([^\x04]*)\x04")


class Program(NamedTuple):
    source: bytes
    meant: bytes  # With no region names or stray characters, and a prefix on each part of a wide literal.
    codec: str
    has_bom: bool
    page: int


def program(seed):
    return _Writer(seed).program(PAGES[seed % len(PAGES)])


def literal_program(seed):
    """It needs `with_header` to compile."""
    return _LiteralWriter(f"literal {seed}").program(PAGES[seed % len(PAGES)])


def with_header(source):
    """With the macros that p4enc cannot see, as if a header had them."""
    bom = codecs.BOM_UTF8 if source.startswith(codecs.BOM_UTF8) else b""
    return bom + _HEADER + source[len(bom) :]


class _Writer:
    def __init__(self, seed):
        self._random = random.Random(f"program {seed}")
        self._codec = self._pick([*WORDS, "utf-8", "utf-8", "utf-8"])
        self._count = 0

    def _pick(self, choices):
        # Of all `random`, only this method is promised to stay the same in every Python.
        return choices[int(self._random.random() * len(choices))]

    def program(self, page):
        has_bom = self._codec == "utf-8" and self._pick([True, False, False])
        text = "".join(self._piece() for _ in range(self._pick([1, 2, 2, 3])))
        text = "\ufeff" * has_bom + _PRELUDE + text + self._pick(["", "int last = 1;\n", "int last = 1; /* end */\n"])
        text = text.replace("\n", self._pick(["\n", "\n", "\r\n"]))
        source = _ONLY_MEANT.sub("", _NOT_MEANT.sub(r"\1", text))
        meant = _ONLY_MEANT.sub(r"\1", _NOT_MEANT.sub(" ", text))
        return Program(source.encode(self._codec), meant.encode(self._codec), self._codec, has_bom, page)

    def _text(self, *extras):
        words = WORDS[self._codec]
        parts = [self._pick([self._pick(words), self._pick([" ", "a", "1", ".", *extras])]) for _ in range(3)]
        parts = parts[: self._pick([0, 0, 1, 2, 3])]
        parts.insert(self._pick(range(len(parts) + 1)), self._pick(words))
        return "".join(parts)

    def _string(self):
        text = self._text("%d", " %s", "'", "\t", " \\n", ' \\"', ")", "//")
        return f'"{text}{self._pick(["", "", "", ".", " "])}"'

    def _character(self):
        return self._pick([each for each in "".join(WORDS[self._codec]) if each <= "\uffff"])

    def _identifier(self):
        word = self._pick([word for word in WORDS[self._codec] if word.isidentifier()])
        return self._pick([f"{word}_{self._count}", f"n{self._count}{word}", f"{word}x{self._count}{word}"])

    def _piece(self):
        self._count += 1
        name, pick = f"v{self._count}", self._pick
        prose, wide = self._text("'", '"', "%", ")", "*"), pick(["L", "L", "u", "U", "u8"])
        identifier, gap = self._identifier(), pick(["", " ", " "])
        stray = pick([each for each in _STRAYS if each.encode(self._codec, "ignore")])
        pieces = [
            lambda: f"// {prose}{pick(['', '', '.', ' '])}\n{pick(['', '', chr(10)])}int {name} = 1;\n",
            lambda: f"int {name} = 1; // {prose}\n",
            lambda: f"// {prose}\n// {self._text()}\nint {name} = 1;\n",
            lambda: f"/*{gap}{prose}{gap}*/\nint {name} = 1;\n",
            lambda: f"/**\n * {prose}\n * {self._text()}\n */\nint {name} = 1;\n",
            lambda: f"#define M{name} 1 // {prose}\nint {name} = M{name};\n",
            lambda: f"auto {name} = {self._string()};\n",
            lambda: f"const char *{name}[] = {{{self._string()}, {self._string()}}}; // {prose}\n",
            lambda: f"#define M{name} {self._string()}\nauto {name} = M{name};\n",
            lambda: f"auto {name} = {wide}{self._string()};\n",
            lambda: f"auto {name} = {pick(['TEXT', '_T'])}({gap}{self._string()}{gap});\n",
            lambda: f'auto {name} = {wide}"a"{pick([" ", chr(10), " /* b */ "])}\x03{wide}\x04{self._string()};\n',
            lambda: f'auto {name} = \x03{wide}\x04{self._string()} {wide}"z";\n',
            lambda: f'auto {name} = {pick(["", "", wide])}R"({self._text(chr(10), "%")})";\n',
            lambda: f'auto {name} = R"x({self._text(chr(34))}\n)x";\n',
            lambda: f"int {name} = {pick(['', 'L', 'u', 'U'])}'{self._character()}';\n",
            lambda: f"const int {identifier}{gap}= 2;\nint {name} = {pick(['%s', '(%s)', '%s + 1']) % identifier};\n",
            lambda: f"#pragma region \x01{self._text()}\x02\nint {name} = 1;\n#pragma endregion\n",
            lambda: f"#pragma region A\nint {name} = 1;\n#pragma endregion {pick(['', '// '])}\x01{self._text()}\x02\n",
            lambda: f"#if 0\nf(L{self._string()}); {self._text()}.\n#endif\nint {name} = 1;\n",
            lambda: f"static_assert(true, {self._string()});\n",
            lambda: pick(["int\x01%s\x02%s = 1;\n", "int \x01%s\x02 %s = 1;\n"]) % (stray, name),
        ]
        return pick(pieces)()


def _unseen(code):
    """Marks a literal that a macro changes. No rule can know whether it is garbled."""
    return f"/*<*/{code}/*>*/"


def unseen_literals(source):
    return re.findall(rb"(?s)/\*<\*/.*?/\*>\*/", source)


class _LiteralWriter(_Writer):
    """Literals in each place where an escape needs care, or would be wrong."""

    def _string(self):
        return '"' + self._text("A", "f", "7", "x", " \\n", " \\\\", "*/", "{}", "%d", " \\\nb", " \\101") + '"'

    def _piece(self):
        self._count += 1
        name, pick, string = f"v{self._count}", self._pick, self._string()
        wide, macro = pick(["L", "u", "U", "u8"]), pick(["TEXT", "_T"])
        raw = f'R"{(mark := pick(["", "x"]))}({self._text(chr(10), "a", chr(34), " " + chr(92) + "n")}){mark}"'
        values = [
            string,
            f"same({string})",
            f'{string} "1" {self._string()}',
            f"EXPECT_EQ({string}, 1)",
            f"{wide}{string}",
            f"{macro}({string})",
            f'{macro}("a" \x03) {macro}(\x04{string})',
            f'{wide}"a"\n \x03{wide}\x04{string}',
            raw,
            f"{wide}{raw}",
            f"{macro}({raw})",
            f'\x03{wide}\x04{raw} {wide}"z"',
            f"{pick(['', 'L', 'u'])}'{self._character()}'+1",
            f'\n#if 0\nL"a"\n#else\n{string}\n#endif\n',
            _unseen(pick([f"WIDEN({string})", f"JOIN_WIDE({string})", f"WIDE_TAG {string}", f"{string} WIDE_TAG"])),
            _unseen(pick([f"STRINGIFY({string})", f"STRINGIFY(same(L{string}))"])),
        ]
        pieces = [
            *(f"auto {name} = {value};\n" for value in values),
            f"#define M{name} {string}\nauto {name} = {pick(['%s', 'same(%s)']) % f'M{name}'};\n",
            f"#define M{name} {_unseen(string)}\nauto {name} = JOIN_WIDE(M{name});\n",
            f"#define own{name}(s) {pick(['s', 'same(s)'])}\nauto {name} = own{name}({string});\n",
            f"#define own{name}(s) {pick(['L##s', '#s'])}\nauto {name} = own{name}({_unseen(string)});\n",
            f"static_assert(sizeof({string}) > 1,\n {self._string()});\nint {name} = 1;\n",
            f"#pragma message({string})\nint {name} = 1;\n",
            f"[[deprecated({string})]] int {name} = 1;\n",
        ]
        return pick(pieces)
