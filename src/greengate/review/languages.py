"""What a file is, from its path: its language, and whether it is a test, a fixture or someone else's."""

from __future__ import annotations

import re
from functools import cache

#: Each language, named as pygments names its lexer, with its suffixes and whole file names.
_LANGUAGES = {
    "python": ".py .pyi .pyw .bzl .bazel BUILD WORKSPACE",
    "typescript": ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro",
    "scss": ".css .scss .less",
    "go": ".go",
    "rust": ".rs",
    "ruby": ".rb .rake .gemspec Rakefile Gemfile",
    "java": ".java",
    "kotlin": ".kt .kts",
    "groovy": ".groovy .gradle Jenkinsfile",
    "scala": ".scala .sc .sbt .mill",
    "csharp": ".cs",
    "vbnet": ".vb",
    "fsharp": ".fs .fsx",
    "swift": ".swift",
    "php": ".php",
    "elixir": ".ex .exs",
    "erlang": ".erl .hrl",
    "gleam": ".gleam",
    "dart": ".dart",
    "cpp": ".c .h .cc .cpp .cxx .hh .hpp .hxx .m .mm .cu .cuh",
    "cmake": ".cmake CMakeLists.txt",
    "meson": "meson.build",
    "zig": ".zig",
    "haskell": ".hs",
    "ocaml": ".ml .mli",
    "terraform": ".tf .tofu .hcl",
    "bash": ".sh .bash .zsh .bats .mk Makefile GNUmakefile makefile justfile Justfile Dockerfile",
    "lua": ".lua",
    "perl": ".pl .pm .t",
    "yaml": ".yml .yaml",
    "xml": ".csproj .fsproj .vbproj .props .targets pom.xml",
    "ini": "tox.ini setup.cfg pytest.ini",
    "toml": ".toml",
    "json": "package.json composer.json deno.json deno.jsonc",
}
_TEST_NAME = (
    r"(?:^test[_-].*|[._-](?:test|spec|cy|e2e|SUITE|tftest)s?|^tests?|Tests?|Spec|Suite|[a-z]IT)"
    r"\.\w+$|\.(?:t|bats)$"
)
_TEST_FOLDERS = frozenset({"test", "tests", "Tests", "__tests__", "__mocks__", "spec", "e2e", "androidTest"})
_FIXTURE_FOLDER = r"(?i)(?:^|/)_*(?:(?:test[_-]?)?fixtures?|test[_-]?data|snapshots|goldens?)_*/"
_VENDORED_FOLDERS = frozenset(
    {"node_modules", "vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty"}
    | {"bower_components", "site-packages", "Pods", ".yarn", ".venv", "dist"}
)


@cache
def _by_name() -> dict[str, str]:
    return {name: language for language, names in _LANGUAGES.items() for name in names.split()}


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
    return is_named_as_test(path) or not _TEST_FOLDERS.isdisjoint(path.split("/")[:-1])


def is_fixture(path: str) -> bool:
    """Whether it is a test's data, which may be wrong on purpose."""
    return re.search(_FIXTURE_FOLDER, path) is not None


def is_vendored(path: str) -> bool:
    return path.endswith((".min.js", ".min.css")) or not _VENDORED_FOLDERS.isdisjoint(path.split("/")[:-1])
