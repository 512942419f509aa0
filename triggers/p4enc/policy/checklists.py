"""Applies a policy to a file's path and type: which rules will look at it, and how."""

from functools import cached_property

from p4enc.model.file import NEW_PATHS, WITHOUT_CONTENT, File, extension_of
from p4enc.model.file_type import parse_type
from p4enc.model.settings import ERROR, WARNING
from p4enc.policy.loading import load_font
from p4enc.policy.model import Assignment, Policy, settings_from
from p4enc.policy.patterns import PatternSet
from p4enc.reading.traits import FileTraits, Font, ServerTraits
from p4enc.rules import rules_named
from p4enc.rules.common.rule import Check, Needs, Rank, Rule
from p4enc.syntax.kinds import CPP, MEDIA_WHEN_BINARY, UNKNOWN, Kind, key_of, kind_by_key

NO_RULE_APPLIES = "no rule applies"
# Stands for the unknown depot folder of a local file. No typed pattern can spell it.
UNMAPPED_ROOT = b"//\0"
_REMEMBERED = 10_000  # Checklists. A depot may have any number of extensions, and an audit meets them all.


class Checklist:
    """The rules for all files with the same settings, type and kind."""

    def __init__(self, traits: FileTraits, skip_reason: str | None = None) -> None:
        self.traits = traits
        names = [] if skip_reason else filter(traits.settings.is_on, traits.settings.rules)
        self.rules = rules = [rule for rule in rules_named(names) if rule.applies(traits)]
        self.skip_reason = skip_reason or (None if rules else NO_RULE_APPLIES)
        self.reads_content = any(Needs.CONTENT in rule.needs for rule in rules)
        self.needs_font = any(Needs.FONT in rule.needs for rule in rules)
        self.passes_plain_text = all(rule.passes_plain_text(traits) for rule in rules)
        self.forgives_inherited = traits.settings.inherited == WARNING
        comparing = [rule for rule in rules if Needs.EARLIER_REVISIONS in rule.needs]
        self.compares = bool(comparing)
        # The rule, if any, for whose sake a file that cannot be compared may not pass.
        severities = traits.settings.rules
        self.refuses_losses = next(
            (rule.name for rule in comparing if rule.rank is Rank.LOSS and severities[rule.name] == ERROR), None
        )

    @cached_property
    def checks(self) -> list[tuple[Rule, list[tuple[Check, str]]]]:
        """Each rule's, each with its severity."""
        severities = self.traits.settings.rules
        return [
            (rule, [(check, WARNING if check.only_warns else severities[rule.name]) for check in rule.checks])
            for rule in self.rules
        ]

    @cached_property
    def needs_whole_file(self) -> bool:
        whole = Needs.WHOLE_FILE | Needs.WHOLE_FILE_IF_CPP if self.traits.language == CPP else Needs.WHOLE_FILE
        declaration = self.traits.syntax.declaration
        return any(whole & rule.needs for rule in self.rules) or bool(declaration and declaration.may_change)


class Checklists:
    def __init__(self, policy: Policy, server: ServerTraits) -> None:
        self.policy = policy
        self.server = server
        self.ignore_case = ignore_case = server.ignores_case
        self._matches = [(index, match) for index, entry in enumerate(policy.entries) for match in entry.matches]
        patterns = [match.pattern for _, match in self._matches]
        self._patterns = PatternSet([pattern.lower() for pattern in patterns] if ignore_case else patterns, ignore_case)
        self._rootless = sum(1 << bit for bit, pattern in enumerate(patterns) if pattern.startswith(b"//..."))
        self._checklists: dict[tuple[int, bytes, bytes, bool, bool], Checklist] = {}
        self._added_kinds = dict(policy.extensions)
        self._fonts: dict[int | str, Font] = {}

    def of(self, file: File) -> Checklist:
        bits, kind_key = self._match(file.path)
        key = (
            bits,
            kind_key,
            file.type,
            file.action in WITHOUT_CONTENT,
            not file.path.isascii() and file.action in NEW_PATHS,
        )
        checklist = self._checklists.get(key)
        if checklist is None:
            if len(self._checklists) > _REMEMBERED:
                self._checklists.clear()
            checklist = self._checklists[key] = self._build(*key)
        return checklist

    def assignments(self, path: bytes) -> dict[str, Assignment]:
        """Each setting in force for a path, with the line that set it."""
        return self._assignments(self._match(path)[0], self.kind_of(path))

    def kind_of(self, path: bytes) -> Kind:
        return kind_by_key(self._match(path)[1], self._added_kinds)

    def _match(self, path: bytes) -> tuple[int, bytes]:
        if self.ignore_case:
            path = path.lower()  # ASCII only, as on the server.
        extension = extension_of(path)
        bits = self._patterns.matching(path, extension)
        return (bits & self._rootless if path.startswith(UNMAPPED_ROOT) else bits), key_of(path, extension)

    def _assignments(self, bits: int, kind: Kind) -> dict[str, Assignment]:
        is_included = {}
        while bits:
            index, match = self._matches[(bits & -bits).bit_length() - 1]
            is_included[index] = not match.is_exclusion
            bits &= bits - 1
        assignments: dict[str, Assignment] = {}
        applying = set()
        for index, included in is_included.items():
            entry = self.policy.entries[index]
            is_in_scope = not entry.within or index - entry.within in applying
            if included and is_in_scope and entry.takes(kind):
                applying.add(index)
                if entry.starts_afresh:
                    assignments.clear()
                assignments.update(entry.assignments)
        return assignments

    def _build(
        self, bits: int, kind_key: bytes, spelling: bytes, lacks_content: bool, has_new_non_ascii_path: bool
    ) -> Checklist:
        file_type, kind = parse_type(spelling), kind_by_key(kind_key, self._added_kinds)
        settings = settings_from(self._assignments(bits, kind))
        if not file_type.is_textual and (kind.may_be_binary or kind_key == MEDIA_WHEN_BINARY):
            kind = UNKNOWN
        traits = FileTraits(file_type, kind, settings, self.server, has_new_non_ascii_path).as_kind(kind)
        if lacks_content:
            return Checklist(traits, "deleted")
        if settings.skip:
            return Checklist(traits, "skipped by the policy")
        if not file_type.is_textual and file_type.base != "binary":
            return Checklist(traits, f"type {file_type.base}")
        checklist = Checklist(traits)
        if checklist.needs_font:
            if settings.font not in self._fonts:
                self._fonts[settings.font] = load_font(self.policy, settings.font)
            checklist.traits = traits._replace(font=self._fonts[settings.font])
        return checklist
