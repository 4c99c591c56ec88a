"""What the installers share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from greengate.errors import GreengateError
from greengate.repo.gitpython import open_repository
from greengate.repo.repository import Repository


def current_repository() -> Repository:
    repository = open_repository(Path())
    if not repository.versioned:
        raise GreengateError(
            f"{repository.root} is not in a git repository.", "Go to one, or run `git init` first."
        )
    return repository


@contextmanager
def changing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GreengateError(
            f"Cannot change {error.filename or path}: {error.strerror}.",
            "Fix that path or its permissions, and run again.",
        ) from None
