"""prek or pre-commit as a command: the configuration that we give it, and what it says of each hook."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from greengate import globs, system
from greengate.model import Hook, Profile
from greengate.process import Cancellation, launch
from greengate.repo.repository import Repository
from greengate.run.variables import user_variables
from greengate.store import cache, places, trace
from greengate.text import strip_colours
from greengate.values import field, frozen

#: The values of `repo` that are not cloned.
NOT_CLONED = ("local", "meta", "builtin")
#: These would skip a hook, hide its report or run it out of order.
_DROPPED_VARIABLES = ("SKIP", "PREK_SKIP", "PREK_QUIET", "PRE_COMMIT_FROM_REF", "PRE_COMMIT_TO_REF")
_DROPPED_KEYS = ("hide_status", "orphan", "priority", "priorities", "log_file", "fail_fast")
#: The runners' stores stay where the user has them, and so do the git settings that redirect a hook's URL.
_USERS_VARIABLES = ("PRE_COMMIT_HOME", "PREK_HOME", "XDG_CACHE_HOME", "GIT_CONFIG_COUNT")
_NAME = "greengate-hook-"
_HEADING = rf"(?m)^{_NAME}(\d+)\.+(\(.*\))?(Passed|Failed|Skipped)$"


@frozen
class Report:
    """What the runner said of one hook."""

    exit_code: int = 0
    rewrote: bool = False
    output: str = ""
    #: Why the runner left it out, in the runner's words.
    skipped: str | None = None


@frozen
class Call:
    """One run of the runner."""

    #: By each hook's place in the list.
    reports: Mapping[int, Report] = field(default_factory=dict)
    exit_code: int = 0
    printed: str = ""
    seconds: float = 0.0
    #: Why we ended it, if we did.
    ended: str | None = None

    @property
    def failure(self) -> str:
        """For a call that went wrong: its last lines, without pre-commit's traceback."""
        lines = [line.strip() for line in self.printed[-8000:].split("\n") if line.strip()]
        said = [line for line in lines if not line.startswith(("[INFO]", "Check the log at", _NAME))]
        return self.ended or "\n".join(said[-10:]) or f"it exited with {self.exit_code}"


@frozen
class Framework:
    repository: Repository
    #: The path of prek. Without it, the pre-commit that is installed with greengate runs.
    prek: str | None
    #: Whether the project itself is written for prek.
    is_native: bool
    cancellation: Cancellation

    @classmethod
    def find(cls, repository: Repository, profile: Profile, cancellation: Cancellation) -> Framework:
        own = repository.root / ".venv" / system.SCRIPTS
        prek = system.which("prek", os.pathsep.join([str(own), user_variables()["PATH"]]))
        is_native = any(needs_prek(check.hook_config) for check in profile.checks if check.hook_config)
        return cls(repository, os.path.abspath(prek) if prek else None, is_native, cancellation)

    @property
    def name(self) -> str:
        return "prek" if self.prek else "pre-commit"

    def source_of(self, hook: Hook) -> str:
        """Its `repo`, in a form that also holds in a mirror."""
        folder = self.repository.root / globs.parent(hook.file) / hook.repo
        is_relative = hook.repo not in NOT_CLONED and not os.path.isabs(hook.repo) and os.path.isdir(folder)
        return os.path.normpath(folder) if is_relative else hook.repo

    def configuration(self, hooks: Sequence[Hook], **overrides: object) -> str:
        """The path of a file that lists just these hooks, which share their top-level settings."""

        def kept(text: str) -> dict[str, Any]:
            return {key: value for key, value in json.loads(text).items() if key not in _DROPPED_KEYS}

        repos = [
            {
                "repo": self.source_of(hook),
                **({} if hook.repo in NOT_CLONED else {"rev": hook.rev}),
                # Ids repeat, so each hook is told by a name of ours.
                "hooks": [{**kept(hook.entry), "name": f"{_NAME}{at}", "fail_fast": False, **overrides}],
            }
            for at, hook in enumerate(hooks)
        ]
        text = json.dumps({**kept(hooks[0].defaults), "repos": repos}, ensure_ascii=False)
        path = places.made(self.repository.cache_dir, "hooks") / f"{cache.digest(text)[:24]}.yaml"
        if not path.is_file():
            places.write_atomically(path, text.encode(errors="replace"))
        return str(path)

    def call(
        self, arguments: Sequence[str], folder: Path, variables: Mapping[str, str], timeout: float
    ) -> Call:
        program = (self.prek,) if self.prek else (sys.executable, "-P", "-m", "pre_commit")
        env = {name: value for name, value in variables.items() if name not in _DROPPED_VARIABLES}
        env |= {name: os.environ[name] for name in _USERS_VARIABLES if name in os.environ}
        env |= {"PRE_COMMIT_COLOR": "never", "PREK_COLOR": "never", "GIT_TERMINAL_PROMPT": "0"}
        env["PWD"] = str(folder)
        if (
            not self.is_native
        ):  # prek would run its own code in place of pre-commit-hooks, whatever `rev` says.
            env["PREK_NO_FAST_PATH"] = "1"
        try:
            with trace.span("execute", check=self.name, site="mirror"):
                done = launch((*program, *arguments), folder, env, timeout, self.cancellation)
        except OSError as error:
            return Call(exit_code=126, ended=f"{self.name} could not be started: {error}")
        stdout, stderr = (
            strip_colours(system.decode_output(data)).replace("\r\n", "\n")
            for data in (done.stdout, done.stderr)
        )
        return Call(self._reports(stdout), done.exit_code, f"{stdout}\n{stderr}", done.seconds, done.ended)

    def _reports(self, stdout: str) -> dict[int, Report]:
        reports = {}
        _, *parts = re.split(_HEADING, stdout)
        for at in range(0, len(parts), 4):
            number, remark, status, body = parts[at : at + 4]
            facts, _, output = body.partition("\n\n")
            code = re.search(r"(?m)^- exit code: (-?\d+)$", facts)
            rewrote = "\n- files were modified" in facts
            reports[int(number)] = Report(
                int(code[1]) if code else int(status == "Failed" and not rewrote),
                rewrote,
                (re.sub(r"(?m)^  ", "", output) if self.prek else output).strip("\n"),
                (remark or "").strip("()") if status == "Skipped" else None,
            )
        return reports


def needs_prek(hook: Hook) -> bool:
    """Whether it uses something that pre-commit would refuse or ignore."""
    tables = (json.loads(hook.entry), json.loads(hook.defaults))
    has_globs = any(isinstance(table.get(key), dict) for table in tables for key in ("files", "exclude"))
    has_own_keys = any(key in table for table in tables for key in ("env", "default_env", "shell"))
    return hook.repo == "builtin" or has_globs or has_own_keys
