"""Installing a tree's dependencies in a checkout of their own, from which mirrors copy them.

No check runs in that checkout, so it serves every tree that asks for the same dependencies.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from greengate import globs, system
from greengate.detect import leaks
from greengate.detect.ecosystem import Ecosystem
from greengate.detect.packages import Installation
from greengate.errors import CannotJudgeError
from greengate.mirror import git_folder
from greengate.mirror.folder import Folder
from greengate.mirror.mirror import Mirror, root_in
from greengate.mirror.pool import Mirrors
from greengate.process import Cancellation, launch
from greengate.repo.git import Git
from greengate.repo.repository import Repository
from greengate.repo.snapshot import stamp
from greengate.repo.tree import Tree
from greengate.run.bind import Binding, Installed, overlaid
from greengate.run.ignored import Ignored
from greengate.store import cache
from greengate.store.pruning import ENVIRONMENT_PREFIX
from greengate.text import strip_colours

#: An install may take this many seconds, or `timeout` if that is more.
INSTALL_SECONDS = 1800
_ERROR_LINES = 20


class InstallError(CannotJudgeError):
    """Says which command failed, in the manager's own words."""


@dataclass
class Installer:
    """Finds or makes the environment of one project in one tree."""

    mirrors: Mirrors
    repository: Repository
    ignored: Ignored
    tree: Tree
    head: str | None
    ecosystem: Ecosystem
    installation: Installation
    #: The check that needs it, as it would run in the work tree.
    binding: Binding
    timeout: float
    cancellation: Cancellation

    def environment(self, explain_wait: Callable[[str], None], whose: str) -> Installed:
        """Raises InstallError."""
        key = self._key()
        if found := self._stored(key):
            return found
        name = ENVIRONMENT_PREFIX + key
        with self.mirrors.exclusive(name, lambda: explain_wait("waiting for an install")) as slot:
            if found := self._stored(key):
                return found
            explain_wait(f"installing the dependencies of {whose} with {self.installation.shown[0]}")
            # Another tree's checks may be copying what is there.
            if not (slot.root / "installed").exists():
                return self._install(slot, key)
        key = cache.digest(key, self.tree.id)[:16]
        with self.mirrors.exclusive(ENVIRONMENT_PREFIX + key, lambda: None) as slot:
            return self._stored(key) or self._install(slot, key)

    def _key(self) -> str:
        plan, tree, root = self.installation, self.tree, self.repository.root
        return cache.digest(
            self.ecosystem.name,
            plan.dir,
            plan.commands,
            plan.identity,
            [(path, tree.entries.get(path) or tree.folder_id(path)) for path in plan.inputs],
            [stamp(root / path) for path in self._settings() if path not in tree.paths],
        )[:16]

    def _settings(self) -> list[str]:
        return [globs.join(self.installation.dir, name) for name in self.installation.settings]

    def _stored(self, key: str) -> Installed | None:
        """What an install built from the project's own code serves only the tree that it was built from."""
        for each in (key, cache.digest(key, self.tree.id)[:16]):
            slot = self.mirrors.home / (ENVIRONMENT_PREFIX + each)
            with suppress(OSError, ValueError, KeyError, TypeError):
                receipt = json.loads((slot / "installed").read_bytes())
                found = self._installed(slot, each, receipt["made"])
                is_whole = all(os.path.lexists(found.root / path) for path in found.made)
                if (
                    is_whole
                    and receipt["root"] == str(found.root)
                    and receipt["tree"] in (None, self.tree.id)
                ):
                    os.utime(slot / "size")  # Pruning keeps those that were used last.
                    return found
        return None

    def _installed(self, slot: Path, key: str, made: Sequence[str]) -> Installed:
        plan, root = self.installation, root_in(slot, self.repository)
        replaced = (
            globs.join(folder, name)
            for folder in (plan.dir, *plan.members)
            for name in self.ecosystem.installed
        )
        variables = self._placed(plan.variables, root)
        return Installed(self.ecosystem.name, key, root, slot, tuple(made), tuple(replaced), variables)

    def _placed(self, variables: Mapping[str, str | None], root: Path) -> dict[str, str | None]:
        folder = str(root / self.installation.dir)
        return {name: value and value.replace("{dir}", folder) for name, value in variables.items()}

    def _install(self, slot: Folder, key: str) -> Installed:
        settings = self._settings()
        try:
            slot.remove(slot.root / "installed")
            slot.remove(slot.root / "_")
            mirror = Mirror(
                slot, self.repository, self.tree, self.head, self.ignored, lambda file: file.path in settings
            )
            mirror.copy_neighbours(self.binding)
            variables = self._variables(mirror)
            for command in self.installation.commands:
                self._run(command, mirror.root, variables)
        except BaseException:
            system.remove_tree(slot.root)
            raise
        git = Git(mirror.root, {"GIT_DIR": str(mirror.root / ".git"), "GIT_WORK_TREE": str(mirror.root)})
        listed = git.records("ls-files", "-z", "--others", "--directory", "--no-empty-directory")
        others = (path.removesuffix("/") for path in listed)
        made = [path for path in others if path not in settings and not self.ignored.is_cache(path)]
        found = self._installed(slot.root, key, made)
        is_stamp = globs.named((*self.ecosystem.stamps, *self.ecosystem.lockfiles, *self.ecosystem.installed))
        built = [path for path in made if not (found.replaces(path) or is_stamp(path))]
        receipt = {"root": str(mirror.root), "made": made, "tree": self.tree.id if built else None}
        slot.write(slot.root / "size", cache.packed(_size_of(slot.root)))
        slot.write(slot.root / "installed", json.dumps(receipt).encode())
        return found

    def _variables(self, mirror: Mirror) -> dict[str, str]:
        """The user's, with none that leads the manager or a package's script to their files."""
        plan, moves = self.installation, {self.repository.root: mirror.root}
        variables = {name: leaks.retarget(value, moves) for name, value in self.binding.variables.items()}
        variables = overlaid(
            variables, self._placed({**plan.variables, **plan.install_variables}, mirror.root)
        )
        return variables | {
            "GIT_CONFIG_GLOBAL": str(git_folder.private_settings(mirror.slot, mirror.root, variables)),
            "GIT_TERMINAL_PROMPT": "0",
            "NO_COLOR": "1",
            "PWD": str(mirror.root / plan.dir),
        }

    def _run(self, command: Sequence[str], root: Path, variables: Mapping[str, str]) -> None:
        folder = root / self.installation.dir
        name, *words = (word.replace("{dir}", str(folder)) for word in command)
        shown = system.quote([word.replace("{dir}", ".") for word in command])
        # The manager itself may be among the user's dependencies.
        program = name if os.path.isabs(name) else system.which(name, self.binding.variables["PATH"])
        if program is None:
            raise InstallError(f"`{shown}` could not be started: {name} is not on PATH")
        seconds = max(self.timeout, INSTALL_SECONDS)
        try:
            done = launch([str(program), *words], folder, variables, seconds, self.cancellation)
        except OSError as error:
            raise InstallError(f"`{shown}` could not be started: {error.strerror}") from None
        if done.ended:
            raise InstallError(f"`{shown}` did not finish: {done.ended}")
        if done.exit_code:
            streams = (
                strip_colours(system.decode_output(data[-8000:])) for data in (done.stdout, done.stderr)
            )
            said = [line for text in streams for line in _ends(leaks.from_root(text, root))]
            raise InstallError("\n".join([f"`{shown}` exited with {done.exit_code}:", *said]))


def _ends(text: str) -> list[str]:
    """Some managers give the cause first, and some last."""
    lines, half = [line.rstrip()[:300] for line in text.splitlines() if line.strip()], _ERROR_LINES // 2
    return lines if len(lines) <= _ERROR_LINES else [*lines[:half], "…", *lines[-half:]]


def _size_of(top: Path) -> int:
    return sum(
        os.lstat(os.path.join(folder, name)).st_size for folder, _, names in os.walk(top) for name in names
    )
