"""Replay a repository's history through the diff review, and print each finding with its source line.

    python benchmarks/review_history.py REPOSITORY [--commits 200] [--skip 0]

Each commit on the first-parent line is reviewed against that parent, as a pull request would be.
"""

import argparse
import subprocess
import time
from collections import Counter
from pathlib import Path

from greengate.errors import GreengateError
from greengate.model import REVIEW_RULES
from greengate.repo.repository import Repository
from greengate.review.rules import review
from greengate.secrets import redact
from greengate.text import decode, printable


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--commits", type=int, default=200)
    parser.add_argument("--skip", type=int, default=0, help="leave out this many of the newest commits")
    options = parser.parse_args()

    window = [f"--max-count={options.commits}", f"--skip={options.skip}"]
    listing = ["git", "rev-list", "--first-parent", "--parents", "--min-parents=1", *window, "HEAD"]
    rows = subprocess.check_output(listing, cwd=options.repository, text=True).splitlines()
    repository = Repository.open(options.repository)
    counts: Counter[str] = Counter()
    seconds = []
    for commit, parent, *_ in map(str.split, rows):
        try:
            change = repository.change(parent, commit)
            started = time.perf_counter()
            findings = review(change, REVIEW_RULES)
        except GreengateError:
            counts["unreadable commits"] += 1
            continue
        seconds.append(time.perf_counter() - started)
        for finding in findings:
            counts[finding.rule] += 1
            source = decode(change.candidate.read(finding.path or "") or b"")
            line = redact(source).split("\n")[(finding.line or 1) - 1].strip()[:160]
            fields = (commit[:8], finding.severity, finding.rule, finding.place, finding.message, line)
            print(printable("\t".join(fields)))
    print(f"{len(rows)} commits: {dict(counts)}")
    if seconds:
        print(
            f"review took {seconds[len(seconds) // 2] * 1000:.1f} ms at the median, {max(seconds):.2f} s at most"
        )


if __name__ == "__main__":
    main()
