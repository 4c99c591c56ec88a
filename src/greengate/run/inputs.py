"""Which files a check reads: what starts it, and what its result is keyed on."""

from __future__ import annotations

from functools import cached_property

from greengate import globs, tools
from greengate.model import Check, Profile
from greengate.repo.tree import LINK, SUBMODULE, Tree
from greengate.run.bind import ecosystems_of, projects_of
from greengate.store import cache
from greengate.tools.commandline import split

#: These decide which files a tool sees, or which runtime it gets.
_ANY_TOOLS_CONFIGS = (
    ".gitignore",
    ".ignore",
    ".gitattributes",
    ".editorconfig",
    ".tool-versions",
    "mise.toml",
)


class Inputs:
    def __init__(self, check: Check, profile: Profile) -> None:
        self.check = check
        self._profile = profile
        self._tool = tools.find(check.tool) if check.tool else None
        self._near: dict[str, bool] = {}

    @cached_property
    def is_rule_file(self) -> globs.Matcher:
        """Whether a file's name is that of one of the tool's own settings."""
        return globs.named(self._tool.configs if self._tool else ())

    @cached_property
    def _config_name(self) -> globs.Matcher:
        names = [*_ANY_TOOLS_CONFIGS, *(self._tool.configs if self._tool else ())]
        for ecosystem in ecosystems_of(self.check, self._profile):
            names += [*ecosystem.lockfiles, *ecosystem.declares]
            names += [name for name in ecosystem.manifests if not name.startswith("*")]
        return globs.named(tuple(names))

    @cached_property
    def _source_name(self) -> globs.Matcher:
        return globs.named(self._tool.sources if self._tool and self._tool.sources else ("*",))

    @cached_property
    def _named(self) -> frozenset[str]:
        """The paths that its command may name, such as a configuration under another name."""
        words = (word.rpartition("=")[2] for word in self.check.argv[1:])
        return frozenset(globs.join(self.check.dir, word) for word in words if word)

    @cached_property
    def _ecosystems_at(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for project in self._profile.projects:
            found.setdefault(project.dir, set()).add(project.ecosystem)
        return found

    def _is_near(self, path: str) -> bool:
        """Anywhere but in a project that the check's own does not depend on."""
        if self.check.dir == ".":
            return True
        folder = globs.parent(path)
        if folder not in self._near:
            owner = next((above for above in globs.ancestors(folder) if above in self._ecosystems_at), None)
            self._near[folder] = (
                owner is None
                or any(
                    globs.is_under(folder, own)
                    for own in (self.check.dir, *self.check.reads, *self.check.siblings)
                )
                or (
                    globs.is_under(self.check.dir, owner)
                    and self.check.ecosystem in self._ecosystems_at[owner]
                )
            )
        return self._near[folder]

    @cached_property
    def _included(self) -> frozenset[str]:
        projects = () if self.check.per_file else projects_of(self.check, self._profile)
        return frozenset(self.check.includes).union(*(each.dependency_files for each in projects))

    def is_config(self, path: str) -> bool:
        if path in self._included:
            return True
        if self._config_name(path):
            return self._is_near(path) or globs.is_under(self.check.dir, globs.parent(path))
        return path in self._named and not (self._source_name(path) and path in self._targets)

    @cached_property
    def _targets(self) -> frozenset[str]:
        words = split(self._tool, self.check.argv).targets if self._tool else self.check.argv
        return frozenset(globs.join(self.check.dir, word) for word in words)

    def is_source(self, path: str) -> bool:
        near = globs.is_under(path, self.check.dir) if self.check.per_file else self._is_near(path)
        return near and (self._source_name(path) or path in self.check.covers)

    def is_covered(self, path: str) -> bool:
        """Whether it is among all the files that the check's `{files}` can stand for."""
        if not self.check.covers:
            unknown = self.check.configured and self._tool is None and not self.check.paths
            return globs.is_under(path, self.check.dir) if unknown else self.is_started_by(path)
        return self.is_source(path) and any(globs.is_under(path, place) for place in self.check.covers)

    def reads(self, path: str) -> bool:
        """Whether the file can change the check's result."""
        if self._tool is None:
            return self.check.configured or self._is_near(path) or self.is_config(path)
        closed = self._tool.closed and self._tool.sources
        return (self.is_source(path) if closed else self._is_near(path)) or self.is_config(path)

    def may_read_in(self, folder: str) -> bool:
        return self._is_near(f"{folder}/")

    def is_started_by(self, path: str, *, holds_any: bool = False) -> bool:
        """`holds_any` is for a link or a submodule, behind which files of any kind may lie."""
        if self.check.paths:
            return holds_any or globs.gitignore(self.check.paths)(path)
        if holds_any or self._tool is None:
            return self._is_near(path) or self.is_config(path)
        return self.reads(path)

    def is_checked(self, path: str) -> bool:
        """Whether the file is of a kind that its tool is known to check."""
        return bool(self._tool and self._tool.sources) and self.is_source(path)

    def digest(self, tree: Tree) -> str:
        """Changes with any file that it reads."""
        if self._tool is None and self.check.configured:
            return tree.id

        def taken(path: str, entry: str) -> str | None:
            # A link or a submodule may hold files of any kind.
            return f"{entry} {path}" if entry.startswith((LINK, SUBMODULE)) or self.reads(path) else None

        return tree.digest(f"reads {self._identity}", taken)

    def rules_digest(self, tree: Tree) -> str:
        """Changes with all but the content of the sources, for a tool that checks each file alone."""
        layout = bool(self._tool and self._tool.sees_layout)

        def taken(path: str, entry: str) -> str | None:
            if self.is_config(path):
                return f"{entry} {path}"
            return path if layout and self.is_source(path) else None

        return tree.digest(f"rules {self._identity}", taken)

    @cached_property
    def _identity(self) -> str:
        return cache.digest(
            self.check, [(each.dir, each.ecosystem, each.dependency_files) for each in self._profile.projects]
        )
