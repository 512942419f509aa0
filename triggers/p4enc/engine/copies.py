"""Finds the files of a large branch or copy that need no judging, because they can only inherit."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.policy.checklists import Checklist, Checklists

# Gives, for each file that it can, the revision that the file is a copy of, byte for byte.
CopiedFrom = Callable[[Sequence[File]], Mapping[File, File]]

LEAST_COPIES = 500  # Fewer are soon read, and then their warnings can be shown.


def exact_copies(wanted: Mapping[File, Checklist], checklists: Checklists, copied_from: CopiedFrom) -> list[File]:
    """Those that have their source's bytes, name, type and settings, on a path where inherited findings only warn."""

    @cache
    def are_alike(one: Checklist, other: Checklist) -> bool:
        return one.traits == other.traits

    def can_only_inherit(file: File, source: File) -> bool:
        name = file.path[file.path.rindex(b"/") :]
        try:
            return source.path.endswith(name) and are_alike(wanted[file], checklists.of(source))
        except CouldNotCheck:
            return False

    files = [
        file
        for file, checklist in wanted.items()
        if checklist.forgives_inherited and file.action in (b"branch", b"integrate")
    ]
    sources = copied_from(files) if len(files) >= LEAST_COPIES else {}
    return [file for file, source in sources.items() if can_only_inherit(file, source)]
