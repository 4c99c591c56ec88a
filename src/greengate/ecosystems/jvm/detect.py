"""Gradle and Maven, for Java, Kotlin and Android. A build is checked once, from above its modules."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect import disk, leaks, markup
from greengate.detect.ecosystem import Ecosystem, Environment, Found, Runtime
from greengate.detect.folder import Folder
from greengate.model import Check, Project
from greengate.values import replace

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_BUILDS = ("build.gradle", "build.gradle.kts")
_CODE = ("*.java", "*.kt", "*.groovy", "*.scala")
#: What a build's files say, and what that shows.
_FRAMEWORKS = {
    r"kotlin": "Kotlin",
    r"com\.android\.|plugins\.android\.": "Android",
    r"androidx\.compose": "Jetpack Compose",
    r"org\.springframework\.boot": "Spring Boot",
    r"io\.quarkus": "Quarkus",
    r"io\.micronaut": "Micronaut",
    r"io\.ktor": "Ktor",
    r"lombok": "Lombok",
    r"junit[.-]jupiter": "JUnit 5",
}
#: Each check that a plugin gives, and how a build applies that plugin.
_GRADLE_PLUGINS = {
    "spotless": r"com\.diffplug\.(?:gradle\.)?spotless|plugins\.spotless",
    "ktlint": r"org\.jlleitschuh\.gradle\.ktlint|plugins\.ktlint",
    "detekt": r"arturbosch\.detekt['\"]|dev\.detekt['\"]|plugins\.detekt",
    "checkstyle": r"(?:id|plugin)[ (:=]+['\"]checkstyle['\"]|(?m:^[ \t]*+`?checkstyle`?[ \t]*+(?://.*)?$)",
    "android-lint": r"com\.android\.(?:application|library)|plugins\.android\.?(?:[aA]pplication|[lL]ibrary)",
}
_MAVEN_PLUGINS = {"maven-spotless": "spotless-maven-plugin", "maven-checkstyle": "maven-checkstyle-plugin"}
#: Signs of a build that rewrites the sources as it goes.
_GRADLE_REWRITES = (
    r"(?:dependsOn|finalizedBy)[^\n]{0,80}(?:spotlessApply|ktlintFormat|formatKotlin)|autoCorrect *= *true"
)
_MAVEN_REWRITES = frozenset({"format", "apply", "sort", "update-file-header", "run", "replace"})


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    pom, gradle = folder.first("pom.xml"), folder.first(*_SETTINGS, *_BUILDS)
    if pom and markup.load(survey, pom) is None:
        pom = None
    if pom and gradle and folder.mentions(r"gradlew?$") and not folder.mentions(r"mvnw?$"):
        pom = None
    if _is_module(survey, dir):
        return Found(Project(dir, "jvm", "maven" if pom else "gradle"))
    # Flutter's and React Native's own tools drive theirs.
    hosted = dir.endswith("android") and survey.first(globs.parent(dir), "pubspec.yaml", "package.json")
    if pom:
        return _maven(folder, pom)
    return _gradle(folder, gradle) if gradle and not hosted and (dir == "." or folder.find(*_CODE)) else None


def _is_module(survey: Survey, dir: str) -> bool:
    above = globs.ancestors(dir)[1:]
    if any(dir in _maven_modules(survey, each) for each in above):
        return True
    if not survey.first(dir, *_SETTINGS, *_BUILDS):
        return False
    outer = [each for each in above if survey.first(each, *_SETTINGS)]
    included = any(dir in _included_builds(survey, each) for each in outer)
    return bool(outer) and (included or dir.endswith("buildSrc") or not survey.first(dir, *_SETTINGS))


def _maven_modules(survey: Survey, dir: str) -> list[str]:
    path = globs.join(dir, "pom.xml")
    pom = markup.load(survey, path) if survey.has(path) else None
    names = [] if pom is None else markup.texts(pom, ".//modules/module") + markup.texts(pom, ".//subproject")
    return [globs.join(dir, name.removesuffix("pom.xml")) for name in names]


def _included_builds(survey: Survey, dir: str) -> list[str]:
    settings = survey.text(survey.first(dir, *_SETTINGS))
    return [globs.join(dir, name) for name in re.findall(r"includeBuild[ (]++['\"]([^'\"]+)", settings)]


def _gradle(folder: Folder, manifest: str) -> Found:
    # An init script is read only when it is asked for.
    scripts = [name for name in folder.find("*.gradle", "*.gradle.kts") if "init.gradle" not in name]
    text = re.sub(r"(?m)^[ \t]*+//.*", "", "\n".join(map(folder.text, scripts)))
    program = "./gradlew" if folder.first("gradlew") else "gradle"
    outputs = [f"{globs.parent(name)}/build/" for name in scripts if name.endswith(_BUILDS)]
    writes = (".",) if re.search(_GRADLE_REWRITES, text) else outputs

    def check(tool: str, *task: str) -> Check:
        default = folder.fixed_check(tool, manifest, writes=writes)
        return replace(default, argv=(program, *(task or default.argv[1:])))

    # A multiplatform project has a test task for each target, and none named `test`.
    test = "allTests" if re.search(r"kotlin[.(\"-]+[mM]ultiplatform", text) else "test"
    checks = [
        *(check(tool) for tool, applied in _GRADLE_PLUGINS.items() if re.search(applied, text)),
        *([check("gradle-test", test)] if _has_tests(folder) else []),
        check("gradle-build"),
    ]
    commands = {
        "install": f"{program} testClasses",
        "lock": f"{program} dependencies --write-locks",
        "test one": f"{program} test --tests '<class>.<name>'",
    }
    version = re.search(
        r"(?:JavaLanguageVersion\.of|jvmToolchain)\((\d+)|JavaVersion\.VERSION_(?:1_)?(\d+)", text
    )
    text += folder.text("gradle/libs.versions.toml")
    project = _project(folder, "gradle", text, commands, version and (version[1] or version[2]))
    included = filter(folder.survey.is_folder, _included_builds(folder.survey, folder.dir))
    return Found(replace(project, depends_on=tuple(included)), tuple(checks))


def _maven(folder: Folder, manifest: str) -> Found:
    names = [name for name in folder.find("pom.xml") if name == "pom.xml" or _in_reactor(folder, name)]
    poms = [pom for name in names if (pom := markup.load(folder.survey, folder.path(name))) is not None]
    plugins = {name for pom in poms for name in markup.texts(pom, "build/plugins/plugin/artifactId")}
    goals = {goal for pom in poms for goal in markup.texts(pom, "build//execution/goals/goal")}
    program = "./mvnw" if folder.first("mvnw") else "mvn"
    writes = (
        [f"{globs.parent(name)}/target/" for name in names] if goals.isdisjoint(_MAVEN_REWRITES) else ["."]
    )
    tools = [
        *(tool for tool, plugin in _MAVEN_PLUGINS.items() if plugin in plugins and _is_direct(tool, folder)),
        *(["maven-test"] if _has_tests(folder) else []),
        "maven-build",
    ]
    checks = (folder.fixed_check(tool, manifest, writes=writes) for tool in tools)
    commands = {"install": f"{program} test", "test one": f"{program} test -Dtest='<class>#<name>'"}
    text = "\n".join(map(folder.text, names))
    version = re.search(
        r"<(?:java\.version|maven\.compiler\.(?:release|source)|release)>(?:1\.)?(\d+)<", text
    )
    project = _project(folder, "maven", text, commands, version and version[1])
    named = replace(project, name=next(iter(markup.texts(poms[0], "artifactId")), None))
    return Found(named, tuple(replace(check, argv=(program, *check.argv[1:])) for check in checks))


def _in_reactor(folder: Folder, pom: str) -> bool:
    return _is_module(folder.survey, folder.path(globs.parent(pom)))


def _is_direct(tool: str, folder: Folder) -> bool:
    """Settings inside an execution are not those of the goal when it is run by name."""
    pom = markup.load(folder.survey, folder.path("pom.xml"))
    plugins = [] if pom is None else pom.findall("build//plugin")
    own = (each for each in plugins if each.findtext("artifactId") == _MAVEN_PLUGINS[tool])
    return all(each.find("executions/execution/configuration") is None for each in own)


def _has_tests(folder: Folder) -> bool:
    return any(re.search(r"(?:^|/)(?:tests?|(?!android)\w+Test)/", name) for name in folder.find(*_CODE))


def _project(
    folder: Folder, manager: str, text: str, commands: Mapping[str, str], java: str | None
) -> Project:
    stack = (label for sign, label in _FRAMEWORKS.items() if re.search(sign, text))
    return Project(
        folder.dir,
        "jvm",
        manager,
        commands=commands,
        facts={"stack": (*(["Java"] if folder.find("*.java") else []), *stack)},
        runtimes={"java": f">={java}"} if java else {},
    )


def declared(path: str, text: str) -> object:
    if not path.endswith(_BUILDS):
        return None
    return sorted(
        each.split(":")
        for each in re.findall(r"(?m)^[ \t]*+\w+[ \t(]++['\"]([\w.-]++:[\w.-]++:[\w.-]++)['\"]", text)
    )


def environment(root: Path, dir: str, variables: Mapping[str, str]) -> Environment:
    bins = tuple(_unpacked_by_wrappers(root / dir, variables))
    settings = leaks.variables_marker(variables, ("JAVA_", "GRADLE_", "MAVEN_", "ANDROID_"), root)
    return Environment(bins=bins, marker=settings)


def _unpacked_by_wrappers(folder: Path, variables: Mapping[str, str]) -> Iterator[Path]:
    """The versions of Gradle and Maven that the project's wrappers have already downloaded."""
    for properties, variable, home in (
        ("gradle/wrapper/gradle-wrapper.properties", "GRADLE_USER_HOME", ".gradle"),
        (".mvn/wrapper/maven-wrapper.properties", "MAVEN_USER_HOME", ".m2"),
    ):
        text = disk.text_of(folder / properties)
        if named := re.search(r"(?m)^distributionUrl\s*=.*/([\w.-]+?)(?:-bin|-all)?\.(?:zip|tar\.gz)", text):
            store = Path(variables.get(variable) or Path.home() / home, "wrapper", "dists")
            for ending in ("", "-bin", "-all"):
                yield from sorted(
                    (*store.glob(f"{named[1]}{ending}/*/bin"), *store.glob(f"{named[1]}{ending}/*/*/bin"))
                )


ECOSYSTEM = Ecosystem(
    name="jvm",
    manifests=("pom.xml", *_SETTINGS, *_BUILDS),
    detect=detect,
    runtimes={"java": Runtime(("-version",), r'version "(?:1\.)?')},
    lockfiles=("gradle.lockfile",),
    declared=declared,
    environment=environment,
    caches=("build", "target", ".gradle", ".kotlin", ".cxx", "*.iml", ".settings", ".classpath", ".project"),
    stamps=("local.properties", "gradle.properties", "google-services.json"),
    audit=leaks.manifest_audit(
        "pom.xml", "*.gradle", "*.gradle.kts", "gradle.properties", "maven.config", local=("*.properties",)
    ),
    resolves_per_tree=True,
)
