"""Scripts, read through to the commands that they run."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise

from greengate import globs, tools
from greengate.detect import effects, sources
from greengate.detect.effects import Effect
from greengate.detect.script import Origin, Script
from greengate.detect.shell import FILES, UNKNOWN, Command, commands
from greengate.detect.survey import Survey
from greengate.detect.wrappers import unwrap
from greengate.tools.tool import Argv, Tool
from greengate.values import field, frozen, replace

_MAX_DEPTH = 25
_MAX_CALLS = 5000
_MAX_FOLDERS = 200


@frozen
class Call:
    """One command that is no script and no wrapper."""

    argv: Argv
    dir: str
    #: The named script that holds it.
    script: Script = field(hash=False)
    #: Of running it as it is written.
    effect: Effect
    #: Its catalogue entry, and the words after the entry's command.
    tool: str | None = None
    words: Argv = ()
    env: Mapping[str, str] = field(default_factory=dict, hash=False)
    wildcards: frozenset[str] = frozenset()
    #: False if its folder or one of its words is known only when it runs.
    exact: bool = True
    #: True if the project goes on whatever it finds.
    tolerated: bool = False
    #: True if what starts it may first download or install something: `uv run`.
    fetches: bool = False


def calls_of(survey: Survey, script: Script, above: tuple[Script, ...] = ()) -> tuple[Call, ...]:
    """What a script runs, in order and each once. `above` are the scripts that led to it."""
    holder = next((each for each in (script, *above) if each.origin is not Origin.INLINE), script)
    if script in above or len(above) > _MAX_DEPTH:
        return (Call((UNKNOWN,), script.dir, holder, Effect.HARMFUL, exact=False),)

    def read() -> tuple[Call, ...]:
        found = (
            call
            for line in (*script.lines, *script.afterwards)
            for command in commands(line, script.dir, dict(script.variables))
            for call in _read(survey, command, holder, (script, *above))
        )
        unique = tuple(dict.fromkeys(found))
        if len(unique) > _MAX_CALLS:
            return (Call((UNKNOWN,), script.dir, holder, Effect.HARMFUL, exact=False),)
        return unique

    return survey.remember((calls_of, script, holder), read)


def _read(survey: Survey, command: Command, holder: Script, above: tuple[Script, ...]) -> Iterator[Call]:
    fetches = _fetches(survey, command)
    for call in _through(survey, command, holder, above):
        yield replace(call, fetches=True) if fetches else call


def _fetches(survey: Survey, command: Command) -> bool:
    for word, following in pairwise(word for word in command.words if not word.startswith("-")):
        if word in ("npx", "bunx", "pnpx"):
            # They download only what is not installed.
            package = {"tsc": "typescript"}.get(following, following)
            manifests = (globs.join(above, "package.json") for above in globs.ancestors(command.dir))
            return not any(f'{package}":' in survey.text(path) for path in manifests)
        if word in ("uvx", "pipx", "hatch", "rye") or (word == "uv" and "--no-sync" not in command.words):
            return True
    return False


def _through(survey: Survey, command: Command, holder: Script, above: tuple[Script, ...]) -> Iterator[Call]:
    lost = command.dir == UNKNOWN
    command = replace(command, dir=above[0].dir) if lost else command
    for _ in range(_MAX_DEPTH):
        if call := _tool_call(command, holder):
            yield replace(call, exact=False) if lost else call
            return
        if (scripts := sources.follow(survey, command)) is not None:
            for call in (call for script in scripts for call in calls_of(survey, script, above)):
                yield replace(
                    call,
                    env={**command.env, **call.env},
                    wildcards=call.wildcards | command.wildcards,
                    exact=call.exact and not lost,
                    tolerated=call.tolerated or command.tolerated,
                )
            return
        if survey.has(globs.join(command.dir, command.words[0])) and "/" in command.words[0]:
            break
        if (inner := unwrap(command)) is command:
            break
        lost = lost or inner.dir == UNKNOWN
        command = replace(inner, dir=command.dir) if lost else inner
    if (effect := effects.effect_of(command)) is not Effect.NONE:
        exact = not lost and not re.search(f"[{UNKNOWN}{FILES}]", "".join(command.words))
        plain = exact and not command.wildcards and not command.redirected and not command.piped
        yield Call(command.words, command.dir, holder, effect, env=command.env, exact=plain)


def _tool_call(command: Command, holder: Script) -> Call | None:
    argv, env = list(command.words), dict(command.env)
    if argv[0] == "cargo" and argv[1:] and argv[1].startswith("+"):
        env["RUSTUP_TOOLCHAIN"] = argv.pop(1)[1:]
    if effects.asks_about_itself(argv):
        return None
    for spelling, tool in _spellings().get(argv[0], ()):
        if (words := _after(spelling, argv)) is not None:
            return Call(
                tuple(argv),
                command.dir,
                holder,
                Effect.HARMFUL if _writes(tool, command) else Effect.NONE,
                tool.name,
                words,
                env,
                command.wildcards,
                exact=all(map(_is_known, words)),
                tolerated=command.tolerated or "--exit-zero" in words,
            )
    return None


def _is_known(word: str) -> bool:
    return UNKNOWN not in word and (FILES not in word or word == FILES) and word.count("/") < _MAX_FOLDERS


def _after(spelling: Argv, argv: list[str]) -> Argv | None:
    """The arguments, if these words name the tool. An option among them may stand anywhere: `node --test`."""
    if tuple(argv[: len(spelling)]) == spelling:
        return tuple(argv[len(spelling) :])
    if len(spelling) == 2 and spelling[1].startswith("-") and spelling[1] in argv:
        return tuple(word for word in argv[1:] if word != spelling[1])
    return None


def _writes(tool: Tool, command: Command) -> bool:
    harmless = replace(command, words=tuple(word for word in command.words if word not in tool.valued))
    checking = {*tool.required, "--check", "--diff", "-c", "-l", "-d", "--list-different"}
    formats = tool.kind == "format" and bool(tool.required) and checking.isdisjoint(command.words)
    return formats or effects.writes(harmless) or "watch" in command.words[:2]


@cache
def _spellings() -> Mapping[str, list[tuple[Argv, Tool]]]:
    """The ways to write each tool's command, by their first word, the longest first."""
    index: dict[str, list[tuple[Argv, Tool]]] = {}
    pairs = [(spelling, tool) for tool in tools.every() for spelling in (tool.command, *tool.aliases)]
    for spelling, tool in sorted(pairs, key=lambda pair: -len(pair[0])):
        index.setdefault(spelling[0], []).append((spelling, tool))
    return index
