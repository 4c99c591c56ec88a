import json

import pytest
import tomlkit
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from greengate.model import Kind

STEP = "jobs:\n  a:\n    steps:\n      - run: pytest\n"
UPLOAD = "jobs:\n  a:\n    steps:\n      - uses: codecov/codecov-action@v5\n"
CHECK = '[[checks]]\nid = "own"\nkind = "test"\ncommand = "./own"\n'
CI = ".github/workflows/ci.yml"


def options(inside):
    return f'{{\n  // ours\n  "compilerOptions": {{{inside}}}\n}}'


LOOSENED = [
    ("tsconfig.json", options('"strict": true'), options('"strict": false'), Kind.TYPECHECK),
    ("tsconfig.json", options('"strict": true'), options(""), Kind.TYPECHECK),
    ("tsconfig.json", '{"exclude": []}', '{"exclude": ["src/broken.ts"]}', Kind.TYPECHECK),
    (".eslintrc.json", '{"rules": {}}', '{"rules": {"eqeqeq": "off"}}', Kind.LINT),
    (".eslintrc.yml", "rules:\n  eqeqeq: error", "rules:\n  eqeqeq: warn", Kind.LINT),
    ("eslint.config.js", "export default [];", "export default [{ rules: { 'a/b': 'off' } }];", Kind.LINT),
    ("biome.json", "{}", '{"linter": {"rules": {"style": {"useConst": "off"}}}}', Kind.LINT),
    (
        "pyproject.toml",
        '[tool.ruff.lint]\nselect = ["E", "F"]',
        '[tool.ruff.lint]\nselect = ["E"]',
        Kind.LINT,
    ),
    ("pyproject.toml", "[tool.ruff]", '[tool.ruff.lint.per-file-ignores]\n"a.py" = ["F401"]', Kind.LINT),
    ("ruff.toml", '[lint]\nignore = [\n"E501",\n]', '[lint]\nignore = [\n"E501",\n"F401",\n]', Kind.LINT),
    ("pyproject.toml", "[tool.mypy]\nstrict = true", "[tool.mypy]\nstrict = false", Kind.TYPECHECK),
    ("mypy.ini", "[mypy]", "[mypy]\n[mypy-shop.*]\nignore_errors = True", Kind.TYPECHECK),
    ("mypy.ini", "[mypy]\nstrict = yes", "[mypy]\nstrict = no", Kind.TYPECHECK),
    (".rubocop.yml", "Lint/Void:\n  Enabled: yes", "Lint/Void:\n  Enabled: no", Kind.LINT),
    ("setup.cfg", "[flake8]\nignore = E1", "[flake8]\nignore = E1, F401", Kind.LINT),
    (".coveragerc", "[report]\nfail_under = 90", "[report]\nfail_under = 80.5", Kind.TEST),
    ("jest.config.js", "x = { global: { lines: 90 } }", "x = { global: { lines: 50 } }", Kind.TEST),
    ("Cargo.toml", '[lints.clippy]\nall = "deny"', '[lints.clippy]\nall = "allow"', Kind.LINT),
    (".golangci.yml", "linters:\n  enable: [govet, unused]", "linters:\n  enable: [govet]", Kind.LINT),
    (".rubocop.yml", "", "Lint/Void:\n  Enabled: false", Kind.LINT),
    (CI, STEP, STEP + "        continue-on-error: true", Kind.TEST),
    (CI, STEP, STEP.replace("pytest", "pytest || true"), Kind.TEST),
    (".gitlab-ci.yml", "a:\n  script: mypy", "a:\n  script: mypy\n  allow_failure: true", Kind.TYPECHECK),
    ("package.json", '{"scripts": {"a": "eslint ."}}', '{"scripts": {"a": "eslint . || true"}}', Kind.LINT),
    ("package.json", '{"scripts": {"test": "node a"}}', '{"scripts": {"test": "node a || true"}}', Kind.TEST),
    ("Makefile", "a:\n\tpytest --cov-fail-under=90", "a:\n\tpytest --cov-fail-under=9", Kind.TEST),
    ("build.gradle", "test {\n}", "test {\n  ignoreFailures = true\n}", Kind.TEST),
    ("pom.xml", "<a>\n</a>", "<a>\n<skipTests>true</skipTests>\n</a>", Kind.TEST),
    ("greengate.toml", "", 'ignore = ["src/"]', Kind.LINT),
    ("greengate.toml", "", 'strict = "never"', Kind.LINT),
    ("greengate.toml", "", "[agent]\nenabled = false", Kind.LINT),
    ("meson.build", "project('a')", "project('a', default_options: ['werror=false'])", Kind.BUILD),
    ("greengate.toml", "", "review_only = true", Kind.LINT),
    ("greengate.toml", "", '[review]\nsecret = "warning"', Kind.LINT),
    ("greengate.toml", '[review]\nstub = "error"', "", Kind.LINT),
    ("greengate.toml", "", '[stages]\ncommit = ["syntax", "lint"]', Kind.TYPECHECK),
    ("greengate.toml", "", '[[ignore_rules]]\nrule = "F401"\npaths = ["a.py"]', Kind.LINT),
    ("greengate.toml", "", '[[checks]]\nid = "ruff"\nenabled = false', Kind.LINT),
    ("greengate.toml", CHECK, CHECK + "advisory = true", Kind.TEST),
    ("greengate.toml", CHECK, CHECK.replace("./own", "true"), Kind.TEST),
    ("greengate.toml", CHECK, None, Kind.TEST),
    ("pyproject.toml", "[project]", '[project]\n[tool.greengate]\nignore = ["src/"]', Kind.LINT),
    ("pi-green-loop.json", '{"checks": [{"name": "a", "command": "b"}]}', '{"checks": []}', Kind.TEST),
]
QUIET = [
    ("tsconfig.json", options('"strict": false'), options('"strict": false, "target": "es2022"')),
    ("tsconfig.json", options('"noImplicitAny": true'), options('"strict": true')),
    ("tsconfig.json", options('"strict": true'), '{"extends": "./base.json"}'),
    ("tsconfig.json", options(""), options('"noEmit": false, "sourceMap": false')),
    ("tsconfig.json", "{}", '{"exclude": ["node_modules", "dist"]}'),
    ("tsconfig.json", options('"strict": true'), "{broken"),
    ("vitest.config.ts", "x = {}", "x = [{ exclude: ['a.ts'] }, { include: ['a.ts'] }]"),
    (".coveragerc", "[report]", "[report]\nignore_errors = true"),
    ("data.json", '{"strict": true}', '{"strict": false}'),
    (".eslintrc.json", '{"rules": {"a": "off"}}', '{"rules": {"a": "warn", "b": ["error", 0]}}'),
    ("eslint.config.js", "x = {}", "x = { rules: {\n// a: 'off'\n} }"),
    ("ruff.toml", None, '[lint]\nselect = ["E"]\nignore = ["E501"]'),
    ("ruff.toml", '[lint]\nselect = ["E4"]', '[lint]\nselect = ["E"]'),
    (".coveragerc", "[report]\nfail_under = 80", "[report]\nfail_under = 90"),
    (".golangci.yml", "linters:\n  enable: [govet, golint]", "linters:\n  enable: [govet]"),
    ("Cargo.toml", "[package]", '[package]\n[lints.clippy]\nall = "warn"\nlet_and_return = "allow"'),
    (CI, "a:\n  - run: git push\n", "a:\n  - run: git push\n    continue-on-error: true"),
    (".octocov.yml", "", "comment:\n  if: false\nreport:\n  if: false"),
    ("ruff.toml", '[per-file-ignores]\n"a/*" = ["E741"]', '[per-file-ignores]\n"b/*" = ["E741"]'),
    (CI, UPLOAD, UPLOAD + "        continue-on-error: true"),
    (CI, STEP, STEP + "        # continue-on-error: true"),
    ("clean.sh", "", "rm -r build test || true\ngrep lint log || true\n# pytest || true"),
    ("greengate.toml", None, CHECK + "advisory = true"),
    ("greengate.toml", 'ignore = ["a"]', 'strict = "always"\n[review]\nstub = "error"'),
    ("greengate.toml", "", "checks = 3\nreview = []\nignore = 1\nstrict = {}"),
]


@pytest.mark.parametrize(("path", "old", "new", "kind"), LOOSENED)
def test_a_loosened_check_says_what_it_can_hide(reviewed, path, old, new, kind):
    (found,) = reviewed({path: old}, {path: new})
    assert (found.rule, found.path) == ("loosened-check", path)
    assert kind in found.hides


@pytest.mark.parametrize(("path", "old", "new"), QUIET)
def test_a_change_that_demands_no_less_is_quiet(rules, path, old, new):
    assert rules(path, new, old) == []


@pytest.mark.parametrize("seed", ["[x]", "[]"])
def test_yaml_that_unfolds_without_end_is_cut_short(rules, seed):
    levels = (f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    assert rules(".golangci.yml", f"a0: &a0 {seed}\n" + "".join(levels), "a: 1\n") == []


LEVELS = ["off", "warn", "error"]
SYNTAXES = {
    ".eslintrc.json": lambda rules: json.dumps({"rules": rules}, indent=2),
    ".eslintrc.yml": lambda rules: yaml.safe_dump({"rules": rules}),
    "eslint.config.js": lambda rules: f"export default [{{ /* a: 'off' */ rules: {rules!r} }}];\n",
    "package.json": lambda rules: json.dumps({"eslintConfig": {"rules": rules}}),
    "pyproject.toml": lambda rules: tomlkit.dumps({"tool": {"ty": {"rules": rules}}}),
}
LEVEL_PAIRS = st.dictionaries(
    st.sampled_from(["eqeqeq", "no-var", "a/b", "@a/b-c"]),
    st.tuples(*[st.sampled_from(LEVELS)] * 2),
    min_size=1,
)


@settings(max_examples=60)
@given(st.sampled_from(list(SYNTAXES)), LEVEL_PAIRS)
def test_exactly_the_rules_that_were_lowered_are_named_in_any_syntax(reviewed, path, pairs):
    old = {rule: was for rule, (was, _) in pairs.items()}
    new = {rule: now for rule, (_, now) in reversed(pairs.items())}
    found = reviewed({path: SYNTAXES[path](old)}, {path: SYNTAXES[path](new)})
    lowered = [rule for rule in pairs if LEVELS.index(new[rule]) < LEVELS.index(old[rule])]
    assert sorted(each.message.split("`")[1] for each in found) == sorted(lowered)


@settings(max_examples=40)
@given(*[st.lists(st.sampled_from(["E501", "F401", "W291", "B008"]), unique=True)] * 2, st.booleans())
def test_exactly_the_newly_ignored_rules_are_named(reviewed, old, new, is_ini):
    def text(codes):
        return (
            "[flake8]\nignore =" + "".join(f"\n  {c}, # why" for c in codes)
            if is_ini
            else f"ignore = {codes}"
        )

    path = ".flake8" if is_ini else "ruff.toml"
    found = reviewed({path: text(old)}, {path: text(new)})
    assert {code for each in found for code in each.message.split("`")[3::2]} == {*new} - {*old}


def test_settings_that_move_to_another_file_are_quiet(reviewed):
    base = {"pyproject.toml": '[tool.ruff.lint]\nignore = ["E501"]\n[tool.greengate]\nignore = ["a"]\n'}
    edit = {
        "pyproject.toml": "",
        "ruff.toml": '[lint]\nignore = ["E501"]\n',
        "greengate.toml": 'ignore = ["a"]',
    }
    assert reviewed(base, edit) == []


HOOKS = ".pre-commit-config.yaml"
PROJECT = '[project]\nname = "a"\n[tool.ruff]\nline-length = 99\n'


def hooked(*names):
    hooks = [name if isinstance(name, dict) else {"id": name} for name in names]
    return yaml.dump({"repos": [{"repo": "https://example.com/hooks", "hooks": hooks}]})


HOOKED = {HOOKS: hooked("ruff", "mypy", "isort", "check-yaml"), "pyproject.toml": PROJECT, "a.py": ""}


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        (hooked("ruff", "isort"), [Kind.TYPECHECK]),
        (hooked("ruff", "isort", "flake8"), [Kind.TYPECHECK]),
        (hooked("ruff", "isort", {"id": "mypy", "stages": ["manual"]}), [Kind.TYPECHECK]),
        (None, [Kind.TYPECHECK, Kind.FORMAT]),
    ],
)
def test_a_checkers_hook_that_goes_with_nothing_in_its_place_is_named(reviewed, text, kinds):
    found = reviewed(HOOKED, {HOOKS: text})
    assert {each.rule for each in found} == {"loosened-check"}
    assert {each.hides for each in found} == {frozenset({kind}) for kind in kinds}


@pytest.mark.parametrize(
    "edit",
    [
        {HOOKS: hooked("ruff", "mypy", "isort")},
        {HOOKS: hooked("mypy", "isort")},
        {HOOKS: hooked("greengate")},
        {HOOKS: hooked("ruff", "pyright", "isort")},
        {HOOKS: hooked("ruff", "isort"), "Makefile": "lint:\n\tmypy .\n"},
        {HOOKS: hooked("ruff", "mypy"), "pyproject.toml": PROJECT + 'lint.extend-select = ["I"]\n'},
        {HOOKS: None, ".pre-commit-config.yml": HOOKED[HOOKS]},
    ],
    ids=["no checker", "still detected", "greengate", "another", "a script", "a peer's rules", "renamed"],
)
def test_a_hook_whose_work_goes_on_is_quiet(reviewed, edit):
    assert reviewed(HOOKED, edit) == []


def test_a_command_is_loosening_only_where_it_replaces_a_detected_check(reviewed):
    entry = {"greengate.toml": '[[checks]]\nid = "mypy"\ncommand = "true"'}
    assert reviewed({"a.py": ""}, entry) == []
    (found,) = reviewed({"a.py": "", "mypy.ini": "[mypy]\n"}, entry)
    assert "`mypy` was replaced" in found.message


def hooks(*ids):
    entries = "".join(f"  - id: {name}\n" for name in ids)
    return {
        ".pre-commit-config.yaml": f"repos:\n- repo: https://example.com/a\n  rev: v1\n  hooks:\n{entries}"
    }


@pytest.mark.parametrize(
    ("edit", "count"),
    [
        (hooks("trim", "check-yaml"), 1),
        ({".pre-commit-config.yaml": None}, 2),
        (hooks("spell\n    stages: [manual]", "trim", "check-yaml"), 1),
        (hooks("typos", "trim", "check-yaml"), 0),
        (hooks("spell", "trim"), 0),
        (hooks("trim", "check-yaml") | {"greengate.toml": '[[checks]]\nid = "a"\ncommand = "spell"'}, 0),
    ],
)
def test_a_removed_hook_is_reported_unless_something_replaces_it(reviewed, edit, count):
    found = reviewed(hooks("spell", "trim", "check-yaml"), edit)
    assert [each.rule for each in found] == ["loosened-check"] * count
