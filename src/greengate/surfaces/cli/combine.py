"""`greengate combine`."""

from __future__ import annotations

from pathlib import Path

import click

from greengate.commands import combine as shards
from greengate.errors import CannotJudgeError
from greengate.model import Verdict
from greengate.report import json
from greengate.surfaces import github_job, output
from greengate.surfaces.cli import options
from greengate.text import decode


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@options.reporting
def combine(
    files: tuple[Path, ...], form: str | None, outputs: list[tuple[str, Path]], show_known: bool
) -> int:
    """Give one verdict from the JSON of each shard.

    A shard that is missing, or that checked another tree, makes it incomplete.

    \b
    Example:
      greengate run --shard 1/2 --output json=1.json
      greengate run --shard 2/2 --output json=2.json
      greengate combine 1.json 2.json
    """
    verdict = shards.combine(list(map(_read, files)))
    output.show(verdict, form or "text", show_known=show_known, outputs=outputs)
    github_job.publish(verdict, outputs)
    return verdict.status.exit_code


def _read(path: Path) -> Verdict:
    try:
        return json.parse(decode(path.read_bytes()))
    except (OSError, ValueError, RecursionError) as error:
        why = error.strerror if isinstance(error, OSError) else str(error).partition("\n")[0]
        raise CannotJudgeError(
            f"{path} is not a shard's result: {why}.",
            "Run that shard with `--output json=FILE`, and pass the file.",
        ) from None
