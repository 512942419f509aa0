"""The files that the benchmarks submit. Each function gives names and contents, of which no two are alike."""

import itertools
import random
import re
from functools import cache
from pathlib import Path

import catalogues

CODECS = {"shift-jis": "cp932", "gbk": "gbk", "utf8": "utf-8", "utf8-bom": "utf-8-sig"}

_SUFFIXES = (".c", ".cc", ".cpp", ".h", ".hpp", ".ipp")
_PHRASES = {
    "gbk": ["初始化", "绘制画面", "处理输入", "读取设置", "更新计时器", "释放缓冲区"],
    "other": ["初期化する", "画面を描画", "入力の処理", "設定を読み込む", "タイマー更新", "終了", "バッファを解放"],
}


@cache
def _real_sources(tree):
    """With LF line ends, as Perforce stores them, and in an order that is fixed but favours no folder."""
    paths = [path for path in Path(tree).rglob("*") if path.suffix in _SUFFIXES and path.is_file()]
    contents = sorted({path.read_bytes().replace(b"\r\n", b"\n") for path in paths})
    random.Random(0).shuffle(contents)
    return contents


def _named(folder, contents):
    return [(f"{folder}/M{number % 100}/F{number}.cpp", content) for number, content in enumerate(contents)]


def _made_up(number, size=5000):
    line = b'    total += Compute(items[%d], "name"); // Keeps the running total.\n' % number
    return line * (size // len(line))


def ascii_sources(count, trees=(), folder="Game"):
    """Real ones as far as the trees go, and then made-up ones of 5 KB."""
    real = {content: None for tree in trees for content in _real_sources(tree) if _is_plain(content)}
    return _named(folder, itertools.islice(itertools.chain(real, map(_made_up, itertools.count())), count))


def _is_plain(content):
    return not content.translate(None, bytes([9, 10, *range(32, 127)]))


def east_asian_sources(count, kind, tree=None):
    """As many as the tree has, up to `count`; or without one, made-up files of 15 KB."""
    if tree:
        return _named(kind, [content for content in _real_sources(tree) if _is_of_kind(content, kind)][:count])
    chance, phrases = random.Random(0), _PHRASES.get(kind, _PHRASES["other"])
    texts = (
        "".join(f"    // {chance.choice(phrases)}\n{_made_up(number, 150).decode()}" for _ in range(90))
        for number in range(count)
    )
    return _named(kind, [text.encode(CODECS[kind]) for text in texts])


def _is_of_kind(content, kind):
    def is_valid(codec):
        return "\ufffd" not in content.decode(codec, "replace")

    if content[3:].isascii() or content.startswith(b"\xef\xbb\xbf") != (kind == "utf8-bom"):
        return False
    return is_valid(CODECS[kind]) and is_valid("utf-8") == kind.startswith("utf8")


def with_new_code(_name, content):
    """A line in the middle, and one at the end."""
    middle = len(content) // 2
    return content[:middle] + content[middle:].replace(b";\n\n", b";\nint added;\n\n", 1) + b"\nint edited;\n"


def with_new_code_and_comments(name, content):
    """Of four East Asian files, one also loses a comment in its language, one gains one, and one has one reworded."""
    codec = next(CODECS[folder] for folder in name.split("/") if folder in CODECS)
    text, chance = content.decode(codec), random.Random(content)
    if comments := list(re.finditer(r"(?m)// *([^\n\\*]*[\u3041-\u9fff][^\n\\*]*)$", text)):
        comment = chance.choice(comments)
        is_japanese = codec == "cp932" or (codec != "gbk" and re.search("[\u3041-\u30ff]", text))
        words, phrase = comment[1], chance.choice(_PHRASES["other" if is_japanese else "gbk"])
        words = chance.choice([words, "", f"{words}\n// {phrase}", words[: len(words) // 2] + phrase])
        text = text[: comment.start(1)] + words + text[comment.end(1) :]
    return with_new_code(name, text.encode(codec))


def table(size):
    """The lines of a CSV file in seven languages, from the machine's message catalogues. They recur under new keys."""
    languages = ("ja", "ko", "zh_CN", "ru", "fr", "de")
    rows = [
        [english, *(domain[language][english] for language in languages)]
        for domain in catalogues.select("/usr/share/locale")
        if domain.keys() >= set(languages)
        for english in domain["ja"]
        if all(english in domain[language] for language in languages)
    ]
    yield ",".join(("key", "en", *languages)).encode() + b"\n"
    for number, row in enumerate(itertools.cycle(rows)):
        yield (
            line := ",".join([f"K{number}", *('"' + cell.replace('"', '""') + '"' for cell in row)]).encode() + b"\n"
        )
        if (size := size - len(line)) <= 0:
            return


def assets(count, size):
    content = random.Random(0).randbytes(size)
    return ((f"Game/M{number % 100}/A{number}.uasset", b"%d" % number + content) for number in range(count))


def awkward_mix():
    for number in range(5000):
        name = f"F{number}" + (f".e{number % 40}" if number % 10 else "")
        yield f"Game/M{number % 200}/Sub{number % 7}/{name}", _made_up(number)
        yield f"ThirdParty/L{number % 100}/{name}", _made_up(-number)


def policy_of_200_entries():
    patterns = [f"//depot/Game/M{n}/..." for n in range(120)] + [f"//....e{n}" for n in range(40)]
    patterns += [f"//depot/.../Gen{n}/..." for n in range(20)] + [f"//depot/Game/*/Sub{n}/F*1.e1" for n in range(19)]
    entries = [f"  - {{match: {pattern}, encoding: utf-8}}" for pattern in patterns]
    return "\n".join(["paths:", *entries, "  - {match: //depot/ThirdParty/..., skip: true}"])


def one_gigabyte(line, codec):
    """In pieces."""
    yield "".encode(codec)
    piece = line.encode(codec.replace("utf-16", "utf-16-le")) * 10_000
    yield from itertools.repeat(piece, 10**9 // len(piece))
