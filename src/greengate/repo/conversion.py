"""A file's bytes as the user's tools see them, where git stores others: line ends, filters and LFS."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from greengate import globs, system
from greengate.repo.git import terminated
from greengate.store import places
from greengate.text import is_binary

if TYPE_CHECKING:
    from greengate.repo.repository import Repository
    from greengate.repo.tree import Tree

_ATTRIBUTES = ".gitattributes"
_LFS = "lfs"


class Conversion:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._rules_in = cache(_rules_in)
        self.filters = cache(self._filters)

    def is_filtered(self, tree: Tree, path: str) -> bool:
        """Whether a filter other than LFS applies. An LFS file is read as its pointer, since it is large."""
        rules = self._rules(tree, globs.ancestors(globs.parent(path)))
        return b"filter=" in rules.replace(b"filter=lfs", b"") and self.filters(tree).get(path, _LFS) != _LFS

    def read(self, tree: Tree, path: str) -> bytes | None:
        found = self.checked_out(tree, path)
        return found.read_bytes() if isinstance(found, Path) else found

    def may_convert(self, tree: Tree) -> bool:
        """Whether any file of the tree may differ from its blob."""
        converts = re.search(rb"text|eol|crlf|ident|encoding|filter", self._all_rules(tree))
        return bool(converts) or self._repository.setting("core.autocrlf") not in (None, "false")

    def checked_out(self, tree: Tree, path: str) -> Path | bytes | None:
        """The file that holds its bytes, or the bytes. None if they are encrypted, or need a download."""
        if own := self.in_work_tree(tree, path):
            locked = self._is_locked(tree, path)
            return None if locked else own
        stored, name = tree.stored(path), self.filters(tree).get(path)
        if name == _LFS:
            return self._in_lfs_store(stored)
        if self._is_locked(tree, path):
            return None
        data = stored
        if name or self._converts_on_checkout(tree):
            done = self._repository.git.attempt(
                "cat-file", "--filters", f"--path={path}", tree.object_id(path)
            )
            if done.returncode:
                return None
            data = done.stdout
        return data if name or b"\r" in stored or is_binary(data) else self._with_users_line_ends(path, data)

    def in_work_tree(self, tree: Tree, path: str) -> Path | None:
        """The user's own file, if it is this version and was not written since the snapshot."""
        work_tree, file = self._repository.work_tree, self._repository.root / path
        if work_tree is None or work_tree.entries.get(path) != tree.entries[path]:
            return None
        try:
            status = file.lstat()
        except OSError:
            return None
        unchanged = max(status.st_mtime_ns, status.st_ctime_ns) < self._repository.snapshot_ns
        return file if unchanged and stat.S_ISREG(status.st_mode) else None

    def _with_users_line_ends(self, path: str, data: bytes) -> bytes:
        """Another version of a file gets the line ends that the user's has, where git evens them out."""
        work_tree, file = self._repository.work_tree, self._repository.root / path
        if not (work_tree and work_tree.is_file(path) and file.is_file()) or b"\r" in work_tree.stored(path):
            return data
        plain = data.replace(b"\r\n", b"\n")
        with open(file, "rb") as users:
            return plain.replace(b"\n", b"\r\n") if users.readline(1 << 20).endswith(b"\r\n") else plain

    def _is_locked(self, tree: Tree, path: str) -> bool:
        """Whether it is encrypted, and this clone has not been given the filter that decrypts it."""
        name = self.filters(tree).get(path, _LFS)
        if name == _LFS or any(
            self._repository.setting(f"filter.{name}.{key}") for key in ("smudge", "process")
        ):
            return False
        return "crypt" in name or is_binary(tree.stored(path))

    def _converts_on_checkout(self, tree: Tree) -> bool:
        setting = self._repository.setting
        by_default = setting("core.autocrlf") == "true" or setting("core.eol") == "crlf" or system.WINDOWS
        return by_default or bool(re.search(rb"crlf|ident|encoding", self._all_rules(tree)))

    def _in_lfs_store(self, pointer: bytes) -> Path | bytes | None:
        """A version that was once checked out or staged is still there."""
        match = re.fullmatch(rb"version \S+\noid sha256:((\w\w)(\w\w)\w{60})\nsize \d+\n", pointer)
        if not match:
            return pointer
        whole, first, second = (part.decode() for part in match.groups())
        content = self._repository.common_dir / "lfs/objects" / first / second / whole
        return content if content.is_file() else None

    def _filters(self, tree: Tree) -> Mapping[str, str]:
        """Each filtered file's filter, by the tree's own attributes."""
        if b"filter=" not in self._all_rules(tree):
            return {}
        index = places.scratch_name(self._repository.own_objects.parent)
        git = self._repository.git.using(GIT_INDEX_FILE=str(index))
        try:
            git.run("read-tree", "--no-sparse-checkout", tree.id)
            answers = git.records(
                "check-attr", "--cached", "-z", "--stdin", "filter", stdin=terminated(tree.paths)
            )
        finally:
            index.unlink(missing_ok=True)
        pairs = zip(answers[::3], answers[2::3], strict=True)
        return {
            path: name for path, name in pairs if name not in ("unspecified", "unset") and tree.is_file(path)
        }

    def _all_rules(self, tree: Tree) -> bytes:
        return self._rules(tree, _folders_with_rules(tree))

    def _rules(self, tree: Tree, folders: Iterable[str]) -> bytes:
        return self._local_rules + b"\n".join(self._rules_in(tree, folder) for folder in folders)

    @property
    def own_attribute_files(self) -> tuple[Path, Path]:
        """The clone's and the user's, which no tree holds."""
        user = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git/attributes")
        return self._repository.common_dir / "info/attributes", user

    @cached_property
    def _local_rules(self) -> bytes:
        files = self.own_attribute_files
        return b"".join(file.read_bytes() + b"\n" for file in files if os.path.isfile(file))


def _rules_in(tree: Tree, folder: str) -> bytes:
    path = globs.join(folder, _ATTRIBUTES)
    return tree.stored(path) if tree.is_file(path) else b""


def _folders_with_rules(tree: Tree) -> list[str]:
    return [globs.parent(path) for path in tree.named(_ATTRIBUTES)]
