"""Break a Python project at random, and see that pytest's selected tests fail whenever all its tests do.

    python benchmarks/selection_breaks.py CLONE PACKAGE [--breaks 100] [--seed 1]

The clone needs a `.venv` with pytest and a green suite. PACKAGE is the folder to edit; each file is put back.
Edits inside and outside function bodies take turns. An edit counts as a break if a test fails. One that selects
every test proves nothing, so it is not run or counted. Nor is one whose tests pass the limit on CPU time.
"""

import argparse
import ast
import os
import random
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from greengate.ecosystems.python import instrumenting
from greengate.ecosystems.python.record import Reach, Record
from greengate.model import Change, Edit
from greengate.repo.repository import Repository
from greengate.store import cache
from greengate.tools.instrumenting import Observed, Wanted

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
#: Whether it lies in a function's body, a node, and the text that takes its place.
Mutation = tuple[bool, ast.AST, str]


def mutations(parent: ast.AST, *, in_body: bool = False) -> Iterator[Mutation]:
    for node in ast.iter_child_nodes(parent):
        is_inside = in_body or (isinstance(parent, FUNCTIONS) and node in parent.body)
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            continue
        if isinstance(node, ast.Constant) and isinstance(node.value, (int, str)):
            value = node.value
            other = not value if isinstance(value, bool) else value + ("x" if isinstance(value, str) else 1)
            yield is_inside, node, repr(other)
        elif isinstance(node, (ast.If, ast.IfExp)):
            yield is_inside, node.test, f"(not ({ast.unparse(node.test)}))"
        elif isinstance(node, (ast.Return, ast.Raise, ast.Expr, ast.Assign, ast.Import, ast.ImportFrom)):
            yield is_inside, node, "pass"
        elif isinstance(node, FUNCTIONS) and node.decorator_list:
            yield is_inside, node.decorator_list[0], "(lambda same: same)"
        elif isinstance(node, FUNCTIONS):
            yield is_inside, node, "pass"
        yield from mutations(node, in_body=is_inside)


def mutated(source: bytes, node: ast.AST, text: str) -> bytes:
    lines = source.splitlines(keepends=True)
    start = len(b"".join(lines[: node.lineno - 1])) + node.col_offset
    end = len(b"".join(lines[: node.end_lineno - 1])) + node.end_col_offset
    return source[:start] + text.encode() + source[end:]


def pytest(wanted: Wanted, seconds: int) -> tuple[int, Observed | None]:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))

    with tempfile.TemporaryDirectory() as folder:
        added = instrumenting.pytest(replace(wanted, folder=Path(folder)))
        if added and added.flags is None:
            return 0, None
        code = subprocess.run(
            [wanted.root / ".venv/bin/pytest", "-qx", "--tb=no", *(added.flags if added else ())],
            cwd=wanted.root,
            env={**os.environ, **(added.variables if added else {})},
            capture_output=True,
            preexec_fn=limit,
            check=False,
        ).returncode
        return code, added and added.read()


def trial(plain: Wanted, record: bytes, change: Change, seconds: int) -> str:
    reach = Reach(cache.unpacked(record, Record), change.candidate)
    reach.add(change)
    if reach.tests < 0:
        return "selects all"
    code, _ = pytest(
        replace(plain, files=change.candidate, records=True, record=record, changes=[change]), seconds
    )
    if code:
        return "caught" if code > 0 else "too slow"
    return "MISSED" if pytest(plain, 300)[0] else "harmless"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("package")
    parser.add_argument("--breaks", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=int, default=10, help="the CPU time that a selected run may take")
    options = parser.parse_args()

    root = options.clone.resolve()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    repository = Repository.open(root)
    tree = repository.tree(
        subprocess.check_output(["git", "rev-parse", "HEAD^{tree}"], cwd=root, text=True).strip()
    )
    plain = Wanted(("pytest",), ".", (), {}, tree, root, root, {})
    code, observed = pytest(replace(plain, records=True), 300)
    if code or not (observed and observed.record):
        sys.exit("The suite must pass before it is broken.")
    sources = {
        path: tree.read(path)
        for path in tree.paths
        if path.startswith(options.package) and path.endswith(".py")
    }
    found = [(path, *each) for path, source in sources.items() for each in mutations(ast.parse(source))]
    random.Random(options.seed).shuffle(found)
    inside, outside = ([each for each in found if each[1] is side] for side in (True, False))
    counts: Counter[str] = Counter()
    for path, in_body, node, text in (each for pair in zip(inside, outside, strict=False) for each in pair):
        new = mutated(sources[path], node, text)
        change = Change(tree, repository.mixed(tree, {path: new}), (Edit(path, path),))
        try:
            (root / path).write_bytes(new)
            os.utime(root / path, (counts.total(),) * 2)  # Bytecode is told apart by whole seconds.
            result = trial(plain, observed.record, change, options.seconds)
        finally:
            (root / path).write_bytes(sources[path])
        counts[result] += 1
        print(
            result, "body" if in_body else "outside", f"{path}:{node.lineno}", text[:60], sep="\t", flush=True
        )
        if counts["caught"] + counts["MISSED"] == options.breaks:
            break
    print(dict(counts))
    sys.exit(bool(counts["MISSED"]))


if __name__ == "__main__":
    main()
