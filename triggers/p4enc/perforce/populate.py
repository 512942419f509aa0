"""Finds where a populate in flight takes its files from, which the server does not tell a trigger.

The command's arguments say where to look. They are the user's text, so they prove nothing: a revision counts as a
source only if it has the same digest, and then `p4 copy` from it would have given the same file.
"""

import getopt
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import unquote_to_bytes

from p4enc.model.file import File, path_bytes, path_text
from p4enc.model.limits import MAX_EQUAL_FILES, MAX_SOURCE_TREES
from p4enc.perforce.submitted import SubmittedFiles
from p4enc.policy.patterns import common_start

_VIEW_LINE = re.compile(r'\s*("[^"]*"|\S+)\s+("[^"]*"|\S+)')

_Digests = Mapping[bytes, bytes]


def populate_arguments(request: str | None, description: str | None) -> list[str]:
    """From `%command%,%argsQuoted%`; without that, from the description that populate writes when it is given none."""
    command, _, quoted = (request or "").partition(",")
    if command == "user-populate":
        return [path_text(unquote_to_bytes(path_bytes(word))) for word in quoted.split(",")]
    written = re.fullmatch(r"Populate (.*)\.\s*", description or "")
    return written[1].split() if written else []


def populate_sources(
    submitted: SubmittedFiles, digests: _Digests, arguments: Sequence[str], workspace: str
) -> dict[bytes, list[File]]:
    """`digests` are those of the new files, by path."""
    named = list(named_sources(submitted, arguments, workspace))
    sources = _matched(digests, submitted.with_digests(named))
    if len(sources) < len(digests):
        # A label may have moved, and some servers take a revision on the target to mean the head.
        at_any_time = [re.split(b"[@#]", name)[0] for name in named]
        sources = _matched(digests, submitted.with_digests(at_any_time, "-Of")) | sources
    left = {path: digest for path, digest in digests.items() if path not in sources}
    for _ in range(MAX_SOURCE_TREES):
        if not left:
            break
        sample = next(iter(left))
        sources |= _searched(submitted, left, sample)
        left = {path: digest for path, digest in left.items() if path not in sources and path != sample}
    return sources


def named_sources(submitted: SubmittedFiles, arguments: Sequence[str], workspace: str) -> Iterator[bytes]:
    """Wildcards, with their revision, that cover the source."""
    try:
        pairs, files = getopt.getopt(list(arguments), "b:d:fm:noP:rsS:")
    except getopt.GetoptError:
        return
    flags = dict(pairs)
    revision = next((found[0] for name in files if (found := re.search("[@#].*", name))), "")
    if "-s" in flags or not flags.keys() & {"-b", "-S"}:
        paths = [_in_depot(submitted, re.split("[@#]", name)[0], workspace) for name in files[:1]]
    else:
        paths = [_side_of_view(submitted, flags)]
    yield from (path + path_bytes(revision) for group in paths for path in group)


def _in_depot(submitted: SubmittedFiles, name: str, workspace: str) -> list[bytes]:
    server = submitted.server
    if not name.startswith("//"):
        # The user's folder is not known, so a local path may be anywhere in the workspace.
        relative = re.sub(r"^(\.\.?/)+", "", name.replace("\\", "/"))
        name = relative if re.match("/|.:", relative) else f"//{workspace}/...{relative.removeprefix('...')}"
    elif not server.folded(name).startswith(server.folded(f"//{workspace}/")):
        return [path_bytes(name)]
    records = server.in_workspace(workspace).attempt("where", name)[0]
    return [record["depotFile"] for record in records if "unmap" not in record]


def _side_of_view(submitted: SubmittedFiles, flags: Mapping[str, str]) -> list[bytes]:
    stream = [word for flag in ("-S", "-P") if flag in flags for word in (flag, flags[flag])]
    forms = submitted.server.attempt("branch", "-o", *stream, flags.get("-b", "p4enc-view"))[0]
    lines = [_VIEW_LINE.match(line) for form in forms for line in form.get("View", ())]
    side = 2 if "-r" in flags else 1
    included = [line for line in lines if line and not line[1].lstrip('"').startswith("-")]
    return [path_bytes(line[side].strip('"').lstrip("+")) for line in included]


def _matched(digests: _Digests, candidates: Sequence[tuple[File, bytes]]) -> dict[bytes, list[File]]:
    """Of several with its content, a file came from the one whose path ends most like its own."""
    by_digest = defaultdict(list)
    for file, digest in sorted(candidates, key=lambda candidate: candidate[0].path[::-1]):
        by_digest[digest].append(file)
    matched = {}
    for path, digest in digests.items():
        equal = by_digest.get(digest)
        if equal and len(equal) == 1:
            matched[path] = equal
        elif equal:
            place = bisect(equal, path[::-1], key=lambda file: file.path[::-1])
            matched[path] = _most_alike(path, equal[max(0, place - 1) : place + 1])[:1]
    return matched


def _searched(submitted: SubmittedFiles, digests: _Digests, sample: bytes) -> dict[bytes, list[File]]:
    """Finds one file's content in the depot, and then looks for the other files beside it."""
    namesakes, twins = b"//.../" + sample.rpartition(b"/")[2], []
    # The cheapest first: head revisions of that name, their older ones, and then any name.
    for wildcard, *flags in ([namesakes], [namesakes, b"-Of"], [b"//...", b"-Of"]):
        if twins := [
            file for file, _ in submitted.with_digests([wildcard], *flags, "-F", b"digest=" + digests[sample])
        ]:
            break
    twins = _most_alike(sample, list({file.path: file for file in twins}.values()))[:MAX_EQUAL_FILES]
    guesses = defaultdict(list)
    for twin in twins:
        shared = _shared_end(sample, twin.path)
        target, source = sample[: len(sample) - shared], twin.path[: len(twin.path) - shared]
        for path in (path for path in digests if path.startswith(target)):
            guesses[path].append(source + path[len(target) :])
    by_content = submitted.by_content(guess for paths in guesses.values() for guess in paths)
    found = {
        path: [
            equal[0] for guess in paths if (equal := by_content.get((submitted.server.folded(guess), digests[path])))
        ]
        for path, paths in guesses.items()
    }
    return {path: files for path, files in found.items() if files}


def _most_alike(path: bytes, files: Sequence[File]) -> list[File]:
    return sorted(files, key=lambda file: -_shared_end(path, file.path))


def _shared_end(one: bytes, other: bytes) -> int:
    return len(common_start([one[::-1], other[::-1]]))
