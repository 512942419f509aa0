"""A file's content and type part-way through a repair, judged by the same path as a submit."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice, repeat

from p4enc.engine.file_check import Earlier, FileCheck, check_whole
from p4enc.engine.filters import COUNT_ONLY
from p4enc.engine.hits import Hits
from p4enc.model.file import File
from p4enc.model.limits import MAX_TRIED
from p4enc.model.repair import UTF8, UTF16, Declined, Edit, Repair
from p4enc.model.settings import ERROR
from p4enc.policy.checklists import Checklists
from p4enc.reading.block import Block
from p4enc.repair.document import Document, redeclared, saved_as, with_edits
from p4enc.rules.common.rule import Scope
from p4enc.targets.forms import repairs_going_back
from p4enc.text.encodings import is_valid, is_wide


class Draft:
    def __init__(
        self, file: File, content: bytes, checklists: Checklists, earlier: Earlier, checked: FileCheck | None = None
    ) -> None:
        """`checked` is a check of the same content and earlier revisions, which need not be made again."""
        self.file = file
        self.content = content
        self.earlier = earlier
        self.checklist = checklists.of(file)
        self.traits = self.checklist.traits
        self.checklists = checklists
        self._checked = checked if checked and checked.block and checked.block.is_whole else None
        self.steps: tuple[str, ...] = ()
        self.edits: tuple[Edit, ...] = ()
        self.size = 0  # How many characters the steps have touched.
        self.read_as: Sequence[str] = ()  # If it has been converted: the encoding that each line had.
        self.saved_in: str | None = None  # The encoding that it was put into, which the rules may not know.
        self.was_in: str | None = None  # The encoding that a rule found it in, before that.
        self.has_earlier_form = False  # It is saved as it was before the edit, so its tool reads it.
        self._origin: Draft | None = None  # None for itself, since a cycle would keep its content in memory.
        self._meant: bytes | Document | None = None  # The text, or a document that has it: None for its own.
        self._offers: dict[bool, list[Repair]] = {}
        self.has_untried_findings = False

    @property
    def origin(self) -> "Draft":
        """The first draft whose text could be read."""
        return self._origin or self

    @cached_property
    def check(self) -> FileCheck:
        return self._checked or check_whole(self.file, self.checklist, self.content, COUNT_ONLY, self.earlier)

    @property
    def block(self) -> Block:
        assert self.check.block
        return self.check.block

    @cached_property
    def document(self) -> Document:
        return Document(self.content, self.block, self.saved_in if self.read_as else None)

    def meant(self) -> bytes:
        """The text that the file should hold. Each step works it out apart from the bytes."""
        meant = self._meant_or_own
        return meant.text() if isinstance(meant, Document) else meant

    @property
    def _meant_or_own(self) -> bytes | Document:
        return self.document if self._meant is None else self._meant

    def reads_as_meant(self) -> bool:
        if self._meant is not None and self.document.reads_as(self.meant()):
            self._meant = None
        return self._meant is None

    def places(self, severity: str | None = None, scope: Scope | None = None) -> Iterator[tuple[str, int]]:
        """The rule and line of each finding."""
        for hits in self.check.hits:
            if severity in (None, hits.severity) and scope in (None, hits.check.scope):
                offsets = sorted(hits.offsets)
                line_ends = map(self.block.data.count, repeat(b"\n"), [0, *offsets], offsets)
                yield from zip(repeat(hits.rule.name), islice(accumulate(line_ends, initial=1), 1, None))

    def errors_beyond(self, baseline: "Draft") -> set[tuple[str, int]]:
        """The places of those that `baseline` does not have."""
        places = set(self.places(ERROR))
        if places and self.edits and baseline.block.may_hide_errors:
            # Its search stopped at a limit, and what lay further on comes into view as the first are repaired.
            stopped_at = max(max(baseline.check.hits, key=lambda hits: len(hits.offsets)).offsets)
            last_line = baseline.block.position(stopped_at)[0]
            places = {place for place in places if place[1] <= last_line}
        places.difference_update(baseline.places(ERROR) if places else ())
        return places

    @property
    def errors(self) -> int:
        return self.check.result.errors.total()

    @property
    def findings(self) -> int:
        return self.check.result.counts.total()

    @property
    def has_damage(self) -> bool:
        return any(hits.check.scope is Scope.DAMAGE for hits in self.check.hits)

    def offered_repairs(self, for_damage: bool) -> list[Repair]:
        """Those that differ only in their edits are joined into one."""
        if for_damage not in self._offers:
            self._offers[for_damage] = self._ask(
                [hits for hits in self.check.hits if (hits.check.scope is Scope.DAMAGE) == for_damage]
            )
        return self._offers[for_damage]

    def _ask(self, all_hits: Sequence[Hits]) -> list[Repair]:
        edits: dict[Repair, list[Edit]] = {}
        room = MAX_TRIED
        for hits in all_hits:
            for count, offset in enumerate(hits.offsets):
                # Past the limit each check still gets a word. Destroyed text is given back whole, in linear time.
                if room <= 0 < count and hits.check.scope is not Scope.DAMAGE:
                    self.has_untried_findings = True
                    break
                room -= 1
                for repair in hits.check.repair(self.block, offset):
                    edits.setdefault(repair._replace(edits=()) if repair.edits else repair, []).extend(repair.edits)
                    room -= len(repair.edits[1:])
        return [repair._replace(edits=tuple(its_edits)) for repair, its_edits in edits.items()]

    def offered_conversions(self) -> list[str | None]:
        """The `--to` that each repair needs, or None."""
        repairs = [*self.offered_repairs(for_damage=True), *self.offered_repairs(for_damage=False)]
        return list(dict.fromkeys(repair.needed_target for repair in (*repairs_going_back(self.block), *repairs)))

    def rewritten(self, edits: Sequence[Edit], read_as: str, save_as: str | None) -> "Draft":
        """With edits that were worked out in a rule's own reading of it, and then saved in another encoding."""
        document = Document(self.content, self.block, read_as)
        placed, codec = document.placed(edits), save_as or document.codec
        if codec == document.codec:
            content = document.edited(placed)
        else:
            document.require_own_encoding()
            text = with_edits(document.text(), placed)
            content = saved_as(codec, redeclared(text, self.block.declaration, codec))
        was_broken = read_as == UTF8 and not self.block.is_utf8
        if codec == UTF8 and not (document.wide or was_broken or is_valid(content, UTF8)):
            raise Declined("part of it would not be UTF-8")
        draft = self.recovered(content)
        draft.edits, draft.read_as = (*self.edits, *edits), ()
        converted_from = [each for each in set(self.read_as) - {"ascii"} if not is_wide(each)]
        draft.was_in = self.was_in or (converted_from[0] if len(converted_from) == 1 else document.codec)
        draft.saved_in = None if codec == UTF16 else codec
        is_retyped = codec == UTF16 and self.traits.type.is_textual
        return draft.retyped(self.traits.type.respelled("utf16")) if is_retyped else draft

    def recovered(self, content: bytes) -> "Draft":
        """Its text is not the old text, which nobody could read."""
        draft = self._followed_by(self.file, content, None, abs(len(content) - len(self.content)))
        draft._origin = None
        return draft

    def with_mended_bytes(self, content: bytes) -> "Draft":
        """A file that could be read keeps its origin, so an earlier change of its form must still be proved safe."""
        draft = self.recovered(content)
        if not (self.check.is_masked or self.document.wide):
            draft._origin, draft.has_earlier_form = self.origin, self.has_earlier_form
        return draft

    @property
    def only_looks_damaged(self) -> bool:
        """If a rule calls its UTF-16 false: `fix` made those bytes from text, and to mend them would lose that."""
        return bool((self.read_as and self.document.wide) or (self.edits and self.check.is_masked))

    def converted(self, content: bytes, meant: bytes, read_as: Sequence[str], code_page: str | None) -> "Draft":
        draft = self._followed_by(self.file, content, meant, len(content))
        draft.read_as, draft.saved_in = read_as, code_page
        return draft

    def edited(self, edits: Sequence[Edit]) -> "Draft":
        placed = self.document.placed(edits)
        content, meant = self.document.edited(placed), with_edits(self.meant(), placed)
        draft = self._followed_by(self.file, content, meant, size_of(edits))
        draft.edits, draft.has_earlier_form = (*self.edits, *edits), self.has_earlier_form
        return draft

    def with_bom(self, has_bom: bool) -> "Draft":
        return self._followed_by(self.file, self.document.with_bom(has_bom), self._meant_or_own, 3)

    def retyped(self, file_type: str) -> "Draft":
        return self._followed_by(self.file._replace(type=file_type.encode()), self.content, self._meant_or_own, 0)

    def _followed_by(self, file: File, content: bytes, meant: bytes | Document | None, size: int) -> "Draft":
        draft = Draft(file, content, self.checklists, self.earlier)
        draft.steps, draft.edits, draft._origin, draft.read_as = self.steps, self.edits, self.origin, self.read_as
        draft.size, draft.saved_in, draft.was_in = self.size + size, self.saved_in, self.was_in
        draft._meant = content if meant == content else meant  # One copy is enough.
        return draft


def size_of(edits: Sequence[Edit]) -> int:
    return sum(max(len(old), len(new)) for _, _, old, new, *_ in set(edits))
