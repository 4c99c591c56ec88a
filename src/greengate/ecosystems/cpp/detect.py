"""C and C++. CMake and Meson build in a private folder, so the user's own build is left as it is."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect import leaks
from greengate.detect.ecosystem import Ecosystem, Environment, Found, Workdir
from greengate.detect.folder import Folder
from greengate.model import Check, Project
from greengate.values import replace

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_MANIFESTS = ("CMakeLists.txt", "meson.build")
_STYLES = (".clang-format", "_clang-format")
_CPP = ("*.cc", "*.cpp", "*.cxx", "*.hpp", "*.hh")
_LIBRARIES = {
    "gtest": "GoogleTest",
    "catch2": "Catch2",
    "doctest": "doctest",
    "boost": "Boost",
    "qt6": "Qt",
    "qt5": "Qt",
}
_PROJECT = r"(?im)^[ \t]*+project\s*+\(\s*+['\"]?([\w.+-]*)"
#: An option that builds the tests, and not some special kind of them.
_TEST_OPTION = r"(?i)(?:\w+_)?(?:(?:build|enable|with)_)?(?:unit_?)?test(?:s|ing)?"
_SPECIAL = r"(?i)fuzz|cuda|perf|bench|integration|network|install|disable|skip|no_"
#: Read by `offline.cmake`.
_FETCHED = "GREENGATE_FETCHED"


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    cmake, meson = (_top_level(folder, name) for name in _MANIFESTS)
    styled = folder.first(*_STYLES) or folder.mentions("clang-format")
    if dir != "." and survey.nearest(globs.parent(dir), *_STYLES):
        styled = None
    formats = folder.checks_on_files("clang-format", styled) if styled else []
    if not (cmake or meson or formats or (dir == "." and _is_made_of_c(folder))):
        return None
    if cmake and meson and folder.mentions("^meson$") and not folder.mentions("^cmake$"):
        cmake = None
    name = "CMakeLists.txt" if cmake else "meson.build"
    text = re.sub(r"(?m)^[ \t]*+#.*", "", "\n".join(map(folder.text, folder.find(name, "*.cmake"))))
    standard = re.search(r"(?:CXX_STANDARD +|cxx_std_|cpp_std=(?:c|gnu)\+\+)(\d\d)", text)
    language = f"C++{standard[1] if standard else ''}" if folder.find(*_CPP) else "C"
    builds = _cmake(folder, cmake, text) if cmake else _meson(folder, meson, text) if meson else []
    commands = {"install": "cmake -B build", "test one": "ctest --test-dir build -R '<name>'"}
    if not cmake:
        commands = (
            {"install": "meson setup build", "test one": "meson test -C build '<name>'"} if meson else {}
        )
    used = dict.fromkeys(label for sign, label in _LIBRARIES.items() if sign in text.lower())
    least = re.search(r"(?i)cmake_minimum_required\s*\(\s*VERSION\s+(\d+(?:\.\d+)*)", folder.text(name))
    project = Project(
        dir,
        "cpp",
        "conan" if folder.first("conanfile.*") else "vcpkg" if folder.first("vcpkg.json") else None,
        commands=commands,
        facts={"stack": (language, *(["CMake"] if cmake else ["Meson"] if meson else []), *used)},
        runtimes={"cmake": f">={least[1]}"} if least else {},
    )
    return Found(project, (*formats, *builds))


def _is_made_of_c(folder: Folder) -> bool:
    """A project that is built by a plain Makefile or by Autotools."""
    return bool(folder.first("Makefile", "configure.ac")) and len(folder.find("*.c", *_CPP)) * 8 > len(
        folder.find("*")
    )


def _top_level(folder: Folder, name: str) -> str | None:
    """The manifest, if it starts a build of its own."""
    survey, path = folder.survey, folder.first(name)
    if not path or (folder.dir != "." and survey.nearest(globs.parent(folder.dir), *_MANIFESTS)):
        return None
    # These drive the build themselves, with settings that only they know.
    hosted = folder.dir != "." and survey.nearest(globs.parent(folder.dir), "pubspec.yaml", "build.gradle*")
    # CMake and Meson build other languages too.
    other = folder.find("*.swift", "*.rs", "*.vala", "*.f90") and not folder.find("*.c", *_CPP)
    if hosted or other or re.search(r"scikit.build|mesonpy", folder.text("pyproject.toml")):
        return None
    if not re.search(_PROJECT, survey.text(path)):
        if folder.dir == "." and "project" not in survey.text(path).lower():
            survey.complain(path, "it has no `project()`")
        return None
    return path


def _test_options(names: list[str]) -> list[str]:
    return [
        name
        for name in dict.fromkeys(names)
        if re.fullmatch(_TEST_OPTION, name) and not re.search(_SPECIAL, name)
    ]


def _cmake(folder: Folder, manifest: str, text: str) -> list[Check]:
    options = _test_options(re.findall(r"(?i)option\s*+\(\s*+(\w+)", text))
    configure = (
        "cmake",
        "-C",
        "{assets}/cpp/offline.cmake",
        "-S",
        ".",
        "-B",
        "{build}",
        *(f"-D{each}=ON" for each in options),
    )
    build = ("cmake", "--build", "{build}")
    checks = [replace(folder.fixed_check("cmake-build", manifest, *build), before=(configure,))]
    if re.search(r"(?i)\b(?:enable_testing\s*\(|include\s*\(\s*CTest)", text):
        ctest = folder.fixed_check("ctest", manifest, "ctest", "--test-dir", "{build}")
        checks.append(replace(ctest, before=(configure, build)))
    generates = r"(?i)(?:configure_file\s*\(\s*[^\s(]++|_OUTPUT_(?:DIRECTORY|PATH))\s+\"?\$\{\w*SOURCE_DIR"
    return [replace(check, writes=(".",)) for check in checks] if re.search(generates, text) else checks


def _meson(folder: Folder, manifest: str, text: str) -> list[Check]:
    declared = folder.text("meson.options") + folder.text("meson_options.txt")
    kinds = dict(re.findall(r"option\s*\(\s*'([\w-]+)'\s*,\s*type\s*:\s*'(boolean|feature)'", declared))
    options = (
        f"-D{name}={'true' if kinds[name] == 'boolean' else 'enabled'}" for name in _test_options(list(kinds))
    )
    setup = ("meson", "setup", "--wrap-mode=nodownload", *options, "{build}")
    verbs = {"meson-build": "compile", **({"meson-test": "test"} if re.search(r"\btest\s*\(", text) else {})}
    return [
        replace(folder.fixed_check(tool, manifest, "meson", verb, "-C", "{build}"), before=(setup,))
        for tool, verb in verbs.items()
    ]


def declared(path: str, text: str) -> object:
    fetched = re.findall(r"(?i)(?:FetchContent_Declare|CPMAddPackage)\s*+\(([^()]*+)", text)
    return sorted(each.split() for each in fetched)


def environment(root: Path, dir: str, variables: Mapping[str, str]) -> Environment:
    places = ("*/_deps/*-src", "build/*/_deps/*-src", "out/build/*/_deps/*-src")
    fetched = {path.name: str(path) for place in places for path in sorted((root / dir).glob(place))}
    return Environment(
        variables={_FETCHED: os.pathsep.join(fetched.values())} if fetched else {},
        marker=leaks.variables_marker(
            variables, ("CC", "CXX", "CFLAGS", "CPPFLAGS", "LDFLAGS", "CMAKE_"), root
        ),
    )


def _fetched_sources(workdir: Workdir, _work_root: Path) -> tuple[Path, ...]:
    """They lie in the user's build folder, which a mirror does not get."""
    return tuple(Path(each) for each in workdir.variables.get(_FETCHED, "").split(os.pathsep) if each)


ECOSYSTEM = Ecosystem(
    name="cpp",
    manifests=(*_MANIFESTS, *_STYLES),
    loose=("*.c", *_CPP),
    detect=detect,
    declared=declared,
    environment=environment,
    installed=("subprojects",),
    caches=(
        "build",
        "build[-_]*",
        "builddir",
        "_build",
        "cmake-build-*",
        "compile_commands.json",
        "*.o",
        "*.a",
    ),
    stamps=("CMakeUserPresets.json",),
    outside=_fetched_sources,
    audit=leaks.manifest_audit(*_MANIFESTS, "*.cmake"),
)
