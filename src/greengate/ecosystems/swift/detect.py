"""Swift packages, and the linters of Xcode projects, whose builds need a scheme and a destination."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from greengate.detect import leaks
from greengate.detect.ecosystem import Ecosystem, Found, Runtime
from greengate.detect.folder import Folder
from greengate.model import Project

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

#: Each tool, and the names of its settings.
_SETTINGS = {
    "swiftlint": (".swiftlint.yml", ".swiftlint.yaml"),
    "swiftformat": (".swiftformat",),
    "swift-format": (".swift-format",),
}
_FRAMEWORKS = {
    "vapor/vapor": "Vapor",
    "swift-nio": "SwiftNIO",
    "composable-architecture": "Composable Architecture",
}


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    manifest, text = folder.first("Package.swift"), folder.text("Package.swift")
    version = re.search(r"(?i)//\s*swift-tools-version\s*:\s*([\d.]+)", text)
    if manifest and not version:
        survey.complain(manifest, "it has no `swift-tools-version` comment")
    xcode = dir == "." and folder.find("project.pbxproj") and not folder.first("pubspec.yaml", "package.json")
    checks = [
        check for tool, names in _SETTINGS.items() for check in folder.checks(tool, folder.first(*names))
    ]
    if not (version or xcode or checks):
        return None
    commands = {"install": "pod install"} if folder.first("Podfile") else {}
    if manifest and version:
        tools = ("swift-test", "swift-build") if ".testTarget" in text else ("swift-build",)
        writes = ["Package.resolved"] if declared(manifest, text) else []
        checks += (folder.fixed_check(tool, manifest, writes=writes) for tool in tools)
        resolve = "swift package resolve"
        commands = {"install": resolve, "lock": resolve, "test one": "swift test --filter '<name>'"}
    local = (folder.path(path) for path in re.findall(r"\.package\([^()]{0,200}?path:\s*\"([^\"]+)", text))
    project = Project(
        dir,
        "swift",
        "swiftpm" if version else "cocoapods" if commands else None,
        depends_on=tuple(filter(survey.is_folder, local)),
        commands=commands,
        facts={
            "stack": ("Swift", *["Xcode"] * bool(xcode), *(v for k, v in _FRAMEWORKS.items() if k in text))
        },
        runtimes={"swift": f">={version[1]}"} if version else {},
    )
    return Found(project, tuple(checks))


def declared(path: str, text: str) -> object:
    calls = (call for call in re.findall(r"\.package\((.*)", text) if re.search(r"\burl:", call))
    return sorted(re.findall(r"\"([^\"]+?)(?:\.git)?\"", call) for call in calls)


ECOSYSTEM = Ecosystem(
    name="swift",
    manifests=("Package.swift",),
    loose=("*.swift",),
    detect=detect,
    runtimes={"swift": Runtime(label="Swift version ")},
    lockfiles=("Package.resolved",),
    declared=declared,
    installed=("Pods",),
    caches=(".build", ".swiftpm", "DerivedData", "xcuserdata"),
    stamps=("Package.resolved",),
    audit=leaks.manifest_audit("Package.swift", "Package@*.swift"),
    resolves_per_tree=True,
)
