"""The command line of a program that runs scripts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from greengate.detect.script import Script
from greengate.values import frozen


@frozen
class Options:
    #: Each option as given, with its value or "".
    given: tuple[tuple[str, str], ...]
    names: tuple[str, ...]
    #: The words after `--`, or after the last name that was asked for.
    rest: tuple[str, ...]

    def has(self, options: str) -> bool:
        return bool(self.values(options))

    def values(self, options: str) -> list[str]:
        return [value for option, value in self.given if option in options.split()]

    def value(self, options: str, default: str = "") -> str:
        return next(reversed(self.values(options)), default)

    def script_among(self, known: Mapping[str, Script]) -> list[Script] | None:
        """The script that they name, unless an option points to another folder's."""
        if self.has("-c --config --cwd -f --filter -d --working-dir") or not self.names:
            return None
        script = known.get(self.names[0])
        return [script.given([word for word in self.rest if word != "--"])] if script else None


def read_options(words: Sequence[str], valued: str = "", most_names: int | None = None) -> Options:
    """`valued` lists the options that take a value, with spaces between."""
    given: list[tuple[str, str]] = []
    names: list[str] = []
    remaining = iter(words)
    for word in remaining:
        if word == "--":
            break
        if word.startswith("-"):
            option, equals, value = word.partition("=")
            given.append((option, next(remaining, "") if option in valued.split() and not equals else value))
        else:
            names.append(word)
            if len(names) == most_names:
                break
    return Options(tuple(given), tuple(names), tuple(remaining))
