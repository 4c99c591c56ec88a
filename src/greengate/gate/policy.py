"""A tree's settings and checks. Both are cached, so that a usual run imports neither pydantic nor detection."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping, Sequence

from greengate import secrets
from greengate.config import layers
from greengate.config.layers import Layer
from greengate.config.settings import Settings
from greengate.errors import GreengateError
from greengate.gate.request import Policy
from greengate.model import Profile
from greengate.repo import snapshot
from greengate.repo.repository import Repository
from greengate.repo.tree import LINK, Tree
from greengate.run.select import selects
from greengate.run.siblings import with_siblings
from greengate.store import cache, places, preferences
from greengate.values import field, frozen, replace

PRIVATE = "this repository's private settings"
_MOST_VARIANTS = 4


def current_policy(repository: Repository) -> Policy:
    """The work tree's."""
    return policy_of(repository, repository.tree(snapshot.take(repository).tree))


def policy_of(repository: Repository, tree: Tree) -> Policy:
    settings = settings_of(repository, tree)
    return Policy(settings, profile_of(tree, settings), preferences.grants(repository.common_dir))


def with_named(policy: Policy, names: Collection[str]) -> Policy:
    """With the manual hooks that `--only` names among its checks."""
    profile = policy.profile
    named = [each for each in profile.manual if selects(names, each.id) and each not in profile.checks]
    return replace(policy, profile=replace(profile, checks=(*profile.checks, *named))) if named else policy


def settings_of(repository: Repository, tree: Tree) -> Settings:
    return validated(layers_of(repository, tree))


def layers_of(
    repository: Repository, tree: Tree, own: tuple[list[Layer], list[Layer]] | None = None
) -> list[Layer]:
    """Where its settings come from, the weakest first. `own` stands for the user's file and private settings."""
    names = {name.lower(): name for name in os.listdir(repository.root)}

    def read(name: str) -> bytes | None:
        name = name if name in tree.paths else names.get(name, name)
        if name in tree.paths:
            return tree.read(name)
        local = repository.root / name  # A file that git ignores is in no tree, and holds for all.
        return local.read_bytes() if local.is_file() and repository.ignored_among([name]) else None

    everywhere, private = own or (
        user_layers(),
        layers.dotted_layer(PRIVATE, preferences.settings(repository.common_dir)),
    )
    return [*everywhere, *layers.project_layers(read), *private, *layers.environment_layers(os.environ)]


def user_layers() -> list[Layer]:
    path = places.user_config()
    try:
        return [Layer(str(path), "toml", path.read_bytes())]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise GreengateError(f"{path} cannot be read: {error.strerror}.", "Fix its permissions.") from None


def validated(given: Sequence[Layer]) -> Settings:
    key = cache.digest([(layer.form, layer.content) for layer in given])
    settings = cache.load("detection", key, Settings) if given else Settings()
    if settings is None:
        from greengate.config import validation

        settings = validation.validate(given)
        _keep(key, settings)
    return settings


def _keep(key: str, value: object) -> None:
    """A project with a secret in a command is read anew by every run."""
    if not secrets.find(repr(value)):
        cache.save("detection", key, value)


@frozen
class _Detected:
    """Profiles of trees with the same paths, each with the blobs that detection read for it."""

    variants: tuple[tuple[Mapping[str, str | None], Profile], ...] = ()


@frozen
class _Watched:
    tree: Tree
    seen: dict[str, str | None] = field(default_factory=dict)

    @property
    def paths(self) -> Collection[str]:
        return self.tree.paths

    def size(self, path: str) -> int:
        return self.tree.size(self._noted(path))

    def read(self, path: str) -> bytes | None:
        return self.tree.read(self._noted(path))

    def _noted(self, path: str) -> str:
        for each in (path, self.tree.resolve(path)):
            self.seen[each] = self.tree.entries.get(each)
        return path


def profile_of(tree: Tree, settings: Settings) -> Profile:
    return with_siblings(_detected(tree, settings), tree)


def _detected(tree: Tree, settings: Settings) -> Profile:
    layout = tree.digest("layout", lambda path, entry: f"{entry} {path}" if entry.startswith(LINK) else path)
    key = cache.digest(layout, settings.ignore, settings.detect, settings.checks)
    earlier = cache.load("detection", key, _Detected) or _Detected()
    for seen, profile in earlier.variants:
        if all(tree.entries.get(path) == entry for path, entry in seen.items()):
            return profile
    files = _Watched(tree)
    profile = _detect(files, settings)
    _keep(key, _Detected(((files.seen, profile), *earlier.variants)[:_MOST_VARIANTS]))
    return profile


def _detect(files: _Watched, settings: Settings) -> Profile:
    from greengate.detect.configured import configure
    from greengate.detect.repository import detect
    from greengate.run.indirect import with_indirect_inputs

    profile = detect(files, settings.ignore)
    if not settings.detect:
        profile = replace(profile, checks=(), problems=(), not_run=(), manual=())
    if settings.checks:
        profile = configure(profile, settings.checks, files)
    links = {path: files.tree.resolve(path) for path in files.tree.with_mode(LINK)}
    return with_indirect_inputs(profile, files, links)
