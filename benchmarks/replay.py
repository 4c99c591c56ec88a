"""Replay real commits and seeded breaks, and hold each verdict against the tools' own output.

Usage: replay.py FOLDER [NAME[:history|:breaks]...]. Each repository is cloned into FOLDER unless it is there, and is
checked out at each commit in turn. It needs greengate, uv, poetry, pnpm and go on PATH.

Every commit is made red with the same extra files, and has its own dependencies installed. The reference shares
no code with greengate: each tool runs in place at a commit and at its parent, and a failure is new if its file
and message, or its test's name, occur more often than before. Its answers are kept in FOLDER.
"""

import json
import os
import random
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

BREAKS = 40
#: Each tool's command, and a pattern for what identifies a failure.
TOOLS = {
    "mypy": (".venv/bin/mypy --no-pretty --no-color-output", r"^(\S+?):\d+(?::\d+)?: error: (.*)"),
    "pytest": (
        ".venv/bin/pytest -q -rfE --tb=no --color=no --continue-on-collection-errors",
        r"^(?:FAILED|ERROR) (\S+?\.py)(.*?)(?: - .*)?$",
    ),
    "tsc": ("node_modules/.bin/tsc --noEmit --pretty false", r"^(\S+?)\(\d+,\d+\): error (.*)"),
    "vitest": ("node_modules/.bin/vitest run --no-color", r"^ FAIL  (\S+)(.*)"),
    "go-vet": ("go vet ./...", r"^(?:vet: )?(?:\./)?(\S+\.go):\d+:\d+: (.*)"),
    "go-test": ("go test -vet=off -timeout=20s ./...", r"^\s*--- FAIL: (\S+)()|^FAIL\s+(\S+) (\[.*\])"),
}
RED_GO = 'package {}\n\nimport "testing"\n\nfunc TestAlreadyRed(t *testing.T) {{\n\tt.Errorf("%d", "already red")\n}}\n'
RED_PYTEST = "def test_already_red() -> None:\n    assert int('1') == 2\n"
RED_MYPY = 'size: int = "large"\n'


@dataclass
class Subject:
    last: str
    commits: int
    tools: tuple
    #: The files that make it red, and those that its oldest commits need.
    red: dict
    #: A line for the shell, and the files whose change calls for it.
    install: str = "true"
    declaring: tuple = ("go.mod",)


SUBJECTS = {
    "hashicorp/go-version": Subject(
        "8f84cf4", 60, ("go-vet", "go-test"), {"red_test.go": RED_GO.format("version")}
    ),
    "dustin/go-humanize": Subject(
        "4d1d908",
        55,
        ("go-vet", "go-test"),
        {
            "red_test.go": RED_GO.format("humanize"),
            "go.mod": "module github.com/dustin/go-humanize\n\ngo 1.16\n",
        },
    ),
    "pallets/itsdangerous": Subject(
        "672971d",
        35,
        ("mypy", "pytest"),
        {"tests/test_red.py": RED_PYTEST, "src/itsdangerous/red.py": RED_MYPY},
        "if [ -f uv.lock ]; then uv sync --frozen; else uv venv --clear"
        " && uv pip install -r requirements/tests.txt -r requirements/typing.txt && uv pip install -e .; fi",
        ("uv.lock", "requirements", "pyproject.toml"),
    ),
    "python-poetry/cleo": Subject(
        "8c3f1bb",
        35,
        ("mypy", "pytest"),
        {"tests/test_red.py": RED_PYTEST, "src/cleo/red.py": RED_MYPY},
        "POETRY_VIRTUALENVS_IN_PROJECT=true poetry sync",
        ("poetry.lock", "pyproject.toml"),
    ),
    "unjs/scule": Subject(
        "8f56148",
        15,
        ("tsc", "vitest"),
        {
            "src/red.ts": 'export const size: number = "large";\n',
            "test/red.test.ts": 'import { expect, it } from "vitest";\n\nit("is red", () => expect(1).toBe(2));\n',
        },
        "CI=true pnpm install --frozen-lockfile",
        ("pnpm-lock.yaml",),
    ),
}
#: A pattern and what replaces it, for code and for every other file.
CODE_BREAKS = [
    *((" == ", " != "), (" != ", " == "), (r" \+ ", " - "), (" < ", " >= "), (" > ", " <= ")),
    *((" and ", " or "), (" && ", " || "), (r"\bTrue\b", "False"), (r"\btrue\b", "false"), (r"\b1\b", "2")),
    *(
        (r'"[\w .-]+"', '"broken"'),
        (r"\b(def|func|function|class) (\w+)", r"\1 \2_gone"),
        (r".*\breturn\b.*", ""),
    ),
]
OTHER_BREAKS = [(r"\btrue\b", "false"), (r"[A-Za-z]{4,}", "broken"), (r"^.+$", ""), (r'["\]}]', "")]
KINDS = {
    "settings": r"(^|/)(pyproject\.toml|tsconfig\.json|package\.json|go\.mod)$",
    "data": r"^tests?/.*\.(txt|json|md|xml|yaml)$",
    "code": r"^(?!docs/)(?!.*\bred)(?!.*_red).*\.(py|ts|go)$",
}


class Replay:
    def __init__(self, folder, name):
        self.name, self.subject = name, SUBJECTS[name]
        self.clone = folder / name.partition("/")[2]
        self.answers = folder / "answers"
        self.answers.mkdir(parents=True, exist_ok=True)
        if not self.clone.exists():
            subprocess.run(["git", "clone", "-q", f"https://github.com/{name}", self.clone], check=True)
        (self.clone / ".git/info/exclude").write_text(".venv\nnode_modules\n.*_cache\n__pycache__\n")
        self.installed, self.totals = None, Counter()

    def sh(self, line, timeout=900):
        variables = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.run(
            ["timeout", str(timeout), "sh", "-c", line],
            cwd=self.clone,
            env=variables,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )

    def git(self, *words):
        identity = ("-c", "user.name=replay", "-c", "user.email=replay@example.com")
        return subprocess.check_output(["git", *identity, *words], cwd=self.clone, text=True).strip()

    def check_out(self, commit, parent):
        """The commit's files and the red ones, committed on the parent. Returns that commit."""
        self.git("checkout", "-qf", commit)
        for path, text in self.subject.red.items():
            if not (self.clone / path).exists():
                (self.clone / path).write_text(text)
        self.git("add", "-A")
        made = self.git("commit-tree", self.git("write-tree"), "-p", parent or commit, "-m", commit)
        self.git("checkout", "-q", made)
        declared = self.git("ls-tree", "HEAD", *self.subject.declaring)
        if declared != self.installed:
            done = self.sh(self.subject.install)
            assert done.returncode == 0, f"{commit} cannot be installed:\n{done.stdout}{done.stderr}"
            self.installed = declared
        return made

    def raw(self, tool, tree):
        """The tool's failures in the work tree, which holds this tree. None if it did not end."""
        kept = self.answers / f"{tool}-{tree}.json"
        if not kept.exists():
            command, pattern = TOOLS[tool]
            done = self.sh(command, timeout=120)
            found = re.findall(pattern, done.stdout + done.stderr, re.MULTILINE)
            failures = [re.sub(r"line \d+", "", " ".join(filter(None, each))) for each in found]
            kept.write_text(
                json.dumps(
                    None if done.returncode == 124 else failures or ["it failed"] * bool(done.returncode)
                )
            )
        failures = json.loads(kept.read_text())
        return None if failures is None else Counter(failures)

    def gate(self, options=""):
        only = " ".join(f"--only {tool}" for tool in ("syntax", *self.subject.tools))
        done = self.sh(f"greengate run {options} {only} --allow tests --allow install --format json")
        return (
            json.loads(done.stdout)
            if done.stdout
            else {"status": "incomplete", "checks": [{"reason": done.stderr}], "findings": []}
        )

    def score(self, label, verdict, new):
        status = verdict["status"]
        wrong = {("pass", True): "false passes", ("fail", False): "false blames"}.get((status, bool(new)))
        if kind := "incomplete" if status == "incomplete" else wrong:
            self.totals[kind] += 1
            blamed = [each["message"] for each in verdict["findings"] if each["state"] == "new"]
            said = " | ".join(filter(None, [*(each["reason"] for each in verdict["checks"]), *blamed]))
            print(f"{self.name} {label}: {kind}; the tools: {new[:2]}; greengate: {said[:600]}", flush=True)

    def history(self):
        subject = self.subject
        commits = self.git("rev-list", "--first-parent", f"-{subject.commits + 1}", subject.last).split()
        parent, before = None, {}
        for commit in reversed(commits):
            made = self.check_out(commit, parent)
            after = {tool: self.raw(tool, self.git("rev-parse", "HEAD^{tree}")) for tool in subject.tools}
            if parent:
                new = [failure for tool in subject.tools for failure in after[tool] - before[tool]]
                changed = self.git("diff", "--name-only", parent, made, "--", *subject.declaring)
                self.totals.update(
                    {"commits": 1, "breaking": int(bool(new)), "dependency changes": int(bool(changed))}
                )
                self.score(commit[:8], self.gate("--base HEAD~1"), new)
            parent, before = made, after

    def breaks(self):
        self.check_out(self.subject.last, None)
        before = {tool: self.raw(tool, self.git("rev-parse", "HEAD^{tree}")) for tool in self.subject.tools}
        for path, number, line in self.seeded():
            lines = (self.clone / path).read_text().split("\n")
            lines[number] = line
            (self.clone / path).write_text("\n".join(lines))
            self.git("add", "-A")
            tree, new = self.git("write-tree"), []
            for tool in self.subject.tools:
                after = None if new else self.raw(tool, tree)
                new += after - before[tool] if after else ()
            self.totals.update({"breaks": 1, "caught by the tools": int(bool(new))})
            if new:
                verdict = self.gate()
                self.totals["caught by greengate"] += verdict["status"] == "fail"
                self.score(f"{path}:{number + 1} {line.strip()!r}", verdict, new)
            self.git("reset", "-q", "--hard")

    def seeded(self):
        """Edits of one line each: a fifth in settings, a fifth in data files if there are any, the rest in code."""
        chance, chosen = random.Random(self.name), []
        for kind, pattern in KINDS.items():
            paths = [path for path in self.git("ls-files").split("\n") if re.search(pattern, path)]
            edits = {
                (path, number, re.sub(old, new, line, count=1))
                for path in paths
                for number, line in enumerate((self.clone / path).read_text().split("\n"))
                for old, new in (CODE_BREAKS if kind == "code" else OTHER_BREAKS)
                if re.search(old, line) and not re.match(r"\s*(#|//|\*|/\*)", line)
            }
            count = BREAKS - len(chosen) if kind == "code" else min(BREAKS // 5, len(edits))
            chosen += chance.sample(sorted(edits), count)
        return chosen


def main(folder, *names):
    for name, _, only in (each.partition(":") for each in names or SUBJECTS):
        replay = Replay(Path(folder).resolve(), name)
        for part in [only] if only else ("history", "breaks"):
            replay.totals.clear()
            getattr(replay, part)()
            print(f"{name}, {part}:", dict(replay.totals), flush=True)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
