"""Times the lookup of a file's instructions among 1,000 rules, in repositories of 1,000 and 100,000 files."""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from greengate.agent.harness import Access, Harness, ToolUse
from greengate.agent.session import Session

RULES, PACKAGES, LOOKUPS = 1000, 100, 300


def build(root: Path, files: int) -> None:
    (root / ".pi/rules").mkdir(parents=True)
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    for number in range(RULES):
        globs = f"packages/p{number % PACKAGES}/**/f{number // PACKAGES}*.{{ts,tsx}}, **/*.kind{number}"
        (root / f".pi/rules/r{number}.md").write_text(f"---\npaths: {globs}\n---\nRule {number}.\n")
    for package in range(PACKAGES):
        folder = root / f"packages/p{package}/src"
        folder.mkdir(parents=True)
        (folder.parent / "AGENTS.md").write_text(f"Package {package}.\n")
        for number in range(files // PACKAGES):
            (folder / f"f{number}.ts").touch()
    subprocess.run(["git", "add", "-A"], cwd=root, check=True)


def lookup(session: Session, number: int) -> float:
    path = session.folder / f"packages/p{number % PACKAGES}/src/f{number // PACKAGES}.ts"
    began = time.perf_counter()
    delivery = session.after_tool(ToolUse(Access.READ, path), Harness())
    assert "Rule" in delivery.text
    return (time.perf_counter() - began) * 1000


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = os.environ["GREENGATE_HOME"] = f"{scratch}/home"
        sessions = {files: Session(Path(scratch, str(files)).resolve()) for files in (1_000, 100_000)}
        for files, session in sessions.items():
            build(session.folder, files)
        time.sleep(2)  # A file this new is read again at each lookup.
        for session in sessions.values():
            session.opening(Harness())
        rounds = [[lookup(each, number) for each in sessions.values()] for number in range(LOOKUPS)]
        small, large = map(statistics.median, zip(*rounds, strict=True))
        print(
            f"median lookup: {small:.1f} ms in 1,000 files, {large:.1f} ms in 100,000; ratio {large / small:.2f}"
        )


if __name__ == "__main__":
    main()
