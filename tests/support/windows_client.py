"""Stands in for p4.exe, with Perforce's own client library for Windows. Settings come from the environment."""

import sys

import P4

p4 = P4.P4(exception_level=0, tagged=False, encoding="raw").connect()
encoding = "mbcs" if p4.charset in ("", "none") else "utf-8"
p4.run(*(word.encode(encoding) for word in sys.argv[1:]))
sys.stdout.buffer.writelines(error + b"\n" for error in p4.errors)
sys.exit(bool(p4.errors))
