"""Ruby. Where a bundle is installed, tools run through Bundler."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect import disk, leaks
from greengate.detect.ecosystem import Ecosystem, Environment, Found
from greengate.detect.folder import Argv, Folder
from greengate.model import Check, Project
from greengate.values import replace

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_RAKEFILES = ("rakefile", "Rakefile", "rakefile.rb", "Rakefile.rb")
_MANIFESTS = ("Gemfile", "*.gemspec", *_RAKEFILES, ".rubocop.yml", ".rspec")
_DEPENDENCY = r"(?m)^[ \t]*+(?:gem|\w+\.add_\w*dependency)[ \t(]++['\"]([\w.-]+)['\"]([^#\n]*)"
_LOCAL = r"path(?::| *=>) *['\"]([^'\"]+)"
_FRAMEWORKS = {
    "rails": "Rails",
    "sinatra": "Sinatra",
    "hanami": "Hanami",
    "jekyll": "Jekyll",
    "sidekiq": "Sidekiq",
    "factory_bot_rails": "factory_bot",
    "sorbet": "Sorbet",
}
_ONE = {
    "rspec": "rspec <file>:<line>",
    "rails-test": "rails test <file>:<line>",
    "rake-test": "ruby -Ilib -Itest <file> -n <name>",
}
#: Each program, and a part of the name of every gem that brings it.
_PROGRAMS = {"rubocop": "rubocop", "standardrb": "standard", "rspec": "rspec", "srb": "sorbet"}


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    manifests = survey.within(dir, "Gemfile", "*.gemspec")
    # Settings below a project's own are a part of it.
    inside = dir != "." and survey.nearest(globs.parent(dir), *_MANIFESTS)
    if not manifests and (inside or not folder.find("*.rb")):
        return None
    declarations = {
        name: (path, rest) for path in manifests for name, rest in re.findall(_DEPENDENCY, survey.text(path))
    }
    gems = {name: path for name, (path, _) in declarations.items()}
    tests = _tests(folder, gems)
    local = (folder.path(path) for _, rest in declarations.values() for path in re.findall(_LOCAL, rest))
    bundled = survey.nearest(dir, "Gemfile")
    project = Project(
        dir,
        "ruby",
        "bundler" if bundled else None,
        depends_on=tuple(path for path in local if survey.is_folder(path)),
        commands={
            **({"install": "bundle install", "lock": "bundle lock"} if bundled else {}),
            **({"test one": "bundle exec " * bool(bundled) + _ONE[tests[0].tool or ""]} if tests else {}),
        },
        facts={"stack": ("Ruby", *(label for gem, label in _FRAMEWORKS.items() if gem in gems))},
        runtimes=_runtimes(folder, manifests),
    )
    sorbet = folder.checks("sorbet", folder.first("sorbet/config"))
    return Found(project, (*sorbet, *_linters(folder, gems), *tests))


def _linters(folder: Folder, gems: Mapping[str, str]) -> list[Check]:
    standard = folder.first(".standard.yml") or gems.get("standard") or gems.get("standardrb")
    rubocop = folder.first(".rubocop.yml")
    # With Standard, a .rubocop.yml is mostly there for editors.
    checks = [
        *folder.checks("standardrb", standard, per_file=True),
        *folder.checks("rubocop", None if standard and "rubocop" not in gems else rubocop, per_file=True),
    ]
    if not checks:
        return []
    scripts = tuple(map(folder.path, folder.scripts_for("ruby")))
    # No option undoes an autocorrection that its file of options asks for.
    corrects = re.search(r"(?:^|\s)(?:-[aAx]\b|--(?:auto|safe-auto|fix))", folder.text(".rubocop"))
    return [
        replace(check, covers=scripts, writes=(".",) if corrects else _lockfile(folder)) for check in checks
    ]


def _tests(folder: Folder, gems: Mapping[str, str]) -> list[Check]:
    def whole(argv: Argv) -> Argv | None:
        return None if any(word.startswith(("TEST", "-e", "--example", "-n")) for word in argv) else argv

    files = (
        path
        for dir in ("tasks", "rakelib", "lib/tasks")
        for path in folder.survey.within(folder.path(dir), "*.rake")
    )
    main = folder.first(*_RAKEFILES) or folder.path("Rakefile")
    rakefile = "\n".join(map(folder.survey.text, (main, *files)))
    uses_rspec = next((path for name, path in gems.items() if name.startswith("rspec")), None)
    specs = folder.survey.find(folder.path("spec"), "*_spec.rb")
    helper = folder.path("spec/spec_helper.rb") if "RSpec" in folder.text("spec/spec_helper.rb") else None
    checks = (
        folder.checks("rspec", folder.first(".rspec") or uses_rspec or helper, revise=whole) if specs else []
    )
    if folder.first("bin/rails") and folder.survey.find(folder.path("test"), "*_test.rb"):
        checks += folder.checks("rails-test", folder.path("bin/rails"), revise=whole)
    elif tasks := re.findall(r"TestTask\.(?:new|create)(?:[ (]++(?::?['\"]|:)([\w:]+))?", rakefile):
        # A task that is given no name is `test`.
        usual = not {"", "test"}.isdisjoint(tasks) or re.search(r"task[ (]+:?test\b", rakefile)
        checks.append(folder.fixed_check("rake-test", main, "rake", "test" if usual else tasks[0]))
    return [replace(check, writes=_lockfile(folder)) for check in checks]


def _lockfile(folder: Folder) -> tuple[str, ...]:
    """Code that loads Bundler writes one where there is none."""
    gemfile = folder.survey.nearest(folder.dir, "Gemfile")
    return (globs.relative(f"{gemfile}.lock", folder.dir),) if gemfile else ()


def _runtimes(folder: Folder, manifests: list[str]) -> dict[str, str]:
    pinned = (
        folder.survey.text(folder.survey.nearest(folder.dir, ".ruby-version")).strip().removeprefix("ruby-")
    )
    text = "\n".join(map(folder.survey.text, manifests))
    asked = re.search(
        r"(?m)(?:^ruby[ \t]+|required_ruby_version *= *(?:Gem::Requirement\.new\()?)['\"]([^'\"]+)", text
    )
    version = pinned or (asked[1].replace(" ", "") if asked else "")
    return {"ruby": version} if version else {}


def declared(path: str, text: str) -> object:
    return sorted(
        [name, *re.findall(r"['\"]([~<>=! ]*+\d[^'\"]*)['\"]", rest)]
        for name, rest in re.findall(_DEPENDENCY, text)
    )


def environment(root: Path, dir: str, variables: Mapping[str, str]) -> Environment:
    gemfiles = (root / folder / "Gemfile" for folder in globs.ancestors(dir))
    gemfile = next(filter(Path.is_file, gemfiles), None)
    # With no lockfile the bundle was never installed, and Bundler would write one just to print a version.
    if not gemfile or not (lock := gemfile.with_name("Gemfile.lock")).is_file():
        return Environment()
    files = (gemfile, lock, *gemfile.parent.glob("*.gemspec"))
    named = "".join(map(disk.text_of, files))
    return Environment(
        # Or Bundler would bring a stale lockfile up to date.
        variables={"BUNDLE_FROZEN": "true"},
        marker=leaks.content_marker(lock)
        + leaks.variables_marker(variables, ("BUNDLE_", "RUBY", "GEM_"), root),
        runner=("bundle", "exec"),
        unmanaged=tuple(program for program, gem in _PROGRAMS.items() if gem not in named),
    )


ECOSYSTEM = Ecosystem(
    name="ruby",
    manifests=_MANIFESTS,
    detect=detect,
    lockfiles=("Gemfile.lock",),
    declared=declared,
    environment=environment,
    installed=("vendor", ".bundle"),
    caches=("coverage", "tmp", "log", "pkg", ".yardoc", ".rspec_status", "examples.txt"),
    stamps=("Gemfile.lock", "master.key", "database.yml", ".ruby-version"),
    audit=leaks.manifest_audit(*_MANIFESTS, "*_helper.rb", local=("Gemfile.lock", ".bundle/config")),
)
