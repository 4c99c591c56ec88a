"""One module for each format, with `render(verdict) -> str`."""

from __future__ import annotations

from importlib import import_module

from greengate.model import Verdict

FORMATS = ("text", "json", "agent", "github", "gitlab", "azure", "sarif", "junit", "rdjsonl", "markdown")


def render(form: str, verdict: Verdict) -> str:
    rendered: str = import_module(f"greengate.report.{form}").render(verdict)
    return rendered
