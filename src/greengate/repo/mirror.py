"""Laying a tree out in a folder of our own, as a checkout of it would."""

from __future__ import annotations

import os
import re
import shutil
import time
from collections.abc import Sequence
from pathlib import Path

from greengate import system
from greengate.repo import history
from greengate.repo.git import ANONYMOUS, Git, GitError, terminated
from greengate.repo.repository import Repository
from greengate.repo.tree import LINK, SUBMODULE, Tree

_CHECKOUT_SETTINGS = r"^core\.(autocrlf|eol|symlinks|sparsecheckout|sparsecheckoutcone|excludesfile)$"


def lay_out(
    repository: Repository, tree: Tree, folder: Path, work_tree: Tree, keep: Sequence[str]
) -> list[str]:
    """Make `folder` hold the tree and nothing else, but for untracked files that `keep` names.

    Unchanged files keep their times. Returns the paths that could not be made as a checkout has them.
    """
    try:
        _check_out(repository, tree, folder, keep)
    except (GitError, OSError):  # Whatever a killed run or a check did to it, a new one mends.
        system.remove_tree(folder)
        _check_out(repository, tree, folder, keep)
    _retarget_links(repository, tree, folder)
    lacking = _copy_filtered_files(repository, tree, folder, work_tree)
    lacking += _lay_out_submodules(repository, tree, folder, work_tree, keep)
    (folder / ".git/laid-out").write_text(tree.id, encoding="ascii")
    return lacking


def _check_out(repository: Repository, tree: Tree, folder: Path, keep: Sequence[str]) -> None:
    git_dir = folder / ".git"
    if not (git_dir / "HEAD").exists():
        folder.mkdir(parents=True, exist_ok=True)
        Git(folder).run("init", "-q", "--template=", f"--object-format={repository.object_format}")
    _configure(repository, git_dir)
    _outwait_coarse_clocks(git_dir / "laid-out", tree)
    settings = repository.git.maybe("config", "--get-regexp", _CHECKOUT_SETTINGS) or ""
    variables = {"GIT_DIR": str(git_dir), "GIT_WORK_TREE": str(folder), **ANONYMOUS}
    git = Git(folder, variables, tuple(line.replace(" ", "=", 1) for line in settings.splitlines()))
    git.run("read-tree", "--reset", "-u", "--no-recurse-submodules", tree.id)
    git.run("clean", "-ffdxq", *(f"--exclude={pattern}" for pattern in keep))
    git.run("update-ref", "--no-deref", "HEAD", git.line("commit-tree", "--no-gpg-sign", "-m", "-", tree.id))


def _configure(repository: Repository, git_dir: Path) -> None:
    for name in ("info", "objects/info"):
        (git_dir / name).mkdir(parents=True, exist_ok=True)
    alternates = f"{repository.own_objects}\n{repository.objects_dir}\n"
    (git_dir / "objects/info/alternates").write_bytes(os.fsencode(alternates))
    shared = repository.common_dir if repository.versioned else repository.git_dir
    for name, source in (
        ("exclude", shared),
        ("attributes", shared),
        ("sparse-checkout", repository.git_dir),
    ):
        original = source / "info" / name
        content = original.read_bytes() if original.is_file() else b""
        # A filter may download, as LFS does.
        (git_dir / "info" / name).write_bytes(content + (b"\n* -filter\n" if name == "attributes" else b""))


def _outwait_coarse_clocks(marker: Path, tree: Tree) -> None:
    """mypy and `.pyc` take a file of the same size and the same whole second for the same file."""
    if marker.exists() and marker.read_text(encoding="ascii") != tree.id:
        time.sleep(min(1.02, max(0.0, int(marker.stat().st_mtime) + 1.02 - time.time())))


def _retarget_links(repository: Repository, tree: Tree, folder: Path) -> None:
    """Links into the repository stay in the mirror; relative ones that leave it reach what they did."""
    for path in tree.with_mode(LINK):
        link = folder / path
        if link.is_symlink():
            target = Path(os.path.normpath((repository.root / path).parent / os.readlink(link)))
            inside = target.is_relative_to(repository.root)
            if inside == os.path.isabs(os.readlink(link)):
                link.unlink()
                system.link(str(folder / target.relative_to(repository.root) if inside else target), link)


def _copy_filtered_files(repository: Repository, tree: Tree, folder: Path, work_tree: Tree) -> list[str]:
    rules = [tree.read(path) for path in tree.paths if path.endswith(".gitattributes")]
    if not any(b"filter=" in (text or b"") for text in rules):
        return []
    answers = repository.git.records("check-attr", "-z", "--stdin", "filter", stdin=terminated(tree.paths))
    lacking = []
    for path, value in zip(answers[::3], answers[2::3], strict=True):
        if value in ("unspecified", "unset") or (folder / path).is_symlink():
            continue
        if work_tree.entries.get(path) == tree.entries[path]:
            shutil.copy2(repository.root / path, folder / path)
        elif content := _in_lfs_store(repository, tree.read(path) or b""):
            shutil.copyfile(content, folder / path)
        else:
            lacking.append(path)
    return lacking


def _in_lfs_store(repository: Repository, pointer: bytes) -> Path | None:
    """A version that was once checked out or staged is still there."""
    match = re.fullmatch(rb"version \S+\noid sha256:((\w\w)(\w\w)\w{60})\nsize \d+\n", pointer)
    if not match:
        return None
    whole, first, second = (part.decode() for part in match.groups())
    content = repository.common_dir / "lfs/objects" / first / second / whole
    return content if content.is_file() else None


def _lay_out_submodules(
    repository: Repository, tree: Tree, folder: Path, work_tree: Tree, keep: Sequence[str]
) -> list[str]:
    lacking = []
    for path in tree.with_mode(SUBMODULE):
        inner = repository.submodule(path)
        if inner is None:
            continue  # It is as empty in the work tree.
        wanted = history.find(inner, tree.object_id(path))
        present = history.find(inner, work_tree.object_id(path)) if path in work_tree.entries else None
        if wanted is None:
            system.remove_tree(folder / path)
            lacking.append(path)
            continue
        inner_work_tree = inner.tree(present.tree if present else inner.empty_tree)
        lacks = lay_out(inner, inner.tree(wanted.tree), folder / path, inner_work_tree, keep)
        lacking += [f"{path}/{name}" for name in lacks]
    return lacking
