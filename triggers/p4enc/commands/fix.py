"""Repairs what has one safe repair, in the given files or the opened ones. It writes only with --write."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator

from p4enc.commands import local_files, options
from p4enc.engine.file_check import MAX_WHOLE_FILE, DisplayLimit
from p4enc.engine.repair.draft import Draft
from p4enc.engine.repair.encoding import TARGETS
from p4enc.engine.repair.planning import plan_repair
from p4enc.engine.repair.saving import is_read_only, replace_content
from p4enc.engine.tally import Tally
from p4enc.model.errors import CouldNotCheck
from p4enc.model.file import File
from p4enc.model.finding import Unchecked
from p4enc.model.paths import path_bytes
from p4enc.model.source import Source
from p4enc.model.words import plural
from p4enc.policy.checklists import NO_RULE_APPLIES, Checklists
from p4enc.policy.loading import is_depot_path
from p4enc.report import lines
from p4enc.report.console import Console, open_console
from p4enc.report.preview import changed_lines
from p4enc.report.reports import TextReport
from p4enc.rules.wording import reopen_command
from p4enc.text.encodings import codec_named
from p4enc.text.sniffing import wide_by_bom


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "locations",
        nargs="*",
        metavar="PATH",
        help="a local file or folder, or the depot path of opened files (default: all opened files)",
    )
    parser.add_argument("--write", action="store_true", help="save the repairs")
    parser.add_argument("--to", type=_target, metavar="|".join(TARGETS), help="also convert the files' encoding")
    parser.add_argument(
        "--from", dest="source", type=_codec, metavar="ENCODING", help="with --to: what they are saved in now"
    )
    options.add_config(parser)
    local_files.add_arguments(parser)
    options.add_workspace(parser)
    options.add_connection(parser)


def _codec(name: str) -> str:
    codec = codec_named(name)
    if codec is None:
        raise ArgumentTypeError(f"{name!r} is not a known encoding")
    return codec


def _target(name: str) -> str:
    spelled = name.lower().replace("_", "-").replace("utf8", "utf-8").replace("-sig", "-bom")
    target = spelled if spelled in TARGETS else (codec_named(name) or "").removesuffix("-le")
    if target not in TARGETS:
        raise ArgumentTypeError(f"{name!r} is not one of {', '.join(TARGETS)}")
    return target


def run(arguments: Namespace) -> int:
    if arguments.source and not arguments.to:
        raise CouldNotCheck("--from goes with --to")
    console = open_console()
    tally = Tally(TextReport(console).add)
    fixer = _Fixer(arguments, console, tally)
    with tally.catching_failures():
        for file, checklists in _files(arguments, tally):
            try:
                fixer.fix(file, checklists)
            except OSError as error:
                if isinstance(error, BrokenPipeError):
                    raise
                tally.unchecked.append(Unchecked(file.name, error.strerror or str(error)))
            except CouldNotCheck as error:
                tally.unchecked.append(Unchecked(file.name, str(error)))
    for line in lines.closing_lines(tally):
        console.line(line)
    repaired = plural(fixer.repaired, "file") + (" repaired" if arguments.write else " can be repaired")
    left = f"; left for you: {lines.totals(tally)}" if tally.counts else ""
    console.line(f"{repaired}{left}." + (" To save, add --write." if fixer.repaired and not arguments.write else ""))
    return tally.exit_status or int(fixer.is_unfinished)


def _files(arguments: Namespace, tally: Tally) -> Iterator[tuple[File, Checklists]]:
    depot_paths = [path_bytes(location) for location in arguments.locations if is_depot_path(location)]
    if len(depot_paths) == len(arguments.locations):
        source, checklists = _opened_files(arguments, depot_paths)
    elif depot_paths or arguments.change:
        raise CouldNotCheck("give local paths, or opened files (depot paths, -c), but not both")
    else:
        checklists = local_files.checklists_from(arguments)
        source = local = local_files.source_from(arguments, arguments.locations, tally)
    for listing in source.listings():
        yield from ((file, checklists) for file in listing)
    if len(depot_paths) < len(arguments.locations):
        local_files.note_unmapped(local, checklists, tally)


def _opened_files(arguments: Namespace, depot_paths: list[bytes]) -> tuple[Source, Checklists]:
    from p4enc.commands import connecting
    from p4enc.sources.workspace import WorkspaceSource

    server = connecting.connect(arguments)
    checklists = connecting.find_checklists(arguments, server)
    source = WorkspaceSource(server, arguments.change, depot_paths)
    if depot_paths and not source.listing:
        raise CouldNotCheck(f"no such file is open in the workspace '{server.client}': run p4 edit first")
    return source, checklists


class _Fixer:
    def __init__(self, arguments: Namespace, console: Console, tally: Tally) -> None:
        self._arguments = arguments
        self._console = console
        self._tally = tally
        self.repaired = 0
        self.is_unfinished = False  # Errors wait for --write or p4 reopen, or a conversion was declined.

    def fix(self, file: File, checklists: Checklists) -> None:
        assert file.local
        original = self._read(file, checklists)
        if original is None:
            return
        draft, declined = plan_repair(original, self._arguments.to, self._arguments.source)
        if draft.content != original.content and is_read_only(file.local.location):
            draft, declined = original, ["it is read-only, so it was left alone: open it with p4 edit"]
        if draft.content != original.content:
            for line in (f"{file.name}: {'; '.join(draft.steps)}", *changed_lines(original.text, draft.text)):
                self._console.line(line)
            if self._arguments.write:
                replace_content(file.local.location, original.content, draft.content)
            self.repaired += 1
            self.is_unfinished |= bool(original.errors) and not self._arguments.write
        if draft.traits.type != original.traits.type:
            self._console.line(f"{file.name}: it needs another type: {reopen_command(file, draft.file.type.decode())}")
            if file.is_in_perforce or self._arguments.type:
                self.is_unfinished |= bool(draft.retyped(original.traits.type.base).errors)
        for reason in declined:
            self._console.line(f"{file.name}: {reason}")
        self.is_unfinished |= bool(declined and self._arguments.to and draft is original)
        if draft.counts:
            self._tally.add(draft.inspect(DisplayLimit(lines.SHOWN_PER_RULE)))

    def _read(self, file: File, checklists: Checklists) -> Draft | None:
        assert file.local
        checklist = checklists.of(file)
        if checklist.skip_reason not in (None, NO_RULE_APPLIES):
            return None
        with open(file.local.location, "rb") as stream:
            # `p4 add` types some UTF-16 as binary; anything else binary is an asset.
            if not checklist.traits.holds_text and not wide_by_bom(stream.peek(4)):
                return None
            if os.fstat(stream.fileno()).st_size > MAX_WHOLE_FILE:
                raise CouldNotCheck(f"it is over {MAX_WHOLE_FILE >> 20} MiB, the limit for fix")
            return Draft(file, stream.read(), checklists)
