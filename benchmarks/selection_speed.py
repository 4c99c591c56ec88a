"""Time a verdict after an edit of one function's body, beside plain pytest and pytest-testmon.

    python benchmarks/selection_speed.py CLONE PACKAGE [--edits 15] [--full 3] [--seed 1]

The clone needs a `.venv` with pytest and a green suite; uv must be on PATH. Each edit adds a harmless statement
to a function in the folder PACKAGE, chosen at random, and is then committed on a detached HEAD, so give the clone
no other use. The figures are medians, of the time on the clock and of the CPU time of all processes.
"""

import argparse
import ast
import os
import random
import resource
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

GATE = ("greengate", "run", "--only", "syntax,review,pytest", "--allow", "tests")
PLAIN = (".venv/bin/pytest", "-q")
#: Without the second flag, a `-m` in the project's settings turns its selection off.
TESTMON = (*PLAIN, "--testmon", "--testmon-forceselect")


def functions(source: str) -> dict[str, ast.FunctionDef]:
    """Those with a body of their own, in the module and its classes."""
    module = ast.parse(source)
    blocks = [
        ("", module),
        *((f"{each.name}.", each) for each in module.body if isinstance(each, ast.ClassDef)),
    ]
    return {
        scope + each.name: each
        for scope, block in blocks
        for each in block.body
        if isinstance(each, ast.FunctionDef)
        and not isinstance(getattr(each.body[-1], "value", 0), ast.Constant)
    }


def edit(file: Path, name: str) -> None:
    source = file.read_text(encoding="utf-8")
    last, lines = functions(source)[name].body[-1], source.splitlines(keepends=True)
    first = min(each.lineno for each in (last, *getattr(last, "decorator_list", ())))
    lines.insert(first - 1, f"{' ' * last.col_offset}_edited = True\n")
    file.write_text("".join(lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("package")
    parser.add_argument("--edits", type=int, default=15)
    parser.add_argument("--full", type=int, default=3, help="how often to time the whole suite")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    os.chdir(options.clone)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    times: dict[str, list[tuple[float, float]]] = defaultdict(list)

    def run(*argv: str, row: str = "", **variables: str) -> str:
        clock, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run(argv, env=os.environ | variables, capture_output=True, text=True, check=False)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        if done.returncode not in (0, 5):  # pytest's code for a run of no test.
            raise SystemExit(f"{' '.join(argv)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        times[row].append((time.perf_counter() - clock, sum(after[:2]) - sum(before[:2])))
        return done.stdout

    start = run("git", "rev-parse", "HEAD").strip()
    files = sorted(Path(options.package).rglob("*.py"))
    places = [(file, name) for file in files for name in functions(file.read_text(encoding="utf-8"))]
    run("git", "checkout", "-q", "--detach")
    with tempfile.TemporaryDirectory() as scratch:
        install = ("uv", "pip", "install", "--python", ".venv", "--no-deps", "--target", f"{scratch}/testmon")
        run(*install, "--compile-bytecode", "pytest-testmon", "coverage")
        testmon = {"PYTHONPATH": f"{scratch}/testmon", "TESTMON_DATAFILE": f"{scratch}/testmon.db"}
        try:
            run(*PLAIN, "--collect-only")  # It writes the bytecode.
            run(*TESTMON, row="pytest-testmon, recording", **testmon)
            for number in range(options.full):
                os.environ["GREENGATE_HOME"] = f"{scratch}/{number}"
                run(*PLAIN, row="pytest")
                run(*GATE, row="greengate, recording")
            for file, name in random.Random(options.seed).sample(places, options.edits):
                time.sleep(
                    1
                )  # As a person would: an edit in the second of a run makes the next compile anew.
                edit(file, name)
                said = run(*GATE, row="greengate, after an edit")
                run(*TESTMON, row="pytest-testmon, after an edit", **testmon)
                run("git", "-c", "user.name=b", "-c", "user.email=b@example.com", "commit", "-qnam", name)
                own, peer = (
                    times[f"{each}, after an edit"][-1][1] for each in ("greengate", "pytest-testmon")
                )
                line = next(each for each in said.splitlines() if " pytest " in each)
                print(f"{name}: {line}; CPU {own:.2f} s, pytest-testmon {peer:.2f} s", flush=True)
        finally:
            run("git", "checkout", "-qf", start)
    medians = {row: [median(each) for each in zip(*own, strict=True)] for row, own in times.items() if row}
    print(run(".venv/bin/python", "--version"), end="")
    for row, (clock, cpu) in medians.items():
        ratios = clock / medians["pytest"][0], cpu / medians["pytest"][1]
        print(f"{row:30} {clock:6.2f} s ({ratios[0]:.2f} of pytest)   CPU {cpu:6.2f} s ({ratios[1]:.2f})")


if __name__ == "__main__":
    main()
