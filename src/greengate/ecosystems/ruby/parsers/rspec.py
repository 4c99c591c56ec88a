"""RSpec's JSON. An error outside the examples, as in a file that does not load, keeps them all from running."""

from __future__ import annotations

import json
import re
from typing import Any

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import report
from greengate.tools.parsers.failures import failure, line_in
from greengate.tools.parsers.places import Places
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    if not (text := report(output)):
        return trouble(output)
    data = json.loads(text)
    examples = data["examples"]
    findings = [_failed(each, output) for each in examples if each["status"] == "failed"]
    skipped = tuple(each["full_description"] for each in examples if each["status"] == "pending")
    errors = [
        each for each in data.get("messages", ()) if re.match(r"\s*(?:An error occurred|While loading)", each)
    ]
    places = Places(output)
    for error in errors:
        cause = re.search(r"(?m)^([A-Z]\w*+(?:::\w++)*+):\n(.*)", error)
        said = f"{cause[1]}: {re.sub(r'^.{1,1000}?[.]rb:[0-9]+: ', '', cause[2].strip())}" if cause else error
        findings.append(failure(*places.first(error), None, said))
    stopped = (
        "an error outside the examples" if data["summary"].get("errors_outside_of_examples_count") else None
    )
    passed = tuple(
        (output.locate(each["file_path"]), _name(each)) for each in examples if each["status"] == "passed"
    )
    ran = None if stopped else len(examples) - len(skipped)
    return explained(
        output, ParsedOutput(tuple(findings), stopped, tests_run=ran, skipped=skipped, passed=passed)
    )


def _failed(example: dict[str, Any], output: Output) -> Finding:
    path, error = output.locate(example["file_path"]), example["exception"]
    line = line_in(path, "\n".join(error.get("backtrace") or ())) or example["line_number"]
    return failure(path, line, _name(example), error["message"], error["class"].rpartition("::")[2])


def _name(example: dict[str, Any]) -> str:
    """An example with no description is named for its line."""
    return re.sub(r" ?example at \S+:\d+$", "", example["full_description"]).strip()
