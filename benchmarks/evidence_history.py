"""Replay the commits that edit a repository's tests, and print each `lost-test` and `changed-test` finding.

    python benchmarks/evidence_history.py CLONE CHECK TESTS [--commits 30]

CHECK is the id of the test check, and TESTS a git pathspec for its files. The clone needs its dependencies
installed, and is checked out at each commit in turn, so give it one of its own.
"""

import argparse
import json
import subprocess
from collections import Counter
from pathlib import Path

RULES = ("lost-test", "changed-test")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("check")
    parser.add_argument("tests")
    parser.add_argument("--commits", type=int, default=30)
    options = parser.parse_args()

    def run(*argv: str) -> str:
        return subprocess.run(argv, cwd=options.clone, capture_output=True, text=True, check=False).stdout

    start = run("git", "rev-parse", "HEAD").strip()
    listing = ("git", "log", "--first-parent", "--diff-filter=MDR", "--no-patch", "--format=%h %s")
    counts: Counter[str] = Counter()
    for row in run(*listing, "--", options.tests).splitlines()[: options.commits]:
        run("git", "checkout", "-q", row.split()[0])
        words = ("--base", "HEAD~1", "--only", f"{options.check},review", "--allow", "tests")
        verdict = json.loads(run("greengate", "run", *words, "--format", "json"))
        status = next((each["status"] for each in verdict["checks"]), "not run")
        found = [each for each in verdict["findings"] if each["rule"] in RULES]
        counts.update([status, *(each["rule"] for each in found)])
        print(f"{row}: {status}", flush=True)
        for each in found:
            print(f"    {each['rule']} {each['path']}:{each['line']} {each['message']}", flush=True)
    run("git", "checkout", "-q", start)
    print(dict(counts))


if __name__ == "__main__":
    main()
