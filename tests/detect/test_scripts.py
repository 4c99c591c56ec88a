"""Scripts and recipes, read through to their tools."""

import pytest


def package(**scripts):
    return {"package.json": {"scripts": {name.replace("_", ":"): body for name, body in scripts.items()}}}


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (
            "eslint src --fix && prettier --write src",
            {"eslint": "eslint src", "prettier": "prettier --check src"},
        ),
        ("eslint --fix", {"eslint": "eslint ."}),
        ("npx --yes eslint@9 lib", {"eslint": "eslint lib"}),
        ("cross-env A=b ./node_modules/.bin/eslint lib", {"eslint": "eslint lib"}),
        ("pnpm exec eslint lib", {"eslint": "eslint lib"}),
        ("yarn eslint lib", {"eslint": "eslint lib"}),
        ("npm install && eslint lib", {"eslint": "eslint lib"}),
        ("eslint src/**/*.js", {"eslint": "eslint 'src/**/*.js'"}),
        ("eslint $FOLDER", {"eslint": "eslint ."}),
        ("eslint --quiet $(git ls-files '*.js')", {"eslint": "eslint --quiet ."}),
        ("git ls-files | xargs eslint --quiet", {"eslint": "eslint --quiet ."}),
        ("eslint lib || true", {}),
        ("greengate run", {}),
        ("npm run lint", {}),
    ],
)
def test_a_script_gives_its_tools_in_their_read_only_form(commands, script, expected):
    assert commands(package(lint=script)) == expected


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("prettier -uw src", "prettier --check -u src"),
        ("rubocop -DA lib", "rubocop -D lib"),
        ("jest -iu", "jest -i"),
        ("pytest -xvk fast -rxs", "pytest -v -k fast -rxs"),
        ("stylua -cs src", "stylua --check -s src"),
        ("isort -tc -qc src", "isort --check-only -tc -q src"),
        ("shellcheck -Cnever a.sh", "shellcheck a.sh"),
        ("eslint -ounix.txt src", "eslint src"),
        ("go vet -composites=false -tags x ./...", "go vet -composites=false -tags x ./..."),
        ("jest --update-snapshot", "jest"),
        ("pytest --inline-snapshot=fix", "pytest"),
        ("go test ./... -update-golden", "go test ./..."),
        ("deno test -A -- --update", "deno test"),
        ("deno test -A -- -u", "deno test"),
        ("ruff check --fixable F src", "ruff check --no-fix --fixable F src"),
    ],
)
def test_no_spelling_of_an_option_that_writes_is_kept(commands, script, expected):
    assert list(commands(package(check=script)).values()) == [expected]


@pytest.mark.parametrize(
    "lint",
    [
        "npm run lint:js && npm run -s lint:style",
        "run-s lint:*",
        "npm-run-all --parallel lint:js lint:style",
        'concurrently "npm:lint:*"',
        'concurrently -n a,b "yarn lint:js" "pnpm lint:style"',
        'pnpm run "/^lint:/"',
    ],
)
def test_scripts_that_run_scripts_are_followed(profile, lint):
    files = package(lint=lint, lint_js="eslint a", lint_style="prettier -l b")
    assert [(check.command, check.evidence) for check in profile(files).checks] == [
        ("eslint a", "package.json (lint:js)"),
        ("prettier --check b", "package.json (lint:style)"),
    ]


def test_pre_and_post_scripts_and_passed_arguments_count(commands):
    files = package(pretest="npm run js -- lib", js="eslint", test="jest", posttest="prettier -c .")
    assert commands(files) == {"eslint": "eslint lib", "prettier": "prettier --check .", "jest": "jest"}


def test_a_boolean_goes_with_the_option_that_is_dropped(commands):
    files = {**package(typecheck="tsc --noEmit --emitDeclarationOnly false"), "tsconfig.json": {}}
    assert commands(files) == {"tsc": "tsc --noEmit"}


def test_nodes_own_options_move_to_the_environment(profile):
    (check,) = profile(
        package(test="TZ=UTC node --experimental-vm-modules node_modules/jest/bin/jest.js")
    ).checks
    assert (check.command, check.env) == ("jest", {"TZ": "UTC", "NODE_OPTIONS": "--experimental-vm-modules"})


def test_an_unknown_script_waits_for_permission(profile):
    (check,) = profile({**package(lint="node check.js"), "yarn.lock": ""}).checks
    assert (check.command, check.understood, check.grants) == ("yarn run lint", False, {"commands"})


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("".join(f"eslint a{n}; " for n in range(101)), ["eslint ."]),
        ("eslint a; " + "".join(f"own a{n}; " for n in range(101)), ["npm run lint", "eslint a"]),
        ("".join(f"export A{n}=1; " for n in range(201)) + "own", []),
    ],
    ids=["runs of a tool", "unknown commands", "variables"],
)
def test_past_a_limit_a_script_is_taken_whole_or_not_at_all(commands, script, expected):
    assert list(commands(package(lint=script)).values()) == expected


def test_an_unknown_command_is_parted_from_one_that_fixes(profile):
    found = {
        check.command: check.understood for check in profile(package(lint="eslint . --fix && knip")).checks
    }
    assert found == {"eslint .": True, "knip": False}


@pytest.mark.parametrize(
    "script",
    [
        "standard --fix",
        "npm ci && ./own",
        "./own && npm publish",
        "nodemon own.js",
        "npx some-linter ./a/*",
        "dprint fmt",
        "./own && greengate run",
        "$LINTER .",
        "UPDATE_GOLDEN=1 ./own",
    ],
)
def test_a_script_that_may_write_or_install_is_never_run(commands, script):
    assert commands(package(lint=script)) == {}


def test_a_test_script_is_not_run_if_its_post_script_fixes(commands):
    assert commands(package(test="./run-tests", posttest="eslint --fix .")) == {"eslint": "eslint ."}


def test_tests_of_a_fresh_build_are_run_with_it(commands):
    files = package(test="npm run build && mocha dist/test", build="rollup -c")
    assert commands(files) == {"npm-test": "npm run test", "npm-build": "npm run build"}


def test_variants_of_one_run_are_one_check(commands):
    files = package(
        test="vitest", test_cov="vitest --coverage", test_watch="vitest -w", test_e2e="vitest e2e"
    )
    assert commands(files) == {"vitest": "vitest --run"}


def test_a_second_run_of_a_tool_is_named_for_its_settings(commands):
    files = {
        **package(typecheck="tsc -p tsconfig.node.json && tsc"),
        "tsconfig.json": {},
        "tsconfig.node.json": {},
    }
    assert commands(files) == {"tsc": "tsc --noEmit", "tsc-node": "tsc --noEmit -p tsconfig.node.json"}


PYTHON = {"pyproject.toml": "", "app/__init__.py": "", "a.py": "", "b.py": ""}
MAKEFILE = """\
include vars.mk
RUN := uv run
FLAGS = --select $(RULES)
RULES ?= F
.PHONY: lint
lint: install types ## Lint
\t$(info linting)
\t@$(RUN) ruff check $(FLAGS) \\
\t\t--fix $(SOURCES) $(EXTRA)
\t-pylint app
install:
\tuv sync
types:
\t.venv/bin/python -m mypy *.py
"""


def test_make_recipes_are_read_with_prerequisites_and_variables(profile):
    checks = profile({**PYTHON, "Makefile": MAKEFILE, "vars.mk": "SOURCES = app\n"}).checks
    assert [check.command for check in checks] == ["mypy a.py b.py", "ruff check --no-fix --select F app"]
    assert not any(check.grants for check in checks)


def test_make_itself_is_never_automatic(profile):
    (check,) = profile({"Makefile": "lint:\n\t./own-linter\n"}).checks
    assert (check.command, check.grants) == ("make lint", {"commands"})


def test_a_write_inside_a_make_loop_is_seen(commands):
    assert commands({"Makefile": "lint:\n\t$(foreach d,a b,(cd $(d) && go mod tidy) &&) ./own\n"}) == {}


def test_make_test_is_left_out_beside_a_known_test_run(commands):
    files = {"go.mod": "module m\n", "a_test.go": "", "Makefile": "test:\n\t./own\n"}
    assert "make-test" not in commands(files)


@pytest.mark.parametrize(
    "files",
    [
        {"justfile": 'dir := "app"\n\nlint *args: types\n\ntypes:\n    @mypy {{ dir }}\n'},
        {"justfile": "lint:\n    #!/usr/bin/env bash\n    D=app\n    mypy $D\n"},
        {
            "Taskfile.yml": "vars: {D: app}\ntasks:\n  lint: {deps: [own]}\n  own:\n    cmds: ['mypy {{.D}}']\n"
        },
        {"tox.ini": "[testenv:typing]\ncommands = {envpython} -m mypy {posargs:app}\n"},
        {"tox.toml": '[env.typing]\ncommands = [["mypy", {replace = "posargs", default = ["app"]}]]\n'},
        {"noxfile.py": 'def lint(session):\n    session.run("mypy", "app", *session.posargs)\n'},
        {"hatch.toml": '[envs.lint.scripts]\nown = "mypy --install-types {args:app}"\ncheck = ["own"]\n'},
        {"pyproject.toml": '[tool.pdm.scripts]\nlint = {composite = ["mypy app"]}\n'},
        {"pyproject.toml": '[tool.poe.tasks]\nlint = ["own"]\nown = "mypy app"\n'},
        {"scripts/lint.sh": "#!/bin/sh\nset -e\npoetry run mypy app\n"},
        {"Makefile": "lint:\n\tbash ci/own.sh app\n", "ci/own.sh": 'mypy "$1"\n'},
    ],
)
def test_other_runners_give_their_tools(commands, files):
    assert commands({**PYTHON, **files}) == {"mypy": "mypy app"}


def test_a_line_of_tox_for_one_environment_does_not_hide_another_environments(commands):
    tox = (
        "[testenv]\ncommands =\n  mypy: mypy b.py\n[testenv:typing-{ty,mypy}]\ncommands =\n  mypy: mypy app\n"
    )
    assert sorted(commands({**PYTHON, "tox.ini": tox}).values()) == ["mypy app", "mypy b.py"]


def test_a_task_may_run_another_ecosystems_tool(commands):
    assert commands(package(lint="ruff check tools")) == {"ruff": "ruff check --no-fix tools"}


def test_formatting_generated_code_does_not_make_a_formatter_the_projects(commands):
    makefile = "lint: generate\n\tmypy app\ngenerate:\n\tblack a.py\n"
    assert commands({**PYTHON, "Makefile": makefile}) == {"mypy": "mypy app"}


def test_what_sets_a_test_runner_up_is_no_check(commands):
    assert commands(package(test="switch-version 3 && jest")) == {"jest": "jest"}


def test_a_pre_script_is_no_check_of_its_own(commands):
    scripts = {"pretoc:check": "copy-readme", "toc:check": "diff a b"}
    assert commands(package(**scripts)) == {"npm-toc-check": "npm run toc:check"}
