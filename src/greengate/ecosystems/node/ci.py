"""What `greengate init --ci` writes."""

import re
from collections.abc import Iterable, Iterator

from greengate.detect.ci_setup import CiSetUp, Subject, pinned_in, usual_install

_LOCKFILES = ("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb")
_FIRST_WITHOUT_COREPACK = 25


def _pinned(subject: Subject) -> str | None:
    volta = re.search(r'"volta"\s*:\s*\{[^}]*"node"\s*:\s*"([\d.]+)"', subject.text("package.json"))
    return volta[1] if volta else pinned_in(".nvmrc", ".node-version", tools=("node", "nodejs"))(subject)


def _prepare(subject: Subject, version: str) -> Iterator[str]:
    manager = subject.project.package_manager
    is_named = re.search(r'"packageManager"\s*:', subject.text("package.json"))
    if manager == "bun":
        yield "npm install --global bun"
    elif manager == "pnpm" and not is_named:  # corepack would take the latest, whatever Node it needs.
        yield f"npm install --global pnpm@{subject.pin('pnpm') or _pnpm_of(subject.text('pnpm-lock.yaml'))}"
    elif manager in ("pnpm", "yarn"):
        if int(version.partition(".")[0]) >= _FIRST_WITHOUT_COREPACK:
            yield "npm install --global --force corepack"  # Some images have links of their own to yarn.
        yield "corepack enable"


def _pnpm_of(lockfile: str) -> str:
    form = re.match(r"lockfileVersion: '?(\d+)", lockfile)
    return {"5": "7", "6": "8"}.get(form[1] if form else "", "10")


def _install(subject: Subject) -> Iterable[str]:
    is_locked = subject.project.package_manager == "npm" and subject.has("package-lock.json")
    return ["npm ci"] if is_locked else usual_install(subject)


def _brings(subject: Subject, program: str) -> bool:
    package = {"tsc": "typescript", "biome": "@biomejs/biome"}.get(program, program)
    return program == "node" or package in subject.text(*_LOCKFILES) + subject.text("package.json")


SET_UP = CiSetUp(
    version="22",
    version_pattern=r"\d+",
    pinned=_pinned,
    image="node:{}",
    github="actions/setup-node@v7",
    inputs=lambda version: {"node-version": version},
    azure="NodeTool@0",
    travis="nvm install {}",
    prepare=_prepare,
    install=_install,
    installs_alone=lambda subject: subject.has(*_LOCKFILES),
    brings=_brings,
)
