"""Searches for the files that cost the most for their size, and measures them at full size. It needs no server.

A file is a head, a unit that is repeated, and a tail, all made of awkward fragments. The search tries random ones at a
small size, and keeps those that are slowest, or that slow down most as they grow.
"""

import argparse
import ast
import gc
import io
import multiprocessing
import random
import resource
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from p4enc.engine.filters import DisplayLimit
from p4enc.engine.source_check import Options, check_source
from p4enc.engine.tally import Tally
from p4enc.model.file import File, LocalCopy
from p4enc.model.repair import Request
from p4enc.model.source import PIECE_SIZE
from p4enc.repair.remedies import with_remedies
from p4enc.repair.source_repair import repair_source
from p4enc.report.console import Console
from p4enc.report.fix_report import FixReport
from p4enc.sources.local import read_local_copies
from support.judging import MemorySource, checklists_for
from support.memory_depot import MemoryDepot
from support.random_files import FRAGMENTS, NAMES, POLICIES, TYPES

MORE_FRAGMENTS = [
    b"?",
    b"??",
    b"<!--",
    b"[[",
    b"--[[",
    b'L"',
    b"$Id:",
    b"p4enc: allow ",
    b"#pragma code_page(932)",
    b"\0\n",
]
MORE_FRAGMENTS += [text.encode() for text in ("\ufffd", "Ã©", "繝ｬ", "\xa0", "e\u0301", "ਪ")]
REQUESTS = {"fix": Request(), "convert": Request("utf-8", "cp932"), "widen": Request("utf-16")}
WAYS = ("add", "edit", "inherit", *REQUESTS)


class Shape(NamedTuple):
    way: str
    name: str
    type: str
    preset: str
    entry: str
    head: bytes
    unit: bytes
    tail: bytes = b""
    is_numbered: bool = False  # A number follows each unit, so that no two lines are alike.

    def content(self, size):
        if self.is_numbered:
            body = bytearray()
            for number in range(size // (len(self.unit) + 7)):
                body += b"%s%07d" % (self.unit, number)
        else:
            body = self.unit * (size // len(self.unit))
        return self.head + body + self.tail


KNOWN = [
    Shape(way, "a.cpp", "text", "cjk-source", "", b"", unit)
    for unit in (b"\x81\n", '"中","文","字",\n'.encode(), b"/*\x81*/#pragma mark ", "f(); // 終了\n".encode())
    for way in ("add", "inherit")
]
KNOWN += [
    Shape(way, name, "text", preset, entry, b"", unit, is_numbered=True)
    for way, name, preset, entry, unit in (
        ("fix", "a.txt", "default", "", "\nCafÃ© au lait, crÃ¨me brÃ»lÃ©e ".encode()),
        ("fix", "a.cpp", "default", "", "\nf(); // it’s “quoted” here, number ".encode()),
        ("fix", "a.cpp", "default", "", "/* it’s */ ".encode()),
        (
            "fix",
            "a.cpp",
            "cjk-source",
            "encoding: cp932",
            "\nOpen(door, key, player, flags); // 可能\nClose(door, key, player); //".encode("cp932"),
        ),
        ("fix", "a.csv", "default", "", "\r\n扉が開いているかどうかを調べる,".encode("cp932")),
        ("convert", "a.csv", "utf8", "", "\r\n扉が開いているかどうかを調べる,".encode("cp932")),
        ("widen", "a.int", "ue3", "", "\r\nDoor=扉が開いている😀, number ".encode()),
    )
]


class _Depot(MemoryDepot):
    def read(self, files, receiver):
        for file in files:
            content = self.contents[file]
            for start in range(0, len(content) or 1, PIECE_SIZE):
                receiver.receive(file, content[start : start + PIECE_SIZE], start + PIECE_SIZE >= len(content))


class _OnDisk(MemorySource):
    def read(self, files, receiver):
        read_local_copies(files, receiver)


def cpu_seconds(shape, size):
    """Of one check, as the trigger makes it, or of one run of `fix` with its preview."""
    entry = ", ".join(filter(None, (shape.entry, "inherited: warning" * (shape.way == "inherit"))))
    checklists, tally = checklists_for(shape.preset, entry), Tally(lambda _: None)
    seconds = (_fixing if shape.way in REQUESTS else _checking)(shape, size, checklists, tally)
    for failure in tally.unchecked:
        if failure.crash:
            raise RuntimeError(shape) from failure.crash
    return seconds


def _checking(shape, size, checklists, tally):
    depot, content = _Depot(), shape.content(size)
    before = "名前\n".encode() + content.replace(b"?", "é".encode())[:size]
    earlier = [] if shape.way == "add" else [depot.revision(shape.name, before, shape.type)]
    depot.open(shape.name, content, *earlier, type=shape.type)
    started = time.process_time()
    check_source(depot, checklists, tally, DisplayLimit(10), Options(remedies=with_remedies))
    return time.process_time() - started


def _fixing(shape, size, checklists, tally):
    request = REQUESTS[shape.way]
    report = FixReport(Console(io.StringIO()), request, (), writes=False)
    with tempfile.TemporaryDirectory() as folder:
        location = Path(folder, shape.name)
        location.write_bytes(shape.content(size))
        file = File(f"//depot/{shape.name}".encode(), shape.type.encode(), local=LocalCopy(str(location), "win"))
        started = time.process_time()
        for outcome in repair_source(_OnDisk(file, ()), checklists, request, tally, None, None):
            report.show(outcome)
    return time.process_time() - started


def _measured(shape, size):
    gc.set_threshold(100_000)  # As the command does.
    return cpu_seconds(shape, size), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3


def in_a_new_process(shape, size, patience=120):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(_measured, (shape, size)).get(patience)
        except multiprocessing.TimeoutError:
            return float("inf"), 0


def random_shape(chance, ways):
    def fragments(least, most):
        return b"".join(chance.choices([*FRAGMENTS, *MORE_FRAGMENTS], k=chance.randint(least, most)))

    policy = chance.choice(POLICIES)
    parts = fragments(0, 2), fragments(1, 4), fragments(0, 1), chance.random() < 0.5
    return Shape(chance.choice(ways), chance.choice(NAMES), chance.choice([*TYPES, "text+k"]), *policy, *parts)


def search(seconds, seed, ways):
    """Each shape with the time that 1 MB of it would take, if it went on growing as it does."""
    chance, deadline, found = random.Random(seed), time.monotonic() + seconds, []
    while time.monotonic() < deadline:
        shape = random_shape(chance, ways)
        cpu_seconds(shape, 200)  # Loads what it needs.
        if (small := cpu_seconds(shape, 16_000)) > 0.002:
            larger = cpu_seconds(shape, 64_000)
            found.append((larger * max(4, min(16, larger / small)) ** 2, shape))
    print(f"{len(found):,} shapes took over 2 ms for 16 KB.", file=sys.stderr)
    return [shape for _, shape in sorted(found, reverse=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=120, help="of searching")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--worst", type=int, default=10, help="how many of the shapes found to measure")
    parser.add_argument("--megabytes", type=int, default=32)
    parser.add_argument("--way", action="append", choices=WAYS)
    parser.add_argument("--shape", action="append", type=ast.literal_eval, help="only this one, as it was printed")
    parser.add_argument("--only-found", action="store_true", help="leave out the shapes that are known to be slow")
    options = parser.parse_args()
    if options.shape:
        shapes = [Shape(*fields) for fields in options.shape]
    else:
        ways = options.way or WAYS
        shapes = [shape for shape in KNOWN if shape.way in ways and not options.only_found]
        shapes += search(options.seconds, options.seed, ways)[: options.worst]
    print("| Shape | CPU at a tenth of the size | CPU | Memory |\n|---|---|---|---|")
    for shape in shapes:
        (tenth, _), (seconds, megabytes) = (in_a_new_process(shape, options.megabytes * 10**power) for power in (5, 6))
        print(f"| `{tuple(shape)}` | {tenth:.2f} s | {seconds:.2f} s | {megabytes:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
