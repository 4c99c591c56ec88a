"""The mirror that hooks run in, and the files that they are given."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from greengate import globs
from greengate.baseline.context import RunContext
from greengate.hooks.installing import SYSTEM_LANGUAGES, Installed
from greengate.hooks.running import Place
from greengate.mirror.copies import TooLargeError
from greengate.mirror.mirror import Mirror
from greengate.model import Check, Hook, Profile
from greengate.run.bind import Binding, bind
from greengate.run.variables import user_variables
from greengate.store import places
from greengate.values import replace


def files_for(hook: Hook, paths: Sequence[str], profile: Profile) -> list[str]:
    """Those in its configuration's folder, less the nested projects that keep their files to themselves."""
    folder = globs.parent(hook.file)
    nested = {each for check in profile.checks if (each := check.hook_config) and each.file != hook.file}
    orphans = {globs.parent(each.file) for each in nested if json.loads(each.defaults).get("orphan")}
    below = [each for each in orphans if globs.is_under(each, folder)]
    return [
        path
        for path in paths
        if globs.is_under(path, folder) and not any(globs.is_under(path, each) for each in below)
    ]


def needs_dependencies(hook: Hook, installed: Installed, files: Sequence[str]) -> bool:
    """Whether it may use the project's installed dependencies. Node tools load their plugins from those."""
    if installed.language not in (*SYSTEM_LANGUAGES, "node"):
        return False
    entry = json.loads(hook.entry)
    if hook.repo != "local" or entry.get("always_run") or not isinstance(entry.get("files"), str):
        return True
    try:
        return any(re.search(entry["files"], globs.relative(path, globs.parent(hook.file))) for path in files)
    except re.error:
        return True


def project_binding(check: Check, profile: Profile, root: Path) -> Binding:
    """The environment of the projects around a hook."""
    return bind(replace(check, shell=True, configured=True), profile, root)


def place_in(mirror: Mirror, binding: Binding | None) -> Place:
    """With a binding, the project's dependencies are copied. Raises TooLargeError if they cannot be."""
    variables: Mapping[str, str] = mirror.workdir(binding).variables if binding else user_variables()
    if exposed := mirror.exposed_to(lambda _: True):
        raise TooLargeError(f"{exposed}, too much to copy. Without a copy a hook could change your files")
    return Place(mirror, variables)


@contextmanager
def fresh(
    context: RunContext, name: str, tree_id: str, head: str | None, binding: Binding | None
) -> Iterator[Place]:
    """A clean mirror, with HEAD at `head` and the tree staged."""
    repository, tree = context.repository, context.repository.tree(tree_id)
    try:
        with context.mirrors.use(
            "hooks",
            None,
            lambda slot: Mirror(slot, repository, tree, head, context.ignored, lambda _: binding is not None),
            slow=False,
            waiting=lambda: context.explain_wait(name, "waiting for another greengate run"),
        ) as mirror:
            place = place_in(mirror, binding)
            if binding and tree_id != context.snapshot.tree:
                from greengate.mirror import audit

                placed = mirror.workdir(binding)
                place = replace(
                    place, doubt=audit.leak(binding, placed, tree, repository.root, context.ignored.lenders)
                )
            yield place
    except OSError as error:
        raise places.unwritable(repository.cache_dir, error) from None
