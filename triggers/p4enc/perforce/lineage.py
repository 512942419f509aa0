"""Lists a revision and those before it, back through renames and branches."""

from p4enc.model.file import WITHOUT_CONTENT, File
from p4enc.perforce.server import Server

MOST_REVISIONS = 200


def lineage(server: Server, newest: File) -> list[tuple[File, str]]:
    """Newest first, each with its change. What the account may not see is left out."""
    records, _ = server.attempt("filelog", "-i", "-s", f"-m{MOST_REVISIONS}", [newest.path + b"#" + newest.revision])
    revisions = [
        (File(record["depotFile"], file_type, action, number), change.decode())
        for record in records
        for number, change, action, file_type in zip(
            record["rev"], record["change"], record["action"], record["type"], strict=True
        )
        if action not in WITHOUT_CONTENT
    ]
    return revisions[:MOST_REVISIONS]
