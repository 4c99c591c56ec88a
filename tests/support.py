"""A throwaway git repository, and the command run in it as a user would run it."""

import hashlib
import json
import os
import pty
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
TOOLS = PROJECT / ".tools"
BINS = [Path(sys.executable).parent, TOOLS / "conda/bin", TOOLS / "pi/node_modules/.bin"]


class MemoryFiles:
    """One side of a change, from a mapping of path to text or bytes."""

    def __init__(self, files):
        self.paths = {
            path: data.encode() if isinstance(data, str) else data for path, data in sorted(files.items())
        }

    def size(self, path):
        return len(self.read(path) or b"")

    def read(self, path):
        return self.paths.get(path)


@dataclass
class Run:
    """What `greengate run --format json` answered."""

    code: int
    data: dict
    printed: str

    def findings(self, state="new"):
        return [finding for finding in self.data["findings"] if finding["state"] == state]

    def places(self, state="new"):
        """Where the checks' errors in this state are, each place once."""
        errors = [f for f in self.findings(state) if f["severity"] == "error" and f["source"] != "review"]
        return sorted({(f["path"], f["line"]) for f in errors}, key=str)

    def check(self, check_id):
        return next(check for check in self.data["checks"] if check["id"] == check_id)

    def __repr__(self):
        return self.printed


@dataclass
class Repo:
    root: Path
    #: A folder beside the repository, for whatever else a test needs.
    scratch: Path

    def sh(self, *argv, check=True, stdin="", **env):
        done = subprocess.run(
            [str(word) for word in argv],
            cwd=self.root,
            env={**os.environ, **env},
            input=stdin,
            capture_output=True,
            text=True,
            errors="surrogateescape",
            timeout=300,
            check=False,
        )
        assert not check or done.returncode == 0, f"{argv}\n{done.stdout}{done.stderr}"
        return done

    def git(self, *argv, check=True):
        return self.sh("git", *argv, check=check).stdout.strip()

    def write(self, files):
        """Write text or bytes at each path; None deletes the file."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def commit(self, files=None, message="change"):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--no-verify", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def at(self, root):
        return Repo(root, self.scratch)

    def state(self):
        """A digest of each file that git does not ignore, and of each in git's own folder."""
        listed = self.sh("git", "ls-files", "-zco", "--exclude-standard", check=False).stdout
        paths = [self.root / name for name in listed.split("\0") if name] + [*(self.root / ".git").rglob("*")]
        return {path: hashlib.sha1(path.read_bytes()).hexdigest() for path in paths if path.is_file()}

    def gate(self, *argv, **options):
        done = self.sh("greengate", *argv, check=False, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode != 4, done.stderr + "".join(
            p.read_text() for p in self.scratch.rglob("crash-*")
        )
        return done

    def run(self, *argv, **env):
        """`greengate run`, which must leave the repository as it found it."""
        before = self.state()
        done = self.gate("run", "--format", "json", *argv, **env)
        assert self.state() == before, "the run changed the repository"
        assert done.returncode in (0, 1, 3), done.stdout + done.stderr
        return Run(done.returncode, json.loads(done.stdout), done.stdout + done.stderr)

    def shim(self, name, body):
        """Put a shell script of this name first on PATH."""
        path = self.scratch / "bin" / name
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)

    def spy(self, tool):
        """Record each real run of a tool. Returns a function that lists their arguments."""
        log = self.scratch / f"{tool}.calls"
        log.touch()
        record = f'case "$*" in *--version*) ;; *) echo "$*" >>{shlex.quote(str(log))};; esac'
        self.shim(tool, f'{record}\nexec {shlex.quote(shutil.which(tool))} "$@"')
        return lambda: log.read_text().splitlines()

    def install_node_tools(self):
        """Give the repository a node_modules that holds the JavaScript tools."""
        self.sh("cp", "-a", "-l" if same_device(self.root) else "-P", TOOLS / "js/node_modules", self.root)


def same_device(path):
    return path.stat().st_dev == TOOLS.stat().st_dev


def on_a_terminal(repo, typed, **env):
    ours, theirs = pty.openpty()
    options = {
        "stdin": theirs,
        "stdout": theirs,
        "stderr": theirs,
        "env": {**os.environ, "TERM": "xterm", **env},
    }
    with subprocess.Popen(["greengate", "run"], cwd=repo.root, **options):
        os.close(theirs)
        os.write(ours, typed.encode())
        shown = b""
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:  # Linux's end of a terminal's output.
            pass
    os.close(ours)
    return shown.decode()
