"""The options that several commands share."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from greengate.errors import nearest
from greengate.model import Grant, Tier
from greengate.report import FORMATS

F = TypeVar("F", bound=Callable[..., Any])


def _outputs(
    _ctx: click.Context, _parameter: click.Parameter, given: tuple[str, ...]
) -> list[tuple[str, Path]]:
    pairs = [word.partition("=")[::2] for word in given]
    for form, path in pairs:
        if not path:
            raise click.BadParameter("write it as FORMAT=FILE, such as sarif=report.sarif.")
        if form not in FORMATS:
            raise click.BadParameter(f"`{form}` is not a report format. {nearest(form, FORMATS)}")
    return [(form, Path(path)) for form, path in pairs]


def _shard(_ctx: click.Context, _parameter: click.Parameter, given: str | None) -> tuple[int, int] | None:
    if given is None:
        return None
    match = re.fullmatch(r"(\d{1,4})/(\d{1,4})", given)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("write it as I/N with I from 1 to N, such as 2/4.")
    return int(match[1]), int(match[2])


def _names(_ctx: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for word in given for name in word.split(",") if name)


def _tiers(_ctx: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> tuple[Tier, ...]:
    return tuple(map(Tier, given))


def _all(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _ids(name: str, text: str) -> Callable[[Any], Any]:
    return click.option(name, metavar="ID", multiple=True, callback=_names, help=text)


paths = click.argument(
    "paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path, readable=False)
)
allow = click.option(
    "--allow",
    type=click.Choice([*map(str, Grant)]),
    multiple=True,
    callback=lambda _ctx, _parameter, given: frozenset(map(Grant, given)),
    help="Allow this for this run only.",
)
#: Their names are those of `Request`'s fields, so a command passes them on as they come.
selection = _all(
    click.option(
        "--tier",
        "tiers",
        type=click.Choice([*map(str, Tier)]),
        multiple=True,
        callback=_tiers,
        help="Run only this tier.",
    ),
    _ids("--only", "Run only this check."),
    _ids("--skip", "Skip this check; GREENGATE_SKIP=a,b does the same."),
    _ids("--accept", "Treat this check's new findings on unchanged lines as old."),
    click.option(
        "--jobs",
        metavar="N",
        type=click.IntRange(min=0),
        help="How many checks run at once; 0 is one for each core.",
    ),
    click.option(
        "--no-cache", "use_cache", flag_value=False, default=True, help="Do not read or write cached results."
    ),
    click.option(
        "--shard", metavar="I/N", callback=_shard, help="Run one part of the checks; see `combine`."
    ),
)
#: Gives `form` (None unless it was chosen), `outputs` and `show_known`.
reporting = _all(
    click.option(
        "--format", "form", type=click.Choice(FORMATS), metavar="F", help=f"One of: {', '.join(FORMATS)}."
    ),
    click.option(
        "--output", "outputs", metavar="F=FILE", multiple=True, callback=_outputs, help="Also write a report."
    ),
    click.option("--show-known", is_flag=True, help="List the failures that the base already had."),
)


source_option = click.option(
    "--source", metavar="S", help="greengate's repository: OWNER/REPO, a git URL or a path, then @REF."
)
