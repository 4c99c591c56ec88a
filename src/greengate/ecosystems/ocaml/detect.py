"""OCaml under Dune, which builds all the projects below a root as one."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect import leaks
from greengate.detect.ecosystem import Ecosystem, Environment, Found, Runtime
from greengate.detect.folder import Folder
from greengate.model import Project

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_LIBRARIES = {
    "lwt": "Lwt",
    "eio": "Eio",
    "dream": "Dream",
    "alcotest": "Alcotest",
    "ounit": "OUnit",
    "ppx_expect": "ppx_expect",
}
_TESTS = r"\(tests?\b|\(alias +runtest\)|\(name +runtest\)|\(inline_tests\b|\(cram\b|\(mdx\b"


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    if dir != "." and survey.nearest(globs.parent(dir), "dune-project"):
        return None
    manifest, text = folder.path("dune-project"), folder.text("dune-project")
    if not (language := re.search(r"\(lang dune (\d+\.\d+)\)", text)):
        survey.complain(manifest, "it has no `(lang dune …)`")
        return None
    rules = "\n".join(map(folder.text, folder.find("dune")))
    declarations = "\n".join([text, *map(survey.text, survey.within(dir, "*.opam"))])
    compiler = re.search(r'(?:\(ocaml\s++\(|"ocaml"\s*+\{)\s*+>=\s*+"?(\d[\d.]*\d)', declarations)
    project = Project(
        dir,
        "ocaml",
        "opam",
        commands={"install": "opam install . --deps-only --with-test", "test one": "dune runtest <folder>"},
        facts={
            "stack": (
                "OCaml",
                "Dune",
                *(label for name, label in _LIBRARIES.items() if re.search(rf"\b{name}", rules)),
            )
        },
        runtimes={"dune": f">={language[1]}", **({"ocaml": f">={compiler[1]}"} if compiler else {})},
    )
    # With no .ocamlformat, `@fmt` checks the `dune` files alone.
    styled = folder.first(".ocamlformat") or folder.runs("dune-fmt")
    tested = re.search(_TESTS, rules) or folder.find("*.t")
    wanted = {"dune-fmt": styled, "dune-test": manifest if tested else None, "dune-build": manifest}
    return Found(
        project, tuple(folder.fixed_check(tool, evidence) for tool, evidence in wanted.items() if evidence)
    )


def declared(path: str, text: str) -> object:
    listed = re.search(r"(?m)^depends: *\[([^\]]*+)", text)
    return sorted(listed[1].split()) if listed else None


def environment(root: Path, dir: str, variables: Mapping[str, str]) -> Environment:
    home = root / dir
    switch = home / "_opam"
    # With a lock folder, Dune itself fetches and builds the dependencies, the first time that it runs.
    unfetched = (home / "dune.lock").is_dir() and not (home / "_build/_private").is_dir()
    return Environment(
        bins=(switch / "bin",) if switch.is_dir() else (),
        marker=leaks.content_marker(switch / ".opam-switch/switch-state")
        + leaks.variables_marker(variables, ("OPAM_SWITCH_PREFIX", "OCAML", "DUNE_"), root),
        uninstalled=unfetched,
    )


ECOSYSTEM = Ecosystem(
    name="ocaml",
    manifests=("dune-project",),
    detect=detect,
    runtimes={"ocaml": Runtime(("-vnum",))},
    declared=declared,
    declares=("*.opam",),
    environment=environment,
    installed=("_opam",),
    caches=("_build", "*.install", ".merlin", "_coverage"),
    # Dune goes by content, so even a shared build folder holds nothing of another tree's.
    audit=leaks.manifest_audit("dune", "dune-project", "dune-workspace"),
)
