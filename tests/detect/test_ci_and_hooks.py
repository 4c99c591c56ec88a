import pytest

PYTHON = {"pyproject.toml": "", "app/__init__.py": "", "tools/a.py": ""}
WORKFLOW = ".github/workflows/ci.yml"
HOOKS = ".pre-commit-config.yaml"


def workflow(*steps, on="push", job=""):
    return {WORKFLOW: f"on: {on}\njobs:\n  ci:\n    {job}\n    steps: [{', '.join(steps)}]\n"}


def hook(entry, top=""):
    return {HOOKS: f"{top}\nrepos:\n- repo: local\n  hooks:\n  - {{{entry}}}\n"}


@pytest.mark.parametrize(
    ("system", "files"),
    [
        ("GitHub Actions", workflow("{run: mypy tools}")),
        ("GitHub Actions", workflow("{run: 'mypy ${{ env.A }}'}", job="env: {A: tools}")),
        ("GitLab CI", {".gitlab-ci.yml": "a:\n  script:\n  - !reference [.b, script]\n  - mypy tools\n"}),
        ("CircleCI", {".circleci/config.yml": "jobs:\n  a:\n    steps:\n    - run: {command: mypy tools}\n"}),
        ("Azure Pipelines", {"azure-pipelines.yml": "variables: {a: tools}\nsteps:\n- script: mypy $(a)\n"}),
        ("Travis CI", {".travis.yml": "script: mypy tools\n"}),
        ("Jenkins", {"Jenkinsfile": "pipeline { steps { sh '''\n mypy tools\n''' } }"}),
        ("Buildkite", {".buildkite/pipeline.yml": "steps:\n- command: mypy tools\n"}),
        (
            "Bitbucket Pipelines",
            {"bitbucket-pipelines.yml": "pipelines:\n  default:\n  - step: {script: [mypy tools]}\n"},
        ),
    ],
)
def test_each_ci_system_gives_tools_and_arguments(profile, system, files):
    found = profile({**PYTHON, **files})
    assert [check.command for check in found.checks] == ["mypy tools"]
    assert found.facts["ci"] == (system,)


@pytest.mark.parametrize("line", ["mypy --strict ${{ matrix.dir }}", "mypy --strict $DIR", "mypy /tmp/built"])
def test_what_only_ci_knows_gives_the_tool_without_its_arguments(commands, line):
    assert commands({**PYTHON, **workflow(f"{{run: '{line}'}}")}) == {"mypy": "mypy app"}


@pytest.mark.parametrize(
    "files",
    [
        workflow("{run: mypy app, continue-on-error: true}"),
        workflow("{run: flake8 --exit-zero}"),
        workflow("{run: mypy --version}"),
        workflow("{run: pip install mypy}"),
        workflow("{run: black .}", on="schedule"),
        hook("id: mypy, stages: [manual]"),
    ],
)
def test_what_does_not_gate_a_change_is_no_evidence(commands, files):
    assert commands({**PYTHON, **files}) == {}


def test_a_step_runs_in_its_working_directory(commands):
    files = {f"api/{path}": text for path, text in PYTHON.items()}
    ci = workflow("{run: mypy tools}", job="defaults: {run: {working-directory: api}}")
    assert commands({**files, **ci}) == {"api:mypy": "mypy tools"}


def test_a_well_known_action_is_its_tool(commands):
    ci = workflow("{uses: astral-sh/ruff-action@v3, with: {args: format --check, src: app}}")
    assert commands({**PYTHON, **ci}) == {"ruff-format": "ruff format --check app"}


def test_one_check_comes_from_several_sources(commands):
    files = {"Makefile": "lint:\n\truff check app\n", **workflow("{run: make lint}")}
    files |= hook("id: ruff, files: ^app/")
    assert commands({**PYTHON, **files}) == {"ruff": "ruff check --no-fix app"}


def test_a_few_chosen_tests_do_not_stand_for_all(commands):
    assert commands({**PYTHON, **workflow("{run: pytest -m slow}")}) == {"pytest": "pytest"}


def test_cis_own_plugins_are_left_out(commands):
    ci = workflow("{run: pytest -n 4 --cov app --cov-report=xml -q tools}")
    assert commands({**PYTHON, **ci}) == {"pytest": "pytest -q tools"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (hook("id: ruff, args: [--fix, --select, F]"), "ruff check --no-fix --force-exclude --select F ."),
        (hook("id: black", top="exclude: ^tools/"), "black --check app"),
        (hook("id: mypy, files: ^tools/"), "mypy --ignore-missing-imports tools"),
        ({**hook("id: mypy"), "tests/a.py": ""}, "mypy --ignore-missing-imports app tests tools"),
        (hook("id: own, entry: uv run mypy tools, pass_filenames: false"), "mypy tools"),
    ],
)
def test_a_hook_gives_arguments_and_exclusions(commands, files, expected):
    assert list(commands({**PYTHON, **files}).values()) == [expected]


def test_a_hook_at_the_root_reaches_only_the_projects_that_it_selects(commands):
    files = {f"{top}/{path}": text for top in ("api", "jobs") for path, text in PYTHON.items()}
    assert commands({**files, **hook("id: black, files: ^api/")}) == {"api:black": "black --check ."}


def test_yaml_aliases_that_multiply_are_read_once(commands):
    levels = "".join(f"k{n}: &k{n} [*k{n - 1}, *k{n - 1}, *k{n - 1}]\n" for n in range(1, 30))
    pipeline = "k0: &k0 {script: mypy tools}\n" + levels
    assert commands({**PYTHON, ".gitlab-ci.yml": pipeline}) == {"mypy": "mypy tools"}


def test_a_step_that_fixes_is_weaker_evidence_than_a_hook(commands):
    files = {**workflow("{run: black tools}"), **hook("id: black")}
    assert commands({**PYTHON, **files}) == {"black": "black --check ."}


def test_a_job_on_some_test_files_does_not_stand_for_the_suite(commands):
    files = {"tests/test_a.py": "", "tests/test_b.py": "", **workflow("{run: pytest tests/test_a.py}")}
    assert commands({**PYTHON, **files}) == {"pytest": "pytest"}


def test_a_linter_that_is_only_declared_beside_ruffs_settings_is_no_check(commands):
    files = {"ruff.toml": "", "requirements-dev.txt": "ruff\nflake8\npylint\n", ".pylintrc": "", "a.py": ""}
    assert list(commands(files)) == ["ruff", "pylint"]
