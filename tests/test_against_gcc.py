"""An error must name gcc exactly when gcc, reading byte by byte, fails or compiles another program."""

import os
import re
import shutil
import subprocess

import pytest

from support.cpp_generator import ALPHABETS, Generator
from support.cpp_programs import Program, program
from support.cpp_repairs import repaired_programs
from support.judging import checklists_for, cpp, judge, plan

CASES = int(os.environ.get("P4ENC_ORACLE_CASES", "450"))
CHARSETS = {"cp932": "CP932", "gbk": "GBK", "cp950": "BIG5"}
BATCH = 150


def assembly(folder, names, *flags):
    """None for each file that does not compile."""
    subprocess.run(["gcc", "-S", "-w", "-std=gnu++17", *flags, *names], cwd=folder, capture_output=True, check=False)
    outputs = [(folder / name).with_suffix(".s") for name in names]
    contents = [output.read_bytes() if output.exists() else None for output in outputs]
    for output in outputs:
        output.unlink(missing_ok=True)
    return contents


def differences(folder, sources, codec):
    """Whether each program differs; None where even the intended one does not compile."""
    names = [f"case{index}.cpp" for index in range(len(sources))]
    for name, source in zip(names, sources, strict=True):
        (folder / name).write_bytes(source)
    intended = assembly(folder, names, f"-finput-charset={CHARSETS[codec]}", f"-fexec-charset={CHARSETS[codec]}")
    return [meant and plain != meant for plain, meant in zip(assembly(folder, names), intended, strict=True)]


def with_fewer_trails(source, codec):
    """The source with each trail byte alone, and with all but each."""
    text, (trails, others) = source.decode(codec), ALPHABETS[codec]
    harmless = text.translate(dict.fromkeys(map(ord, trails), others[0]))
    return [
        (rest[:at] + one[at] + rest[at + 1 :]).encode(codec)
        for rest, one in ((harmless, text), (text, harmless))
        for at in range(len(text))
        if text[at] in trails
    ]


@pytest.mark.parametrize("codec", CHARSETS)
def test_error_exactly_when_the_program_differs(codec, tmp_path):
    if not shutil.which("gcc") or differences(tmp_path, [b"int a;\n"], codec) == [None]:
        pytest.skip("no gcc that compiles C++ in this encoding")
    checklists = checklists_for("cjk-source", f"encoding: {codec}, compiler-code-pages: 1252")
    seeds, wrong, differing, cancelling = range(-(-CASES // len(CHARSETS))), [], 0, 0
    for start in range(0, len(seeds), BATCH):
        sources = [Generator(seed, codec, with_identifiers=True).source() for seed in seeds[start : start + BATCH]]
        for source, differs in zip(sources, differences(tmp_path, sources, codec), strict=True):
            assert differs is not None, source.decode(codec)
            differing += differs
            findings = judge(source, "a.cpp", checklists=checklists, line_end="unix")
            if any("gcc" in finding.message for finding in findings) == differs:
                continue
            # Hazards can undo each other (one loses `#if 0`, the next its `#endif`). Each is still an error.
            if not differs and any(differences(tmp_path, with_fewer_trails(source, codec), codec)):
                cancelling += 1
            else:
                wrong.append((differs, source.decode(codec)))
    print(f"{codec}: {len(seeds)} cases, {differing} differ, {cancelling} cancel out, {len(wrong)} wrong", *wrong[:20])
    assert wrong == []
    assert 0.15 < differing / len(seeds) < 0.85


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_compiler_is_named_exactly_when_it_rejects_a_name(compiler):
    if not shutil.which(compiler):
        pytest.skip(f"no {compiler}")
    # Only characters on which the compilers' versions agree.
    words = ["体力", "größe", "скорость", "설정", "a。", "“a”", "a×b", "a\xa0", "a±", "\u0301a", "a→"]
    for word in words:
        source = f"int {word} = 1;\n".encode()
        run = subprocess.run([compiler, "-fsyntax-only", "-xc++", "-"], input=source, capture_output=True, check=False)
        is_named = any(compiler in finding.message for finding in cpp(source, pages=65001))
        assert is_named == bool(run.returncode), word


@pytest.mark.parametrize("codec", [*CHARSETS, "utf-8"])
def test_a_repaired_program_compiles_to_what_was_meant(codec, tmp_path):
    charset = CHARSETS.get(codec, "UTF-8")
    if not shutil.which("gcc") or (codec in CHARSETS and differences(tmp_path, [b"int a;\n"], codec) == [None]):
        pytest.skip("no gcc that compiles C++ in this encoding")
    checklists, names = checklists_for("cjk-source", f"encoding: {codec}"), []
    for each in (each for each in map(program, range(CASES)) if each.codec == codec):
        for target in (None, "utf-8-bom"):
            original, draft = plan(each.source, "a.cpp", "binary+l", checklists, target)
            if original.errors and not draft.errors:
                names.append(f"case{len(names)}.cpp")
                for folder, content in (("meant", each.meant), ("repaired", draft.content)):
                    (tmp_path / folder).mkdir(exist_ok=True)
                    # gcc rejects some characters even in #if 0, which no rule reports.
                    (tmp_path / folder / names[-1]).write_bytes(re.sub(rb"(?<=#if 0)\r?\n.*", b"", content))
    meant = assembly(tmp_path / "meant", names, f"-finput-charset={charset}", f"-fexec-charset={charset}")
    pairs = [pair for pair in zip(names, meant, assembly(tmp_path / "repaired", names), strict=True) if pair[1]]
    print(f"{codec}: {len(pairs)} repairs")
    assert [name for name, before, after in pairs if before != after] == []
    assert len(pairs) > CASES / 100


@pytest.mark.parametrize("codec", [*CHARSETS, "cp1252", "utf-8"])
def test_a_repaired_literal_has_the_value_that_was_meant(codec, tmp_path):
    charset = CHARSETS.get(codec, codec.upper())
    if not shutil.which("gcc") or (codec in CHARSETS and differences(tmp_path, [b"int a;\n"], codec) == [None]):
        pytest.skip("no gcc that compiles C++ in this encoding")
    programs = [each for each in repaired_programs(range(CASES), page=1252) if each.codec == codec]
    checklists = checklists_for("cjk-source", f"encoding: {codec}")
    for source in (Generator(seed, codec).source() for seed in range(CASES // 8)):
        draft = plan(source, "a.cpp", "binary+l", checklists)[1]
        if draft.edits and not draft.errors:
            programs.append(Program(draft.content, source, codec, has_bom=False, page=1252))
    names, builds = [f"case{index}.cpp" for index in range(len(programs))], []
    for field, flags in (("meant", (f"-finput-charset={charset}", f"-fexec-charset={charset}")), ("source", ())):
        for name, each in zip(names, programs, strict=True):
            (tmp_path / name).write_bytes(getattr(each, field))
        builds.append(assembly(tmp_path, names, *flags))
    # gcc rejects some punctuation even in #if 0, so not every program has a meaning to compare with.
    judged = [(each, meant, found) for each, meant, found in zip(programs, *builds, strict=True) if meant]
    print(f"{codec}: {len(judged)} repairs")
    assert [each for each, meant, found in judged if meant != found] == []
    assert len(judged) > CASES / 100
