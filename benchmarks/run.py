"""Times p4enc against the cost of merely reading, on a real p4d (from P4D or PATH). Prints Markdown rows."""

import argparse
import compileall
import csv
import io
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import corpora
from bench import Bench

import p4enc
from support.p4d import P4D, P4ENC

# Each tree's own encoding, and the machines that it is built on.
FITTING_POLICY = """\
extends: cjk-source
paths:
  - {match: //depot/shift-jis/..., encoding: cp932, compiler-code-pages: [932, 1252]}
  - {match: //depot/gbk/..., encoding: gbk, compiler-code-pages: [936, 1252]}
  - {match: //depot/utf8/..., encoding: utf-8, compiler-code-pages: 65001}
"""
FORGIVING = "extends: default\npaths: [{match: //..., inherited: warning}]"


def shown(result):
    return f"{result['seconds'] * 1000:,.0f} ms"


def cost(result):
    return f"{result['cpu']:.1f} s of CPU, {result['mb']:.0f} MB"


def row(work, measured):
    print(f"| {work} | {measured} |", flush=True)


def ratio_row(work, results, yardstick="floor"):
    ratio = results["p4enc"]["seconds"] / results[yardstick]["seconds"]
    cpu = " against ".join(f"{results[name]['cpu'] * 1000:,.0f}" for name in ("p4enc", yardstick))
    row(work, f"{shown(results['p4enc'])}, {ratio:.2f}x {yardstick} ({shown(results[yardstick])}); CPU {cpu} ms")


def size_of(files):
    return f"{len(files):,} files, {sum(len(content) for _, content in files) / 1e6:.0f} MB"


def trees_in(options):
    return [*options.ascii, *filter(None, (tree_of(options, kind) for kind in corpora.CODECS))]


def tree_of(options, kind):
    return getattr(options, kind.replace("-", "_"))


def small(bench, options):
    files = corpora.ascii_sources(10, trees_in(options))
    bench.add(files)
    ratio_row("10 ASCII files, added", bench.submit(rounds=41))
    bench.edit(files)
    ratio_row("the same, edited", bench.submit(rounds=41))
    bench.policy.write_text(FITTING_POLICY)
    files = accepted(bench, corpora.east_asian_sources(20, "shift-jis", options.shift_jis))[:10]
    bench.add(files)
    ratio_row("10 Shift-JIS files, added", bench.submit(rounds=41, status=0))
    bench.edit(files)
    ratio_row("the same, with new code", bench.submit(rounds=41, status=0))
    bench.edit(files, corpora.with_new_code_and_comments)
    ratio_row("the same, with comments edited", bench.submit(rounds=41, status=0))
    bench.policy.write_text("extends: cjk-source")
    bench.add(corpora.east_asian_sources(10, "utf8", options.utf8))
    ratio_row("10 UTF-8 files, refused", bench.submit(rounds=21, status=1))


def large(bench, options):
    files = corpora.ascii_sources(5000, trees_in(options))
    bench.add(files)
    bench.add(corpora.assets(300, 1_000_000), "binary+Fl")
    results = bench.submit(designs=("floor", "per-file"))
    ratio_row(f"ASCII beside 300 MB of assets ({size_of(files)}), added", results)
    speed_up = results["per-file"]["seconds"] / results["p4enc"]["seconds"]
    row("the same, against per-file", f"{speed_up:.0f}x faster ({shown(results['per-file'])})")
    row("the same, bytes received", f"{bench.traffic()[1] / 1e6:.0f} MB")
    bench.edit(files)
    bench.ws.run("edit", "//depot/....uasset")
    ratio_row("the same, edited", bench.submit())


def awkward(bench, _):
    bench.policy.write_text(corpora.policy_of_200_entries())
    bench.add(corpora.awkward_mix())
    bench.add(corpora.assets(200, 1000), "binary+l")
    work = "5,000 files of 40 extensions or none, 5,000 skipped, 200 assets, 200 entries"
    ratio_row(work, bench.submit("//depot/Game/..."))


def accepted(bench, files):
    """Without the files that the policy refuses."""
    for file in files:
        bench.ws.write(*file)
    command = bench.p4enc("check", "--type", "text", "--depot-root", "//depot", "--format", "json", ".")
    report = json.loads(subprocess.run(command, cwd=bench.ws.root, capture_output=True, check=False).stdout)
    refused = {finding["path"] for finding in report["findings"] if finding["severity"] == "error"}
    return [file for file in files if file[0] not in refused]


def _east_asian(bench, options, kinds, count):
    bench.policy.write_text(FITTING_POLICY)
    files = [
        file
        for kind in kinds
        for file in accepted(bench, corpora.east_asian_sources(count * 2, kind, tree_of(options, kind)))[:count]
    ]
    work = f"{', '.join(kinds)} ({size_of(files)})"
    bench.add(files)
    ratio_row(f"{work}, added", bench.submit(rounds=15, status=0))
    bench.edit(files)
    ratio_row("the same, with new code", bench.submit(rounds=15, status=0))
    bench.edit(files, corpora.with_new_code_and_comments)
    ratio_row("the same, with comments edited", bench.submit(rounds=15, status=0))
    return files


def cjk(bench, options):
    files = _east_asian(bench, options, list(corpora.CODECS), 500)
    bench.policy.write_text("extends: cjk-source")
    bench.add((f"copy/{name}", content) for name, content in files)
    ratio_row("the same, added and refused, with no `encoding` and every code page", bench.submit(rounds=15, status=1))
    bench.edit(files)
    ratio_row("the same, edited and refused", bench.submit(rounds=15, status=1))


def each_encoding(bench, options):
    for kind in corpora.CODECS:
        _east_asian(bench, options, [kind], 2000)


def inherited(bench, options):
    bench.policy.write_text(FORGIVING)
    one_each = [(name, text + "// café\n".encode()) for name, text in corpora.ascii_sources(2000, trees_in(options))]
    many = [file for kind in corpora.CODECS for file in corpora.east_asian_sources(500, kind, tree_of(options, kind))]
    for work, files in (("one inherited finding each", one_each), ("East Asian, under an ASCII policy", many)):
        bench.add(files)
        bench.ws.commit()
        bench.edit(files)
        ratio_row(f"{work} ({size_of(files)}), with new code", bench.submit(rounds=9, status=0))


def copies(bench, _):
    bench.policy.write_text(FORGIVING)
    files = [(name, content + "// café\n".encode()) for name, content in corpora.ascii_sources(20_000)]
    bench.add(files)
    bench.ws.commit()
    bench.ws.run("copy", "-v", "//depot/Game/...", "//depot/Copy/...")
    ratio_row("a copy of 20,000 files with inherited findings", bench.submit(rounds=3, status=0))
    populate = ("populate", "-d", "Branch", "//depot/Game/...", "//depot/Branch/...")
    ratio_row("the same by `populate`", bench.submit(rounds=3, status=0, command=populate))


def gigabyte(bench, _):
    for type, codec, state, line in (
        ("text", "utf-8", "clean", "A line of plain text, about as long as most lines are.\n"),
        ("text", "utf-8", "bad on every line", "A line with a café in it, as long as most lines are.\n"),
        ("utf16", "utf-16", "clean", "名前=ごく普通の長さの一行です。Name=Value\r\n"),
    ):
        with open(bench.ws.root / "big.txt", "wb") as stream:
            stream.writelines(corpora.one_gigabyte(line, codec))
        bench.ws.run("add", "-t", f"{type}+F", "big.txt")
        results = bench.submit("//...", rounds=1)
        measured = f"{shown(results['p4enc'])} and {results['p4enc']['mb']:.0f} MB (floor {shown(results['floor'])})"
        row(f"1 GB `{type}` file, {state}", measured)
        bench.ws.run("obliterate", "-y", "//depot/big.txt")
        (bench.ws.root / "big.txt").unlink()


def audit(bench, options):
    files = corpora.ascii_sources(4600, trees_in(options))
    files += [file for kind in corpora.CODECS for file in corpora.east_asian_sources(500, kind, tree_of(options, kind))]
    bench.policy.write_text(FITTING_POLICY.replace("//depot/", "//depot/*/"))
    bench.add((f"main/{name}", content) for name, content in files)
    bench.ws.commit()
    for stream in ("dev", "release", "demo"):
        bench.ws.run("populate", "//depot/main/...", f"//depot/{stream}/...")
    commands = {"bare": bench.yardstick("bare", "//depot/main/...", "#head")}
    commands |= {"p4enc": bench.p4enc("audit", "//depot/main/..."), "all": bench.p4enc("audit", "//depot/...")}
    results = bench.race(commands)
    ratio_row(f"`audit` of one stream ({size_of(files)})", results, "bare")
    ratio_row("`audit` of four such streams", {"p4enc": results["all"], "one": results["p4enc"]}, "one")


def table(bench, _):
    bench.policy.write_text("extends: utf8")
    lines = list(corpora.table(30_000_000))
    whole = b"".join(lines)
    bench.add([("a.csv", whole)])
    bench.ws.commit()
    renamed = b"".join([*lines[:5], b"New" + lines[5], *lines[6:-7]])
    for state, content, status in (
        ("two sound edits", b"".join([renamed, b"New", *lines[-7:]]), 0),
        ("two edits, of which one destroys a row", b"".join([renamed, _as_marks(lines[-7]), *lines[-6:]]), 1),
        ("all turned to `?`", _as_marks(whole), 1),
        ("all turned to `?`, and quoted as Excel does it", _as_marks(_requoted(whole)), 1),
        ("all turned to mojibake", whole.decode("latin-1").encode(), 1),
    ):
        bench.ws.run("edit", bench.ws.write("a.csv", content))
        fixing = bench.race({"fix": bench.p4enc("fix", "--client", "ws")}, rounds=1) if status else {}
        results = {"trigger": bench.submit("//...", rounds=2, status=status)["p4enc"], **fixing}
        row(f"30 MB table, {state}", "; ".join(f"{name} {cost(result)}" for name, result in results.items()))
        bench.edit([("a.csv", whole)], lambda _, content: content)
        bench.ws.commit()


def _as_marks(content):
    return content.decode().encode("ascii", "replace")


def _requoted(content):
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(csv.reader(io.StringIO(content.decode())))
    return text.getvalue().encode()


def commands(bench, options):
    bench.policy.write_text("extends: cjk-source\npaths: [{match: //..., encoding: cp932, inherited: warning}]")
    for count in (10, 2000):
        files = corpora.east_asian_sources(count, "shift-jis", options.shift_jis)
        files = [(f"N{count}/{name}", content + "\n// 可能\nf();\n".encode("cp932")) for name, content in files]
        bench.add(files)
        change, path, work = bench.ws.commit().change, f"//depot/N{count}/...", f"Shift-JIS ({size_of(files)})"
        undo = "fix --undo --client ws"
        on_depot = ["init", "audit", "fix --open --client ws", "fix --open --write --client ws"]
        _commands_row(bench, work, *(f"{line} {path}" for line in on_depot), undo, f"change {change}")
        bench.edit(files)
        on_opened = ["precheck", "fix", "fix --write"]
        _commands_row(bench, "the same, edited", f"check N{count}", *(f"{x} --client ws" for x in on_opened), undo)
        bench.ws.run("revert", "//...")


def _commands_row(bench, work, *lines):
    results = bench.race({line: bench.p4enc(*line.split()) for line in lines}, rounds=3)
    for line, result in results.items():
        row(f"{work}: `{line}`", f"{shown(result)}; CPU {result['cpu'] * 1000:,.0f} ms")


BENCHMARKS = {
    run.__name__: run
    for run in (small, large, awkward, cjk, each_encoding, inherited, copies, table, gigabyte, audit, commands)
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of: {', '.join(BENCHMARKS)} (default: all)")
    for kind in corpora.CODECS:
        parser.add_argument(f"--{kind}", metavar="DIR", help="real C++ to use in place of made-up files")
    parser.add_argument("--ascii", action="append", default=[], metavar="DIR", help="more real C++; may be repeated")
    options = parser.parse_args()
    if not P4D or not os.path.exists(P4ENC) or not set(options.names) <= BENCHMARKS.keys():
        parser.error("this needs p4d, an installed p4enc, and only the names that --help lists")
    compileall.compile_dir(Path(p4enc.__file__).parent, quiet=1)  # As pip does, but not for an editable install.
    print("| Work | Measured |\n|---|---|")
    for name in options.names or BENCHMARKS:
        with tempfile.TemporaryDirectory(prefix="p4enc-benchmark-") as folder:
            bench = Bench(folder)
            try:
                BENCHMARKS[name](bench, options)
            finally:
                bench.server.stop()


if __name__ == "__main__":
    main()
