"""The limits that users meet, as docs/limits.md gives them.

Those on work count steps and not time, so that a file gets the same verdict and repair on every machine.
"""

_KIB, _MIB = 1 << 10, 1 << 20

# Memory.
BLOCK_SIZE = 1 * _MIB  # A text file is judged a block at a time, so memory does not grow with them.
MAX_WHOLE_FILE = 64 * _MIB  # To scan, compare or repair a file takes several copies of it.
IN_MEMORY = 32 * _MIB  # Of a change's files, and again of their earlier revisions. The rest waits on disk.

# The work of checking one file, which the submitter waits for.
MAX_FINDINGS = 500_000  # Nobody needs a larger count, and each is held until the file ends.
MAX_CPP_FINDINGS = 30_000  # By one search of a C++ file, where each takes a close look.
MAX_CLOSE_LOOKS = 300_000  # At places in a source: a few seconds of work in Python.

# A report makes the plan of `fix` before it names it. Past these, the plan would hold up the report.
MAX_REMEDY_BYTES = 2 * _MIB
MAX_REMEDY_LEGACY_BYTES = 256 * _KIB  # Each line of a file that is not UTF-8 has to be weighed.
MAX_REMEDY_FINDINGS = 5000

# The work of repairing one file. Each draft of it is judged again.
MAX_REPAIRED_LINES = 1_000_000  # The proof that the text is kept goes line by line.
MAX_TRIED = 100_000  # The findings or edits of one draft whose repairs are asked for, and held.
MAX_EDITS_ON_A_LINE = 50_000  # They come from one finding, so MAX_TRIED does not bound them.
MAX_REGIONS = 500_000  # Comments and literals, each looked at to prove that a conversion keeps its meaning.
MAX_OUTLINED = 4 * _MIB  # Of a C++ file whose literals are followed to their uses, which is done in Python.
MAX_LITERAL_BYTES = 64 * _KIB  # MSVC takes no longer one.
MAX_REPAIR_WORK = 1_500_000  # In units of about a microsecond. repair/search.py has the prices.

# A policy is read on every submit.
MAX_POLICY_BYTES = 1 * _MIB
MAX_POLICY_DEPTH = 16  # YAML is parsed by recursion.
MAX_ALIASES = 1000  # Each can stand for much more text than it takes.
MAX_PATTERNS = 10_000  # A file's path may be tried against each.
MAX_PATTERN_LENGTH = 2048  # Longer than a real depot path.
MAX_WILDCARDS = 10  # The server's own limit.
MAX_FONT_BYTES = 64 * _KIB  # An SCI font's offsets have 16 bits.

# Questions to the server.
DEFAULT_TIMEOUT = 60  # Seconds of silence. A submit holds its locks meanwhile.
PRINT_WILDCARDS = 100  # Allowed in a change of any size. Each makes the server scan the change again.
MAX_SOURCE_TREES = 8  # Searched for a populate's source. Each search can scan the whole depot.
MAX_EQUAL_FILES = 5  # Tried in each search. The folder of each has to be listed.
MAX_KEYWORD_REVISIONS = 10  # Of a `+k` file, which have to be read to see whether an edit backs out to them.
MAX_REVISIONS = 200  # Of one file's history, each of which may have to be read to find destroyed text.
