"""Replay a Python repository's last commits, and hold each verdict against the tools' own output.

Usage: replay.py CLONE [COUNT]. The clone needs a `.venv` with ruff, mypy and pytest, and is checked out at
each commit in turn, so give it one of its own.

The reference shares no code with greengate: each tool runs in place at a commit and at its parent, and a
failure is new if its (file, message) pair occurs more often than before, renames followed.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

#: Each tool's command, and a pattern for a failure's file and its message.
TOOLS = {
    "ruff": ("ruff check --no-fix --output-format=concise .", r"^(\S+?):\d+:\d+: (.*)"),
    "mypy": ("mypy --no-pretty --no-color-output", r"^(\S+?):\d+(?::\d+)?: error: (.*)"),
    "pytest": (
        "pytest -q -rfE --color=no --continue-on-collection-errors",
        r"^(?:FAILED|ERROR) (\S+?\.py)(.*?)(?: - .*)?$",
    ),
}


def run(clone, *argv):
    return subprocess.run(argv, cwd=clone, capture_output=True, text=True, check=False).stdout


def raw_failures(clone):
    found = {}
    for tool, (command, pattern) in TOOLS.items():
        program, *arguments = command.split()
        said = run(clone, clone / ".venv/bin" / program, *arguments)
        pairs = re.findall(pattern, said, re.MULTILINE)
        found[tool] = Counter((path, re.sub(r"line \d+", "", message)) for path, message in pairs)
    return found


def disagreements(clone, tool, before, after):
    options = ("--base", "HEAD~1", "--only", tool, "--allow", "tests", "--no-cache", "--format", "json")
    verdict = json.loads(run(clone, "greengate", "run", *options))
    errors = [each for each in verdict["findings"] if each["source"] == tool and each["severity"] == "error"]
    blamed = Counter(each["path"] for each in errors if each["state"] == "new")
    listed = run(clone, "git", "diff", "--name-status", "--diff-filter=R", "-M", "HEAD~1", "HEAD")
    renamed = dict(line.split("\t")[1:] for line in listed.splitlines())
    before = Counter((renamed.get(path, path), message) for path, message in before.elements())
    expected = Counter(path for path, _ in (after - before).elements())
    if verdict["status"] == "incomplete":
        yield "incomplete", " ".join(check["reason"] or "" for check in verdict["checks"])[:160]
    else:
        yield from (("blamed beyond the reference", path) for path in blamed - expected)
        yield from (("passed against the reference", path) for path in expected - blamed)
    yield from (("new", "") for _ in blamed.elements())
    yield from (("known", "") for each in errors if each["state"] == "known")


def main(folder, count="30"):
    clone = Path(folder).resolve()
    commits = run(clone, "git", "rev-list", "--first-parent", f"-{int(count) + 1}", "HEAD").split()[::-1]
    totals, before = Counter(), None
    for commit in commits:
        run(clone, "git", "checkout", "-q", commit)
        after = raw_failures(clone)
        for tool in TOOLS if before else ():
            for kind, detail in disagreements(clone, tool, before[tool], after[tool]):
                totals[kind] += 1
                if detail:
                    print(commit[:8], tool, kind, detail, flush=True)
        before = after
    print(f"{commits[0][:8]}..{commits[-1][:8]}:", dict(totals))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)
