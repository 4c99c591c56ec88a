"""mise and direnv trust a project's settings by their path, and a mirror has another path."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from greengate import globs, process, system
from greengate.model import Files

#: Writes a file of this name in a private folder, and returns its path.
Write = Callable[[str, bytes], Path]


def trust(
    work_root: Path, root: Path, folder: str, files: Files, variables: Mapping[str, str], write: Write
) -> dict[str, str]:
    """The variables that extend the user's trust in the work tree's `folder` to the mirror at `root`."""
    folders = [each for each in globs.ancestors(folder) if (work_root / each).is_dir()]
    return _mise(work_root, root, folders, variables) | _direnv(
        work_root, root, folders, files, variables, write
    )


def _mise(work_root: Path, root: Path, folders: list[str], variables: Mapping[str, str]) -> dict[str, str]:
    program = _mise_program(variables["PATH"])
    done = program and process.ask([str(program), "trust", "--show"], work_root / folders[0], variables)
    if not done:
        return {}
    said = re.findall(r"(?m)^(.+): trusted$", os.fsdecode(done.stdout + done.stderr))
    # The settings above the repository are not in the mirror's line of folders.
    trusted = [path for path in (Path(each).expanduser() for each in said) if path.is_relative_to(work_root)]
    name = "MISE_TRUSTED_CONFIG_PATHS"
    ours = [str(root / path.relative_to(work_root)) for path in trusted]
    return {name: os.pathsep.join(filter(None, (variables.get(name), *ours)))} if ours else {}


def _mise_program(search_path: str) -> Path | None:
    """An editor may have only its shims on PATH, which are links to it."""
    shims = (
        Path(each) for each in search_path.split(os.pathsep) if each.endswith(os.path.join("mise", "shims"))
    )
    linked = (shim.resolve() for folder in shims for shim in folder.glob("*"))
    return system.which("mise", search_path) or next((each for each in linked if each.stem == "mise"), None)


def _direnv(
    work_root: Path, root: Path, folders: list[str], files: Files, variables: Mapping[str, str], write: Write
) -> dict[str, str]:
    """direnv's trust is in a path and its content, so another version of the file is not trusted."""
    nearest = next((each for each in folders if (work_root / each / ".envrc").is_file()), None)
    program = nearest and system.which("direnv", variables["PATH"])
    if not (nearest and program):
        return {}
    path = globs.join(nearest, ".envrc")
    done = process.ask([str(program), "status"], work_root / nearest, variables)
    said = os.fsdecode(done.stdout) if done else ""
    is_same = files.read(path) in (None, (work_root / path).read_bytes())
    if not (is_same and re.search(r"(?m)^Found RC allowed (?:true|0)$", said)):
        return {}
    users = re.search(r"(?m)^DIRENV_CONFIG (.+)$", said)
    for helper in (*Path(users[1]).glob("direnvrc"), *Path(users[1]).glob("lib/*.sh")) if users else ():
        write(f"direnv/{helper.relative_to(users[1] if users else '').as_posix()}", helper.read_bytes())
    settings = write(
        "direnv/direnv.toml", f"[whitelist]\nprefix = [{json.dumps(str(root / path))}]\n".encode()
    )
    return {"DIRENV_CONFIG": str(settings.parent)}
