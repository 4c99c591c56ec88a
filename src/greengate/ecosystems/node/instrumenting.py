"""jest, vitest and `node --test` with an LCOV report of the changed files, or on one shard's tests."""

from __future__ import annotations

import re
from collections.abc import Sequence

from greengate import globs
from greengate.ecosystems.node.selection import CODE, has_coverage_floor, measures_coverage
from greengate.text import decode
from greengate.tools import coverage, find
from greengate.tools.instrumenting import Instrumented, Observed, Wanted, unsplit
from greengate.tools.tool import Scope

_STARTS_PROGRAMS = rb"child_process|worker_threads|execa|tinyexec|cross-spawn|new Worker\("
_COVERAGE_OFF = r"--no-coverage|--coverage(?:\.enabled)?=false"


def jest(wanted: Wanted) -> Instrumented | None:
    if wanted.shard:
        return _of_shard(wanted, "jest")
    if not (changed := _changed(wanted)):
        return None
    flags = [flag for flag in wanted.flags if not flag.startswith("--coverageDirectory=")]
    flags += [f"--coverageDirectory={wanted.folder}", "--coverageReporters=lcovonly"]
    if not measures_coverage(find("jest"), _scope(wanted)):
        if any(re.match(r"--(?:coverage[A-Z]|collectCoverage)", word) for word in wanted.argv):
            return None
        flags += [
            "--coverage",
            "--coverageThreshold={}",
            *(f"--collectCoverageFrom={_glob(each)}" for each in changed),
        ]
    return _measured(wanted, flags)


def vitest(wanted: Wanted) -> Instrumented | None:
    if wanted.shard:
        return _of_shard(wanted, "vitest")
    changed, tool, scope = _changed(wanted), find("vitest"), _scope(wanted)
    installed = (
        name
        for name in ("v8", "istanbul")
        for folder in globs.ancestors(wanted.dir)
        if (wanted.root / folder / f"node_modules/@vitest/coverage-{name}").is_dir()
    )
    if not changed or not (provider := next(installed, None)):
        return None
    flags = [flag for flag in wanted.flags if not flag.startswith("--coverage.reportsDirectory=")]
    flags += [f"--coverage.reportsDirectory={wanted.folder / 'report'}", "--coverage.reporter=lcovonly"]
    if measures_coverage(tool, scope):
        return _measured(wanted, flags)
    flags += ["--coverage.enabled", f"--coverage.provider={provider}"]
    flags += [f"--coverage.include={_glob(each)}" for each in changed]
    # Our reporter then lifts the thresholds, which the project's own run does not enforce.
    return _measured(wanted, flags, GREENGATE_NO_THRESHOLDS="1")


def node_test(wanted: Wanted) -> Instrumented | None:
    if not _changed(wanted) or any("coverage" in word for word in wanted.argv):
        return None
    report = ("--test-reporter=lcov", f"--test-reporter-destination={wanted.folder / 'lcov.info'}")
    return _measured(
        wanted, (*wanted.flags, "--test-reporter-destination=stdout", *report, "--experimental-test-coverage")
    )


def _scope(wanted: Wanted) -> Scope:
    return Scope(wanted.argv, wanted.dir, (), wanted.files)


def _changed(wanted: Wanted) -> list[str]:
    paths = (path for path in wanted.lines if path.endswith(CODE) and not path.endswith(".d.ts"))
    return [globs.relative(path, wanted.dir) for path in paths if globs.is_under(path, wanted.dir)][:200]


def _glob(path: str) -> str:
    """The runner's root may lie below its folder, so the file goes by its name, with `?` for a glob's signs."""
    return "**/" + re.sub(r"[^\w.-]", "?", path.rpartition("/")[2])


def _measured(wanted: Wanted, flags: Sequence[str], **variables: str) -> Instrumented:
    def read() -> Observed:
        report = next(wanted.folder.rglob("lcov.info"), None)
        found = coverage.parse(decode(report.read_bytes()), wanted.dir, wanted.files) if report else None
        found = {path: lines for path, lines in (found or {}).items() if path in wanted.lines}
        passed = {
            path: lines
            for path, lines in found.items()
            if all(lines.get(line, True) for line in wanted.lines[path])
        }
        # What runs in a program that a test starts is not in the report.
        return Observed(coverage=passed if passed != found and _starts_programs(wanted) else found)

    argv = tuple(word for word in wanted.argv if not re.fullmatch(_COVERAGE_OFF, word))
    return Instrumented(tuple(flags), read, variables, argv)


def _starts_programs(wanted: Wanted) -> bool:
    paths = (path for path in wanted.files.paths if path.endswith(CODE) and globs.is_under(path, wanted.dir))
    tests = (path for path in paths if re.search(r"(?:\b|_)(?:tests?|specs?|e2e)(?:\b|_)", path))
    return any(re.search(_STARTS_PROGRAMS, wanted.files.read(path) or b"") for path in tests)


def _of_shard(wanted: Wanted, name: str) -> Instrumented | None:
    assert wanted.shard
    if any(word.startswith("--shard") for word in wanted.argv) or has_coverage_floor(
        find(name), _scope(wanted)
    ):
        return unsplit(wanted)
    empty = () if "--passWithNoTests" in wanted.argv else ("--passWithNoTests",)
    flags = (*wanted.flags, "--shard={}/{}".format(*wanted.shard), *empty)
    return Instrumented(flags, lambda: Observed(left_out=None))
