"""The files that the benchmarks submit. Each function yields a name and its content."""

import itertools
import random
from pathlib import Path

_PHRASES = ["初期化する", "画面を描画", "入力の処理", "設定を読み込む", "タイマー更新", "終了", "バッファを解放"]


def ascii_source(size, number=0):
    line = b'    total += Compute(items[%d], "name"); // Keeps the running total.\n' % number
    return line * (size // len(line))


def sources(count, size=5000):
    return ((f"Game/M{number % 100}/F{number}.cpp", ascii_source(size, number)) for number in range(count))


def assets(count, size):
    content = random.Random(0).randbytes(size)
    return ((f"Game/M{number % 100}/A{number}.uasset", content) for number in range(count))


def awkward_mix():
    for number in range(5000):
        name = f"F{number}" + (f".e{number % 40}" if number % 10 else "")
        yield f"Game/M{number % 200}/Sub{number % 7}/{name}", ascii_source(5000, number)
        yield f"ThirdParty/L{number % 100}/{name}", ascii_source(5000, number)


def policy_of_200_entries():
    patterns = [f"//depot/Game/M{n}/..." for n in range(120)] + [f"//....e{n}" for n in range(40)]
    patterns += [f"//depot/.../Gen{n}/..." for n in range(20)] + [f"//depot/Game/*/Sub{n}/F*1.e1" for n in range(19)]
    entries = [f"  - {{match: {pattern}, encoding: utf-8}}" for pattern in patterns]
    return "\n".join(["paths:", *entries, "  - {match: //depot/ThirdParty/..., skip: true}"])


def japanese_sources(count, codec, tree=None):
    """The non-ASCII sources of a real tree, repeated; or without one, made-up files of 15 KB."""
    if tree:
        paths = [path for path in sorted(Path(tree).rglob("*")) if path.suffix in (".c", ".cpp", ".h")]
        contents = [content.replace(b"\r\n", b"\n") for path in paths if not (content := path.read_bytes()).isascii()]
    else:
        chance = random.Random(0)
        block = "    total += Compute(items[n]);\n" * 5
        contents = [
            "".join(f"    // {chance.choice(_PHRASES)}\n{block}" for _ in range(80)).encode(codec) for _ in range(50)
        ]
    return (
        (f"Game/M{number % 100}/F{number}.cpp", content)
        for number, content in zip(range(count), itertools.cycle(contents))
    )


def one_gigabyte(line, codec):
    """In pieces."""
    yield "".encode(codec)
    piece = line.encode(codec.replace("utf-16", "utf-16-le")) * 10_000
    yield from itertools.repeat(piece, 10**9 // len(piece))
