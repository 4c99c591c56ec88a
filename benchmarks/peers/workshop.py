"""The installed contenders, and repositories for them to work in."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
PEERS = ("pre-commit", "prek", "lefthook", "graylint", "ruff", "mypy")


class Workshop:
    def __init__(self, folder):
        self.folder = folder
        self.bin = folder / "tools/bin"
        self.count = 0
        (folder / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n[gc]\nauto = 0\n")
        self.env = {
            name: value for name, value in os.environ.items() if not name.startswith(("CI", "GREENGATE"))
        }
        self.env |= {
            "PATH": f"{self.bin}{os.pathsep}{os.environ['PATH']}",
            "GIT_CONFIG_GLOBAL": str(folder / "gitconfig"),
            **{f"XDG_{kind.upper()}_HOME": str(folder / kind) for kind in ("cache", "state")},
        }
        subprocess.run([sys.executable, "-m", "venv", folder / "tools"], check=True)
        subprocess.run([self.bin / "pip", "install", "-q", PROJECT, *PEERS], check=True)

    def run(self, cwd, command):
        done = subprocess.run(
            command.split(), cwd=cwd, env=self.env, capture_output=True, text=True, check=False
        )
        if done.returncode:
            sys.exit(f"`{command}` failed in {cwd}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def versions(self):
        listed = json.loads(self.run(self.folder, "pip list --format=json"))
        return ", ".join(
            f"{each['name']} {each['version']}" for each in listed if each["name"].replace("_", "-") in PEERS
        )

    def repository(self, files, source=None):
        """A new repository with one more commit, which holds these files; a copy of `source` if one is given."""
        self.count += 1
        root = self.folder / f"repository-{self.count}"
        if source:
            self.run(self.folder, f"git clone -q --depth=1 {source.resolve().as_uri()} {root}")
            shutil.rmtree(root / ".git")
            if (source / "node_modules").is_dir():
                self.run(self.folder, f"cp -al {source.resolve()}/node_modules {root}")
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        for command in ("init -q -b main", "add -A", "commit -qm start"):
            self.run(root, f"git {command}")
        return root

    def hooked(self, runner, checks, source=None):
        """A repository with a remote, in which this runner has the checks at commit and at push.

        A check is `(id, command, suffix, takes_files)`. Each runner is set up as its own manual advises.
        """
        root = self.repository({"file.txt": "", **_CONFIGURATIONS[runner](checks, source)}, source)
        for command in (
            f"init -q --bare {root}.git",
            f"remote add origin {root}.git",
            "push -qu origin main",
        ):
            self.run(root, f"git {command}")
        self.run(root, {"greengate": "greengate install git"}.get(runner, f"{runner} install"))
        return root


def _greengate(checks, source):
    if source:  # It finds the checks by itself, and is kept to the same ones.
        return {}
    return {
        "greengate.toml": "".join(
            f'[[checks]]\nid = "{name}"\ncommand = ["{line}"]\n' for name, line, *_ in checks
        )
    }


def _pre_commit(checks, _source):
    hooks = [
        {
            "id": name,
            "name": name,
            "entry": line,
            "language": "system",
            "files": f"{suffix}$",
            "pass_filenames": files,
        }
        for name, line, suffix, files in checks
    ]
    repos = [{"repo": "local", "hooks": [{**hook, "require_serial": True} for hook in hooks]}]
    return {
        ".pre-commit-config.yaml": json.dumps(
            {"default_install_hook_types": ["pre-commit", "pre-push"], "repos": repos}
        )
    }


def _prek(checks, source):
    """prek runs the hooks of one priority side by side."""
    ((name, text),) = _pre_commit(checks, source).items()
    return {name: text.replace('"require_serial"', '"priority": 0, "require_serial"')}


def _lefthook(checks, _source):
    def stage(files):
        jobs = [
            {"name": name, "run": f"{line} {files * takes}", "glob": f"*{suffix}"}
            for name, line, suffix, takes in checks
        ]
        return {"parallel": True, "jobs": jobs}

    return {
        "lefthook.yml": json.dumps({"pre-commit": stage("{staged_files}"), "pre-push": stage("{push_files}")})
    }


_CONFIGURATIONS = {"greengate": _greengate, "pre-commit": _pre_commit, "prek": _prek, "lefthook": _lefthook}
