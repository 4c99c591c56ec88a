"""`cargo test`: the build as JSON, then libtest's text for each target."""

from __future__ import annotations

import re
from typing import Any

from greengate.ecosystems.rust.crates import crates
from greengate.ecosystems.rust.parsers import cargo
from greengate.globs import join, parent
from greengate.model import Finding, Severity
from greengate.text import decode
from greengate.tools.parsers.failures import failure
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput

_RESULT = r"(?m)^test result: (\w+)\. (\d+) passed; (\d+) failed"
_DOCTEST = r"(?>(.+?) - )(.*?) ?\(line (\d+)\).*"
_FAILED_TARGET = r"(?m)^ +Running (.*)\n(?:(?! +Running | +Doc-tests ).*\n)*?error: test failed"


def parse(output: Output) -> ParsedOutput:
    events = cargo.messages(output)
    if not any(event.get("success") for event in events):
        built = cargo.diagnostics(output, events, warnings_block=False)
        errors = tuple(finding for finding in built if finding.severity is Severity.ERROR)
        return explained(output, ParsedOutput(errors, "the tests do not compile, so none ran", tests_run=0))
    runs = re.split(r"(?m)^running \d+ tests?\n", output.stdout)[1:]
    red = [run for run in runs if not re.search(r"(?m)^test result: ok\.", run)]
    # Both streams tell of the failed targets in the same order, with doctests last.
    roots = _failed_roots(output, events)
    findings = [
        finding
        for run, root in zip(red, [*roots, *[None] * len(red)], strict=False)
        for finding in _failures(output, run, root)
    ]
    finished = [run for run in red if re.search(_RESULT, run) and not re.search(r"\(line \d+\)", run[:300])]
    told = len(re.findall(r"(?m)^error: (?:doc)?test failed", output.stderr))
    unfinished = len(finished) < len(roots) or sum(bool(re.search(_RESULT, run)) for run in red) < told
    stopped = "a test program ended without its results" if unfinished else None
    ran = sum(int(passed) + int(failed) for _, passed, failed in re.findall(_RESULT, output.stdout))
    skipped = tuple(re.findall(r"(?m)^test (\S+) \.\.\. ignored", output.stdout))
    passed = tuple(
        (None, _without_line(name)) for name in re.findall(r"(?m)^test (.+) \.\.\. ok$", output.stdout)
    )
    listed = (
        passed if len(passed) == sum(int(each[1]) for each in re.findall(_RESULT, output.stdout)) else None
    )
    return explained(
        output, ParsedOutput(tuple(findings), stopped, tests_run=ran, skipped=skipped, passed=listed)
    )


def _without_line(name: str) -> str:
    doctest = re.fullmatch(_DOCTEST, name)
    return f"{doctest[2]} (doctest)".strip() if doctest else name.removesuffix(" - should panic")


def _failed_roots(output: Output, events: list[dict[str, Any]]) -> list[str | None]:
    """The root source file of each test program that failed."""
    sources = {
        _name(event["executable"]): output.locate(event["target"]["src_path"])
        for event in events
        if event.get("executable")
    }
    return [sources.get(_name(line.removesuffix(")"))) for line in re.findall(_FAILED_TARGET, output.stderr)]


def _name(program: str) -> str:
    return re.split(r"[/\\\s]", program)[-1]


def _failures(output: Output, run: str, root: str | None) -> list[Finding]:
    if not re.search(_RESULT, run):
        return [failure(root, None, None, "the test program crashed", "crash")]
    body, _, listing = run.rpartition("\nfailures:\n")
    _, *parts = re.split(r"(?m)^---- (.+) stdout ----\n", body)
    printed = dict(zip(parts[::2], parts[1::2], strict=True))
    findings = []
    for name in re.findall(r"(?m)^    (.+)", listing.partition("\n\n")[0]):
        text = printed.get(name, "")
        if doctest := re.fullmatch(_DOCTEST, name):
            place: tuple[str | None, int | None] = _documented(output, doctest[1]), int(doctest[3])
            name = f"{doctest[2]} (doctest)".strip()
        else:
            place = _definition(output, root, name) if root else (None, None)
        findings.append(failure(*place, name, _cause(text), "panic" if " panicked at " in text else "failed"))
    return findings


def _cause(printed: str) -> str:
    if panics := re.findall(
        r"(?m)^thread (?>.*? panicked at ).*\n((?:(?!note: |stack backtrace:).+\n?)*)", printed
    ):
        text = panics[-1]
    else:
        text = next(iter(re.findall(r"(?m)^(?:Error: |error|note: ).*", printed)), "")
    return re.sub(r" at \S+\.rs:\d+:\d+", "", text)


def _documented(output: Output, printed: str) -> str:
    """Older releases start a doctest's path at its package, newer ones at the workspace."""
    folders = [output.dir, *(crate.dir for crate in crates(output.files, output.dir))]
    guesses = (cargo.locate(output, folder, printed) for folder in folders)
    return next((guess for guess in guesses if guess in output.files.paths), output.locate(printed))


def _definition(output: Output, root: str, name: str) -> tuple[str, int | None]:
    """Follow a test's module path through files for as long as there are any, and find its function."""
    *inline, function = name.split("::")
    path, folder = root, parent(root)
    outer: list[str] = []
    for module in inline:
        folder = join(folder, module)
        outer.append(module)
        for guess in (f"{folder}.rs", f"{folder}/mod.rs"):
            if guess in output.files.paths:
                path, outer = guess, []
    source = decode(output.files.read(path) or b"")
    at = 0
    for word in (*(rf"mod {re.escape(module)}" for module in outer), rf"fn {re.escape(function)}"):
        found = re.compile(rf"\b{word}\b").search(source, at)
        if not found:
            return path, None
        at = found.start()
    return path, source.count("\n", 0, at) + 1
