"""Terraform and OpenTofu. Each folder is a module; one that another calls is validated through that one."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect import disk, leaks
from greengate.detect.ecosystem import Ecosystem, Environment, Found
from greengate.detect.folder import Folder
from greengate.model import Check, Project
from greengate.values import replace

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_MODULES = ("*.tf", "*.tofu")
_LOCAL = r'(?m)^[ \t]*+source\s*+=\s*+"(\.\.?/[^"]*)"'


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    manifest, text = folder.first("main.tf", *_MODULES) or dir, _text(survey, dir)
    program = "tofu" if _uses_tofu(folder) else "terraform"
    version = re.search(r'required_version\s*+=\s*+"([^"]+)"', text)
    providers = dict.fromkeys(re.findall(r'source\s*+=\s*+"[\w-]+/([\w-]+)"', text))
    project = Project(
        dir,
        "terraform",
        depends_on=_calls(survey, dir),
        commands={
            "install": f"{program} init -backend=false",
            "lock": f"{program} init -backend=false -upgrade",
        },
        facts={"stack": ("OpenTofu" if program == "tofu" else "Terraform", *providers)},
        runtimes={program: version[1]} if version else {},
    )
    is_top = dir == "." or not survey.nearest(globs.parent(dir), *_MODULES)
    checks = [*_tflint(folder), *(folder.checks_on_files(f"{program}-fmt", manifest) if is_top else ())]
    if dir not in survey.remember(_called, lambda: _called(survey)):
        checks.insert(0, folder.fixed_check(f"{program}-validate", manifest))
    return Found(project, tuple(checks))


def _text(survey: Survey, dir: str) -> str:
    return "\n".join(map(survey.text, survey.within(dir, *_MODULES)))


def _calls(survey: Survey, dir: str) -> tuple[str, ...]:
    named = (globs.join(dir, source) for source in re.findall(_LOCAL, _text(survey, dir)))
    return tuple(dict.fromkeys(filter(survey.is_folder, named)))


def _called(survey: Survey) -> set[str]:
    """A wrapper in a folder below a module does not stand for it."""
    callers = survey.folders_with(*_MODULES)
    return {each for dir in callers for each in _calls(survey, dir) if not globs.is_under(dir, each)}


def _uses_tofu(folder: Folder) -> bool:
    survey, top = folder.survey, Folder(folder.survey, ".")
    locked = "opentofu" in survey.text(survey.nearest(folder.dir, ".terraform.lock.hcl"))
    run = survey.remember(_uses_tofu, lambda: top.mentions("^tofu$") and not top.mentions("^terraform$"))
    return bool(locked or run or survey.nearest(folder.dir, ".opentofu-version", "*.tofu"))


def _tflint(folder: Folder) -> list[Check]:
    """It reads one folder, and looks for its settings there alone."""
    settings = folder.survey.nearest(folder.dir, ".tflint.hcl")
    elsewhere = settings and globs.parent(settings) != folder.dir
    options = [f"--config={globs.relative(settings, folder.dir)}"] if settings and elsewhere else []
    if own := folder.checks("tflint", settings, options=options):
        return own
    above = (Folder(folder.survey, each).checks("tflint") for each in globs.ancestors(folder.dir)[1:])
    # A hook runs it in each folder that changed, with the same rules.
    return [
        replace(
            check,
            dir=folder.dir,
            argv=("tflint", *(w for w in check.argv if re.match(r"--(only|\w+-rule)=", w))),
        )
        for check in next(filter(None, above), [])[:1]
    ]


def declared(_path: str, text: str) -> object:
    blocks = re.findall(r"required_providers\s*+\{((?:[^{}]|\{[^{}]*+\})*+)\}", text)
    return sorted(
        [value] for each in blocks for value in re.findall(r'\b(?:source|version)\s*+=\s*+"([^"]+)"', each)
    )


def environment(root: Path, dir: str, variables: Mapping[str, str]) -> Environment:
    data = root / dir / variables.get("TF_DATA_DIR", ".terraform")
    providers = sorted(path.relative_to(data).as_posix() for path in data.glob("providers/*/*/*/*"))
    files = (path for pattern in _MODULES for path in (root / dir).glob(pattern))
    needs = r'(?m)^[ \t]*+(?:module "|(?:resource|data) "(?!terraform_))'
    return Environment(
        marker="\n".join([leaks.content_marker(data / "modules/modules.json"), *providers]),
        uninstalled=not data.is_dir() and any(re.search(needs, disk.text_of(path)) for path in files),
    )


ECOSYSTEM = Ecosystem(
    name="terraform",
    manifests=_MODULES,
    detect=detect,
    replaces=lambda _survey, outer, inner: inner.tool == "tflint" and "--recursive" in outer.argv,
    lockfiles=(".terraform.lock.hcl",),
    declared=declared,
    environment=environment,
    installed=(".terraform",),
    # State holds secrets, and no check reads it.
    caches=("*.tfstate", "*.tfstate.*", "*.tfplan", ".terragrunt-cache"),
    stamps=(".terraform.lock.hcl", "*.tfvars", "*override.tf"),
    audit=leaks.manifest_audit(*_MODULES, local=(".terraform/modules/modules.json",)),
)
