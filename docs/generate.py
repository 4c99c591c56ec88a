"""Writes the files that are made from the code: `python docs/generate.py`."""

import json
from pathlib import Path

from greengate import tools
from greengate.config.validation import json_schema
from greengate.model import Kind
from greengate.tools.tool import Tool

ROOT = Path(__file__).parent.parent
_TOOLS_PAGE = """\
<!-- Generated from the catalogue. To regenerate it and greengate.schema.json: python docs/generate.py -->
# Tools

To see which of these run in your repository, run `greengate detect`. To add one, see
[CONTRIBUTING](../CONTRIBUTING.md#add-a-tool).

greengate knows {count} tools. {verified} were run for real, at the version shown. The rest were never run: they follow
their documentation or source. Where one of those fails with and without your change, it passes only if every complaint
in its output was read as a finding, or was also made before. [Detection](detection.md) says when each one is used.

**Oldest** is the first release that greengate supports. A release that rejects greengate's flags makes the run
incomplete, and is named as too old or too new. `.ci/toolchains releases` runs twenty common tools at their oldest
release, at that of December 2024 and at the latest.

**Narrowing** is what a tool may be given in place of the whole project: the changed files, or the tests that a change
can affect. **Fixer** is what `greengate fix` runs. A kind marked † runs the project's build scripts, so it waits for
`greengate allow build`.

| Tool | Ecosystem | Kind | Narrowing | Fixer | Oldest | Run for real |
| --- | --- | --- | --- | --- | --- | --- |
"""


def _row(tool: Tool) -> str:
    waits = tool.builds and tool.kind not in (Kind.TEST, Kind.BUILD)
    narrowing = (
        "recorded"
        if tool.records
        else "related"
        if tool.related
        else "files"
        if tool.file_flags is not None
        else ""
    )
    cells = (
        f"`{tool.name}`",
        tools.family_of(tool.name),
        tool.kind + " †" * waits,
        narrowing,
        f"`{' '.join(tool.fix)}`" if tool.fix else "",
        tool.minimum or "",
        tool.verified or "no: follows its documentation",
    )
    return f"| {' | '.join(cells)} |\n"


def generated() -> dict[str, str]:
    """Each file's text, by its path."""
    every = tools.every()
    head = _TOOLS_PAGE.format(count=len(every), verified=sum(bool(tool.verified) for tool in every))
    return {
        "docs/tools.md": head + "".join(map(_row, every)),
        "greengate.schema.json": json.dumps(json_schema(), indent=2) + "\n",
    }


if __name__ == "__main__":
    for path, text in generated().items():
        (ROOT / path).write_bytes(text.encode())
