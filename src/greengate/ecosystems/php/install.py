"""Installing a tree's dependencies with Composer."""

from __future__ import annotations

from greengate import globs
from greengate.detect.packages import Installation, Machine
from greengate.detect.survey import Survey
from greengate.model import Project


def installation(survey: Survey, project: Project, _machine: Machine) -> Installation | None:
    dir = project.dir
    if not survey.first(dir, "composer.json"):
        return None
    composer = survey.manifest(dir, "composer.json").lenient()
    # The autoloader lists each class in these when it is made.
    mapped = [name for key in ("autoload", "autoload-dev") for name in composer.table(key).texts("classmap")]
    local = [each.text("url").partition("*")[0] for each in composer.tables("repositories")]
    named = (globs.join(dir, name) for name in (*mapped, *local) if name)
    return Installation(
        dir,
        ("composer", "install"),
        (("composer", "install", "--no-interaction", "--no-progress"),),
        inputs=(*survey.within(dir, "composer.json", "composer.lock"), *filter(survey.exists, named)),
        settings=("auth.json",),
        install_variables=dict.fromkeys(
            ("COMPOSER", "COMPOSER_VENDOR_DIR", "COMPOSER_BIN_DIR", "COMPOSER_NO_DEV")
        ),
    )
