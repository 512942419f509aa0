"""What merely reading costs: for an edit, both revisions.

Usage: yardstick.py floor|per-file|bare PORT WILDCARD REVISION
"""

import sys

import P4

design, port, wildcard, revision = sys.argv[1:]


class Discard(P4.OutputHandler):
    def outputStat(self, _):
        return 1

    outputText = outputBinary = outputStat


p4 = P4.P4(port=port, user="p4enc", charset="none", exception_level=1)
p4.encoding = "raw"
p4.connect()
if design != "bare":
    import yaml  # noqa: F401 - any trigger with a policy pays for it.

    listing = p4.run("files", f"//...{revision}")
    edited = [record for record in listing if record["action"] == b"edit" and record["type"] == b"text"]
    if edited:
        p4.run("print", [record["depotFile"] + b"#head" for record in edited], handler=Discard())
if design == "per-file":
    for record in listing:
        if record["type"] == b"text":
            p4.run("print", record["depotFile"] + revision.encode(), handler=Discard())
else:
    p4.run("print", wildcard + revision, handler=Discard())
