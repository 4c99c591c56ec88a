"""From a recorded or a live run to what its parser reads."""

from recording import ROOT, recorded

from greengate import tools
from greengate.tools.reading import Output, parse
from support import MemoryFiles


def read(parser, run):
    printed = (run["exit_code"], run["stdout"], run["stderr"])
    return parse(
        parser, Output(tuple(run["argv"]), *printed, ROOT, ".", MemoryFiles(run["files"]), run["reports"])
    )


def replay(name, case):
    tool = tools.find(name)
    return read(tool.parser, recorded(tool)[case])


def errors(reading):
    """Each error as `PATH:LINE RULE`."""
    found = (finding for finding in reading.findings if finding.severity == "error")
    return sorted(f"{finding.path}:{finding.line} {finding.rule}" for finding in found)
