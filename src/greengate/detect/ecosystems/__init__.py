"""One module for each ecosystem, with its entry in `ECOSYSTEM`."""

from __future__ import annotations

from importlib import import_module

from greengate.detect.ecosystem import Ecosystem

NAMES: tuple[str, ...] = (
    "python",
    "node",
    "go",
    "rust",
    "ruby",
    "jvm",
    "dotnet",
    "php",
    "cpp",
    "swift",
    "scala",
    "deno",
    "bazel",
    "dart",
    "elixir",
    "erlang",
    "gleam",
    "haskell",
    "ocaml",
    "zig",
    "terraform",
    "lua",
    "perl",
    "shell",
    # Last, since it only adds what the others have not found.
    "make",
)


def find(name: str) -> Ecosystem:
    """The ecosystem of this name. Only its own module is loaded."""
    if name not in NAMES:
        raise KeyError(name)
    ecosystem: Ecosystem = import_module(f"{__name__}.{name}").ECOSYSTEM
    return ecosystem


def every() -> list[Ecosystem]:
    return [find(name) for name in NAMES]
