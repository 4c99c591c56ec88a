"""Programs whose only job is to run another: `npx`, `uv run`, `python -m`, `cross-env`."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import takewhile

from greengate.detect.shell import FILES, UNKNOWN, Command, enter, split_assignments

_UV = (
    "--with --with-editable --with-requirements --from --python -p --group --only-group --no-group --extra "
    "--package --project --directory --env-file --resolution --index --exclude-newer -w --color"
)
_COVERAGE = "--source --rcfile --include --omit --data-file --context --concurrency"

#: The words that name each, and its options that take a value.
_WRAPPERS: dict[tuple[str, ...], str] = {
    ("npx",): "-p --package",
    ("pnpx",): "",
    ("bunx",): "-p --package",
    ("bun", "x"): "-p --package",
    ("corepack",): "",
    ("cross-env",): "",
    ("dotenv", "run"): "",
    ("c8",): "-r --reporter -x --exclude -n --include --lines --branches --functions --statements -o",
    ("nyc",): "-r --reporter -x --exclude -n --include --lines --branches --functions --statements",
    ("uv", "run"): _UV,
    ("uv", "tool", "run"): _UV,
    ("uvx",): _UV,
    ("pipx", "run"): "--spec --python",
    ("poetry", "run"): "",
    ("pipenv", "run"): "",
    ("rye", "run"): "",
    ("coverage", "run"): _COVERAGE,
    ("bundle", "exec"): "",
    ("composer", "exec"): "",
    ("carton", "exec"): "",
    ("opam", "exec"): "--switch",
    ("mise", "exec"): "",
    ("env",): "-u",
    ("time",): "",
    ("exec",): "",
    ("xvfb-run",): "-s -n",
    ("xargs",): "-n -P -I -L -d",
}
_RUFF_COMMANDS = "check format rule config linter clean server analyze version help"
#: Where installers put programs.
_BINS = frozenset({"bin", ".bin", "Scripts", UNKNOWN})


def unwrap(command: Command) -> Command:
    """The command without its outermost wrapper or its program's path; the same object if it has none."""
    program, *rest = command.words
    if (bare := _bare(program)) != program:
        return replace(command, words=(bare, *rest))
    if re.fullmatch(rf"(python|pypy)[\d.{UNKNOWN}]*|py|{UNKNOWN}", program):
        return _module(command)
    if program == "ruff" and rest and rest[0] not in _RUFF_COMMANDS.split():
        return replace(command, words=("ruff", "check", *rest))  # As it was written before 0.3.
    if (
        program == "php"
        and (script := next((at for at, word in enumerate(rest) if "vendor/bin/" in word), -1)) >= 0
    ):
        return replace(command, words=tuple(rest[script:]))
    if program == "node":
        return _node(command)
    if program == "tsx" and "--test" in rest:
        return replace(command, words=("node", "--import", "tsx", *rest))
    for length in (3, 2, 1):
        if (valued := _WRAPPERS.get(command.words[:length])) is not None:
            return _wrapped(command, list(command.words[length:]), valued.split())
    return command


def _bare(program: str) -> str:
    folder, _, name = program.rpartition("/")
    if package := re.search(r"node_modules/(?:@[^/]+/)?([^/.@][^/]*)/", program):
        stem = name.partition(".")[0]
        return package[1] if stem in ("cli", "index", "bin", "main") else stem
    if folder.rpartition("/")[2] in _BINS and name:
        return name
    if versioned := re.fullmatch(r"(clang-format)-\d+|(?:.*/)?([\w-]+)\.phar", program):
        return versioned[1] or versioned[2]
    return {"@biomejs/biome": "biome", "_mocha": "mocha"}.get(program, program)


def _module(command: Command) -> Command:
    """`python -Im pytest` is pytest. `unittest` has no program of its own, and keeps its interpreter."""
    words = command.words
    for index, word in enumerate(words[1:-1], 1):
        if re.fullmatch(r"-[a-zA-Z]*m", word):
            module = words[index + 1 :]
            named = ("python", "-m", *module) if module[0] == "unittest" else module
            return command if named == words else replace(command, words=named)
        if not word.startswith("-") and words[index - 1] not in ("-W", "-X"):
            break
    return command


def _node(command: Command) -> Command:
    """`node --flag node_modules/jest/bin/jest.js` is jest, with the flag in NODE_OPTIONS."""
    options = list(takewhile(lambda word: word.startswith("-"), command.words[1:]))
    words = command.words[len(options) + 1 :]
    if not words or "node_modules/" not in words[0] or {"-r", "--require", "--import"} & set(options):
        return command
    env = {**command.env, "NODE_OPTIONS": " ".join(options)} if options else command.env
    return replace(command, words=words, env=env)


def _wrapped(command: Command, words: list[str], valued: list[str]) -> Command:
    folder, at = command.dir, 0
    while at < len(words) and (words[at].startswith("-") or words[at] == UNKNOWN):
        if words[at] == "-m":
            words[at:at] = ["python"]
            break
        option, equals, value = words[at].partition("=")
        at += 2 if option in valued and not equals else 1
        if option == "--directory" and at <= len(words):
            folder = enter(folder, value or words[at - 1])
    assigned, words = split_assignments(words[at:])
    if not words:
        return command
    # `npx eslint@9` and `uvx ruff==0.6` name a version too.
    words[0] = re.sub(r"(?<=.)(@|==).*", "", words[0])
    if command.words[0] == "xargs":
        words = [*(word for word in words if word != "{}"), FILES]
    return replace(command, words=tuple(words), dir=folder, env={**command.env, **assigned})
