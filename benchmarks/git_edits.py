"""The edits in a git history that touch text beyond ASCII or escapes, and other ways to spot damage in them."""

import re
import subprocess
from contextlib import contextmanager
from typing import NamedTuple

LARGEST_FILE = 2_000_000
UTF16_BOMS = (b"\xff\xfe", b"\xfe\xff")
ESCAPE = re.compile(rb"\\u[0-9A-Fa-f]{4}|&#[0-9x]")
WORD = re.compile(r"[^\0-/:->]+")


class GitEdit(NamedTuple):
    commit: str
    path: str
    old: bytes
    new: bytes


@contextmanager
def blob_reader(repository):
    """Gives None for a blob that a partial clone lacks."""
    command = ["git", "-C", repository, "cat-file", "--batch"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as store:

        def read(name):
            store.stdin.write(name + b"\n")
            store.stdin.flush()
            header = store.stdout.readline().split()
            return store.stdout.read(int(header[2]) + 1)[:-1] if len(header) == 3 else None

        yield read


def edits_of(repository, with_ascii=False):
    """Oldest first. Merges are left out, and so are renames, which a partial clone cannot detect."""
    git = ["git", "-C", repository]
    log = [*git, "log", "--no-merges", "--no-renames", "--reverse", "--raw", "--no-abbrev", "--format=%H", "HEAD"]
    with blob_reader(repository) as read:

        def text_of(name):
            content = read(name) or b""
            is_text = len(content) <= LARGEST_FILE and (0 not in content or content.startswith(UTF16_BOMS))
            return content if is_text else b""

        for line in filter(None, subprocess.check_output(log).splitlines()):
            if not line.startswith(b":"):
                commit = line[:12].decode()
                continue
            change, path = line.split(b"\t")
            _, mode, old_name, new_name, action = change.split()
            if action == b"M" and mode.startswith(b"100") and old_name != new_name:
                old, new = text_of(old_name), text_of(new_name)
                is_wanted = with_ascii or not all(text.isascii() and not ESCAPE.search(text) for text in (old, new))
                if old and new and is_wanted:
                    yield GitEdit(commit, path.decode().strip('"'), old, new)


def eight_bit(content):
    if content.startswith(UTF16_BOMS):
        return content.decode("utf-16", "replace").encode()
    return content.removeprefix(b"\xef\xbb\xbf")


def lines_of(content):
    return [line.strip() for line in eight_bit(content).splitlines()]


def changed_lines(edit):
    """Those that went, and those that came."""
    old, new = lines_of(edit.old), lines_of(edit.new)
    in_old, in_new = set(old), set(new)
    return [line for line in old if line not in in_new], [line for line in new if line not in in_old]


def adds_replacement_characters(edit):
    mark = "\ufffd".encode()
    return eight_bit(edit.new).count(mark) > eight_bit(edit.old).count(mark)


def adds_what_ftfy_would_fix(edit):
    from ftfy import fix_encoding

    def count(lines):
        texts = (line.decode("utf-8", "ignore") for line in lines if not line.isascii() and is_utf8(line))
        return sum(fix_encoding(text) != text for text in texts)

    gone, fresh = changed_lines(edit)
    added = count(fresh)
    return added > 0 and added > count(gone)


def trades_text_for_question_marks(edit):
    """A wide net, for finding what every other test misses."""
    gone, fresh = changed_lines(edit)
    skeletons = {_skeleton(line): line for line in gone if not line.isascii()}
    return any(
        line.count(b"?") > skeletons[_skeleton(line)].count(b"?") for line in fresh if _skeleton(line) in skeletons
    )


def _skeleton(line):
    return re.sub(rb"[\x80-\xff?\s]", b"", line)


def is_utf8(line):
    return line.decode("utf-8", "ignore").encode() == line
