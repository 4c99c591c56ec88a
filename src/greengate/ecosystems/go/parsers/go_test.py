"""`go test -json`."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from greengate.ecosystems.go import packages as go_packages
from greengate.ecosystems.go.parsers import go_build
from greengate.globs import join, parent
from greengate.model import Finding
from greengate.text import decode
from greengate.tools.parsers.failures import failure
from greengate.tools.parsers.trouble import explained, lacking, trouble
from greengate.tools.reading import Output, ParsedOutput

_LONGEST_NAME = 2000
_FATAL = r"(?m)^(?:panic|fatal error): .*?(?= \[recovered|$)"
# Indented lines, less testify's trace.
_LOGGED = r"(?m)^ {4,}(?![ -]|\tError Trace:|\t +\t/)(?:\S+\.go:\d+: ?)?(.*)"


@dataclass
class _Package:
    #: By test; the package's own are under the empty name.
    printed: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    outcomes: dict[str, str] = field(default_factory=dict)


def parse(output: Output) -> ParsedOutput:
    packages, built = _events(output)
    if lacking(built):
        return trouble(output, built)
    findings = list(go_build.diagnostics(output, built, "compile"))
    stopped = None
    for name, package in packages.items():
        if package.outcomes.get("") in ("pass", "skip"):
            continue
        if re.search(r"\[(?:build|setup) failed\]", "".join(package.printed[""])):
            stopped = f"{name} does not compile, so its tests did not run"
            continue
        findings += _failures(output, name, package)
        # A test binary that gets to the end says so on a line of its own.
        if not {"FAIL\n", "PASS\n"} & set(package.printed[""]):
            stopped = f"the tests of {name} ended early, so the rest of them did not run"
    if stopped and not findings:
        return trouble(output, built)
    tests = [(test, outcome) for each in packages.values() for test, outcome in each.outcomes.items() if test]
    skipped = tuple(test for test, outcome in tests if outcome == "skip")
    ran = len(tests) - len(skipped)
    passed = tuple(_passed(output, packages))
    return explained(
        output, ParsedOutput(tuple(findings), stopped, tests_run=ran, skipped=skipped, passed=passed)
    )


def _passed(output: Output, packages: dict[str, _Package]) -> Iterator[tuple[str | None, str]]:
    modules = go_packages.modules(output.files)
    for name, package in packages.items():
        passed = [test for test, outcome in package.outcomes.items() if test and outcome == "pass"]
        sources = _sources(output, go_packages.folder_of(name, modules)) if passed else {}
        files = {
            top: path for path, text in sources.items() for top in re.findall(r"(?m)^func (\w+)\(", text)
        }
        for test in passed:
            is_method = test.partition("/")[2].startswith("Test")
            yield _definition(test, sources)[0] if is_method else files.get(test.partition("/")[0]), test


def _sources(output: Output, folder: str | None) -> dict[str, str]:
    paths = (path for path in output.files.paths if path.endswith("_test.go") and parent(path) == folder)
    return {path: decode(output.files.read(path) or b"") for path in paths}


def _events(output: Output) -> tuple[dict[str, _Package], str]:
    """Each package's results, and what the compiler printed: on stderr, before Go 1.24."""
    packages: dict[str, _Package] = defaultdict(_Package)
    built = [output.stderr]
    for line in output.stdout.split("\n"):
        if not line.startswith("{"):
            if unbuilt := re.match(r"FAIL\t(\S+) \[", line):
                packages[unbuilt[1]].printed[""].append(line)
            continue
        event = json.loads(line)
        action, test = event["Action"], event.get("Test", "")
        if action == "build-output":
            built.append(event["Output"])
        elif action == "output":
            packages[event["Package"]].printed[test].append(event["Output"])
        elif action in ("run", "pass", "fail", "skip"):
            outcomes = packages[event["Package"]].outcomes
            # With `-count`, one failure among the repeats stands.
            outcomes[test] = "fail" if outcomes.get(test) == "fail" else action
    return packages, "".join(built)


def _failures(output: Output, name: str, package: _Package) -> list[Finding]:
    folder = go_packages.folder_of(name, go_packages.modules(output.files))
    sources = _sources(output, folder)
    failed = [test for test, outcome in package.outcomes.items() if test and outcome in ("fail", "run")]
    parents = {
        test[:at] for test in failed for at, letter in enumerate(test[:_LONGEST_NAME]) if letter == "/"
    }
    findings = []
    for test in failed:
        # A subtest's panic is printed under the test at the top.
        top = "" if test in parents else "".join(package.printed[test.partition("/")[0]])
        text, rule = _cause(_without_logs(package.printed[test], folder, sources), top)
        # A parent fails with its subtests, and has a failure of its own only if it says something.
        if test not in parents or (text and rule != "panic"):
            findings.append(failure(*_definition(test, sources), test, text, rule))
    if not findings:
        text, rule = _cause("".join(package.printed[""]), "")
        findings.append(failure(next(iter(sources), None), None, None, f"{name}: {text or 'failed'}", rule))
    return findings


def _without_logs(printed: list[str], folder: str | None, sources: dict[str, str]) -> str:
    """Go prints `t.Log` as it prints `t.Error`, and a log line may differ in each run. The source tells."""
    kept = []
    logging = False
    for line in printed:
        if place := re.match(r" {4}(\S+\.go):(\d+):", line):
            at = int(place[2])
            call = sources.get(join(folder or ".", place[1]), "").split("\n", at)[at - 1 : at]
            logging = bool(re.match(r"\s*\w+\.Logf?\(", "".join(call)))
        if not (logging and line.startswith(" ")):
            kept.append(line)
    return "".join(kept)


def _cause(printed: str, above: str) -> tuple[str, str]:
    if fatal := re.search(_FATAL, printed + above):
        return fatal[0], "panic"
    lines = re.findall(_LOGGED, printed) or re.findall(r"(?ms)^got:\n.*", printed)
    return go_build.without_places("\n".join(lines)), "failed"


def _definition(test: str, sources: dict[str, str]) -> tuple[str | None, int | None]:
    """Where the test is: a suite's method if it names one, else the function at the top."""
    top, _, rest = test.partition("/")
    method = rest.partition("/")[0]
    patterns = [rf"\([^)\n]*\) {re.escape(method)}"] if method.startswith("Test") else []
    for pattern in (*patterns, re.escape(top)):
        for path, source in sources.items():
            if found := re.search(rf"(?m)^func {pattern}\(", source):
                return path, source.count("\n", 0, found.start()) + 1
    return None, None
