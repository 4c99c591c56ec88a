"""A mirror's own `.git`: the user's history and refs, in a form that no check can change them through."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from greengate import system
from greengate.mirror.folder import Folder
from greengate.repo.git import Git, GitError, terminated
from greengate.repo.repository import Repository
from greengate.repo.tree import Tree

_COPIED_SETTINGS = (
    r"core\.(autocrlf|eol|symlinks|filemode|ignorecase|precomposeunicode|excludesfile|attributesfile|abbrev)"
    r"|user\.(name|email)|remote\..+\.(url|fetch)|branch\..+\.(remote|merge)"
)
_MERGE_FILES = ("MERGE_HEAD", "MERGE_MSG")


def write(slot: Folder, root: Path, repository: Repository, head: str | None, *, merging: bool) -> None:
    """Write it anew, but for the index, with HEAD at this commit. What a check did to it is gone."""
    git_dir = root / ".git"
    slot.make(git_dir)
    for entry in os.scandir(git_dir):
        if entry.name != "index" or not entry.is_file(follow_symlinks=False):
            slot.remove(entry.path)
    for name in ("refs/heads", "refs/tags", "hooks"):
        slot.make(git_dir / name)
    files = {
        "objects/info/alternates": f"{repository.own_objects}\n{repository.objects_dir}\n",
        "config": "".join(_settings(repository)),
        **_refs(repository, head),
    }
    for name, text in files.items():
        slot.write(git_dir / name, os.fsencode(text))
    shared = repository.common_dir if repository.versioned else repository.git_dir
    copied = [(shared, name) for name in ("info/exclude", "info/attributes", "shallow")]
    for folder, name in copied + [(repository.git_dir, name) for name in _MERGE_FILES if merging]:
        if (folder / name).is_file():
            slot.write(git_dir / name, (folder / name).read_bytes())


def fill_index(
    slot: Folder, root: Path, tree: Tree, absent: Collection[str], altered: Collection[str]
) -> None:
    """Stage the tree. `absent` is what a sparse checkout leaves out; `altered`, files that differ by design."""
    git = Git(root, {"GIT_DIR": str(root / ".git"), "GIT_WORK_TREE": str(root)})
    read = ("read-tree", "--reset", "--no-recurse-submodules", "--no-sparse-checkout", tree.id)
    try:
        git.run(*read)
    except GitError:  # A check left an index that cannot be read.
        slot.remove(root / ".git/index")
        git.run(*read)
    if absent:
        absent = set(absent).intersection(git.records("ls-files", "-z"))
    for option, paths in (("--skip-worktree", absent), ("--assume-unchanged", altered)):
        if paths:
            git.run("update-index", option, "-z", "--stdin", stdin=terminated(paths))
    git.attempt("update-index", "-q", "--ignore-submodules", "--refresh")


def private_settings(slot: Folder, root: Path, variables: Mapping[str, str]) -> Path:
    """A global configuration that reads as the user's, takes any write to it, and keeps hooks in the mirror."""
    shared = os.path.join(variables.get("XDG_CONFIG_HOME") or "~/.config", "git/config")
    users = [variables["GIT_CONFIG_GLOBAL"]] if "GIT_CONFIG_GLOBAL" in variables else [shared, "~/.gitconfig"]
    text = "".join(f"[include]\n\tpath = {_quoted(path)}\n" for path in users if path)
    text += f"[core]\n\thooksPath = {_quoted(str(root / '.git/hooks'))}\n"
    slot.write(slot.root / "gitconfig", os.fsencode(text))
    return slot.root / "gitconfig"


def _settings(repository: Repository) -> Iterator[str]:
    is_sha1 = repository.object_format == "sha1"
    settings = [("core.repositoryformatversion", "0" if is_sha1 else "1"), ("gc.auto", "0")]
    settings += [] if is_sha1 else [("extensions.objectformat", repository.object_format)]
    settings += [("core.symlinks", "false")] if system.WINDOWS else []
    for key, value in repository.settings:
        section, _, name = key.rpartition(".")
        if re.fullmatch(_COPIED_SETTINGS, key):
            settings.append((key, value))
        if section.startswith("remote.") and name == "url":
            settings.append((f"{section}.pushurl", "a-mirror-cannot-push"))
        if section.startswith("filter."):  # A filter may download, or need keys from the user's `.git`.
            settings.append((key, "false" if name == "required" else ""))
    for key, value in settings:
        section, _, name = key.rpartition(".")
        section, dot, part = section.partition(".")
        yield f"[{section}{f' {_quoted(part)}' if dot else ''}]\n\t{name} = {_quoted(value)}\n"


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def _refs(repository: Repository, head: str | None) -> dict[str, str]:
    """HEAD is on a branch if one stands at its commit, and on the user's own if that does."""
    listed = repository.git.line("for-each-ref", "--format=%(objectname) %(refname) %(symref) %(HEAD)")
    files, packed, branches = {}, [], []
    for line in listed.split("\n") if listed else ():
        commit, name, target, mark = line.split(" ", 3)
        if target:
            files[name] = f"ref: {target}\n"
        else:
            packed.append(f"{commit} {name}\n")
        if commit == head and name.startswith("refs/heads/"):
            branches.append((mark != "*", name))
    is_users = head == (repository.head and repository.head.commit)
    branch = next((name for is_other, name in sorted(branches) if not (is_other and is_users)), None)
    if head is None:
        branch = repository.git.maybe("symbolic-ref", "-q", "HEAD") if is_users else None
        branch = branch or "refs/heads/unborn"
    return {**files, "packed-refs": "".join(packed), "HEAD": f"ref: {branch}\n" if branch else f"{head}\n"}
