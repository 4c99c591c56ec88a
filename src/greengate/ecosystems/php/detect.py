"""PHP, with Composer."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from greengate.detect import disk, leaks
from greengate.detect.ecosystem import Ecosystem, Environment, Found, Workdir
from greengate.detect.folder import Argv, Folder
from greengate.detect.manifest import Table, parse
from greengate.model import Check, Project

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_PHPUNIT = ("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml")
#: Each tool that needs settings to know what to read, and their names.
_SETTINGS = {
    "phpstan": ("phpstan.neon", "phpstan.neon.dist", "phpstan.dist.neon"),
    "psalm": ("psalm.xml", "psalm.xml.dist"),
    "phpcs": ("phpcs.xml", "phpcs.xml.dist", ".phpcs.xml", ".phpcs.xml.dist"),
    "php-cs-fixer": (".php-cs-fixer.php", ".php-cs-fixer.dist.php"),
}
#: Where projects install a tool apart from their own dependencies.
_TOOLS_APART = ("vendor-bin/*/vendor/bin", "tools/*/vendor/bin", "tools/vendor/bin")
_FRAMEWORKS = {
    "laravel/framework": "Laravel",
    "symfony/framework-bundle": "Symfony",
    "slim/slim": "Slim",
    "cakephp/cakephp": "CakePHP",
    "drupal/core": "Drupal",
    "doctrine/orm": "Doctrine",
    "livewire/livewire": "Livewire",
}


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    manifest, composer = folder.first("composer.json"), folder.load("composer.json")
    required = _required(composer)
    runner = "pest" if "pestphp/pest" in required else "phpunit"
    mapped = composer.table("autoload", "psr-4").strings()
    local = (folder.path(each.text("url")) for each in composer.lenient().tables("repositories"))
    project = Project(
        dir,
        "php",
        "composer" if manifest else None,
        composer.text("name") or None,
        depends_on=tuple(path for path in local if path != dir and survey.is_folder(path)),
        commands={
            **(
                {"install": "composer install", "lock": "composer update --minimal-changes"}
                if manifest
                else {}
            ),
            "test one": f"vendor/bin/{runner} --filter '<name>'",
        },
        facts={
            "stack": ("PHP", *(label for name, label in _FRAMEWORKS.items() if name in required)),
            "conventions": tuple(
                f"PSR-4: `{space}` in {path or './'}" for space, path in list(mapped.items())[:3]
            ),
        },
        runtimes={"php": required["php"]} if "php" in required else {},
    )
    checks = (
        *(
            check
            for tool, names in _SETTINGS.items()
            for check in folder.checks(
                tool, _in_use(folder, tool, folder.first(*names)), revise=_only_if_it_checks
            )
        ),
        *folder.checks(
            "pint", folder.first("pint.json") or (manifest if "laravel/pint" in required else None)
        ),
        *_tests(
            folder,
            runner,
            manifest if f"{runner}/" in " ".join(required).replace("pestphp", "pest") else None,
        ),
        *folder.unread_scripts("composer.json"),
    )
    # `artisan test` starts the same runner.
    return Found(
        project, tuple(check for check in checks if check.tool or "artisan" not in _script(composer, check))
    )


def _in_use(folder: Folder, tool: str, settings: str | None) -> str | None:
    """PHP CS Fixer's settings are often there only for a maintainer's own copy of it."""
    if tool != "php-cs-fixer" or not settings or not folder.first("composer.json"):
        return settings
    survey = folder.survey
    installers = [
        *survey.under(".", "composer.json", "phive.xml", "phars.xml"),
        *survey.under(".github/workflows"),
    ]
    named = any(re.search(r"(?i)cs.?fixer|coding.standard", survey.text(path)) for path in installers)
    return settings if named or folder.mentions("cs-fixer") else None


def _only_if_it_checks(argv: Argv) -> Argv | None:
    """Not a command that only tends the tool's cache or settings."""
    return None if any(word.lstrip("-").startswith(("clear-", "config-", "dump-")) for word in argv) else argv


def _script(composer: Table, check: Check) -> str:
    return " ".join([*check.argv, *composer.lenient().table("scripts").texts(check.argv[-1])])


def _tests(folder: Folder, runner: str, depended_on: str | None) -> list[Check]:
    def whole(argv: Argv) -> Argv | None:
        return None if any(word.startswith(("--filter", "--group", "--type-cov")) for word in argv) else argv

    if settings := folder.first(*_PHPUNIT):
        return folder.checks(runner, settings, revise=whole)
    tests = next(
        (name for name in ("tests", "test", "Tests") if folder.survey.is_folder(folder.path(name))), None
    )
    return folder.checks(runner, tests and depended_on, targets=[tests] if tests else None, revise=whole)


def _required(composer: Table) -> dict[str, str]:
    return {**composer.table("require-dev").strings(), **composer.table("require").strings()}


def declared(path: str, text: str) -> object:
    return _required(Table(parse(text, "json"))) if path.endswith("composer.json") else None


def environment(root: Path, dir: str, _variables: Mapping[str, str]) -> Environment:
    if not (composer := disk.table_of(root / dir / "composer.json")):
        return Environment()
    settings = composer.table("config")
    vendor = root / dir / (settings.text("vendor-dir") or "vendor")
    programs = root / dir / settings.text("bin-dir") if settings.text("bin-dir") else vendor / "bin"
    return Environment(
        bins=(programs, *(path for place in _TOOLS_APART for path in sorted((root / dir).glob(place)))),
        marker=leaks.content_marker(vendor / "composer" / "installed.json"),
        # A name with no slash is PHP itself, or an extension.
        uninstalled=any("/" in name for name in _required(composer))
        and not (vendor / "autoload.php").exists(),
    )


_names_the_work_tree = leaks.manifest_audit(
    "composer.json", *_PHPUNIT, "bootstrap.php", "*.neon", local=("vendor/composer/autoload_*.php", *_PHPUNIT)
)


def audit(workdir: Workdir, work_root: Path) -> str | None:
    """The autoloader finds the project's classes from where it really lies, through any link."""
    vendor = workdir.root / workdir.dir / "vendor"
    for path in (vendor / "autoload.php", *vendor.glob("*/*")):
        if path.resolve().is_relative_to(work_root):
            return f"{path.relative_to(workdir.root).as_posix()} leads to the work tree"
    return _names_the_work_tree(workdir, work_root)


ECOSYSTEM = Ecosystem(
    name="php",
    manifests=("composer.json", *_PHPUNIT),
    detect=detect,
    lockfiles=("composer.lock",),
    declared=declared,
    environment=environment,
    installed=("vendor",),
    caches=(
        ".phpunit.cache",
        ".phpunit.result.cache",
        ".php-cs-fixer.cache",
        ".phpcs-cache",
        "cache",
        "coverage",
    ),
    stamps=("composer.lock", "phpunit.xml", "phpstan.neon", "auth.json"),
    audit=audit,
)
