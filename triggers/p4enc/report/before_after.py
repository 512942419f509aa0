"""A finding's line as it is, and as `fix` would leave it. Each is in pieces, of which every second one is marked."""

from p4enc.model.finding import Finding
from p4enc.model.paths import path_bytes, path_text


def before_and_after(finding: Finding) -> tuple[list[str], list[str]]:
    """The second is empty where the repair is not one that a line can show."""
    line, start = finding.excerpt, finding.column - finding.excerpt_column
    end = start + finding.length
    return [line[:start], line[start:end], line[end:]] if line else [], _edited(finding) or _converted(finding)


def _edited(finding: Finding) -> list[str]:
    line, pieces, copied, moved = finding.excerpt, [], 0, 0
    for _, column, old, new, *_ in sorted(set(finding.edits)):
        start = column - finding.excerpt_column
        if start < 0 or (old and start >= len(line) and not moved):
            continue  # In the part of a long line that the excerpt leaves out.
        # An edit of a later step counts columns in the line as the earlier steps left it.
        if start < copied or not line.startswith(old, start) or (moved and not old):
            return []
        pieces += [line[copied:start], new]
        copied, moved = start + len(old), moved or len(new) - len(old)
    return [*pieces, line[copied:]] if pieces else []


def _converted(finding: Finding) -> list[str]:
    source = finding.remedy and finding.remedy.request.source
    is_undecoded = all(character.isascii() or "\udc80" <= character <= "\udcff" for character in finding.excerpt)
    if not source or finding.excerpt.isascii() or not is_undecoded:
        return []
    raw = path_bytes(finding.excerpt)
    # A line that is valid UTF-8 may be kept as it is, in a file that mixes the two.
    return [] if path_text(raw) != finding.excerpt else [raw.decode(source, "surrogateescape")]
