"""Time greengate beside pre-commit, prek, lefthook and graylint, on the same repositories and checks.

It installs greengate from this checkout and the peers from PyPI in a temporary folder, and works on copies.
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

import chart
import rows
from workshop import Workshop


def medians(contenders, rounds):
    """Each contender's median seconds. They take turns, after one round that warms their caches."""
    times = {name: [] for name in contenders}
    for number in range(rounds + 1):
        for name, prepare in contenders.items():
            work = prepare(number)
            started = time.perf_counter()
            work()
            times[name].append(time.perf_counter() - started)
    return {name: statistics.median(each[1:]) for name, each in times.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", type=Path, help="a clone whose `src` passes ruff and mypy")
    parser.add_argument(
        "--typescript", type=Path, help="a clone with node_modules, which passes tsc and eslint"
    )
    parser.add_argument("--hooks", type=Path, help="a clone that passes its ten or more pre-commit hooks")
    parser.add_argument("--green-loop", help="the command that starts pi-green-loop, which no registry has")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", default="", help="run the rows whose title holds this")
    parser.add_argument("--chart", type=Path, help="write the ratios here as SVG")
    options = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory(prefix="greengate-peers-") as folder:
        workshop = Workshop(Path(folder))
        print(workshop.versions(), "\n\n| work | medians | ratio | target |\n| --- | --- | --- | --- |")
        for row in rows.every(workshop, options):
            if options.only in row.title:
                seconds = medians(row.contenders(), options.rounds * row.weight)
                ratio = seconds["greengate"] / row.reference(seconds)
                shown = ", ".join(f"{name} {value:.3f} s" for name, value in seconds.items())
                print(f"| {row.title} | {shown}{row.remark()} | {ratio:.2f} | {row.target} |", flush=True)
                results.append((row.title, ratio, row.target))
    if options.chart:
        options.chart.write_text(chart.draw(results), encoding="utf-8")


if __name__ == "__main__":
    sys.exit(main())
