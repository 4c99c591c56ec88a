"""Bazel and Buildifier."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Argv, Tool
from greengate.values import replace


def _short_lived(command: Argv) -> Argv:
    """A server that it starts ends soon after. Unlike `--batch`, this does not kill one that is running."""
    return (command[0], "--max_idle_secs=5", *command[1:])


BAZEL_BUILD = Tool(
    name="bazel-build",
    kind=Kind.BUILD,
    command=("bazel", "build"),
    aliases=(("bazelisk", "build"),),
    parser="build",
    defaults=("//...",),
    flags=argv(
        "--keep_going --experimental_repository_disable_download --experimental_convenience_symlinks=ignore \
        --remote_cache= --remote_executor= --bes_backend= --color=no --curses=no --noshow_progress"
    ),
    # It would update the lockfile, or write one.
    flags_with={"MODULE.bazel": ("--lockfile_mode=off",)},
    # Bazelisk would download Bazel.
    env={"BAZELISK_BASE_URL": "file:///", "GIT_ALLOW_PROTOCOL": "file"},
    arrange=_short_lived,
    builds=True,
    valued=words("-c --config --test_output --test_tag_filters --build_tag_filters -j --jobs"),
    configs=argv(".bazelrc *.bazelrc .bazelversion .bazelignore"),
    closed=False,
    install="bazelisk version",
    verified="4.2.3",
)

BAZEL_TEST = replace(
    BAZEL_BUILD,
    name="bazel-test",
    kind=Kind.TEST,
    command=("bazel", "test"),
    aliases=(("bazelisk", "test"),),
    parser="bazel_test",
    flags=(*BAZEL_BUILD.flags, *argv("--test_keep_going --test_output=errors --test_summary=short")),
    red=frozenset({1, 3}),
)

BUILDIFIER = Tool(
    name="buildifier",
    kind=Kind.FORMAT,
    command=("buildifier",),
    parser="buildifier",
    defaults=("--mode=diff", "{files}"),
    flags=("--diff_command=diff -u",),
    red=frozenset({1, 4}),
    valued=words("-mode --mode -lint --lint -warnings --warnings -config --config"),
    dropped=words("-mode --mode -lint --lint -warnings --warnings -r -d -v"),
    required=("--mode=diff",),
    sources=argv("BUILD WORKSPACE *.bazel *.bzl"),
    configs=(".buildifier.json",),
    file_flags=(),
    fix=("buildifier",),
    install="see https://github.com/bazelbuild/buildtools",
    verified="8.5.1",
)

TOOLS = (BAZEL_BUILD, BAZEL_TEST, BUILDIFIER)
