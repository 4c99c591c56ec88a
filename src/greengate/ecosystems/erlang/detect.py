"""Erlang under rebar3. The applications of a release are checked once, from its root."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect import disk, leaks
from greengate.detect.ecosystem import Ecosystem, Environment, Found, Runtime, Workdir
from greengate.detect.folder import Folder
from greengate.model import Check, Project

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_LIBRARIES = {"cowboy": "Cowboy", "proper": "PropEr", "meck": "meck"}


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    nested = dir != "." and survey.nearest(globs.parent(dir), "rebar.config", "mix.exs", "gleam.toml")
    sources = folder.find("*.erl")
    if nested or not sources or (folder.first("mix.exs") and folder.find("*.ex")):
        return None
    manifest, text = folder.path("rebar.config"), _terms(folder.text("rebar.config"))
    if text.strip() and not text.rstrip().endswith("."):
        survey.complain(manifest, "its last term does not end with a full stop")
        return None

    # Every task rewrites a lockfile that is out of date, or that another version of rebar3 wrote.
    writes = (".",) if folder.first("rebar.lock") else ()

    def task(name: str, evidence: str | None) -> list[Check]:
        return [folder.fixed_check(f"rebar3-{name}", evidence, writes=writes)] if evidence else []

    def wanted(name: str, key: str) -> str | None:
        return folder.mentions(rf"^{name},?$") or (manifest if re.search(rf"\{{\s*{key}\b", text) else None)

    suites = [path for path in sources if path.endswith("_SUITE.erl")]
    units = (path for path in sources if re.search(r"(?m)^\w+_test_?\(\) *->", folder.text(path)))
    unit = next((folder.path(path) for path in units), None)
    checks = (
        *task("dialyzer", wanted("dialyzer", "dialyzer")),
        *task("xref", wanted("xref", "xref_checks")),
        *task("eunit", unit),
        *task("ct", folder.path(suites[0]) if suites else None),
        *task("compile", manifest),
    )
    one = "rebar3 ct --suite=<file> --case=<name>" if suites else "rebar3 eunit --module=<module>"
    least = re.search(r'\{minimum_otp_vsn, *"R?(\d[\d.]*)', text)
    project = Project(
        dir,
        "erlang",
        "rebar3",
        commands={"install": "rebar3 as test compile", "lock": "rebar3 lock", "test one": one},
        facts={"stack": ("Erlang", *(label for name, label in _LIBRARIES.items() if name in text))},
        runtimes={"erl": f">={least[1]}"} if least else {},
    )
    return Found(project, checks)


def _terms(text: str) -> str:
    return re.sub(r'("[^"\n]*+")|%.*', r"\1", text)


def declared(_path: str, text: str) -> object:
    """The default profile's, which are the only ones that are locked. A tag is locked as its commit."""
    listed = re.search(r"(?ms)^\{deps,\s*+\[(.*?)(?:\]\s*+\}\s*+\.|\Z)", _terms(text))
    entries = re.sub(
        r"\{(?:git|git_subdir|hg|pkg)\b(?:[^{}]|\{[^{}]*+\})*+\}", "", listed[1] if listed else ""
    )
    return sorted(list(filter(None, each)) for each in re.findall(r'(\w++)(?:\s*+,\s*+"([^"]*+)")?', entries))


def _applications(workdir: Workdir) -> Iterator[Path]:
    """rebar3 goes by times, so it would take the work tree's modules for up to date."""
    build = workdir.root / workdir.dir / "_build"
    yield from build.glob("*/extras")
    for path in filter(globs.named(("*.app.src", "*.app")), workdir.files.paths):
        yield from build.glob(f"*/lib/{path.rpartition('/')[2].partition('.')[0]}")


def environment(root: Path, dir: str, variables: Mapping[str, str]) -> Environment:
    text, libraries = disk.text_of(root / dir / "rebar.lock"), root / dir / "_build/default/lib"
    names = re.findall(r'\{<<"(\w+)">>,\s*+\{(?:pkg|git|hg)', text)
    return Environment(
        marker=leaks.variables_marker(variables, ("REBAR_", "ERL_"), root),
        # An older rebar3 has no offline mode, and would fetch them.
        uninstalled=any(
            not ((libraries / name).exists() or (root / dir / "_checkouts" / name).exists()) for name in names
        ),
    )


ECOSYSTEM = Ecosystem(
    name="erlang",
    manifests=("rebar.config",),
    detect=detect,
    runtimes={
        "erl": Runtime(("-noshell", "-eval", 'io:format("~s", [erlang:system_info(otp_release)]), halt().'))
    },
    lockfiles=("rebar.lock",),
    declared=declared,
    environment=environment,
    installed=("_build", "_checkouts"),
    rebuilt=_applications,
    caches=("*.beam", "ebin", "logs", "*.crashdump", "erl_crash.dump"),
    stamps=("rebar.lock",),
    audit=leaks.manifest_audit("rebar.config", "rebar.config.script"),
)
