"""Having the runner install hooks, and learning from their own repositories how each is meant to run."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from greengate.detect.hooks import current_stages
from greengate.hooks.framework import NOT_CLONED, Call, Framework, needs_prek
from greengate.model import Hook
from greengate.repo.git import Git
from greengate.run.variables import user_variables
from greengate.store import cache, places
from greengate.values import frozen

#: The languages for which nothing is installed, and whose programs are the machine's or the project's.
SYSTEM_LANGUAGES = ("system", "script", "unsupported", "unsupported_script")
_INSTALL_SECONDS = 1800
_MOST_REMEMBERED = 500


@frozen
class Installed:
    """A hook's settings, with those of its repository's manifest filled in."""

    language: str = ""
    #: Empty where nothing limits them.
    stages: tuple[str, ...] = ()
    takes_files: bool = True
    #: A folder of the runner's store. Once it is gone, the hook must be installed again.
    folder: str | None = None
    #: Why it could not be installed, with the remedy.
    trouble: str | None = None


class Installer:
    def __init__(self, framework: Framework, explain_wait: Callable[[str, str], None]) -> None:
        self.framework = framework
        self._explain_wait = explain_wait
        self._lock = threading.Lock()
        self._failed: dict[Hook, Installed] = {}
        homes = [os.environ.get(name) for name in ("PREK_HOME", "PRE_COMMIT_HOME", "XDG_CACHE_HOME")]
        self.key = cache.digest("hooks", str(framework.repository.root), framework.name, homes)
        self._known: dict[Hook, Installed] = cache.load("memos", self.key, dict) or {}

    def known(self, hook: Hook) -> Installed | None:
        """What is known without starting the runner."""
        if needs_prek(hook) and not self.framework.prek:
            return Installed(
                trouble=f"{hook.file} needs prek, which is not installed. Run `pip install prek`"
            )
        if hook.repo in NOT_CLONED:
            found = _settings(hook, {})
            if hook.repo != "local" or found.language in (*SYSTEM_LANGUAGES, "pygrep", "fail"):
                return found
        stored = self._known.get(hook)
        return stored if stored and os.path.isdir(stored.folder or "") else self._failed.get(hook)

    def install(self, hooks: Sequence[Hook]) -> dict[Hook, Installed]:
        with self._lock:
            if missing := [hook for hook in dict.fromkeys(hooks) if not self.known(hook)]:
                # One repository that cannot be reached stops the runner, so each has a call of its own.
                for source in dict.fromkeys((hook.file, hook.repo, hook.rev) for hook in missing):
                    self._install([hook for hook in missing if (hook.file, hook.repo, hook.rev) == source])
                cache.save("memos", self.key, dict(list(self._known.items())[-_MOST_REMEMBERED:]))
            return {hook: self.known(hook) or self._known[hook] for hook in hooks}

    @cached_property
    def _empty_repository(self) -> Path:
        folder = places.made(self.framework.repository.cache_dir, "hooks", "empty")
        if not (folder / ".git/HEAD").exists():
            Git(folder).run("init", "-q", "--template=")
        return folder

    def call_apart(self, *arguments: str) -> Call:
        """Run the runner away from the project."""
        return self.framework.call(arguments, self._empty_repository, user_variables(), _INSTALL_SECONDS)

    def _install(self, hooks: Sequence[Hook]) -> None:
        framework, first = self.framework, hooks[0]
        self._explain_wait(first.id, f"installing through {framework.name}, which happens once")
        command = "prepare-hooks" if framework.prek else "install-hooks"
        done = self.call_apart(command, "--config", framework.configuration(hooks))
        folder = self._store if first.repo == "local" else self._clone_of(first)
        manifest = _manifest(folder) if folder else {}
        for hook in hooks:
            # An environment that cannot be built is the run's to report: prek needs none where no file matches.
            if folder and (hook.repo == "local" or hook.id in manifest):
                self._known[hook] = _settings(hook, manifest.get(hook.id, {}), str(folder))
            elif folder:
                trouble = f"{hook.repo} has no hook `{hook.id}` at {hook.rev}. Correct {hook.file}"
                self._failed[hook] = Installed(trouble=trouble)
            else:
                said = done.failure if done.exit_code else "its clone is not in the runner's store"
                remedy = (
                    f"Check the network, and `repo` and `rev` in {hook.file}, "
                    "or go on without hooks after `greengate deny hooks`"
                )
                trouble = f"{framework.name} could not install it. {remedy}; {said}"
                self._failed[hook] = Installed(trouble=trouble)

    @cached_property
    def _store(self) -> Path:
        if self.framework.prek:
            return Path(self.call_apart("cache", "dir").printed.partition("\n")[0])
        usual = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "pre-commit")
        return Path(os.environ.get("PRE_COMMIT_HOME") or usual)

    def _clone_of(self, hook: Hook) -> Path | None:
        """Neither runner has a command that shows a hook's whole manifest."""
        import sqlite3

        wanted = (self.framework.source_of(hook), hook.rev)
        for record in self._store.glob("repos/*/.prek-repo.json") if self.framework.prek else ():
            with suppress(OSError, ValueError):
                cloned = json.loads(record.read_bytes())
                if (cloned.get("repo"), cloned.get("rev")) == wanted:
                    return record.parent
        if not self.framework.prek and (database := self._store / "db.db").is_file():
            with suppress(sqlite3.Error), closing(sqlite3.connect(database)) as connection:
                for (path,) in connection.execute(
                    "SELECT path FROM repos WHERE repo = ? AND ref = ?", wanted
                ):
                    return Path(path)
        return None


def _manifest(folder: Path) -> dict[str, dict[str, Any]]:
    import yaml

    try:
        listed = yaml.safe_load((folder / ".pre-commit-hooks.yaml").read_bytes())
        return {each["id"]: each for each in listed}
    except (OSError, yaml.YAMLError, TypeError, KeyError):
        return {}


def _settings(hook: Hook, published: dict[str, Any], folder: str | None = None) -> Installed:
    settings = {**published, **json.loads(hook.entry)}
    stages = settings.get("stages") or json.loads(hook.defaults).get("default_stages") or ()
    return Installed(
        str(settings.get("language", "")),
        current_stages(stages if isinstance(stages, list | tuple) else [stages]),
        settings.get("pass_filenames") is not False,
        folder,
    )
