"""The environment variables that checks are given."""

from __future__ import annotations

import os
import sys

from greengate import system
from greengate.repo.git import LOCAL_VARIABLES

#: Some tools change their output when one of these says that an agent runs them, even if it is empty.
_AGENT_VARIABLES = frozenset(
    """AI_AGENT CLAUDECODE CLAUDE_CODE CLAUDE_CODE_ENTRYPOINT CURSOR_AGENT CURSOR_TRACE_ID GEMINI_CLI CODEX_SANDBOX
    CODEX_CI CODEX_THREAD_ID COPILOT_CLI OPENCODE OPENCODE_CLIENT AUGMENT_AGENT REPL_ID PI_CODING_AGENT""".split()  # noqa: SIM905
)
#: Files that mark an environment as made for us alone: by pre-commit, prek, pipx, `uv tool` or our Action.
_PRIVATE_MARKS = (
    ".install_state_v2",
    ".prek-hook.json",
    "pipx_metadata.json",
    "uv-receipt.toml",
    ".greengate-only",
)


def user_variables() -> dict[str, str]:
    """The user's own environment: ours, less what a git hook, a hook framework and an agent added."""
    added = LOCAL_VARIABLES | _AGENT_VARIABLES
    variables = {name: value for name, value in os.environ.items() if name not in added}
    folders = variables.get("PATH", os.defpath).split(os.pathsep)
    if any(os.path.exists(os.path.join(sys.prefix, mark)) for mark in _PRIVATE_MARKS):
        private = os.path.realpath(sys.prefix)
        folders = [folder for folder in folders if os.path.realpath(os.path.dirname(folder)) != private]
        if os.path.realpath(variables.get("VIRTUAL_ENV", os.sep)) == private:
            del variables["VIRTUAL_ENV"]
    if system.WINDOWS:  # We read output as UTF-8, and Python would write a pipe in the local code page.
        variables.setdefault("PYTHONIOENCODING", "utf-8")
    # git puts its own folder first for a hook.
    variables["PATH"] = os.pathsep.join(
        folder for folder in folders if folder != variables.get("GIT_EXEC_PATH")
    )
    return variables
