"""The GitHub Action's own set-up: a Python that runs greengate from the Action's checkout. It prints its path.

It runs as a script, before any dependency is there, so it imports only the standard library.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
import venv
from pathlib import Path

#: For `mcp`, `watch`, the commands that set a repository up, and a terminal's progress.
_NOT_FOR_CI = {"mcp", "watchfiles", "gitpython", "rich"}


def requirements(project: Path, *, has_hooks: bool) -> list[str]:
    declared = tomllib.loads((project / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    unwanted = _NOT_FOR_CI if has_hooks else {*_NOT_FOR_CI, "pre-commit"}
    return [each for each in declared if re.split(r"[^\w.-]", each)[0] not in unwanted]


def _has_hooks() -> bool:
    """Whether the checkout has a pre-commit configuration, in any folder."""
    patterns = ("*.pre-commit-config.y*ml", "*prek.toml")
    git = shutil.which("git")
    listing = ("ls-files", "--cached", "--others", "--exclude-standard", "--", *(f":/{p}" for p in patterns))
    done = git and subprocess.run([git, *listing], capture_output=True, check=False)
    if done and not done.returncode:
        return bool(done.stdout)
    return any(next(Path().rglob(pattern), None) for pattern in patterns)  # Another user owns it.


def _install(python: Path, wanted: list[str], packages: Path) -> None:
    """Under another name at first, so that a job that is stopped leaves no half for a cache to keep."""
    packages.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=packages.parent) as scratch:
        draft = Path(scratch, "packages")
        options = ("--quiet", "--no-compile", "--disable-pip-version-check", f"--target={draft}")
        command = [str(python), "-I", "-m", "pip", "install", *options, *wanted]
        if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
            sys.exit(
                "::error title=greengate::pip could not install greengate's packages. Its reason is above."
            )
        if not packages.is_dir():
            draft.rename(packages)


def main() -> None:
    source, temporary = Path(__file__).resolve().parents[2], Path(os.environ["RUNNER_TEMP"])
    wanted = requirements(source.parent, has_hooks=_has_hooks())
    key = repr((wanted, sys.implementation.cache_tag, sysconfig.get_config_var("EXT_SUFFIX")))
    packages = temporary / "greengate-packages" / hashlib.sha256(key.encode()).hexdigest()[:16]

    prefix = Path(tempfile.mkdtemp(prefix="greengate-venv.", dir=temporary))
    venv.create(prefix, symlinks=os.name != "nt", with_pip=not packages.is_dir())
    (prefix / ".greengate-only").touch()
    places = sysconfig.get_paths("venv", vars={"base": str(prefix), "platbase": str(prefix)})
    python = Path(places["scripts"], "python.exe" if os.name == "nt" else "python")
    if not packages.is_dir():
        _install(python, wanted, packages)
    Path(places["purelib"], "greengate.pth").write_text(f"{source}\n{packages}\n", "locale")
    print(python)


if __name__ == "__main__":
    main()
