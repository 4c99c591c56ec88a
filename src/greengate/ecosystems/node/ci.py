"""What `greengate init --ci` writes."""

from collections.abc import Collection, Iterable

from greengate.detect.ci_setup import CiSetUp, has, usual_install
from greengate.model import Profile, Project

_MANAGERS = {"pnpm": ["corepack enable"], "yarn": ["corepack enable"], "bun": ["npm install --global bun"]}
_LOCKFILES = ("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb")


def _install(project: Project, profile: Profile, paths: Collection[str]) -> Iterable[str]:
    is_locked = project.package_manager == "npm" and has(project, paths, "package-lock.json")
    return ["npm ci"] if is_locked else usual_install(project, profile, paths)


SET_UP = CiSetUp(
    version="22",
    version_pattern=r"\d+",
    image="node:{}",
    github=("actions/setup-node@v4", "{}"),
    azure="NodeTool@0",
    travis="nvm install {}",
    prepare=lambda project: _MANAGERS.get(project.package_manager or "", ()),
    install=_install,
    installs_alone=lambda project, paths: has(project, paths, *_LOCKFILES),
)
