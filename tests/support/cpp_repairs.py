"""What `fix` makes of the seeded programs with hard literals, for a compiler to judge."""

from functools import cache

from support.cpp_programs import PAGES, literal_program, unseen_literals, with_header
from support.judging import checklists_for, plan


@cache
def _checklists(codec, pages):
    return checklists_for("cjk-source", f"encoding: {codec}, compiler-code-pages: {list(pages)}")


def repaired_programs(seeds, page=None):
    """Those that were refused and then pass, with the repair as `source`. Half have all the pages in their policy."""
    for seed in seeds:
        each = literal_program(seed)
        pages = PAGES if seed % 2 else (page or each.page,)
        original, draft = plan(each.source, "a.cpp", "binary+l", _checklists(each.codec, pages))
        # The compiler is to judge what `fix` did, and not a literal that it never heard of.
        is_untouched = any(literal in draft.content for literal in unseen_literals(each.source))
        if original.errors and not draft.errors and not (is_untouched and draft.document.has_bom == each.has_bom):
            yield each._replace(source=with_header(draft.content), meant=with_header(each.meant))
