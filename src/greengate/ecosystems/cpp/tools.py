"""CMake, Meson and clang-format. Detection gives the builds their `before` commands and a private folder."""

from __future__ import annotations

import os

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Tool
from greengate.values import replace

CLANG_FORMAT = Tool(
    name="clang-format",
    kind=Kind.FORMAT,
    command=("clang-format",),
    parser="clang_format",
    defaults=("--dry-run", "--Werror", "{files}"),
    valued=words("-style --style -fallback-style --fallback-style"),
    dropped=words("-i -n -dry-run -Werror --verbose -verbose --ferror-limit -output-replacements-xml"),
    required=("--dry-run", "--Werror"),
    sources=argv("*.c *.h *.cc *.cpp *.cxx *.hh *.hpp *.hxx *.cu *.cuh"),
    configs=argv(".clang-format _clang-format .clang-format-ignore"),
    file_flags=(),
    fix=("clang-format", "-i"),
    install="see https://clang.llvm.org/docs/ClangFormat.html",
    verified="14.0.6",
)

CMAKE_BUILD = Tool(
    name="cmake-build",
    kind=Kind.BUILD,
    command=("cmake", "--build"),
    parser="build",
    env={
        "MAKEFLAGS": "-k",
        "CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count() or 1),
        # A project may clone a dependency, or update its submodules, while it is configured.
        "GIT_ALLOW_PROTOCOL": "file",
    },
    red=frozenset({1, 2}),
    builds=True,
    configs=argv("CMakeLists.txt *.cmake"),
    closed=False,
    install="see https://cmake.org/download/",
    verified="3.25.1",
)

CTEST = replace(
    CMAKE_BUILD,
    name="ctest",
    kind=Kind.TEST,
    command=("ctest",),
    parser="native_test",
    flags=argv("--output-junit {report} --test-output-size-failed 10000000"),
    red=frozenset({1, 2, 8}),
    valued=words("--test-dir -C --build-config -j --parallel -R -E -L -LE --timeout --preset --output-junit"),
    dropped=words("--output-junit --stop-on-failure --rerun-failed"),
)

MESON_BUILD = replace(
    CMAKE_BUILD,
    name="meson-build",
    command=("meson", "compile"),
    flags=("--ninja-args=-k0",),
    env={"GIT_ALLOW_PROTOCOL": "file"},
    valued=words("-C -j"),
    configs=argv("meson.build meson_options.txt meson.options *.wrap"),
    install="see https://mesonbuild.com/Getting-meson.html",
    verified="1.0.1",
)

MESON_TEST = replace(
    MESON_BUILD,
    name="meson-test",
    kind=Kind.TEST,
    command=("meson", "test"),
    parser="native_test",
    flags=("--logbase={report}",),
    # Some versions exit with the number of tests that failed.
    red=frozenset(range(1, 126)),
    valued=words("-C --suite --no-suite --setup -t --timeout-multiplier --logbase --maxfail"),
    dropped=words("--logbase --maxfail --no-rebuild --gdb"),
)

TOOLS = (CLANG_FORMAT, CMAKE_BUILD, CTEST, MESON_BUILD, MESON_TEST)
