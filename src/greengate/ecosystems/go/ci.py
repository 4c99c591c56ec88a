"""What `greengate init --ci` writes."""

import re

from greengate import globs
from greengate.detect.ci_setup import CiSetUp, Subject, pinned_in
from greengate.text import decode

#: The last release of golangci-lint 1, and the newest Go that it reads.
_LAST_OF_1, _ITS_GO = "1.64.8", "1.24"
#: The version that a workflow gives golangci-lint's own action.
_IN_WORKFLOW = r"golangci/golangci-lint-action@.*(?:\n(?! *- ).*){0,8}?\n +version: ['\"]?v(\d+\.\d+\.\d+)"


def _linter_version(subject: Subject) -> str | None:
    workflows = (path for path in subject.files.paths if globs.is_under(path, ".github/workflows"))
    used = (re.search(_IN_WORKFLOW, decode(subject.files.read(path) or b"")) for path in workflows)
    if pinned := subject.pin("golangci-lint") or next((each[1] for each in used if each), None):
        return pinned
    settings = subject.text(".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json")
    # Version 2 refuses settings that do not name it.
    return _LAST_OF_1 if settings and not re.search(r"\bversion\W+2\b", settings) else None


def _linter(subject: Subject) -> str:
    version = _linter_version(subject)
    # Not `$(…)`, which Azure and Buildkite would read themselves.
    installer = 'curl -sSfL https://golangci-lint.run/install.sh | sh -s -- -b "`go env GOPATH`/bin"'
    return f"{installer} v{version}" if version else installer


def _pinned(subject: Subject) -> str | None:
    toolchain = re.search(r"(?m)^toolchain go(\d+(?:\.\d+)+)", subject.text("go.mod"))
    if pinned := toolchain[1] if toolchain else pinned_in(".go-version", tools=("go", "golang"))(subject):
        return pinned
    linter = _linter_version(subject) if "golangci-lint" in subject.programs else None
    if not linter:
        return None
    # golangci-lint cannot read a Go that is newer than the one that built it.
    least = re.search(r"\d+\.\d+", subject.project.runtimes.get("go", ""))
    return _ITS_GO if linter == _LAST_OF_1 or not least else least[0]


SET_UP = CiSetUp(
    version="1",
    pinned=_pinned,
    image="golang:{}",
    github="actions/setup-go@v7",
    inputs=lambda version: {"go-version": "stable" if version == "1" else version},
    programs={
        "golangci-lint": _linter,
        "staticcheck": lambda _: "GOTOOLCHAIN=auto go install honnef.co/go/tools/cmd/staticcheck@latest",
    },
    brings=lambda _, program: program in ("go", "gofmt"),
)
