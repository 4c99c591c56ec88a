"""The engine's run for a git hook."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from greengate.errors import CannotJudgeError, GreengateError, nearest
from greengate.gate.request import Request
from greengate.gate.trees import started_early
from greengate.model import Grant, Stage, Status, Tier
from greengate.repo import history
from greengate.surfaces import streams
from greengate.text import printable
from greengate.values import replace

_OPTIONS: Mapping[str, Sequence[str]] = {"--tier": [*Tier], "--allow": [*Grant], "--only": (), "--skip": ()}
_LET_THROUGH = (
    "greengate: warning: this {stage} goes ahead, though it was not fully checked. "
    '`strict = "always"` would stop it.'
)


def run(name: str, arguments: Sequence[str], pushed_refs: Callable[[], str]) -> int:
    stage = Stage.PUSH if name == "pre-push" else Stage.COMMIT
    request, words = _with_options(Request(stage=stage), arguments)
    if name == "commit-msg":
        return _check_message(request, words)
    if os.environ.get("PRE_COMMIT"):
        from greengate.commands import frameworks

        return frameworks.answer(request, words, _check_each)
    if stage is Stage.COMMIT:
        # Without GIT_INDEX_FILE, no commit is being made.
        may_fix = name == "pre-commit" and "GIT_INDEX_FILE" in os.environ
        request = replace(request, staged=True, also_known=history.incoming(), may_fix=may_fix)
        return _check(started_early(request) if may_fix else request)
    from greengate.commands import pushes

    # With no remote named, the caller is not git, and has no list of refs to give.
    listing = pushed_refs() if words else None
    updates = [pushes.Update("HEAD", "HEAD")] if listing is None else pushes.updates_in(listing)
    return _check_each(pushes.requests_for(request, words[0] if words else "", updates))


def _with_options(request: Request, arguments: Sequence[str]) -> tuple[Request, list[str]]:
    """Take the leading `--name=value` words, which a framework's `args` put before its files."""
    given: dict[str, list[str]] = {option: [] for option in _OPTIONS}
    words = list(arguments)
    while words and words[0].startswith("--") and not os.path.lexists(words[0]):
        option, _, value = words.pop(0).partition("=")
        if option not in _OPTIONS or not value:
            forms = ", ".join(f"{each}=…" for each in _OPTIONS)
            raise GreengateError(f"A git hook cannot take `{option}` like that.", f"Write one of: {forms}.")
        for each in value.split(","):
            if _OPTIONS[option] and each not in _OPTIONS[option]:
                raise GreengateError(f"{option}: there is no `{each}`.", nearest(each, _OPTIONS[option]))
            given[option].append(each)
    return replace(
        request,
        tiers=tuple(map(Tier, given["--tier"])),
        allow=frozenset(map(Grant, given["--allow"])),
        only=tuple(given["--only"]),
        skip=tuple(given["--skip"]),
    ), words


def _check_message(request: Request, words: Sequence[str]) -> int:
    if len(words) != 1 or not os.path.isfile(words[0]):
        raise GreengateError(
            "The commit-msg hook needs the file that holds the message.",
            'Call it as `greengate hook commit-msg "$1"`.',
        )
    return _check(replace(request, staged=True, message=Path(words[0]).absolute()))


def _check_each(requests: Mapping[str, Request]) -> int:
    codes = [0]
    for name, request in requests.items():
        if len(requests) > 1:
            print(printable(f"{name}:"), flush=True)
        codes.append(_check(request))
    return Status.FAIL.exit_code if Status.FAIL.exit_code in codes else max(codes)


def _check(request: Request) -> int:
    from greengate.gate import pipeline, strictness
    from greengate.report import text
    from greengate.surfaces import output, terminal

    try:
        verdict = (
            output.run_with_progress(request)
            if streams.is_terminal(sys.stderr)
            else pipeline.run(replace(request, progress=terminal.OnlyWaits()))
        )
    except CannotJudgeError as error:
        verdict = strictness.unjudged(error)
    if request.message and text.is_uneventful(verdict):
        return 0
    if text.is_uneventful(verdict):
        print(text.summary(verdict, colour=streams.wants_colour(sys.stdout)), flush=True)
    else:
        output.show(verdict)
    code = strictness.exit_code(request, verdict)
    if verdict.status is Status.INCOMPLETE and not code:
        print(_LET_THROUGH.format(stage=request.stage), flush=True)
    return code
