"""Seeded C++ with non-ASCII text in every lexical position. Every declaration shows in the assembly."""

import random

# Characters whose second byte is 5C, and others, some of which end in other ASCII bytes.
ALPHABETS = {
    "cp932": ("ソ能表十予", "あい日本語ボマー中終了ｱｲ"),
    "gbk": ("乗俓淺癨診", "中文错误亄亅丂好"),
    "cp950": ("許功蓋", "中文一二三你好才"),
    "utf-8": ("", "あ中終了です無制限é’Ж설정😀"),
    "cp1252": ("", "é©ñü’°"),
}


class Generator:
    def __init__(self, seed, codec, with_trails=True, with_identifiers=False):
        self._random = random.Random(f"{codec} {seed}")
        self._codec = codec
        self._trails, self._others = ALPHABETS[codec]
        self._trails = self._trails if with_trails else ""
        self._with_identifiers = with_identifiers and self._trails
        self._count = 0

    def source(self):
        text = "".join(self._piece() for _ in range(self._random.randint(2, 5)))
        if self._random.random() < 0.1:
            text = text.rstrip("\n")
        return text.replace("\n", self._random.choice(["\n", "\n", "\n", "\r\n"])).encode(self._codec)

    def _text(self, extras=""):
        pools = [self._trails, self._others, self._others, "ab .", extras]
        chosen = (self._random.choice([pool for pool in pools if pool]) for _ in range(self._random.randint(0, 3)))
        return "".join(map(self._random.choice, chosen))

    def _prose(self):
        return self._text("\"'%)")

    def _literal_text(self):
        parts = [self._random.choice([self._text(), self._text(), "\\n", '\\"', "\\\\", "%d", "//", "/*", "'", "\\\n"])]
        parts += [self._random.choice([self._text(), "\\t", "x", "*/"]) for _ in range(self._random.randint(0, 2))]
        text = ""
        for part in parts:
            # A backslash straight after a trail byte could be doubled on purpose, which gcc cannot know.
            is_after_trail = text and text[-1] in self._trails
            text += "x" + part if is_after_trail and part.startswith("\\") else part
        return text

    def _name(self):
        self._count += 1
        return f"v{self._count}"

    def _declaration(self):
        value = self._random.choice(["1", "1'000", "0xA'B", "'\"'", "u8'a'", "L'\\''", "8 / 2", "1'0'0 + 'a'"])
        return f"int {self._name()} = {value};"

    def _piece(self):
        name, choose = self._name(), self._random.choice
        blanks = choose(["", "", "", " ", "\t "])
        pieces = [
            lambda: f"{self._declaration()}\n",
            lambda: f"{self._declaration()}\n",
            lambda: choose(["\n", "  \n"]),
            lambda: f"// {self._prose()}{blanks}\n",
            lambda: f"//{self._prose()}\n",
            lambda: f"{self._declaration()} // {self._prose()}{blanks}\n",
            lambda: f"// {self._prose()}\\\n{choose([self._declaration(), '', '// x', self._text()])}\n",
            lambda: f"/\\\n/ {self._prose()}\n",
            lambda: f"/*{self._prose()}*/" + choose(["\n", " "]) + choose(["\n", f"{self._declaration()}\n"]),
            lambda: f"/* {self._prose()}\n{choose([' * ', '// ', ''])}{self._prose()}{choose(['*/', '**/', ' */'])}\n",
            lambda: f"/*{self._prose()}*\\\n/\n",
            lambda: f'const char *{name} = "{self._literal_text()}";\n',
            lambda: f'const char *{name} = "{self._literal_text()}" /*{self._prose()}*/ "z"; // {self._prose()}\n',
            lambda: f'const char *{name} = R"({self._text()})";\n',
            lambda: f'const char *{name} = R"x({self._text()})"\n// {self._text()}\n{self._text()})x";\n',
            lambda: f"int {name} = '{choose(self._trails + self._others.replace('😀', ''))}';\n",
            lambda: f"#define M{name} 1 // {self._prose()}\n{choose(['', chr(10)])}int {name} = M{name};\n",
            lambda: f"#define M{name} 1 /*{self._prose()}*/\n/* x */ int {name} = M{name};\n",
            lambda: f'#define M{name} "{self._literal_text()}" \\\n "y"\nconst char *{name} = M{name};\n',
            lambda: f"#pragma region {self._text()}\n",
            lambda: f'#if 0 // {self._prose()}\n{choose(["", "f();"])} "{self._text()}" {self._text()}\n#endif\n',
            lambda: f"#if 0\n// {self._prose()}\nf(); // {self._prose()}\n#else\n{self._declaration()}\n#endif\n",
        ]
        if self._with_identifiers:
            pieces.append(lambda: f"int {name}{choose(self._trails)} = 1;\n")
        return choose(pieces)()
