"""RCS keywords. The server stores `$Author$`, whatever name a sync has put in it."""

import re

from p4enc.model.file_type import FileType


def keyword_pattern(file_type: FileType) -> str | None:
    if not file_type.is_textual or "k" not in file_type.modifiers:
        return None
    names = (
        "Id|Header" if "ko" in file_type.modifiers else "Id|Header|Author|Change|File|Revision|Date(?:Time)?(?:UTC|TZ)?"
    )
    return rf"\$({names}):[^$\n]*\$"


def without_keyword_values(data: bytes, file_type: FileType) -> bytes:
    pattern = keyword_pattern(file_type)
    return re.sub(pattern.encode(), rb"$\1$", data) if pattern else data


def index_with_values(line: str, index: int, file_type: FileType) -> int:
    """Where a place in the stored line is in the workspace's line."""
    pattern = keyword_pattern(file_type)
    for keyword in re.finditer(pattern, line) if pattern else ():
        if keyword.end(1) < index:
            index += keyword.end() - 1 - keyword.end(1)
    return index
