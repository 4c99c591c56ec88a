"""Putting fixed content into the commit that git is about to make."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from greengate.repo.git import terminated
from greengate.repo.repository import Repository
from greengate.repo.tree import Tree


def stage_contents(repository: Repository, tree: Tree, contents: Mapping[str, bytes]) -> None:
    """Stage each file with this content, which goes through git's filters, and with its mode in the tree."""
    git, entries = repository.plain_git, []
    for path, data in contents.items():
        blob = git.run("hash-object", "-w", "--stdin", f"--path={path}", stdin=data).decode().strip()
        entries.append(f"{tree.entries[path][:6]} {blob}\t{path}")
    indexes = [repository.index]
    # `git commit PATH` commits a temporary index, and keeps the one to follow it in the lock file.
    if repository.index.name.startswith("next-index-") and (repository.git_dir / "index.lock").exists():
        indexes.append(repository.git_dir / "index.lock")
    for index in indexes:
        git.using(GIT_INDEX_FILE=str(index)).run(
            "update-index", "-z", "--index-info", stdin=terminated(entries)
        )


def merged(repository: Repository, ours: bytes, base: bytes, theirs: bytes) -> bytes | None:
    """Both sides' edits of a text; None if they overlap."""
    with TemporaryDirectory(dir=repository.cache_dir) as folder:
        files = {
            Path(folder, name): data for name, data in (("ours", ours), ("base", base), ("theirs", theirs))
        }
        for file, data in files.items():
            file.write_bytes(data)
        done = repository.git.attempt("merge-file", "-p", "-q", *map(str, files))
    return None if done.returncode else done.stdout
