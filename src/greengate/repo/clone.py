"""A CI job's clone, and fetching what it lacks. Nothing else of ours uses the network; no ref is moved."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from greengate.repo import history
from greengate.repo.git import Git
from greengate.repo.repository import Repository
from greengate.store import cache, places
from greengate.values import replace

#: The commits that each further fetch adds. The last is git's own number for "all".
_STEPS = (1, 16, 128, 1024, 2**31 - 1)
_QUIET = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--refmap=")


def trust_checkout(folder: Path) -> None:
    """Let our git work in this checkout whoever owns it: a container job runs as another user."""
    real = folder.resolve()
    root = next((each for each in (real, *real.parents) if (each / ".git").exists()), real)
    count = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    os.environ[f"GIT_CONFIG_KEY_{count}"] = "safe.directory"
    os.environ[f"GIT_CONFIG_VALUE_{count}"] = root.as_posix()
    os.environ["GIT_CONFIG_COUNT"] = str(count + 1)
    git = Git(root)
    if (root / ".git").exists() and b"safe.directory" in git.attempt("rev-parse", "--git-dir").stderr:
        _trust_in_a_file(git, root)


def _trust_in_a_file(git: Git, root: Path) -> None:
    """git before 2.38 reads `safe.directory` only from files, so one of ours includes the user's."""
    home = Path(os.path.expanduser("~"))
    usual = (Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "git/config"), home / ".gitconfig")
    users = [Path(named).absolute()] if (named := os.environ.get("GIT_CONFIG_GLOBAL")) else usual
    settings = [*(("include.path", each.as_posix()) for each in users), ("safe.directory", root.as_posix())]
    path = places.cache("trust") / cache.digest(settings)[:24]
    draft = path.with_suffix(f".{os.getpid()}")
    for key, value in settings:
        git.run("config", "--file", str(draft), "--add", key, value)
    os.replace(draft, path)
    os.environ["GIT_CONFIG_GLOBAL"] = str(path)


@dataclass
class Clone:
    repository: Repository
    #: What git said of the last fetch that failed.
    trouble: str = ""

    @cached_property
    def remote(self) -> str | None:
        remotes = self.repository.plain_git.line("remote").split()
        return "origin" if "origin" in remotes else next(iter(remotes), None)

    def default_branch(self, *, ask_remote: bool = True) -> str | None:
        git, prefix = self.repository.plain_git, f"refs/remotes/{self.remote}/"
        if noted := git.maybe("symbolic-ref", "-q", f"{prefix}HEAD"):
            return noted.removeprefix(prefix)
        if ask_remote and self.remote:
            words = (git.maybe("ls-remote", "--symref", "--", self.remote, "HEAD") or "").split()
            if words[:1] == ["ref:"]:
                return words[1].removeprefix("refs/heads/")
        usual = ((name, place + name) for place in (prefix, "refs/heads/") for name in ("main", "master"))
        return next((name for name, ref in usual if history.commit_of(self.repository, ref)), None)

    def branch(self, name: str, *, refresh: bool = False) -> str | None:
        """The commit at a branch of the remote."""
        noted = history.commit_of(self.repository, f"refs/remotes/{self.remote}/{name}")
        fetched = self._fetch_commit(f"refs/heads/{name}") if refresh or not noted else None
        return fetched or noted or history.commit_of(self.repository, f"refs/heads/{name}")

    def existing(self, names: Sequence[str]) -> list[str]:
        """Those of these branches that the remote has, or had when it was last fetched."""
        git, prefix = self.repository.plain_git, f"refs/remotes/{self.remote}/"
        refs = git.line("for-each-ref", "--format=%(refname)", prefix).split()
        if self.remote:
            refs += (git.maybe("ls-remote", "--heads", "--", self.remote, *names) or "").split()
        return [name for name in names if prefix + name in refs or f"refs/heads/{name}" in refs]

    def noted_without(self, commit: str) -> dict[str, str]:
        """The tip of each remote branch that the clone has, and that lacks this commit."""
        asked = ("--format=%(refname:lstrip=3) %(objectname)", f"--no-contains={commit}")
        listed = self.repository.plain_git.line("for-each-ref", *asked, f"refs/remotes/{self.remote}/")
        return {name: tip for name, _, tip in (line.rpartition(" ") for line in listed.splitlines())}

    def commit(self, ref: str) -> str | None:
        """The commit that an id, a ref or an expression such as `HEAD~2` names."""
        if "~" in ref or "^" in ref:
            steps = iter(_STEPS)
            while not (found := history.commit_of(self.repository, ref)) and self._deepen(next(steps, 0)):
                pass
            return found
        return (
            history.commit_of(self.repository, ref)
            or history.commit_of(self.repository, f"refs/remotes/{self.remote}/{ref}")
            or self._fetch_commit(ref.removeprefix("refs/remotes/").removeprefix(f"{self.remote}/"))
        )

    def merge_base(self, commit: str, head: str) -> str | None:
        steps = iter(_STEPS)
        while True:
            found = history.common_ancestor(self.repository, commit, head)
            sure = found and (found in (commit, head) or not self._is_cut_among(commit, head, f"^{found}"))
            if sure or not self._deepen(next(steps, 0)):
                return found

    def fetch_change(self, head: str, bases: Sequence[str]) -> None:
        """Bring the commits after these bases, which are searched for secrets, and the files of both."""
        steps, change = iter(_STEPS), (head, *(f"^{base}" for base in bases))
        while self._is_cut_among(*change) and self._deepen(next(steps, 0)):
            pass
        git = self.repository.plain_git
        if not git.maybe("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"):
            return
        for _ in ("trees", "blobs"):
            # A partial clone does without what its checkout leaves out.
            wanted = self._missing(*change) | self._missing("--no-walk", *bases)
            if missing := wanted - self._missing("--no-walk", "HEAD"):
                options = ("--no-write-fetch-head", "--filter=blob:none", "--stdin")
                self._fetch(options, wanted_on_stdin=sorted(missing))

    def _missing(self, *commits: str) -> set[str]:
        asked = ("rev-list", "--objects", "--no-object-names", "--missing=print", *commits, "--")
        return {line[1:] for line in self.repository.plain_git.line(*asked).split() if line.startswith("?")}

    def _cuts(self) -> list[str]:
        """The commits whose parents a shallow clone lacks."""
        path = self.repository.common_dir / "shallow"
        return path.read_text(encoding="ascii").split() if path.exists() else []

    def _is_cut_among(self, *commits: str) -> bool:
        """Whether history is missing from this range, as `git rev-list` reads it."""
        cuts = set(self._cuts())
        return bool(cuts) and not cuts.isdisjoint(
            self.repository.plain_git.line("rev-list", *commits, "--").split()
        )

    def _deepen(self, commits: int) -> bool:
        cuts = self._cuts()
        if not (commits and cuts):
            return False
        # The cuts are on the remote, which a merge that the job made itself is not.
        return self._fetch(("--unshallow" if commits == _STEPS[-1] else f"--deepen={commits}",), *cuts)

    def _fetch_commit(self, wanted: str) -> str | None:
        if ":" in wanted or "*" in wanted:  # git would read it as a refspec, and write a ref.
            return None
        fetched = self._fetch(("--depth=1",) if self._cuts() else (), wanted)
        return history.commit_of(self.repository, "FETCH_HEAD") if fetched else None

    def _fetch(
        self, options: tuple[str, ...], *wanted: str, wanted_on_stdin: list[str] | None = None
    ) -> bool:
        if not self.remote:
            self.trouble = "this clone has no remote"
            return False
        git = self.repository.plain_git
        if wanted_on_stdin:  # Told which commits we have, the remote would leave their files out.
            git = replace(git, settings=("fetch.negotiationAlgorithm=noop",))
        stdin = "".join(f"{each}\n" for each in wanted_on_stdin or ()).encode()
        done = git.attempt("fetch", *_QUIET, *options, "--", self.remote, *wanted, stdin=stdin)
        if done.returncode:
            self.trouble = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        return not done.returncode
