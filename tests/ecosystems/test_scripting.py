"""Shell, Deno, Ruby and PHP."""

import pytest

from greengate.detect import ecosystems


def test_a_few_scripts_bring_no_linter(profile):
    assert not profile({"run.sh": "", "README.md": ""}).projects


def test_shellcheck_covers_scripts_with_no_extension(profile):
    files = {".shellcheckrc": "", "bin/a": "#!/usr/bin/env bash\n", "bin/b": "#!/usr/bin/env fish\n"}
    (check,) = profile({**files, "lib/c.sh": "", "vendor/d.sh": ""}).checks
    assert (check.covers, check.per_file) == (("bin/a", "lib"), True)
    assert not profile({**files, "lib/c.sh": ". ./d.sh\n"}).checks[0].per_file


def test_shell_tools_keep_the_projects_options_and_targets(profile):
    make = "lint:\n\tshellcheck -x -e SC1090 bin/*\n\tshfmt -w -i 2 .\n"
    checks = profile({"Makefile": make, "bin/a": "#!/bin/sh\n", "b.sh": ""}).checks
    assert [(check.command, check.covers) for check in checks] == [
        ("shellcheck -x -e SC1090 '{files}'", ("bin/a",)),
        ("shfmt -d -i 2 '{files}'", (".", "bin/a")),
    ]


def test_deno_tests_get_the_permissions_of_their_task(commands):
    manifest = '// A comment.\n{"tasks": {"test": "deno task unit --coverage=c", "unit": "deno test -R"}}'
    assert commands({"deno.jsonc": manifest, "mod.ts": "", "a_test.ts": ""}) == {
        "deno-check": "deno check mod.ts",
        "deno-lint": "deno lint",
        "deno-fmt": "deno fmt --check",
        "deno-test": "deno test -R",
    }


def test_a_deno_workspace_is_checked_from_its_root(commands):
    found = commands(
        {"deno.json": {"workspace": ["./a"]}, "a/deno.json": {"exports": "./a.ts"}, "a/a.ts": ""}
    )
    assert (found["deno-check"], len(found)) == ("deno check a/a.ts", 3)


def test_a_node_package_that_publishes_to_jsr_is_not_checked_by_deno(commands):
    assert commands({"package.json": {}, "deno.json": {"exports": "./a.ts"}, "a.ts": ""}) == {}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"Gemfile": "gem 'rspec'", "spec/a_spec.rb": ""}, "rspec"),
        ({"Rakefile": "Rake::TestTask.new do |t|", "spec/a_spec.rb": ""}, "rake test"),
        ({"Rakefile": "Rake::TestTask.new(:unit)"}, "rake unit"),
        ({"tasks/a.rake": "Minitest::TestTask.create # all\nMinitest::TestTask.create(:'a:b')"}, "rake test"),
        ({"bin/rails": "", "test/a_test.rb": ""}, "rails test"),
    ],
)
def test_rubys_test_runner(commands, files, expected):
    assert list(commands({"Gemfile": "", **files}).values()) == [expected]


def test_rubocop_never_corrects(profile):
    files = {
        "Gemfile": "",
        "Makefile": "lint:\n\tbundle exec rubocop -A lib\n",
        "lib/.rubocop.yml": "",
        "lib/a.rb": "",
    }
    assert [check.command for check in profile(files).checks] == ["rubocop lib"]
    assert profile({**files, ".rubocop": "-a\n"}).checks[0].writes == (".",)


def test_a_linter_that_is_not_in_the_bundle_runs_outside_it(tmp_path):
    (tmp_path / "Gemfile").write_text("gem 'rspec-rails'\n")
    (tmp_path / "Gemfile.lock").touch()
    unmanaged = ecosystems.find("ruby").environment(tmp_path, ".", {}).unmanaged
    assert ("rubocop" in unmanaged, "rspec" in unmanaged) == (True, False)


def test_composer_scripts_are_read_through_and_made_read_only(commands):
    scripts = {
        "test": ["@analyse", "@php vendor/bin/phpunit --coverage-html out"],
        "analyse": "phpstan analyze src -l 5",
        "format": "php-cs-fixer fix",
    }
    assert commands({"composer.json": {"scripts": scripts}, "src/A.php": ""}) == {
        "phpstan": "phpstan analyse src -l 5",
        "php-cs-fixer": "php-cs-fixer fix --dry-run",
        "phpunit": "phpunit",
    }


@pytest.mark.parametrize("name", ["composer.json", "deno.json"])
def test_a_broken_manifest_is_named_and_costs_only_its_own_checks(profile, name):
    found = profile({name: "{ broken", "phpunit.xml": ""})
    assert ([problem.path for problem in found.problems], [check.id for check in found.checks]) == (
        [name],
        ["phpunit"],
    )


def test_a_repository_of_scripts_with_no_extension_is_a_shell_project(profile):
    scripts = dict.fromkeys(["bin/a", "bin/b", "bin/c"], "#!/bin/bash\n")
    assert [project.ecosystem for project in profile(scripts).projects] == ["shell"]
    assert not profile(scripts).checks
    assert profile({**scripts, "bin/d": "#!/bin/bash\n# shellcheck source=a\n"}).checks


def test_tools_that_composer_installs_apart_are_no_projects(profile):
    make = "check:\n\tcomposer bin phpstan update\n\tvendor/bin/phpstan analyse\n"
    found = profile({"composer.json": {}, "vendor-bin/phpstan/composer.json": {}, "Makefile": make})
    assert ({each.dir for each in found.projects}, [check.id for check in found.checks]) == (
        {"."},
        ["phpstan"],
    )


def test_clearing_a_tools_cache_is_no_check(commands):
    scripts = {"check": ["phpstan clear-result-cache", "psalm --clear-cache"]}
    assert commands({"composer.json": {"scripts": scripts}}) == {
        "phpstan": "phpstan analyse",
        "psalm": "psalm",
    }


def test_php_cs_fixers_settings_count_only_if_something_installs_or_runs_it(commands):
    files = {"composer.json": {}, ".php-cs-fixer.php": ""}
    assert commands(files) == {}
    tools = {"tools/composer.json": {"require": {"friendsofphp/php-cs-fixer": "^3"}}}
    assert commands(files | tools) == {"php-cs-fixer": "php-cs-fixer fix --dry-run"}
