"""YAML nodes, read with the place of each for error messages.

Scalars stay as they were typed, so `off` is the word and not YAML 1.1's false.
"""

import contextlib
from collections.abc import Collection, Iterator
from typing import NoReturn

import yaml

from p4enc.model.errors import PolicyError
from p4enc.model.limits import MAX_ALIASES, MAX_POLICY_BYTES, MAX_POLICY_DEPTH

MOST_QUOTED = 200  # Characters of a value, in an error. A missing quote can make one of the whole file.
_MOST_CHOICES = 8  # Listed in an error. More would not fit on its line.
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_LOOK_ALIKES = {
    "\t": "a tab, and YAML is indented with spaces only",
    "\xa0": "a no-break space (U+00A0) where YAML needs a plain one",
    "\u3000": "a full-width space (U+3000) where YAML needs a plain one",
    "\uff1a": "a full-width colon (U+FF1A) where YAML needs a plain one",
    "\\": "a backslash, and depot paths use forward slashes",
    "```": "a Markdown fence, which is not part of the policy",
}


class PolicyNode:
    def __init__(self, node: yaml.Node, file: str, key: str) -> None:
        self._node = node
        self._file = file
        self.key = key

    @property
    def place(self) -> str:
        return f"{self._file}:{self._node.start_mark.line + 1}"

    @property
    def is_empty(self) -> bool:
        return self._node.tag.endswith(":null")

    def fail(self, message: str) -> NoReturn:
        raise PolicyError(f"{self.place}:{self._node.start_mark.column + 1}: {message}")

    def text(self) -> str:
        if not isinstance(self._node, yaml.ScalarNode):
            self.fail(f"'{self.key}' takes a single value")
        value: str = self._node.value.strip()
        if not value:
            self.fail(f"'{self.key}' has no value (text after a # is a comment unless it is in quotes)")
        return value

    def word(self, valid: Collection[str], what: str | None = None) -> str:
        word = self.text().lower().replace("_", "-")
        if word not in valid:
            self.fail_unknown(valid, what)
        return word

    def fail_unknown(self, valid: Collection[str], what: str | None = None) -> NoReturn:
        self.fail(unknown_word(self.text(), valid, what or f"value for '{self.key}'"))

    def items(self) -> list["PolicyNode"]:
        """A list's items. One value stands for a list of one."""
        if isinstance(self._node, yaml.SequenceNode):
            return [PolicyNode(item, self._file, self.key) for item in self._node.value]
        return [] if self.is_empty else [self]

    def fields(self, valid: Collection[str], what: str = "key") -> dict[str, "PolicyNode"]:
        merged: dict[str, PolicyNode] = {}
        for mapping in self._with_merged(set()):
            own: dict[str, PolicyNode] = {}
            for key, value in mapping._pairs():
                if key.text() != "<<":
                    name = key.word(valid, what)
                    if name in own:
                        key.fail(f"duplicate key '{name}': it is also at {own[name].place}")
                    own[name] = PolicyNode(value, self._file, name)
            merged = own | merged if merged else own
        return merged

    def _with_merged(self, seen: set[int]) -> Iterator["PolicyNode"]:
        """This mapping, then those that `<<` brings in, each once."""
        if id(self._node) not in seen:
            if len(seen) > MAX_POLICY_DEPTH:
                self.fail(f"a mapping may merge at most {MAX_POLICY_DEPTH} others")
            seen.add(id(self._node))
            yield self
            for key, value in self._pairs():
                if key.text() == "<<":
                    for item in PolicyNode(value, self._file, self.key).items():
                        yield from item._with_merged(seen)

    def _pairs(self) -> list[tuple["PolicyNode", yaml.Node]]:
        if self.is_empty:
            return []
        if isinstance(self._node, yaml.ScalarNode) and (cause := _look_alike_in(self._node.value)):
            self.fail(f"this line has {cause}")
        if not isinstance(self._node, yaml.MappingNode):
            self.fail(f"'{self.key}' takes lines of the form key: value, with a space after the colon")
        return [(PolicyNode(key, self._file, "key"), value) for key, value in self._node.value]


def unknown_word(word: str, valid: Collection[str], what: str) -> str:
    import difflib  # It would cost every submit 1 ms.

    nearest = difflib.get_close_matches(word[:MOST_QUOTED].lower(), list(valid), n=1, cutoff=0)[0]
    choices = f" (choices: {', '.join(valid)})" if len(valid) <= _MOST_CHOICES else ""
    return f"unknown {what}: '{word[:MOST_QUOTED]}'. Did you mean '{nearest}'?{choices}"


def parse_document(data: bytes, file: str) -> PolicyNode | None:
    if len(data) > MAX_POLICY_BYTES:
        raise PolicyError(f"{file}: a policy may be at most {MAX_POLICY_BYTES >> 20} MiB")
    try:
        _enforce_limits(data, file)
        root = yaml.compose(data, _LOADER)
    except yaml.MarkedYAMLError as error:
        raise PolicyError(_explain_syntax(error, data, file)) from error
    except yaml.reader.ReaderError as error:
        raise PolicyError(
            f"{file}: byte {error.position}: {error.reason}. Save the policy as UTF-8, or as UTF-16 with a BOM"
        ) from error
    return PolicyNode(root, file, "the policy") if root else None


def _enforce_limits(data: bytes, file: str) -> None:
    # Counted on the events, because building deeply nested nodes overflows libyaml's stack.
    depth = aliases = 0
    for event in yaml.parse(data, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        if depth > MAX_POLICY_DEPTH:
            raise PolicyError(f"{file}: a policy may nest at most {MAX_POLICY_DEPTH} levels deep")
        if aliases > MAX_ALIASES:
            raise PolicyError(f"{file}: a policy may use at most {MAX_ALIASES} YAML aliases")


def _look_alike_in(text: str) -> str | None:
    return next((cause for sign, cause in _LOOK_ALIKES.items() if sign in text), None)


def _explain_syntax(error: yaml.MarkedYAMLError, data: bytes, file: str) -> str:
    problem = " ".join(filter(None, (error.context, error.problem)))
    mark = error.problem_mark or error.context_mark
    if mark is None:
        return f"{file}: {problem}"
    lines = []
    with contextlib.suppress(yaml.YAMLError):
        lines = yaml.reader.Reader(data).buffer.splitlines()
    # YAML often notices a look-alike only on the next line that is not empty or a comment.
    before = [number for number, line in enumerate(lines[: mark.line]) if line.strip()[:1] not in ("", "#")]
    for number in (mark.line, *before[-1:]):
        line = "".join(lines[number : number + 1]).partition(" #")[0]
        cause = _look_alike_in(line)
        if cause and not line.lstrip().startswith("#"):
            return f"{file}:{number + 1}:{mark.column + 1 if number == mark.line else 1}: this line has {cause}"
    return f"{file}:{mark.line + 1}:{mark.column + 1}: {problem}"
