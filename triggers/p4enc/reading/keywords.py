"""RCS keywords. The server stores `$Author$`, whatever name a sync has put in it."""

import re
from collections.abc import Iterable, Iterator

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


def indexes_with_values(line: str, indexes: Iterable[int], file_type: FileType) -> Iterator[int]:
    """Where these places in the stored line, which are in order, are in the workspace's line."""
    pattern = keyword_pattern(file_type)
    keywords = re.finditer(pattern, line) if pattern else iter(())
    keyword, added = next(keywords, None), 0
    for index in indexes:
        while keyword and keyword.end(1) < index + added:
            added += keyword.end() - 1 - keyword.end(1)
            keyword = next(keywords, None)
        yield index + added
