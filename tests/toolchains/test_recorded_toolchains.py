"""The cases' detection, and their parsers on what the real tools printed. No toolchain is needed."""

from pathlib import Path

import pytest
from harness import ROOT, every_case
from samples import SAMPLES

from greengate import tools
from greengate.detect import ecosystems
from greengate.detect.ecosystem import Workdir
from greengate.detect.repository import detect
from greengate.model import Kind
from greengate.tools.reading import Output, parse
from support import MemoryFiles

CASES = every_case()
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)


def read(case, **altered):
    run = case.recorded() | altered
    files = MemoryFiles(case.files | case.change)
    output = Output(
        tuple(run["argv"]), run["exit_code"], run["stdout"], run["stderr"], ROOT, ".", files, run["reports"]
    )
    return parse(tools.find(case.tool).parser, output)


@each_case
def test_its_check_is_detected(case):
    profile = detect(MemoryFiles(case.files))
    assert case.tool in [check.id for check in profile.checks]
    assert not profile.problems


@each_case
def test_both_failures_are_read_at_their_lines(case):
    reading = read(case)
    # A formatter that only names files is asked about their lines afterwards.
    wanted = {(path, None if tools.find(case.tool).reformat else line) for path, line in (case.old, case.new)}
    assert {(finding.path, finding.line) for finding in reading.findings} == wanted
    assert bool(reading.stopped) == case.stops
    if tools.find(case.tool).kind is Kind.TEST and case.counts:
        assert reading.tests_run
        assert all(finding.test for finding in reading.findings)


@each_case
def test_a_crash_is_trouble_and_never_clean(case):
    reading = read(case, exit_code=1, stdout="", stderr="Segmentation fault\n", reports={})
    if tools.find(case.tool).parser == "generic":  # It leaves such a run to the exit code.
        assert not reading.findings
    else:
        assert "Segmentation fault" in reading.trouble


@pytest.mark.parametrize("case", [case for case in CASES if case.leak], ids=lambda case: case.id)
def test_the_audit_catches_the_leak_and_nothing_else(case, tmp_path):
    def audit(files):
        workdir = Workdir(tmp_path, ".", tmp_path / "-", {}, MemoryFiles(files))
        return ecosystems.find(tools.family_of(case.tool)).audit(workdir, Path(ROOT))

    assert audit(case.files) is None
    assert audit(case.files | {path: text.replace("{root}", ROOT) for path, text in case.leak.items()})


def test_a_tool_is_called_verified_only_if_it_has_a_case():
    verified = {tool.name for tool in tools.every() if tool.verified}
    assert verified == {case.tool for case in CASES} | set(SAMPLES)
