"""The trigger's log: one JSON line a run."""

import json
import os
import time
import traceback

from p4enc.engine.tally import Tally
from p4enc.report.reports import json_text, summary_fields

FORMAT_VERSION = 1
_MAX_UNCHECKED = 50


def append_to_log(location: str, change: str, user: str | None, verdict: str, tally: Tally, seconds: float) -> None:
    summary = summary_fields(tally)
    crash = next((failure.crash for failure in tally.unchecked if failure.crash), None)
    entry = {
        "format": FORMAT_VERSION,
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "seconds": round(seconds, 3),
        "change": int(change) if change.isascii() and change.isdigit() else None,
        "user": user and json_text(user),
        **summary,
        "verdict": verdict,
        "unchecked": summary["unchecked"][:_MAX_UNCHECKED],
        "unchecked_count": len(tally.unchecked),
        "traceback": json_text("".join(traceback.format_exception(crash))) if crash else None,
    }
    line = (json.dumps(entry) + "\n").encode()
    # One write to a file opened for appending is never interleaved with another process's.
    # O_NONBLOCK keeps a pipe that nobody reads from holding up the submit.
    descriptor = os.open(location, os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_NONBLOCK", 0), 0o640)
    try:
        if os.write(descriptor, line) < len(line):
            raise OSError("only part of the line was written")
    finally:
        os.close(descriptor)
