"""Times p4enc against the cost of merely reading, on a real p4d (from P4D or PATH). Prints Markdown rows."""

import argparse
import os
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import corpora
from bench import Bench

from support.p4d import P4D, P4ENC


def shown(result):
    return f"{result['seconds'] * 1000:,.0f} ms"


def row(work, measured, target="", is_met=None):
    verdict = "" if is_met is None else "met" if is_met else "MISSED"
    print(f"| {work} | {measured} | {target} | {verdict} |", flush=True)


def ratio_row(work, results, limit=None, yardstick="floor"):
    ratio = results["p4enc"]["seconds"] / results[yardstick]["seconds"]
    measured = f"{shown(results['p4enc'])}, {ratio:.2f}x {yardstick} ({shown(results[yardstick])})"
    row(work, measured, *((f"{limit}x", ratio <= limit) if limit else ()))


def small(bench, _):
    bench.add(corpora.sources(10))
    ratio_row("10 clean files", bench.submit(rounds=41), 1.4)
    bench.add((f"B/{name}", content) for name, content in corpora.japanese_sources(10, "utf-8"))
    ratio_row("10 files with Japanese comments, refused", bench.submit(rounds=21))


def large(bench, _):
    bench.add(corpora.sources(5000))
    bench.add(corpora.assets(300, 1_000_000), "binary+Fl")
    results = bench.submit(designs=("floor", "per-file"))
    ratio_row("5,000 C++ files of 5 KB beside 300 MB of assets", results, 1.6)
    speed_up = results["per-file"]["seconds"] / results["p4enc"]["seconds"]
    row("the same, against per-file", f"{speed_up:.0f}x faster ({shown(results['per-file'])})", "15x", speed_up >= 15)
    received = bench.traffic()[1]
    row("the same, bytes received", f"{received / 1e6:.0f} MB", "no asset", received < 30e6)
    bench.add((f"B/{name}", content) for name, content in corpora.sources(50_000))
    bigger = bench.submit(rounds=3)
    growth = bigger["p4enc"]["seconds"] / results["p4enc"]["seconds"]
    row("50,000 files", f"{shown(bigger['p4enc'])}, {growth:.1f}x the time of 5,000", "12x", growth <= 12)


def assets(bench, _):
    bench.add(corpora.assets(300, 1_000_000), "binary+Fl")
    results, commands = bench.submit(), bench.traffic()[0]
    row("300 assets alone", f"{shown(results['p4enc'])}; {', '.join(commands)}", "no print", "print" not in commands)


def awkward(bench, _):
    bench.policy.write_text(corpora.policy_of_200_entries())
    bench.add(corpora.awkward_mix())
    bench.add(corpora.assets(200, 1000), "binary+l")
    work = "5,000 files of 40 extensions or none, 5,000 skipped, 200 assets, 200 entries"
    ratio_row(work, bench.submit("//depot/Game/..."), 3)


def cjk(bench, options):
    for codec, tree, entry in (
        ("cp932", options.shift_jis_tree, ""),
        ("cp932", options.shift_jis_tree, "paths: [{match: //..., encoding: cp932}]"),
        ("utf-8", options.utf8_tree, ""),
    ):
        bench.policy.write_text(f"extends: cjk-source\n{entry}")
        files = corpora.japanese_sources(2000, codec, tree)
        bench.add((f"{codec}{len(entry)}/{name}", content) for name, content in files)
        kind = f"{'real' if tree else 'made-up'} {'Shift-JIS' if codec == 'cp932' else 'BOM-less UTF-8'}"
        ratio_row(f"2,000 {kind} files{', with `encoding`' if entry else ''}", bench.submit(rounds=5), 4)


def check(bench, options):
    if options.ascii_tree:
        paths = [str(path) for path in Path(options.ascii_tree).resolve().rglob("*") if path.suffix in (".cc", ".h")]
    else:
        paths = [os.fsdecode(bench.ws.write(*file)) for file in corpora.sources(1400, 21_500)]
    commands = {"p4enc": bench.p4enc("check", *paths)}
    if texthooks := shutil.which("forbid-bidi-controls", path=sysconfig.get_path("scripts")):
        commands["texthooks"] = [texthooks, *paths]
    results = bench.race(commands)
    work = f"`check` on {sum(map(os.path.getsize, paths)) / 1e6:.0f} MB of ASCII C++"
    if texthooks:
        speed_up = results["texthooks"]["seconds"] / results["p4enc"]["seconds"]
        measured = f"{shown(results['p4enc'])}, {speed_up:.1f}x faster than texthooks ({shown(results['texthooks'])})"
        row(work, measured, "6x", speed_up >= 6)
    else:
        row(work, f"{shown(results['p4enc'])} (pip install texthooks, to compare)")


def gigabyte(bench, _):
    for type, codec, state, line in (
        ("text", "utf-8", "clean", "A line of plain text, about as long as most lines are.\n"),
        ("text", "utf-8", "bad on every line", "A line with a café in it, as long as most lines are.\n"),
        ("utf16", "utf-16", "clean", "名前=ごく普通の長さの一行です。Name=Value\r\n"),
        ("utf16", "utf-16", "bad on every line", "An 8-bit line end \u0a0d is in this line.\r\n"),
    ):
        with open(bench.ws.root / "big.txt", "wb") as stream:
            stream.writelines(corpora.one_gigabyte(line, codec))
        bench.ws.run("add", "-t", f"{type}+F", "big.txt")
        local = bench.race({"p4enc": bench.p4enc("precheck", "--client", "ws")}, rounds=1)["p4enc"]
        results = bench.submit("//...", rounds=1)
        peak = max(local["mb"], results["p4enc"]["mb"])
        measured = (
            f"{peak:.0f} MB; {shown(results['p4enc'])} (floor {shown(results['floor'])}), `precheck` {shown(local)}"
        )
        row(f"1 GB `{type}` file, {state}", measured, "100 MB", peak < 100)
        bench.ws.run("obliterate", "-y", "//depot/big.txt")
        (bench.ws.root / "big.txt").unlink()


def audit(bench, _):
    for part in range(10):
        bench.add((f"P{part}/{name}", content) for name, content in corpora.sources(10_000))
        bench.ws.commit()
    commands = {"bare": bench.yardstick("bare", "//depot/...", "#head"), "p4enc": bench.p4enc("audit", "//depot/...")}
    results = bench.race(commands | {"fifth": bench.p4enc("audit", "//depot/...@2")}, rounds=3)
    ratio_row("`audit` of 100,000 files", results, 2, "bare")
    memory = (results["p4enc"]["mb"], results["fifth"]["mb"])
    row("the same, memory", "{:.0f} MB; {:.0f} MB for 20,000".format(*memory), "flat", memory[0] < memory[1] * 1.3)


def commands(bench, _):
    bench.policy.write_text("extends: cjk-source\npaths: [{match: //..., encoding: cp932, inherited: warning}]")
    for count in (10, 2000):
        files = [
            (f"N{count}/{name}", content + "// 可能\nf();\n".encode("cp932"))
            for name, content in corpora.japanese_sources(count, "cp932")
        ]
        bench.add(files)
        change = bench.ws.commit().change
        bench.ws.run("edit", f"N{count}/...")
        for name, content in files:
            bench.ws.write(name, b"\n" + content)
        contenders = {name: bench.p4enc(name, "--client", "ws") for name in ("precheck", "fix")}
        results = bench.race(contenders | {"change": bench.p4enc("change", change)})
        work = f"{count:,} Shift-JIS files with a hazard each"
        row(work, ", ".join(f"`{name}` {shown(result)}" for name, result in results.items()))
        ratio_row("the same in the trigger, all inherited", bench.submit(rounds=5))


def rules(bench, _):
    cases = {
        "ue3, UTF-16 `.jpn`": ("ue3", "a.jpn", "名前=ごく普通の長さの一行です。\r\n".encode("utf-16-le"), b"\xff\xfe"),
        "ue3, UTF-8 `.int`, all refused": ("ue3", "a.int", "Name=A line with a café in it\n".encode(), b""),
        "ue5, UTF-8 C++": ("ue5", "a.cpp", "total += Compute(n); // 合計を更新する\n".encode(), b""),
        "ue5, Shift-JIS C++, all refused": ("ue5", "a.cpp", "total += Compute(n); // 合計\n".encode("cp932"), b""),
        "sci11, kana script": ("sci11", "a.sc", '(Print "こんにちは、せかい") ; greet\n'.encode(), b""),
        "C++ on one line": ("cjk-source", "a.cpp", 'f("中 ", /* 文 */ 1); '.encode(), b""),
        "C++ of unclosed comments": ("cjk-source", "a.cpp", "/* 中\n".encode(), b""),
        "C++ with a hazard on every line": (
            "cjk-source",
            "a.cpp",
            "total += Compute(items[n], 2); // 中\n".encode(),
            b"",
        ),
    }
    for work, (preset, name, line, bom) in cases.items():
        bench.policy.write_text(f"extends: {preset}")
        times = []
        for size in (5_000_000, 50_000_000):
            bench.ws.write(name, bom + line * (size // len(line)))
            command = bench.p4enc("check", "--type", "utf16" if bom else "text", name)
            times.append(bench.race({"p4enc": command}, rounds=1)["p4enc"])
        row(f"`check`: {work}", f"5 MB in {shown(times[0])}; 50 MB in {shown(times[1])} and {times[1]['mb']:.0f} MB")


BENCHMARKS = {
    run.__name__: run for run in (small, large, assets, awkward, cjk, check, gigabyte, audit, commands, rules)
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of: {', '.join(BENCHMARKS)} (default: all)")
    for kind in ("shift-jis", "utf8", "ascii"):
        parser.add_argument(f"--{kind}-tree", metavar="DIR", help="real C++ to use in place of made-up files")
    options = parser.parse_args()
    if not P4D or not os.path.exists(P4ENC) or not set(options.names) <= BENCHMARKS.keys():
        parser.error("this needs p4d, an installed p4enc, and only the names that --help lists")
    print("| Work | Measured | Target | |\n|---|---|---|---|")
    for name in options.names or BENCHMARKS:
        with tempfile.TemporaryDirectory(prefix="p4enc-benchmark-") as folder:
            bench = Bench(folder)
            try:
                BENCHMARKS[name](bench, options)
            finally:
                bench.server.stop()


if __name__ == "__main__":
    main()
