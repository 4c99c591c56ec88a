"""The hooks of pre-commit and prek, read from their configuration alone. Nothing is fetched."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator

from greengate import globs
from greengate.detect.manifest import Table
from greengate.detect.survey import Survey, remembered
from greengate.model import Hook

#: In the order that prek looks for them.
CONFIGS = ("prek.toml", ".pre-commit-config.yaml", ".pre-commit-config.yml")
_OLD_STAGES = {"commit": "pre-commit", "push": "pre-push", "merge-commit": "pre-merge-commit"}
_CHECKING_STAGES = frozenset({"pre-commit", "pre-merge-commit", "pre-push", "commit-msg"})
#: Well-known hooks whose own manifest sets their stages.
_PUBLISHED_STAGES = {
    **dict.fromkeys(("commitizen", "commitlint", "conventional-pre-commit", "gitlint"), ("commit-msg",)),
    "commitizen-branch": ("pre-push",),
}
_ASKS_FOR_BRANCH = r"\bgit (?:branch|symbolic-ref)\b|--abbrev-ref"
#: Top-level keys that say nothing about how one hook runs.
_NOT_DEFAULTS = ("repos", "ci", "fail_fast", "default_install_hook_types", "update", "auto_update")
#: Characters. YAML's aliases let a small file stand for a huge one.
_MAX_ENTRY = 200_000


def configurations(survey: Survey) -> list[str]:
    """The root's and, as in a prek workspace, the nested ones."""
    ignores = {globs.parent(path): survey.text(path) for path in survey.under(".", ".prekignore")}

    def is_ignored(folder: str) -> bool:
        return any(
            globs.gitignore(tuple(ignores[above].splitlines()))(f"{globs.relative(folder, above)}/")
            for above in globs.ancestors(folder)[1:]
            if above in ignores
        )

    folders = (folder for folder in survey.folders_with(*CONFIGS) if not is_ignored(folder))
    return [path for folder in folders if (path := survey.first(folder, *CONFIGS))]


@remembered
def hooks_in(survey: Survey, path: str) -> tuple[Hook, ...]:
    """A configuration's hooks in their order, less greengate's own."""
    try:
        return tuple(_read(survey, path))
    except ValueError as error:
        survey.complain(path, str(error))
        return ()


def current_stages(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(_OLD_STAGES.get(name, name) for name in names)


def is_a_check(hook: Hook) -> bool:
    """False for a hook that runs only by hand, or when it is too late to stop anything."""
    return not hook.stages or not _CHECKING_STAGES.isdisjoint(hook.stages)


def is_manual(hook: Hook) -> bool:
    return "manual" in hook.stages and not is_a_check(hook)


def pinned_version(survey: Survey, hook: Hook, program: str) -> str | None:
    """The version of a tool that a hook installs, where its configuration shows that."""
    name = re.escape(program)
    for dependency in Table(json.loads(hook.entry)).texts("additional_dependencies"):
        if pin := re.fullmatch(rf"(?:@[\w-]+/)?{name}(?:\[.*\])? ?(?:==|@) ?v?(\d[\w.]*)", dependency):
            return pin[1]
    # Only the tool's own repository and its mirrors are tagged with its versions.
    repository = hook.repo.lower().removesuffix("/").removesuffix(".git").rpartition("/")[2]
    if not re.fullmatch(rf"(?:mirrors-)?{name}(?:-pre-?commit(?:-mirror)?|-py|-python)?", repository):
        return None
    frozen = re.search(rf"{re.escape(hook.rev)}['\"]? +# *frozen: *(\S+)", survey.text(hook.file))
    version = re.fullmatch(r"v?(\d+(?:\.\d+)+\S*)", frozen[1] if frozen else hook.rev)
    return version[1] if version else None


def _read(survey: Survey, path: str) -> Iterator[Hook]:
    settings = survey.load(path, "toml 1.1" if path.endswith(".toml") else "typed-yaml").lenient()
    defaults = _as_json({key: settings.get(key) for key in settings if key not in _NOT_DEFAULTS})
    for repository in settings.tables("repos"):
        repo = repository.text("repo")
        for entry in repository.tables("hooks"):
            name, command = entry.text("id"), entry.text("entry")
            if not name:
                raise ValueError("a hook has no `id`")
            if re.match(r"greengate(?:-push|-commit-msg)?$", name) or re.search(
                r"(?:^|[ /])greengate(?: |$)", command
            ):
                continue
            published = () if repo == "local" else _PUBLISHED_STAGES.get(name, ())
            stages = entry.texts("stages") or published or settings.texts("default_stages")
            yield Hook(
                id=name,
                file=path,
                repo=repo,
                rev=repository.text("rev"),
                entry=_as_json(entry.data),
                defaults=defaults,
                stages=current_stages(stages),
                about_branch=_is_about_branch(entry),
            )


def _is_about_branch(entry: Table) -> bool:
    if entry.text("id") == "check-merge-conflict":
        return "--assume-in-merge" not in entry.texts("args")
    return "branch" in re.split(r"[-_]", entry.text("id")) or bool(
        re.search(_ASKS_FOR_BRANCH, entry.text("entry"))
    )


def _as_json(value: object) -> str:
    text = ""
    for piece in json.JSONEncoder(default=str, skipkeys=True).iterencode(value):
        text += piece
        if len(text) > _MAX_ENTRY:
            raise ValueError(f"a hook's settings are over {_MAX_ENTRY:,} characters")
    return text
