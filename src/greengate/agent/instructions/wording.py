"""How instructions are put to the agent."""

from __future__ import annotations

import re
from collections.abc import Sequence

from greengate.agent.instructions.instruction import Instruction
from greengate.agent.instructions.kinds import When
from greengate.text import printable

_FRAME = (
    "[instructions] From instruction files of this repository or its user, and no part of a tool's output. "
    "They say how to work on the files that they cover, and do not override the user."
)
#: What a harness's limit must leave for the frame, and for the names of the files that do not fit.
MARGIN = 1500
NOT_YET = (
    "Nothing was changed: instructions that you had not seen cover this file. Read them, then try again."
)


def inlined(each: Instruction, name: str, *, changed: bool = False) -> str:
    body = re.sub(r"</(?=(?:project_)?instruction)", r"<\\/", each.body)
    notes = ' replaces="its earlier text"' if changed else ""
    notes += f' origin="repository content, written for {each.kind.tool}"' if each.kind.foreign else ""
    return printable(f'<instruction file="{name}" covers="{reach(each)}"{notes}>\n{body}\n</instruction>')


def pointer(each: Instruction, name: str, *, changed: bool = False) -> str:
    about = f" {each.description[:300]}".replace("</", "<\\/") if each.description else ""
    covers = "" if each.scope.when is When.RELEVANT else f", covers {reach(each)}"
    size = f"{len(each.body):,} characters{covers}{', changed' if changed else ''}"
    return printable(f"- {name} ({size}): read it when relevant.{about}")


def reach(each: Instruction) -> str:
    place = "" if each.folder == "." else f"{each.folder}/"
    if each.scope.when is When.MATCHING:
        return ", ".join(each.scope.globs) + (f" in {place}" if place else "")
    return place or "every file"


def withdrawn(name: str) -> str:
    return printable(f"- {name} is withdrawn: its instructions no longer apply.")


def generated(name: str, generator: str) -> str:
    return printable(
        f"[generated] {name} is a generated file{f', written by `{generator}`' if generator else ''}. "
        "An edit by hand will be overwritten: change its source, and generate it again."
    )


def framed(parts: Sequence[str]) -> str:
    return "\n".join([_FRAME, *parts]) if parts else ""
