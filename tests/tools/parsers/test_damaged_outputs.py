"""Every parser, on real outputs that were cut, shuffled, coloured or printed among other things."""

import re
from dataclasses import replace

import pytest
from harness import every_case
from hypothesis import given, settings
from hypothesis import strategies as st
from recording import ROOT, recorded
from samples import SAMPLES

from greengate import tools
from greengate.run import execute
from greengate.tools.reading import Output, parse
from support import MemoryFiles

NOISE = ["npm warn config production\n", "Downloading: 10%\r", "[WARN] {slow}\n", "<frozen os>\n", "\udcff\n"]
#: They print one event a line, and have no last one to say that all were printed.
STREAMS = ("go_test", "staticcheck", "stylua")


def recorded_runs():
    for name in SAMPLES:
        yield from ((name, run) for run in recorded(tools.find(name)).values())
    for case in every_case():
        yield case.tool, {**case.recorded(), "files": case.files | case.change}


OUTPUTS = {}
for name, run in recorded_runs():
    printed = (run["exit_code"], run["stdout"], run["stderr"])
    output = Output(tuple(run["argv"]), *printed, ROOT, ".", MemoryFiles(run["files"]), run["reports"])
    OUTPUTS.setdefault(tools.find(name).parser, []).append(output)
each_parser = pytest.mark.parametrize("parser", OUTPUTS)


def rewritten(output, change):
    reports = {name: change(text) for name, text in output.reports.items()}
    return replace(output, stdout=change(output.stdout), stderr=change(output.stderr), reports=reports)


def damaged(text, random):
    lines = text.splitlines(keepends=True)
    at, noise = random.randint(0, len(lines)), random.choice(NOISE)
    return random.choice(
        [
            text,
            text[: random.randint(0, len(text))],
            text[random.randint(0, len(text)) :],
            "".join([*lines[:at], *lines[at + 1 :]]),
            "".join([*lines[: at + 1], *lines[at:]]),
            "".join([*lines[:at], noise, *lines[at:]]),
            noise + text + noise,
            re.sub(r"\d+", "0", text),
        ]
    )


@each_parser
@settings(max_examples=5)
@given(random=st.randoms(use_true_random=True))
def test_a_damaged_red_run_is_never_clean(parser, random):
    for output in [each for each in OUTPUTS[parser] if each.exit_code] * 4:
        reading = parse(parser, rewritten(output, lambda text: damaged(text, random)))
        assert reading.findings or reading.trouble or reading.tests_run == 0
        assert all(finding.line is None or finding.line > 0 for finding in reading.findings)


@each_parser
def test_windows_line_ends_and_colours_change_nothing(parser):
    def dressed(text):
        coloured = re.sub(r"\w+", "\x1b[1;31m\\g<0>\x1b[0m", text).replace("\n", "\x1b[K\r\n")
        return execute._text(coloured.encode())

    for output in OUTPUTS[parser]:
        assert parse(parser, rewritten(output, dressed)) == parse(parser, output)


@each_parser
@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_wrappers_notices_change_no_finding(parser, stream):
    for output in OUTPUTS[parser]:
        noisy = replace(output, **{stream: f"{NOISE[0]}{getattr(output, stream)}\n{NOISE[0]}"})
        assert {each.place for each in parse(parser, noisy).findings} == {
            each.place for each in parse(parser, output).findings
        }


def is_structured(text):
    return bool(re.match(r'\s*(?:<\??\w|\[?\s*\{\s*")', text))


@pytest.mark.parametrize(
    "parser",
    [
        parser
        for parser, outputs in OUTPUTS.items()
        if parser not in STREAMS
        and any(is_structured(text) for each in outputs for text in (each.stdout, *each.reports.values()))
    ],
)
@settings(max_examples=10)
@given(share=st.floats(0, 1, exclude_max=True), whole_lines=st.booleans())
def test_a_structured_report_that_was_cut_short_is_never_exhaustive(parser, share, whole_lines):
    def cut(text):
        kept = text[: int(len(text.rstrip()) * share)]
        return text if not is_structured(text) else kept.rpartition("\n")[0] if whole_lines else kept

    for output in OUTPUTS[parser]:
        if output.exit_code and (shorter := rewritten(output, cut)) != output:
            reading = parse(parser, shorter)
            assert reading.trouble or reading.stopped or reading.findings == parse(parser, output).findings


def test_a_second_document_is_not_passed_over():
    red = next(each for each in OUTPUTS["shellcheck"] if each.exit_code)
    assert parse("shellcheck", replace(red, stdout=f"{red.stdout}\n{red.stdout}")).trouble
