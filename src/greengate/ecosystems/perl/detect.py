"""Perl. Tests run on `lib/` as it stands, since `Makefile.PL` and `Build.PL` write in the tree."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect import leaks
from greengate.detect.ecosystem import Ecosystem, Environment, Found, Runtime
from greengate.detect.folder import Argv, Folder
from greengate.model import Check, Project
from greengate.values import replace

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_MANIFESTS = ("Makefile.PL", "Build.PL", "dist.ini", "cpanfile", "minil.toml")
_FRAMEWORKS = {
    "Mojolicious": "Mojolicious",
    "Dancer2": "Dancer2",
    "Catalyst": "Catalyst",
    "Moose": "Moose",
    "Moo": "Moo",
    "DBIx::Class": "DBIx::Class",
}
#: They come with Perl, so that Carton does not record them.
_CORE = (
    r"[a-z].*|Carp|Cwd|Encode|Exporter|Fcntl|FindBin|POSIX|Socket|Storable|JSON::PP|HTTP::Tiny|Data::Dumper"
    r"|(?:Test|Test2|File|IO|List|Scalar|Time|Getopt|Pod|Digest|MIME|ExtUtils|IPC|Text|Term|Math|Module)::.*"
)


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    if not folder.find("*.pm", "*.pl", "*.t") or (
        dir != "." and survey.nearest(globs.parent(dir), *_MANIFESTS)
    ):
        return None
    text = "\n".join(map(survey.text, survey.within(dir, *_MANIFESTS)))
    carton = folder.first("cpanfile.snapshot")
    project = Project(
        dir,
        "perl",
        "carton" if carton else "cpanm",
        commands={
            "install": "carton install" if carton else "cpanm --installdeps .",
            **({"lock": "carton install"} if carton else {}),
            "test one": "prove -lv <file>",
        },
        facts={
            "stack": (
                "Perl",
                *(label for name, label in _FRAMEWORKS.items() if re.search(rf"\b{name}\b", text)),
            )
        },
        runtimes=_runtimes(text),
    )
    checks = (
        *folder.checks_on_files("perlcritic", folder.first(".perlcriticrc")),
        # Most projects that have a .perltidyrc keep it for editors.
        *folder.checks_on_files("perltidy", folder.mentions("^perltidy$")),
        *_prove(folder),
    )
    return Found(project, checks)


def _prove(folder: Folder) -> list[Check]:
    tests = folder.survey.find(folder.path("t"), "*.t")
    # Compiled parts lie in `blib/`, with a copy of the modules that a change would leave out of date.
    if not tests or folder.find("*.xs"):
        return []

    def on_the_sources(argv: Argv) -> Argv | None:
        flags = "".join(word for word in argv if re.fullmatch(r"-[a-z]+", word))
        partial = any(word.startswith("xt") or word.endswith(".t") for word in argv)
        return None if partial or "b" in flags or "--blib" in argv else argv

    nested = any(globs.parent(path) != folder.path("t") for path in tests)
    checks = folder.checks("prove", tests[0], options=["-r"] * nested, revise=on_the_sources)
    return [replace(check, writes=(".prove",) * ("--state" in folder.text(".proverc"))) for check in checks]


def _runtimes(text: str) -> dict[str, str]:
    """`5.010001` and `5.10.1` are the same version."""
    asked = re.search(r"(?m)(?:^use|\bperl\b|MIN_PERL_VERSION)['\" ,=>]++v?5\.(\d{1,9})(?:\.(\d+))?", text)
    if not asked:
        return {}
    minor = asked[1] if asked[2] or not asked[1].startswith("0") else asked[1].ljust(3, "0")[:3]
    return {"perl": f">=5.{int(minor)}"}


def declared(path: str, text: str) -> object:
    names = (
        re.findall(r"(?m)^[ \t]*+requires[ \t(]++['\"]([\w:]+)", text) if path.endswith("cpanfile") else ()
    )
    return [[name] for name in sorted(names) if not re.fullmatch(_CORE, name)]


def environment(root: Path, dir: str, variables: Mapping[str, str]) -> Environment:
    local = root / dir / "local"
    marker = leaks.variables_marker(variables, ("PERL", "HARNESS_"), root)
    if not (local / "lib/perl5").is_dir():
        return Environment(marker=marker, uninstalled=(root / dir / "cpanfile.snapshot").is_file())
    paths = os.pathsep.join(filter(None, (str(local / "lib/perl5"), variables.get("PERL5LIB"))))
    installed = sorted(path.name for path in local.glob("lib/perl5/*/.meta/*"))
    return Environment((local / "bin",), {"PERL5LIB": paths}, marker="\n".join([marker, *installed]))


ECOSYSTEM = Ecosystem(
    name="perl",
    manifests=_MANIFESTS,
    detect=detect,
    runtimes={"perl": Runtime(label=r"\(v")},
    lockfiles=("cpanfile.snapshot",),
    declared=declared,
    environment=environment,
    installed=("local",),
    caches=("blib", ".build", "_build", "cover_db", "pm_to_blib", "MYMETA.*", ".prove"),
    audit=leaks.manifest_audit(*_MANIFESTS, ".proverc", "*.t"),
)
