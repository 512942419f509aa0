"""One module a rule: it finds, describes and repairs. Its docstring is its manual page."""

import os
from collections.abc import Iterable
from functools import cache
from importlib import import_module

from p4enc.rules.common.rule import Rule

RULE_NAMES = sorted(
    name.removesuffix(".py").replace("_", "-")
    for name in os.listdir(os.path.dirname(__file__))
    if name.endswith(".py") and not name.startswith(("_", "."))
)


@cache
def rule_named(name: str) -> Rule:
    rule: Rule = import_module(f"{__name__}.{name.replace('-', '_')}").RULE
    return rule


def rules_named(names: Iterable[str]) -> list[Rule]:
    """In the order in which they speak. A rule that no policy turns on is never loaded."""
    return sorted(map(rule_named, names), key=lambda rule: (rule.rank, rule.name))
