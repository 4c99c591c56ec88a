"""Go's own commands, golangci-lint and Staticcheck."""

from __future__ import annotations

import os

from greengate.model import Kind
from greengate.tools.entries import argv, instrumenting, narrowing, words
from greengate.tools.tool import Tool
from greengate.values import replace

_BUILD_VALUED = "-tags -mod -modfile -p -ldflags -gcflags -asmflags -o -overlay -buildmode -C"
_BUILD_SWITCHES = "-v -a -race -trimpath"

GO_BUILD = Tool(
    name="go-build",
    kind=Kind.TYPECHECK,
    command=("go", "build"),
    parser="go_build",
    defaults=("./...",),
    flags=("-gcflags=-e", "-buildvcs=false", f"-o={os.devnull}"),
    # With no proxy, a newer toolchain is used only if it is already there.
    env={"GOPROXY": "off", "GONOPROXY": "none"},
    valued=words(_BUILD_VALUED),
    switches=words(_BUILD_SWITCHES),
    dropped=words("-o -v -x -n -json -i"),
    sources=argv("*.go *.c *.h *.s *.cc *.cpp"),
    configs=argv("go.mod go.sum go.work go.work.sum modules.txt"),
    # `//go:embed` can name any file.
    closed=False,
    version=("version",),
    needs_dependencies=True,
    install="see https://go.dev/doc/install",
    minimum="1.20",
    verified="1.26.3",
)

GO_VET = replace(
    GO_BUILD,
    name="go-vet",
    kind=Kind.LINT,
    command=("go", "vet"),
    parser="go_vet",
    flags=(),
    valued=words(f"{_BUILD_VALUED} -vettool"),
    dropped=words("-v -x -n -json -fix -diff"),
)

GOFMT = Tool(
    name="gofmt",
    kind=Kind.FORMAT,
    command=("gofmt",),
    parser="gofmt",
    defaults=("-l", "."),
    flags=("-d", "-e"),
    red=frozenset({1, 2}),
    valued=words("-r"),
    switches=words("-l -s"),
    dropped=words("-w -d -e"),
    required=("-l",),
    sources=("*.go",),
    file_flags=(),
    fix=("gofmt", "-w"),
    install=GO_BUILD.install,
    verified="1.26.3",
)

_EVERY_ISSUE = argv(
    "--fix=false --max-issues-per-linter=0 --max-same-issues=0 --uniq-by-line=false --issues-exit-code=1 \
    --allow-parallel-runners"
)

GOLANGCI_LINT = Tool(
    name="golangci-lint",
    kind=Kind.LINT,
    command=("golangci-lint", "run"),
    parser="golangci_lint",
    flags=("--output.json.path={report}", "--path-mode=abs", *_EVERY_ISSUE),
    # Version 1 parts the format from its file at a colon, and prints paths from the folder that it runs in.
    flags_before={"2.0": ("--out-format=json:{report}", "--path-prefix=", *_EVERY_ISSUE)},
    # Its cache goes by content but holds absolute paths, so two copies of a tree would get each other's.
    env={**GO_BUILD.env, "GOLANGCI_LINT_CACHE": "{cache}/golangci-lint"},
    valued=words(
        "-c --config -E --enable -D --disable --enable-only --default --timeout --build-tags -j --color \
        --concurrency --out-format --new-from-rev --new-from-merge-base --new-from-patch --path-prefix \
        --issues-exit-code --max-issues-per-linter --max-same-issues --modules-download-mode"
    ),
    switches=words("-v --verbose --no-config --fast-only --tests"),
    dropped=words(
        "--fix --out-format -n --new --new-from-rev --new-from-merge-base --new-from-patch --path-prefix \
        --issues-exit-code --max-issues-per-linter --max-same-issues"
    ),
    sources=GO_BUILD.sources,
    configs=(*GO_BUILD.configs, ".golangci.*"),
    closed=False,
    needs_dependencies=True,
    measured_rules=words("cyclop funlen gocognit gocyclo goconst lll maintidx nestif dupl"),
    fix=argv("golangci-lint run --fix"),
    install="see https://golangci-lint.run/docs/welcome/install/",
    minimum="1.59.1",
    verified="2.12.2",
)

STATICCHECK = Tool(
    name="staticcheck",
    kind=Kind.LINT,
    command=("staticcheck",),
    parser="staticcheck",
    defaults=("./...",),
    flags=("-f=json",),
    env={**GO_BUILD.env, "STATICCHECK_CACHE": "{cache}/staticcheck"},
    valued=words("-checks -f -fail -go -tags"),
    switches=words("-tests"),
    dropped=words("-f -show-ignored -matrix -merge"),
    sources=GO_BUILD.sources,
    configs=(*GO_BUILD.configs, "staticcheck.conf"),
    closed=False,
    version=("-version",),
    needs_dependencies=True,
    install="see https://staticcheck.dev/docs/getting-started/",
    verified="2026.1",
)

GO_TEST = replace(
    GO_BUILD,
    name="go-test",
    kind=Kind.TEST,
    command=("go", "test"),
    parser="go_test",
    # Vet is a check of its own; here an old complaint of its would pass for a failed build.
    flags=("-json", "-vet=off", "-gcflags=-e"),
    valued=words(
        f"{_BUILD_VALUED} -run -skip -count -timeout -parallel -cpu -bench -benchtime -shuffle -covermode \
        -coverpkg -coverprofile -cpuprofile -memprofile -vet -fuzz -fuzztime -exec"
    ),
    switches=words(f"{_BUILD_SWITCHES} -short -cover -benchmem"),
    dropped=words("-json -failfast -vet -coverprofile -cpuprofile -memprofile -o -c -fuzz -fuzztime -update"),
    sources=(),
    related=narrowing("go", "related"),
    select=narrowing("go", "select"),
    instrument=instrumenting("go", "go_test"),
    splits=True,
)

TOOLS = (GO_BUILD, GO_VET, GOFMT, GOLANGCI_LINT, STATICCHECK, GO_TEST)
