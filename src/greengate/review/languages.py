"""What a file is, from its path: its language, and whether it is a test or someone else's."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from greengate import paths
from greengate.tools import registry

#: Files that no ecosystem owns. A language is named as pygments names its lexer.
_SHARED = {
    ".yml": "yaml",
    ".yaml": "yaml",
    ".toml": "toml",
    **dict.fromkeys(("justfile", "Justfile", "Dockerfile"), "bash"),
}
_TEST_NAME = (
    r"(?:^test[_-].*|[._-](?:test|spec|cy|e2e|SUITE|tftest)s?|^tests?|Tests?|Spec|Suite|[a-z]IT)"
    r"\.\w+$|\.(?:t|bats)$"
)


@cache
def _by_name() -> dict[str, str]:
    own = ((key.partition("language "), names) for _, key, names in registry.lists())
    return _SHARED | {name: language for (_, _, language), names in own if language for name in names}


@cache
def patterns(language: str | None, family: str) -> tuple[Any, ...]:
    """What this name holds in the `review.py` of each ecosystem that has the language."""
    owners = (name for name, key, _ in registry.lists() if key == f"language {language}")
    modules = (registry.load(name, "review") for name in owners if registry.has(name, "review"))
    return tuple(each for module in modules for each in getattr(module, family, ()))


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def language_of(path: str, text: str = "") -> str | None:
    name = name_of(path)
    if "." not in name and text.startswith("#!"):
        program = re.search(r"\b(?:(python|ruby|perl)|node|(?:ba|z|da)?sh\b)", text[:80].partition("\n")[0])
        return program and (program[1] or ("typescript" if program[0] == "node" else "bash"))
    return _by_name().get(name) or _by_name().get(name[name.rfind(".") :])


def is_named_as_test(path: str) -> bool:
    return re.search(_TEST_NAME, name_of(path)) is not None


def is_test(path: str) -> bool:
    """Whether it holds tests, or what only tests use."""
    return is_named_as_test(path) or paths.is_in(path, paths.TEST_FOLDERS)
