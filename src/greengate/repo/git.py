"""Running git, so that it writes nothing in the user's repository and their settings bend no output."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from greengate.errors import CannotJudgeError, GreengateError
from greengate.store import trace
from greengate.values import field, frozen

#: `git rev-parse --local-env-vars`. A hook inherits them, and they would aim any git at its repository.
LOCAL_VARIABLES = frozenset(
    """GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_CONFIG GIT_CONFIG_PARAMETERS GIT_CONFIG_COUNT GIT_OBJECT_DIRECTORY
    GIT_DIR GIT_WORK_TREE GIT_IMPLICIT_WORK_TREE GIT_GRAFT_FILE GIT_INDEX_FILE GIT_NO_REPLACE_OBJECTS
    GIT_REPLACE_REF_BASE GIT_PREFIX GIT_INTERNAL_SUPER_PREFIX GIT_SHALLOW_FILE GIT_COMMON_DIR""".split()  # noqa: SIM905
)
# Settings given in the environment, such as `safe.directory`, are ours to keep.
DROPPED_VARIABLES = (LOCAL_VARIABLES - {"GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT"}) | {
    "GIT_DIFF_OPTS",
    "GIT_GLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_LITERAL_PATHSPECS",
}
_VARIABLES = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
_SETTINGS = (
    "core.splitIndex=false",
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "core.safecrlf=false",
    "core.ignoreStat=false",
    "gc.auto=0",
    "log.showSignature=false",
)
_CANNOT_WRITE = (
    "No space left|File too large|quota exceeded|Read-only file|"
    "unable to (write|create)|insufficient permission"
)
#: Makes a commit that depends on its tree alone.
ANONYMOUS = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "greengate"), ("EMAIL", "greengate@localhost"), ("DATE", "1000000000 +0000"))
}


class GitError(CannotJudgeError):
    def __init__(self, command: str, said: str) -> None:
        remedy = "Fix what git reports, and run again."
        if any(sign in said for sign in ("lazy fetching", "promisor")):
            remedy = (
                "This partial clone lacks files of the base. `git fetch --refetch --no-filter` brings them."
            )
        if re.search(_CANNOT_WRITE, said):
            remedy = (
                "Free some space or fix the cache's permissions, or set GREENGATE_HOME to another folder."
            )
        super().__init__(f"`git {command}` failed: {said or 'it gave no reason'}", remedy)
        self.said = said


@frozen
class Git:
    cwd: Path
    variables: Mapping[str, str] = field(default_factory=dict)
    settings: tuple[str, ...] = ()

    def using(self, **variables: str) -> Git:
        return type(self)(self.cwd, {**self.variables, **variables}, self.settings)

    def command(self, arguments: Sequence[str]) -> list[str]:
        settings = [word for setting in (*_SETTINGS, *self.settings) for word in ("-c", setting)]
        return ["git", *settings, *arguments]

    @property
    def own_variables(self) -> dict[str, str]:
        return {**_VARIABLES, **self.variables}

    def cannot_start(self) -> GreengateError:
        if not self.cwd.is_dir():
            return GreengateError(f"There is no folder {self.cwd}.", "Name one that exists.")
        return GreengateError("git is not on PATH.", "Install git 2.31 or newer, and run again.")

    def start(self, *arguments: str, stderr: int = subprocess.PIPE) -> subprocess.Popen[bytes]:
        env = {key: value for key, value in os.environ.items() if key not in DROPPED_VARIABLES}
        try:
            return subprocess.Popen(
                self.command(arguments),
                cwd=self.cwd,
                env={**env, **self.own_variables},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
            )
        except (FileNotFoundError, NotADirectoryError):
            raise self.cannot_start() from None

    def attempt(self, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        with trace.span("git", command=arguments[0]), self.start(*arguments) as process:
            return _finish(process, arguments, stdin)

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return _output(self.attempt(*arguments, stdin=stdin))

    def line(self, *arguments: str) -> str:
        return os.fsdecode(self.run(*arguments)).removesuffix("\n")

    def maybe(self, *arguments: str) -> str | None:
        """The answer, or None where git says that there is none."""
        done = self.attempt(*arguments)
        return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")

    def records(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        """The output of a command that was given `-z`."""
        return _records(self.run(*arguments, stdin=stdin))

    def records_of_all(self, *commands: tuple[str, ...]) -> list[list[str]]:
        """The records of each of several commands, which run side by side."""
        with ExitStack() as running:
            processes = [running.enter_context(self.start(*command)) for command in commands]
            return [_records(_output(done)) for done in map(_finish, processes, commands)]


def _finish(
    process: subprocess.Popen[bytes], arguments: Sequence[str], stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    try:
        stdout, stderr = process.communicate(stdin)
    except BaseException:
        process.kill()
        raise
    return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)


def _output(done: subprocess.CompletedProcess[bytes]) -> bytes:
    if done.returncode:
        raise GitError(done.args[0], done.stderr.decode(errors="replace").strip())
    return done.stdout


def _records(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def terminated(records: Iterable[str]) -> bytes:
    """Input for a command that was given `-z --stdin`."""
    return os.fsencode("".join(f"{record}\0" for record in records))
