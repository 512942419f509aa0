"""Real MSVC as an oracle, where `CL_COMMAND` says how to run `cl`, and its verdicts as recorded in tests/data.

To record them again, after a change to the programs: `python -m support.msvc`, in tests/.
After a change to how literals are repaired, `python -m support.msvc repairs` is enough.
"""

import hashlib
import os
import re
import shlex
import subprocess
import sys
import tempfile
import textwrap
from enum import IntFlag
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from support.cpp_programs import program
from support.cpp_repairs import repaired_programs

COMMAND = shlex.split(os.environ.get("CL_COMMAND", ""), posix=os.name != "nt")
RECORD = Path(__file__).parents[1] / "data" / "msvc_verdicts.txt"
RECORDED_SEEDS = range(2_000_000, 2_020_000)
REPAIRS = RECORD.with_name("msvc_repairs.txt")
REPAIRED_SEEDS = range(3_000_000, 3_000_800)

# Under Wine the locale sets the code page. Windows has one code page, so there it is named to cl instead.
_LOCALES = {1252: "en_US", 932: "ja_JP", 936: "zh_CN", 949: "ko_KR", 950: "zh_TW"}
_PAGES = {"gbk": 936, **{f"cp{page}": page for page in _LOCALES}}
_BATCH = 500


class Verdict(IntFlag):
    FAILS = 1
    DIFFERS = 2
    C4819 = 4  # Bytes that the code page lacks.
    C4566 = 8  # A literal's character that the code page lacks.


class Build(NamedTuple):
    assembly: bytes | None  # None if it failed.
    messages: set[str]


def _page_flags(page):
    return f"/source-charset:.{page}", f"/execution-charset:.{page}"


def build(sources, page, *flags):
    if os.name == "nt" and not flags:
        flags = _page_flags(page)
    batches = (sources[start : start + _BATCH] for start in range(0, len(sources), _BATCH))
    return [each for batch in batches for each in _build_batch(batch, page, flags)]


def _build_batch(sources, page, flags):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for index, source in enumerate(sources):
            (folder / f"{index}.cpp").write_bytes(source)
        (folder / "list").write_text("\n".join(f"{index}.cpp" for index in range(len(sources))))
        output = subprocess.run(
            [*COMMAND, "/nologo", "/c", "/FA", "/std:c++17", *flags, "@list"],
            cwd=folder,
            env=os.environ | {"LANG": f"{_LOCALES[page]}.UTF-8"},
            input=b"",
            capture_output=True,
            check=False,
        ).stdout.decode("latin-1")
        messages = [set() for _ in sources]
        for index, kind, number in re.findall(r"(?m)^(\d+)\.cpp(?:\(\d+\))? ?: (?:fatal )?(\w+) (C\d+)", output):
            messages[int(index)] |= {kind, number}
        # A program that was never reached has neither an error nor a listing, and so fails the run.
        return [
            Build(None if "error" in said else _data_in((folder / f"{index}.asm").read_bytes()), said)
            for index, said in enumerate(messages)
        ]


def _data_in(listing):
    return re.sub(rb"\$SG\d+", b"$SG", listing)


def _build_each(programs, settings, source):
    builds = {}
    for key, group in groupby(sorted(programs, key=settings), settings):
        alike = list(group)
        builds.update(zip(alike, build([source(each) for each in alike], *key), strict=True))
    return builds


def build_as_found(programs):
    return _build_each(programs, lambda each: (each.page,), lambda each: each.source)


def build_as_meant(programs):
    """A BOM leaves no doubt of the source's encoding, and narrow literals are then meant for the machine's page."""

    def settings(each):
        if each.has_bom:
            return (each.page,)
        return (1252, "/utf-8") if each.codec == "utf-8" else (1252, *_page_flags(_PAGES[each.codec]))

    return _build_each(programs, settings, lambda each: each.meant)


def verdicts(programs):
    found = build_as_found(programs)
    meant = build_as_meant([each for each in programs if found[each].assembly])
    return [_verdict(each, found[each], meant.get(each)) for each in programs]


def _verdict(program, found, meant):
    assert not meant or meant.assembly, (program, meant.messages)
    harm = Verdict.FAILS if not found.assembly else Verdict.DIFFERS if found.assembly != meant.assembly else Verdict(0)
    return harm | sum(warning for warning in (Verdict.C4819, Verdict.C4566) if warning.name in found.messages)


def _digest(programs):
    return hashlib.sha256(repr([tuple(each) for each in programs]).encode()).hexdigest()


def recorded():
    """The programs, and what cl made of each."""
    programs = [program(seed) for seed in RECORDED_SEEDS]
    digest, *lines = (line for line in RECORD.read_text().splitlines() if not line.startswith("#"))
    assert digest == _digest(programs), "the programs are not those that cl judged: see support/msvc.py to record again"
    return programs, [Verdict(int(digit, 16)) for digit in "".join(lines)]


def wrongly_repaired(programs):
    found, meant = build_as_found(programs), build_as_meant(programs)
    return [each for each in programs if not found[each].assembly or found[each].assembly != meant[each].assembly]


def fingerprint(program):
    return _digest([program])[:9]


def confirmed_repairs():
    return {word for line in REPAIRS.read_text().splitlines() if not line.startswith("#") for word in line.split()}


def _banner():
    return subprocess.run(COMMAND, input="", capture_output=True, text=True, check=False).stderr.splitlines()[0]


def record_repairs():
    programs = list(repaired_programs(REPAIRED_SEEDS))
    wrong = wrongly_repaired(programs)
    heading = f"# {_banner()}\n# A fingerprint of each repair that compiled as was meant: see support/msvc.py."
    confirmed = " ".join(fingerprint(each) for each in programs if each not in wrong)
    REPAIRS.write_text("\n".join([heading, *textwrap.wrap(confirmed, 100), ""]))


def record():
    programs = [program(seed) for seed in RECORDED_SEEDS]
    digits = "".join(f"{verdict:x}" for verdict in map(int, verdicts(programs)))
    heading = f"# {_banner()}\n# The programs' SHA-256, then one hexadecimal Verdict a program: see support/msvc.py."
    RECORD.write_text("\n".join([heading, _digest(programs), *textwrap.wrap(digits, 100), ""]))


if __name__ == "__main__":
    record_repairs()
    if sys.argv[1:] != ["repairs"]:
        record()
