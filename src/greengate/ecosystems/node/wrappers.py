"""Programs that only run another."""

import re
from itertools import takewhile

from greengate.detect.shell import Command
from greengate.values import replace

_COVERAGE = "-r --reporter -x --exclude -n --include --lines --branches --functions --statements"
WRAPPERS = {
    **dict.fromkeys(("npx", "bunx", "bun x"), "-p --package"),
    **dict.fromkeys(("pnpx", "corepack", "cross-env"), ""),
    "c8": f"{_COVERAGE} -o",
    "nyc": _COVERAGE,
}


def unwrap(command: Command) -> Command | None:
    program, *rest = command.words
    if package := re.search(r"node_modules/(?:@[^/]+/)?([^/.@][^/]*)/", program):
        stem = program.rpartition("/")[2].partition(".")[0]
        return replace(
            command, words=(package[1] if stem in ("cli", "index", "bin", "main") else stem, *rest)
        )
    if name := {"@biomejs/biome": "biome", "_mocha": "mocha"}.get(program):
        return replace(command, words=(name, *rest))
    if program == "tsx" and "--test" in rest:
        return replace(command, words=("node", "--import", "tsx", *rest))
    return _node(command) if program == "node" else None


def _node(command: Command) -> Command:
    """`node --flag node_modules/jest/bin/jest.js` is jest, with the flag in NODE_OPTIONS."""
    options = list(takewhile(lambda word: word.startswith("-"), command.words[1:]))
    words = command.words[len(options) + 1 :]
    if not words or "node_modules/" not in words[0] or {"-r", "--require", "--import"} & set(options):
        return command
    env = {**command.env, "NODE_OPTIONS": " ".join(options)} if options else command.env
    return replace(command, words=words, env=env)
