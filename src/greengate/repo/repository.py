"""A work tree, and the objects that we read and make for it."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from greengate.errors import GreengateError
from greengate.model import Change, Edit, Revision
from greengate.paths import DEPENDENCY_FOLDERS, GENERATED_FOLDERS
from greengate.repo.conversion import Conversion
from greengate.repo.diff import edits_between, hunks_between
from greengate.repo.git import Git, terminated
from greengate.repo.objects import Objects
from greengate.repo.tree import Tree
from greengate.store import places
from greengate.values import field, mutable, replace

#: What a folder with no git, and so perhaps no `.gitignore`, is taken to ignore.
_UNVERSIONED_IGNORES = "".join(f"{name}/\n" for name in (*sorted(DEPENDENCY_FOLDERS), *GENERATED_FOLDERS))
_QUESTIONS = (
    *("--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir"),
    *("--git-path", "index", "--git-path", "objects", "--show-object-format", "HEAD", "HEAD^{tree}"),
)


@mutable
class Repository:
    root: Path
    git_dir: Path
    #: Shared by linked worktrees: the repository's identity for its settings, grants and notes.
    common_dir: Path
    #: In a hook, the index that is being committed.
    index: Path
    objects_dir: Path
    object_format: str
    #: None before the first commit.
    head: Revision | None
    #: False for a plain folder, which is given a git folder in our cache.
    versioned: bool = True
    #: What a sparse checkout leaves out; known after a snapshot.
    absent: Collection[str] = ()
    #: The work tree as the last snapshot saw it, and when that was taken.
    work_tree: Tree | None = None
    snapshot_ns: int = 0
    #: Where our own objects go, if not in this work tree's cache: a submodule's go with its parent's.
    shared_objects: Path | None = None
    git_type: type[Git] = Git
    _trees: dict[str, Tree] = field(default_factory=dict)

    @classmethod
    def open(cls, folder: Path, git_type: type[Git] = Git) -> Repository:
        """The repository that holds this folder. A folder with no git is one with no commit."""
        folder = Path(os.path.realpath(folder))
        # Alone, a hook's GIT_DIR would make the current folder the root.
        wanted = ("GIT_INDEX_FILE", *(("GIT_DIR", "GIT_WORK_TREE") if "GIT_WORK_TREE" in os.environ else ()))
        return cls.discover(
            git_type(folder, {name: os.environ[name] for name in wanted if name in os.environ})
        )

    @classmethod
    def discover(cls, git: Git) -> Repository:
        done = git.attempt("rev-parse", *_QUESTIONS)
        answers = os.fsdecode(done.stdout).split("\n")
        said = done.stderr.decode(errors="replace").strip()
        if said.startswith("fatal: not a git repository (or any"):
            return cls._unversioned(git.cwd)
        if len(answers) < 7:
            raise GreengateError(f"git cannot work in {git.cwd}: {said}", "Run greengate in a work tree.")
        if answers[5] not in ("sha1", "sha256"):
            raise GreengateError(
                f"git's description of {git.cwd} cannot be read.",
                "greengate needs git 2.31 or newer, and a root folder with no line break in its path.",
            )
        root, git_dir, common_dir, index, objects = map(Path, answers[:5])
        head = None if done.returncode else Revision(answers[6], answers[7])
        return cls(root, git_dir, common_dir, index, objects, answers[5], head, git_type=type(git))

    @classmethod
    def _unversioned(cls, root: Path) -> Repository:
        git_dir = places.cache("repos", places.folder_name(root), "git")
        if not (git_dir / "info/exclude").exists():
            Git(git_dir).run("init", "-q", "--bare", "--template=", "--object-format=sha1")
            (git_dir / "info").mkdir(exist_ok=True)
            (git_dir / "info/exclude").write_text(_UNVERSIONED_IGNORES, encoding="utf-8")
        return cls(root, git_dir, root, git_dir / "index", git_dir / "objects", "sha1", None, versioned=False)

    @cached_property
    def cache_dir(self) -> Path:
        """What we keep for this work tree alone."""
        folder = places.cache("repos", places.folder_name(self.root))
        # Pruning reads where the work tree is, and when it was last used.
        try:
            (folder / "root").write_bytes(os.fsencode(self.root))
        except OSError as error:
            raise places.unwritable(folder, error) from None
        return folder

    @cached_property
    def own_objects(self) -> Path:
        return self.shared_objects or places.made(self.cache_dir, "objects")

    @cached_property
    def plain_git(self) -> Git:
        """git on the user's own objects: for questions, and for the fetch that `ci` may make."""
        return self.git_type(self.root, {"GIT_DIR": str(self.git_dir), "GIT_WORK_TREE": str(self.root)})

    @cached_property
    def git(self) -> Git:
        """git that reads the user's objects, and writes its own in our cache."""
        quoted = str(self.objects_dir).replace("\\", "\\\\").replace('"', '\\"')
        variables = {
            **self.plain_git.variables,
            "GIT_OBJECT_DIRECTORY": str(self.own_objects),
            "GIT_ALTERNATE_OBJECT_DIRECTORIES": f'"{quoted}"',
        }
        return self.git_type(self.root, variables, (f"lfs.storage={self.own_objects.parent / 'lfs'}",))

    @cached_property
    def _objects(self) -> Objects:
        return Objects(self.git, self.object_format)

    @cached_property
    def conversion(self) -> Conversion:
        return Conversion(self)

    @cached_property
    def settings(self) -> list[tuple[str, str]]:
        """git's settings, the strongest last."""
        parts = (record.partition("\n") for record in self.plain_git.records("config", "--list", "-z"))
        return [(key, value if has_value else "true") for key, has_value, value in parts]

    def setting(self, name: str) -> str | None:
        return next((value for key, value in reversed(self.settings) if key == name), None)

    @cached_property
    def other_work_trees(self) -> list[Path]:
        """The repository's other checkouts, which `git worktree` made."""
        records = [each for each in self.common_dir.glob("worktrees/*/gitdir") if each.is_file()]
        git_files = [each.parent / os.fsdecode(each.read_bytes().rstrip(b"\r\n")) for each in records]
        main = [self.common_dir] if self.common_dir.name == ".git" else []
        roots = (Path(os.path.realpath(each.parent)) for each in (*main, *git_files))
        return [root for root in roots if root != self.root and root.is_dir()]

    @property
    def empty_tree(self) -> str:
        return hashlib.new(self.object_format, b"tree 0\0").hexdigest()

    def discard_damaged_objects(self) -> bool:
        """Delete the objects of ours that were cut short. git takes any file of the right name for whole."""
        import zlib

        damaged = False
        for path in self.own_objects.glob("??/*"):
            try:
                zlib.decompress(path.read_bytes())
            except zlib.error:
                path.unlink(missing_ok=True)
                damaged = True
            except OSError:
                continue
        return damaged

    def submodule(self, path: str) -> Repository | None:
        """The repository checked out at this path, if there is one."""
        if not (self.root / path / ".git").exists():
            return None
        found = Repository.discover(Git(self.root / path))
        found.shared_objects = self.own_objects
        return found

    def tree(self, tree_id: str) -> Tree:
        return self._trees.get(tree_id) or self._trees.setdefault(
            tree_id, Tree(self._objects, self.conversion, tree_id, self.absent)
        )

    def change(self, base: str, candidate: str) -> Change:
        old, new = self.tree(base), self.tree(candidate)
        edits = edits_between(self._objects, base, candidate)
        change = Change(old, new, tuple(self._as_the_user_sees(edit, old, new) for edit in edits))
        if change.edits:
            old.relatives[new] = new.relatives[old] = change.paths
        return change

    def _as_the_user_sees(self, edit: Edit, old: Tree, new: Tree) -> Edit:
        """git compares what it stores, which for a filtered file is not what the lines of a finding count."""
        if edit.is_large or not (edit.new and edit.regular and self.conversion.is_filtered(new, edit.new)):
            return edit
        hunks = (
            hunks_between(self.git, old.read(edit.old) or b"", new.read(edit.new) or b"") if edit.old else ()
        )
        return replace(edit, hunks=hunks, stored=new.stored(edit.new))

    def mixed(self, tree: Tree, replaced: Mapping[str, str | bytes | None]) -> Tree:
        """The tree with other entries or contents at these paths, or with None, without them."""
        rows = []
        for path, entry in sorted(replaced.items(), key=lambda item: item[1] is not None):
            if isinstance(entry, bytes):
                entry = f"100644 {self.git.run('hash-object', '-w', '--stdin', stdin=entry).decode().strip()}"
            rows.append(f"{entry or f'0 {self.empty_tree}'}\t{path}")
        index = places.scratch_name(self.own_objects.parent)
        git = self.git.using(GIT_INDEX_FILE=str(index))
        try:
            git.run("read-tree", "--no-sparse-checkout", tree.id)
            git.run("update-index", "--add", "--replace", "-z", "--index-info", stdin=terminated(rows))
            return self.tree(git.line("write-tree", "--missing-ok"))
        finally:
            index.unlink(missing_ok=True)

    def ignored_among(self, paths: Sequence[str], *, tracked_too: bool = False) -> set[str]:
        """Those of the paths that git would ignore. A folder's ends in `/`."""
        options = ("-z", "--stdin", *(("--no-index",) if tracked_too else ()))
        done = self.git.attempt("check-ignore", *options, stdin=terminated(f"./{path}" for path in paths))
        return {path.removeprefix("./") for path in os.fsdecode(done.stdout).split("\0")[:-1]}

    def stage(self, paths: Sequence[str]) -> None:
        """Update the user's own index. Only `fix --staged` does."""
        git = self.plain_git.using(GIT_INDEX_FILE=str(self.index))
        git.run("update-index", "-z", "--stdin", stdin=terminated(paths))

    def relative(self, given: Path) -> str:
        """A path on this machine, from the root."""
        real = Path(os.path.realpath(given.parent), given.name) if given.is_symlink() else given.resolve()
        if not real.is_relative_to(self.root):
            raise GreengateError(
                f"{given} is outside the repository at {self.root}.", "Name a path inside it."
            )
        return real.relative_to(self.root).as_posix()
