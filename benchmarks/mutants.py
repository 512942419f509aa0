"""A pytest plug-in that switches off each guard of `repair/` and `text/damage/` in turn, to see if a test fails.

Usage: PYTHONPATH=benchmarks pytest -p mutants --mutants STATE.json [--only REGEX] TESTS...

A mutant makes one condition always pass, or one named number 0 or a hundred times as large. It is tried, in a forked
process, only with the tests in which it would change a value. STATE.json keeps the test that killed each, which is
tried first the next time. `harmless-mutants.txt` has those that cannot change a result, with the reasons.
"""

import ast
import builtins
import gc
import importlib
import json
import os
import re
import resource
import signal
import sys
import time
from collections import Counter, defaultdict
from importlib.machinery import SourceFileLoader
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol

ROOT = Path(__file__).parent.parent / "triggers"
FILES = sorted(path for folder in ("repair", "text/damage") for path in (ROOT / "p4enc" / folder).glob("[a-z]*.py"))
HARMLESS = Path(__file__).with_name("harmless-mutants.txt")
SLOWEST_TEST = 3  # In seconds of CPU. Slower tests are left out, and a mutant that takes thrice as long is killed.
MOST_MEMORY = 4 << 30

names: list[str] = []  # Of the mutants, by number.
reached: set[int] = set()
active = -1


def condition(number, forced, value):
    if bool(value) == forced:
        return value
    reached.add(number)
    return forced if number == active else value


def threshold(number, value):
    reached.update((number, number + 1))
    return 0 if number == active else 100 * value if number + 1 == active else value


class Mutator(ast.NodeTransformer):
    """Puts every mutant of a module into it, each behind a switch."""

    def __init__(self, path, tree):
        self.file, self.functions, self.numbers = path.stem, [], {}
        for statement in tree.body:
            if isinstance(statement, ast.Assign) and re.fullmatch(r"[\d.,*<() ]+", ast.unparse(statement.value)):
                for name in re.findall(r"\w+", ast.unparse(statement.targets[0])):
                    self.numbers[name] = len(names)
                    names.extend(f"{self.file}: {name} {change}" for change in ("= 0", "*= 100"))

    def visit_FunctionDef(self, node):
        self.functions.append(node.name)
        self.generic_visit(node)
        self.functions.pop()
        return node

    def visit_Name(self, node):
        if not (self.functions and node.id in self.numbers):
            return node
        return self.call("_threshold", node, self.numbers[node.id])

    def visit_BoolOp(self, node):
        node.values = [self.switched(value, isinstance(node.op, ast.And)) for value in node.values]
        return node

    def visit_If(self, node):
        stops = isinstance(node.body[0], ast.Return | ast.Continue | ast.Break | ast.Raise)
        return self.with_test(node, not stops)

    def visit_IfExp(self, node):
        return self.with_test(node, True)

    def visit_comprehension(self, node):
        node.iter, node.ifs = self.visit(node.iter), [self.whole(test, True) for test in node.ifs]
        return node

    def with_test(self, node, forced):
        test, node.test = self.whole(node.test, forced), ast.Constant(None)
        self.generic_visit(node).test = test
        return node

    def whole(self, test, forced):
        return self.visit(test) if isinstance(test, ast.BoolOp) else self.switched(test, forced)

    def switched(self, test, forced):
        if not self.functions or isinstance(test, ast.Constant):
            return test
        name = f"{self.file}.{self.functions[-1]}: {ast.unparse(test)} -> {forced}"
        while name in names:
            name += "'"
        names.append(name)
        number = len(names) - 1
        return self.call("_condition", self.visit(test), number, forced)

    def call(self, function, node, *constants):
        call = ast.Call(ast.Name(function, ast.Load()), [*map(ast.Constant, constants), node], [])
        return ast.copy_location(call, node)


def compiled(path):
    tree = ast.parse(path.read_bytes())
    return compile(ast.fix_missing_locations(Mutator(path, tree).visit(tree)), str(path), "exec")


CODE = {str(path): compiled(path) for path in FILES}
builtins._condition, builtins._threshold = condition, threshold
usual_code = SourceFileLoader.get_code
SourceFileLoader.get_code = lambda loader, name: CODE.get(loader.path) or usual_code(loader, name)
MODULES = [importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts)) for path in FILES]
assert all(module.__file__ in CODE for module in MODULES), "p4enc is imported from another checkout"
CACHES = {each for module in MODULES for each in vars(module).values() if hasattr(each, "cache_clear")}
CACHES = {each for each in CACHES if sys.modules[each.__module__] in MODULES}  # No mutant changes the others.


def pytest_addoption(parser):
    parser.addoption("--mutants", type=Path, help="the file that keeps the results")
    parser.addoption("--only", default="", help="try only the mutants whose names match")
    parser.addoption("--trust", action="store_true", help="do not try again those that were killed")
    parser.addoption("--patience", type=float, default=10, help="seconds of tests for each mutant")


def passes(item, seconds):
    signal.signal(signal.SIGPROF, lambda *_: pytest.fail("too slow"))
    signal.setitimer(signal.ITIMER_PROF, seconds)
    reports = runtestprotocol(item, log=False, nextitem=item.session)  # This keeps the session's fixtures.
    signal.setitimer(signal.ITIMER_PROF, 0)
    return not any(report.failed for report in reports)


def killer(number, items):
    """The first of these tests that fails."""
    global active
    reading, writing = os.pipe()
    if not (child := os.fork()):
        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
        active, failed = number, True
        try:
            for cache in CACHES:
                cache.cache_clear()
            failed = any(os.write(writing, b".") and not passes(item, 3 * SLOWEST_TEST) for item in items)
        finally:
            os._exit(failed)
    os.close(writing)
    with open(reading, "rb") as pipe:
        tried = len(pipe.read())
    return items[tried - 1].nodeid if os.waitpid(child, 0)[1] else None


def survey(items):
    """What each test costs, and the tests that reach each mutant."""
    costs, tests_of = {}, defaultdict(list)
    for item in items:
        reached.clear()
        for cache in CACHES:
            cache.cache_clear()
        start = time.perf_counter()
        if passes(item, SLOWEST_TEST):
            costs[item] = time.perf_counter() - start
            for number in reached:
                tests_of[number].append(item)
        else:
            print("left out, as slow or failing:", item.nodeid[:150], flush=True)
    return costs, tests_of


def likeliest(items, costs, kills, seconds):
    """Cheap tests that have killed the mutant's neighbours come first, and the cases of one test take turns."""
    turns, ranks = Counter(), {}
    for item in sorted(items, key=costs.get):
        turns[item.originalname] += 1
        ranks[item] = costs[item] * turns[item.originalname] ** 0.5 / (1 + 5 * kills[item.nodeid])
    return [item for item in sorted(items, key=ranks.get) if (seconds := seconds - costs[item]) > -costs[item]]


def pytest_runtestloop(session):
    options = session.config.option
    options.tbstyle = "no"
    # A mutant may overlook P4ENC_STATE_DIR, and must not reach the user's own saved copies.
    home = options.mutants.absolute().with_suffix(".home")
    os.environ.update(HOME=str(home), XDG_STATE_HOME=str(home))
    state = json.loads(options.mutants.read_text()) if options.mutants.exists() else {}
    harmless = {line.strip() for line in HARMLESS.read_text("utf-8").split("\n") if line.startswith(" ")}
    costs, tests_of = survey(session.items)
    gc.freeze()
    kills = defaultdict(Counter)
    for number, name in enumerate(names):
        kills_here = kills[re.match(r"\w+", name)[0]]
        if re.search(options.only, name) and name not in harmless and not (options.trust and state.get(name)):
            last = [item for item in tests_of[number] if item.nodeid == state.get(name)]
            items = last + likeliest(tests_of[number], costs, kills_here, options.patience)
            state[name] = killer(number, items) if items else None
            options.mutants.write_text(json.dumps(state, indent=0))
            if not state[name]:
                print(f"survived {len(items)} of {len(tests_of[number])} tests: {name}", flush=True)
        kills_here[state.get(name)] += 1
    counts = Counter("harmless" if name in harmless else "killed" if state.get(name) else "left" for name in names)
    print(f"{len(names)} mutants:", dict(counts))
    return True
