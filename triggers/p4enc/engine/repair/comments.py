"""Repairs inside comments, where no program's meaning is at stake."""

import re
from collections.abc import Iterator

from p4enc.engine.repair.draft import Draft, Edit
from p4enc.engine.repair.source_text import non_ascii_tokens
from p4enc.model.paths import extension_of
from p4enc.model.words import plural
from p4enc.reading.block import Block
from p4enc.rules.cpp_hazards import hazards_in
from p4enc.rules.non_ascii import ASCII_FOR_PUNCTUATION
from p4enc.syntax.c_lexer import COMMENTS
from p4enc.syntax.languages import CPP, SHADER, UNREALSCRIPT
from p4enc.targets.cpp.hazards import LINE_LOST, TRAIL

_PUNCTUATION = re.compile(f"[{''.join(ASCII_FOR_PUNCTUATION)}]")


def end_hazardous_comments(draft: Draft) -> Draft:
    text, edits = draft.text, []
    for hazard in hazards_in(text).values() if draft.traits.language == CPP else ():
        is_trail = hazard.rule == TRAIL
        # With no known encoding, the 5C may be a backslash that was meant.
        if hazard.token.kind in COMMENTS and draft.traits.settings.is_on(hazard.rule) and (text.codec or not is_trail):
            # Editors strip a trailing space, and after a backslash gcc ignores it.
            edits.append(Edit(hazard.offset + is_trail, 0, b"." if hazard.effect == LINE_LOST else b" "))
    return draft.edited(edits, f"end {plural(len(edits), 'hazardous comment')} harmlessly") if edits else draft


def replace_punctuation(draft: Draft) -> Draft:
    text, edits = draft.text, []
    codec = text.codec
    if codec is None:
        return draft
    for offset, end in _comment_spans(text):
        comment, index = text.data[offset:end].decode(codec, "surrogateescape"), 0
        for found in _PUNCTUATION.finditer(comment):
            offset += len(comment[index : found.start()].encode(codec, "surrogateescape"))
            index = found.start()
            edits.append(Edit(offset, len(found[0].encode(codec)), ASCII_FOR_PUNCTUATION[found[0]].encode()))
    return (
        draft.edited(edits, f"write {plural(len(edits), 'punctuation mark')} in ASCII, in comments") if edits else draft
    )


def _comment_spans(text: Block) -> Iterator[tuple[int, int]]:
    if text.traits.language in (CPP, SHADER, UNREALSCRIPT):
        yield from ((token.start, token.end) for token in non_ascii_tokens(text) if token.kind in COMMENTS)
    elif extension_of(text.file.path).lower() == b"ini":
        yield from (line.span() for line in re.finditer(rb"(?m)^[ \t]*;[^\n]*", text.data))
