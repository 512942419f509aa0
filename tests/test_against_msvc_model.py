"""The swallowed- rules must report exactly the lines where hiding one byte changes the model's program."""

import os

import pytest

from support import msvc_model
from support.cpp_generator import Generator
from support.judging import checklists_for, judge

CASES = int(os.environ.get("P4ENC_ORACLE_CASES", "2400"))
PAIRINGS = [("utf-8", 932), ("utf-8", 936), ("cp1252", 932), ("cp1252", 949), ("cp932", 950), ("gbk", 932)]


def expected_places(source, page):
    meant = msvc_model.program(source)
    assert meant != msvc_model.BROKEN
    places, harmless_line_feed = [], []
    for offset in msvc_model.hidden_offsets(source, page):
        if source[offset] >= 128:
            continue
        is_line_feed = source[offset] == 10
        # Alone; or for a line feed, together with the one before it, which was harmless alone.
        readings = [[offset], [*harmless_line_feed, offset]] if is_line_feed else [[offset]]
        if any(msvc_model.program(source, hidden) != meant for hidden in readings):
            places.append(
                ("swallowed-newline" if is_line_feed else "swallowed-byte", source.count(b"\n", 0, offset) + 1)
            )
        elif is_line_feed:
            harmless_line_feed = [offset]
    return places


@pytest.mark.parametrize(("codec", "page"), PAIRINGS)
def test_reports_exactly_the_bytes_that_change_the_program(codec, page):
    others = "rules: {garbled-literal: off, stray-character: off, garbled-text: off}"
    checklists = checklists_for("cjk-source", f"encoding: {codec}, compiler-code-pages: {page}, {others}")
    seeds, wrong, with_hazards, whole_file_wrong = range(-(-CASES // len(PAIRINGS))), [], 0, 0
    for seed in seeds:
        source = Generator(seed, codec, with_trails=False).source()
        found = [
            (finding.rule, finding.line) for finding in judge(source, "a.cpp", checklists=checklists, line_end="unix")
        ]
        with_hazards += bool(found)
        if sorted(found) != sorted(expected_places(source, page)):
            wrong.append((found, source.decode(codec)))
        differs = msvc_model.program(source, msvc_model.hidden_offsets(source, page)) != msvc_model.program(source)
        whole_file_wrong += differs and not found
    print(f"{codec} on {page}: {len(seeds)} cases, {with_hazards} with hazards, {len(wrong)} wrong")
    assert wrong == []
    assert whole_file_wrong == 0
    assert with_hazards > len(seeds) * 0.03
