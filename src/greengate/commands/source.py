"""Where other machines get greengate from. Its name on PyPI is someone else's, so this is a git address."""

from __future__ import annotations

import json
import re
from importlib import metadata
from pathlib import Path

from greengate import __version__
from greengate.errors import GreengateError
from greengate.repo.gitpython import open_repository
from greengate.values import frozen

#: The project's public address, once it has one, in any form that `--source` takes.
PUBLIC: str | None = None
_GITHUB = "https://github.com/"


@frozen
class Source:
    #: A URL or an absolute path that git can clone.
    address: str
    ref: str

    @property
    def requirement(self) -> str:
        """What pip installs."""
        if Path(self.address).is_absolute():
            url = Path(self.address).as_uri()
        else:
            url = self.address if "://" in self.address else f"ssh://{self.address.replace(':', '/', 1)}"
        return f"git+{url}@{self.ref}"

    @property
    def action(self) -> str:
        """What a workflow `uses`."""
        match = re.search(r"github\.com[/:]([^/]+/[^/]+?)(?:\.git)?/?$", self.address)
        if not match:
            raise GreengateError(
                f"GitHub takes an action only from its own repositories, and {self.address} is not one.",
                "Give `--source OWNER/REPO@REF`.",
            )
        return f"{match[1]}@{self.ref}"


#: What the templates hold until a source is known. No GitHub account can have this name.
PLACEHOLDER = Source(f"{_GITHUB}YOUR_ORG/greengate", "VERSION")


def source_of(given: str | None) -> Source | None:
    """The one that was given, or else the public one, or else the one that this copy was installed from."""
    named = given or PUBLIC
    return _parsed(named) if named else _installed_from()


def _parsed(given: str) -> Source:
    address, _, ref = given.removeprefix("git+").rpartition("@")
    if "/" not in address.split("://")[-1] and not (address and Path(address).is_dir()):
        address, ref = given.removeprefix("git+"), ""  # No ref; any `@` follows a user's name.
    if (Path(address) / ".git").exists():
        head = open_repository(Path(address)).head
        address, ref = str(Path(address).resolve()), ref or (head and head.commit) or ""
    elif re.fullmatch(r"\w[\w-]*/[\w.-]+", address):
        address = _GITHUB + address
    elif not re.fullmatch(r"(?:\w+://(?:[\w.-]+@)?|[\w.-]+@[\w.-]+:)[\w.:/~%+-]+", address):
        address = ""
    if not address or not re.fullmatch(r"[\w./+-]*", ref):
        raise GreengateError(
            "--source names no git repository, or holds a password.",
            "Write OWNER/REPO@REF, a git URL with @REF, or the path of a clone.",
        )
    return Source(address, ref or f"v{__version__}")


def _installed_from() -> Source | None:
    try:
        origin = json.loads(metadata.distribution("greengate-hooks").read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        return None
    commit, url = origin.get("vcs_info", {}).get("commit_id"), origin.get("url", "")
    return Source(url, commit) if commit and not url.startswith("file:") else None
