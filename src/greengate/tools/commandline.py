"""A tool's command line, taken apart by what its catalogue entry knows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from greengate.tools.tool import Argv, Tool
from greengate.values import frozen


@frozen
class CommandLine:
    #: What follows the tool's command, in order, less the targets.
    options: Argv
    targets: Argv
    #: A `--` and what follows it.
    tail: Argv
    #: False if a target follows an unknown option, whose value it may be. It then stays in `options`.
    certain: bool


def _arguments(tool: Tool, argv: Sequence[str]) -> Argv:
    """What follows the words that name the tool."""
    for name in sorted((tool.command, *tool.aliases), key=len, reverse=True):
        if tuple(argv[: len(name)]) == name:
            return tuple(argv[len(name) :])
    return tuple(argv[1:])


def _head(tool: Tool, argv: Sequence[str]) -> Argv:
    return tuple(argv[: len(argv) - len(_arguments(tool, argv))])


def _part_tail(words: Argv) -> tuple[Argv, Argv]:
    at = words.index("--") if "--" in words else len(words)
    return words[:at], words[at:]


def split(tool: Tool, argv: Sequence[str]) -> CommandLine:
    words, tail = _part_tail(_arguments(tool, argv))
    options: list[str] = []
    targets: list[str] = []
    certain = True
    for before, word in zip(("", *words), words, strict=False):
        after_option = before.startswith("-") and "=" not in before
        if word.startswith("-") or before in tool.valued:
            options.append(word)
        elif after_option and before not in {*tool.switches, *tool.required, *tool.dropped}:
            options.append(word)
            certain = False
        else:
            targets.append(word)
    return CommandLine(tuple(options), tuple(targets), tail, certain)


def as_target(path: str) -> str:
    """A file's name in a form that no tool takes for an option or a file of arguments."""
    return f"./{path}" if path.startswith(("-", "@", "+", "!")) else path


def with_targets(tool: Tool, argv: Sequence[str], targets: Sequence[str], extra: Sequence[str] = ()) -> Argv:
    """The same command on other targets, with `extra` options."""
    line = split(tool, argv)
    added = () if extra and set(extra) <= set(line.options) else extra
    return (*_head(tool, argv), *line.options, *added, *map(as_target, targets), *line.tail)


def with_flags(tool: Tool, argv: Sequence[str], extra: Sequence[str] = ()) -> Argv:
    """The command as it runs: our flags after the project's options, and before its last targets."""
    words, tail = _part_tail(_arguments(tool, argv))
    at, targets = len(words), list(split(tool, argv).targets)
    while targets and words[at - 1] == targets.pop():
        at -= 1
    whole = (*_head(tool, argv), *words[:at], *tool.flags, *extra, *words[at:], *tail)
    return tool.arrange(whole) if tool.arrange else whole


def read_only(tool: Tool, words: Sequence[str]) -> Argv:
    """A project's own command for the tool, in its read-only form."""
    arguments, tail = _part_tail(_arguments(tool, words))
    kept: list[str] = []
    remaining = (each for word in arguments for each in _unbundled(tool, word))
    for word in remaining:
        if word.partition("=")[0] not in tool.dropped:
            kept.append(word)
        elif word in tool.valued:
            next(remaining, None)
    if not arguments:
        kept = list(tool.defaults)
    lacking = [word for word in tool.required if word not in (*kept, *tail)]
    return (*tool.command, *lacking, *kept, *tail)


def _unbundled(tool: Tool, word: str) -> Iterator[str]:
    """`-uw` as `-u -w`, and `-owrite` as `-o write`, where a dropped option hides in the word."""
    known = tool.valued | tool.dropped | set(tool.required)
    # A tool with options such as `-tags` takes none in a bundle.
    if (
        not re.match(r"-[A-Za-z]{2}", word)
        or word in known | tool.switches
        or any(re.match(r"-[a-z]{2}", option) for option in known)
    ):
        yield word
        return
    end = next((at for at, letter in enumerate(word[1:], 2) if f"-{letter}" in tool.valued), len(word))
    options = [f"-{letter}" for letter in word[1:end]]
    yield from [word] if tool.dropped.isdisjoint(options) else filter(None, (*options, word[end:]))
