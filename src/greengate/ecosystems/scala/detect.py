"""Scala, with sbt or Mill. Scala under Gradle or Maven belongs to `jvm`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect import leaks
from greengate.detect.ecosystem import Ecosystem, Found
from greengate.detect.folder import Folder
from greengate.model import Check, Grant, Kind, Project

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_MILL = ("build.mill", "build.mill.scala", "build.mill.yaml", "build.sc")
_FRAMEWORKS = {
    "cats-effect": "Cats Effect",
    "dev.zio": "ZIO",
    "PlayScala": "Play",
    "akka": "Akka",
    "pekko": "Pekko",
    "http4s": "http4s",
    "scalatest": "ScalaTest",
    "munit": "MUnit",
}
_REWRITES = (
    r"(?:scalafmtOnCompile|scalafixOnCompile|scalariformAutoformat)\s*+:=\s*+(?!false)"
    r"|AutomateHeaderPlugin|\"-rewrite\""
)


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    if dir != "." and survey.nearest(globs.parent(dir), "build.sbt", *_MILL):
        return None
    sbt = folder.first("build.sbt")
    files = [
        *folder.find("*.sbt", *_MILL),
        *(globs.relative(p, dir) for p in survey.within(folder.path("project"), "*.scala")),
    ]
    text = "\n".join(map(folder.text, files))
    program = "sbt" if sbt else "./mill" if folder.first("mill") else "mill"
    project = Project(
        dir,
        "scala",
        "sbt" if sbt else "mill",
        commands={"install": "sbt Test/compile", "test one": "sbt 'testOnly <class>'"}
        if sbt
        else {
            "install": f"{program} __.prepareOffline",
            "test one": f"{program} <module>.test.testOnly <class>",
        },
        facts={"stack": ("Scala", *(label for sign, label in _FRAMEWORKS.items() if sign in text))},
    )
    settings = folder.first(".scalafmt.conf")
    # sbt-typelevel brings the plugin with it.
    plugged = sbt and settings and re.search(r"sbt-scalafmt|sbt-typelevel", text)
    formats = (
        [folder.fixed_check("sbt-scalafmt", settings)]
        if plugged and settings
        else folder.checks("scalafmt", settings)
    )
    return Found(project, (*formats, *(_sbt(folder, sbt, text) if sbt else _mill(folder, program))))


def _sbt(folder: Folder, manifest: str, text: str) -> list[Check]:
    writes = (".",) if re.search(_REWRITES, text) else ()
    # From sbt 2, `test` leaves out the tests that passed before.
    task = (
        "testFull" if re.search(r"sbt\.version\s*=\s*2", folder.text("project/build.properties")) else "test"
    )
    tested = any("/test/" in f"/{name}" for name in folder.find("*.scala", "*.java"))
    return [
        *([folder.fixed_check("sbt-test", manifest, "sbt", task, writes=writes)] if tested else []),
        folder.fixed_check("sbt-build", manifest, writes=writes),
    ]


def _mill(folder: Folder, program: str) -> list[Check]:
    """Its launcher downloads Mill and has no way to forbid that, so these also wait for `commands`."""
    return [
        Check(
            f"mill-{kind}",
            kind,
            (program, "-i", task),
            folder.dir,
            folder.first(*_MILL) or "",
            env={"COURSIER_MODE": "offline"},
            understood=False,
            writes=("out/",),
            extra_grants=(Grant.COMMANDS,),
        )
        for kind, task in ((Kind.TEST, "__.test"), (Kind.BUILD, "__.compile"))
    ]


ECOSYSTEM = Ecosystem(
    name="scala",
    manifests=("build.sbt", *_MILL),
    detect=detect,
    caches=("target", "out", ".bsp", ".bloop", ".metals", "metals.sbt"),
    audit=leaks.manifest_audit("*.sbt", *_MILL, ".sbtopts", local=("*.sbt", "project/*.scala")),
    resolves_per_tree=True,
)
