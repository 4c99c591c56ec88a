"""Installing a tree's gems with Bundler."""

from __future__ import annotations

from greengate import globs
from greengate.detect.packages import Installation, Machine
from greengate.detect.survey import Survey
from greengate.model import Project


def installation(survey: Survey, project: Project, _machine: Machine) -> Installation | None:
    if not (gemfile := survey.nearest(project.dir, "Gemfile")):
        return None
    dir = globs.parent(gemfile)
    return Installation(
        dir,
        ("bundle", "install"),
        (("bundle", "install"),),
        inputs=tuple(survey.within(dir, "Gemfile", "Gemfile.lock", "*.gemspec", ".ruby-version")),
        # A project's own `.bundle/config` would overrule the variable, and may name a folder of the user's.
        variables={
            "BUNDLE_PATH": "{dir}/vendor/bundle",
            "BUNDLE_APP_CONFIG": "{dir}/vendor/bundle",
            "BUNDLE_GEMFILE": None,
            "BUNDLE_PATH__SYSTEM": "false",
        },
        install_variables={"BUNDLE_FROZEN": "true" if survey.first(dir, "Gemfile.lock") else "false"},
    )
