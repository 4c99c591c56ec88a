"""Python's linters, formatters, type checkers and test runners."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv, instrumenting, narrowing, words
from greengate.tools.tool import Tool
from greengate.values import replace

_SOURCES = ("*.py", "*.pyi")
_BYTECODE = {"__pycache__/": {"PYTHONDONTWRITEBYTECODE": "1"}}
_FRESH_BYTECODE = {"PYTHONPYCACHEPREFIX": "{scratch}/pycache"}
_RUFF_CONFIGS = argv("pyproject.toml ruff.toml .ruff.toml .gitignore .ignore")
_RUFF_VALUED = "--config --target-version --line-length --exclude --extend-exclude --cache-dir --extension \
    --output-format --stdin-filename --color"
_RUFF_SWITCHES = "--preview --no-preview --isolated -n --no-cache --force-exclude --no-force-exclude \
    --respect-gitignore --no-respect-gitignore -v --verbose"

RUFF = Tool(
    name="ruff",
    kind=Kind.LINT,
    command=("ruff", "check"),
    parser="ruff",
    defaults=("--no-fix", "."),
    required=("--no-fix",),  # `fix = true` in its settings would make a plain `ruff check` write.
    flags=argv("--output-format=json --no-fix-only"),
    valued=words(
        f"{_RUFF_VALUED} --select --ignore --extend-select --extend-ignore --per-file-ignores --fixable \
        --unfixable --extend-per-file-ignores --extend-fixable -o --output-file"
    ),
    switches=words(f"{_RUFF_SWITCHES} --ignore-noqa --no-unsafe-fixes --no-show-fixes"),
    dropped=words(
        "--fix --fix-only --no-fix --no-fix-only --unsafe-fixes --show-fixes --diff -w --watch --add-noqa \
        --add-ignore --output-format -o --output-file --statistics -e --exit-zero --exit-non-zero-on-fix \
        -q --quiet -s --silent"
    ),
    sources=(*_SOURCES, "*.pyw", "*.ipynb", "pyproject.toml"),
    configs=_RUFF_CONFIGS,
    file_flags=("--force-exclude",),
    sees_layout=True,
    whole_file_rules=words("I001 I002 INP001 D100 D104 N999 A005 CPY001 EXE001 EXE002 W292 W391"),
    measured_rules=words(
        "C901 E501 W505 PLR0904 PLR0911 PLR0912 PLR0913 PLR0914 PLR0915 PLR0916 PLR0917 PLR1702"
    ),
    fix=argv("ruff check --fix --force-exclude"),
    install="pip install ruff",
    minimum="0.1.2",
    verified="0.17.8",
)

RUFF_FORMAT = Tool(
    name="ruff-format",
    kind=Kind.FORMAT,
    command=("ruff", "format"),
    parser="ruff_format",
    defaults=("--check", "."),
    flags=("--diff",),
    red=frozenset({1, 2}),
    valued=words(f"{_RUFF_VALUED} --range"),
    switches=words(f"{_RUFF_SWITCHES} --check"),
    dropped=words("--diff --output-format --exit-non-zero-on-format -q --quiet -s --silent"),
    required=("--check",),
    sources=(*_SOURCES, "*.pyw", "*.ipynb", "*.md"),
    configs=_RUFF_CONFIGS,
    file_flags=("--force-exclude",),
    never_named=("*.md",),
    fix=argv("ruff format --force-exclude"),
    install="pip install ruff",
    minimum="0.1.2",
    verified="0.17.8",
)

MYPY = Tool(
    name="mypy",
    kind=Kind.TYPECHECK,
    command=("mypy",),
    parser="mypy",
    defaults=(".",),
    # Not `--output json`: releases before 1.11 lack it, and later ones print some errors as text even so.
    flags=argv(
        "--no-pretty --show-column-numbers --show-error-codes --hide-error-context --no-color-output \
        --soft-error-limit=-1 --no-install-types"
    ),
    red=frozenset({1, 2}),
    valued=words(
        "--config-file -p --package -m --module -c --command --exclude --python-version --python-executable \
        --platform --cache-dir --follow-imports --enable-error-code --disable-error-code --always-true \
        --always-false --custom-typeshed-dir --enable-incomplete-feature -O --output --junit-xml \
        --html-report --txt-report --xml-report --cobertura-xml-report --linecount-report -n --num-workers"
    ),
    switches=words(
        "--strict --ignore-missing-imports --check-untyped-defs --disallow-untyped-defs --no-incremental \
        --explicit-package-bases --namespace-packages --warn-unused-ignores --warn-unreachable \
        --show-error-codes --show-column-numbers --no-error-summary --no-implicit-optional --show-traceback"
    ),
    dropped=words(
        "--install-types --non-interactive --pretty -O --output --junit-xml --html-report --txt-report \
        --xml-report --cobertura-xml-report --linecount-report"
    ),
    sources=(*_SOURCES, "py.typed"),
    configs=argv("pyproject.toml mypy.ini .mypy.ini setup.cfg"),
    interpreter_flag="--python-executable",
    needs_dependencies=True,
    # A plugin of the project's own is imported.
    outputs=_BYTECODE,
    cold={"MYPY_CACHE_DIR": "{scratch}/mypy"},
    install="pip install mypy",
    minimum="1.0.0",
    verified="2.5.0",
)

PYRIGHT = Tool(
    name="pyright",
    kind=Kind.TYPECHECK,
    command=("pyright",),
    parser="pyright",
    flags=("--outputjson",),
    # The wrapper on PyPI asks for the newest version, and fetches what it lacks through npm.
    env={"PYRIGHT_PYTHON_IGNORE_WARNINGS": "1", "npm_config_offline": "true"},
    valued=words(
        "-p --project --pythonpath --pythonplatform --pythonversion -t --typeshedpath -v --venvpath --level \
        --verifytypes --createstub --baselinefile --baselinemode"
    ),
    switches=words("--warnings --skipunannotated --ignoreexternal"),
    dropped=words(
        "-w --watch --outputjson --stats --verbose --dependencies --createstub --writebaseline --baselinemode"
    ),
    sources=(*_SOURCES, "py.typed"),
    configs=("pyproject.toml", "pyrightconfig*.json"),
    interpreter_flag="--pythonpath",
    needs_dependencies=True,
    rewords=True,
    install="pip install pyright",
    minimum="1.1.300",
    verified="1.1.414",
)

BASEDPYRIGHT = replace(
    PYRIGHT,
    name="basedpyright",
    command=("basedpyright",),
    # Unasked, it rewrites its baseline file when an error is fixed.
    flags_with={".basedpyright/baseline.json": ("--baselinemode=discard",)},
    env={},
    sources=(*PYRIGHT.sources, "*.ipynb"),
    configs=(*PYRIGHT.configs, "baseline.json"),
    install="pip install basedpyright",
    minimum=None,
    verified="1.40.2",
)

TY = Tool(
    name="ty",
    kind=Kind.TYPECHECK,
    command=("ty", "check"),
    parser="ty",
    flags=("--output-format=concise",),
    valued=words(
        "--project --python --venv --typeshed --extra-search-path --python-version --python-platform -c \
        --config --config-file --output-format --error --warn --ignore --exclude --color"
    ),
    switches=words("--error-on-warning --respect-ignore-files --force-exclude --no-progress"),
    dropped=words("-W --watch --fix --add-ignore --update-baseline --output-format --exit-zero -q --quiet"),
    sources=(*_SOURCES, "*.ipynb", "py.typed"),
    configs=("pyproject.toml", "ty.toml"),
    interpreter_flag="--python",
    needs_dependencies=True,
    rewords=True,
    install="pip install ty",
    verified="1.5.0",
)

PYREFLY = Tool(
    name="pyrefly",
    kind=Kind.TYPECHECK,
    command=("pyrefly", "check"),
    parser="pyrefly",
    flags=("--output-format=json",),
    valued=words(
        "-c --config -j --threads -p --preset -o --output --output-format --color --relative-to --baseline \
        --project-excludes --extend-project-excludes --search-path --python-version --python-platform \
        --site-package-path --site-packages-path --python-interpreter-path --conda-environment --only \
        --typeshed-path --min-severity --error --warn --info --ignore --ignore-missing-imports \
        --replace-imports-with-any --progress-bar"
    ),
    switches=words("-a --check-all -v --verbose --force-exclude --exclude-scripts --summary"),
    dropped=words(
        "--watch --suppress-errors --remove-unused-ignores --update-baseline --prune-baseline -o --output \
        --output-format --relative-to --count-errors --summarize-errors"
    ),
    sources=TY.sources,
    configs=("pyproject.toml", "pyrefly.toml"),
    interpreter_flag="--python-interpreter-path",
    needs_dependencies=True,
    rewords=True,
    install="pip install pyrefly",
    verified="1.5.3",
)

FLAKE8 = Tool(
    name="flake8",
    kind=Kind.LINT,
    command=("flake8",),
    parser="flake8",
    flags=("--format=default", "--no-show-source"),
    valued=words(
        "--config --append-config --select --ignore --extend-select --extend-ignore --exclude --filename \
        --extend-exclude --per-file-ignores --max-line-length --max-doc-length --max-complexity --format \
        -j --jobs --output-file --builtins --color"
    ),
    switches=words("--isolated --count --disable-noqa --doctests --hang-closing"),
    dropped=words("--format --output-file --tee --show-source --statistics --exit-zero -q --quiet"),
    sources=("*.py",),
    configs=(".flake8", "setup.cfg", "tox.ini", "pyproject.toml"),
    whole_file_rules=words("D100 D104 W292 W391"),
    measured_rules=words("C901 E501 W505 B950"),
    install="pip install flake8",
    minimum="5.0.0",
    verified="7.5.0",
)

PYLINT = Tool(
    name="pylint",
    kind=Kind.LINT,
    command=("pylint",),
    parser="pylint",
    defaults=("--recursive=y", "."),
    flags=("--output-format=json", "--persistent=n"),
    # A bit for each category of message; 32 is wrong usage.
    red=frozenset(range(1, 32)),
    valued=words(
        "--rcfile -d --disable -e --enable -j --jobs -f --output-format --output --ignore --ignore-paths \
        --ignore-patterns --load-plugins --fail-under --fail-on --recursive -r --reports -s --score \
        --max-line-length --msg-template --init-hook --source-roots --py-version"
    ),
    switches=words("-E --errors-only -v --verbose"),
    dropped=words("-f --output-format --output --msg-template --exit-zero"),
    sources=_SOURCES,
    configs=argv("pylintrc .pylintrc pylintrc.toml .pylintrc.toml pyproject.toml setup.cfg tox.ini"),
    needs_dependencies=True,
    outputs=_BYTECODE,
    whole_file_rules=words("missing-module-docstring too-many-lines duplicate-code cyclic-import"),
    measured_rules=words(
        "line-too-long too-many-lines too-many-branches too-many-statements too-many-locals too-complex \
        too-many-arguments too-many-positional-arguments too-many-return-statements too-many-nested-blocks \
        too-many-instance-attributes too-many-public-methods too-few-public-methods too-many-ancestors \
        too-many-boolean-expressions"
    ),
    install="pip install pylint",
    minimum="2.15.0",
    verified="4.2.1",
)

BLACK = Tool(
    name="black",
    kind=Kind.FORMAT,
    command=("black",),
    parser="black",
    defaults=("--check", "."),
    flags=("--diff", "--no-color"),
    red=frozenset({1, 123}),
    valued=words(
        "-l --line-length -t --target-version --config --include --exclude --extend-exclude --force-exclude \
        -W --workers --required-version"
    ),
    switches=words(
        "--check -S --skip-string-normalization -C --skip-magic-trailing-comma --preview --fast --safe \
        -q --quiet -v --verbose"
    ),
    dropped=words("--diff --color"),
    required=("--check",),
    sources=(*_SOURCES, "*.ipynb"),
    configs=("pyproject.toml", ".gitignore"),
    fix=("black",),
    install="pip install black",
    minimum="22.3.0",
    verified="26.12.0",
)

ISORT = Tool(
    name="isort",
    kind=Kind.FORMAT,
    command=("isort",),
    parser="diff",
    defaults=("--check-only", "."),
    flags=("--diff",),
    valued=words(
        "--profile --settings-path --settings-file --sp -s --skip --skip-glob --sg --extend-skip -l -w \
        --line-length --line-width -p --project --src -m --multi-line --py --python-version"
    ),
    switches=words("--check-only --filter-files --skip-gitignore --gitignore -q --quiet -ac -ca -cs -tc"),
    dropped=words("-c --check --diff --df --color --interactive --atomic --overwrite-in-place"),
    required=("--check-only",),
    sources=(*_SOURCES, "*.pyx", "*.pxd"),
    configs=argv(".isort.cfg pyproject.toml setup.cfg tox.ini .editorconfig"),
    file_flags=("--filter-files",),
    sees_layout=True,
    fix=("isort", "--filter-files"),
    install="pip install isort",
    minimum="5.10.0",
    verified="9.0.2",
)

PYTEST = Tool(
    name="pytest",
    kind=Kind.TEST,
    command=("pytest",),
    aliases=(("py.test",),),
    parser="pytest",
    # Only the older family of JUnit reports gives a test's file and line. The blocked plugins are those of
    # `--lf` and `--sw`, with which `addopts` would leave out tests that passed last time.
    flags=argv(
        "--continue-on-collection-errors --maxfail=0 --junitxml={report} --override-ini=junit_family=xunit1 \
        --override-ini=truncation_limit_lines=0 --override-ini=truncation_limit_chars=0 \
        -pno:lfplugin -pno:lfplugin-collwrapper -pno:stepwiseplugin"
    ),
    red=frozenset({1, 2, 4, 5}),
    valued=words(
        "-k -m -c --config-file -p -o --override-ini -W -r -n --numprocesses --dist --maxfail --tb --rootdir \
        --ignore --ignore-glob --deselect --durations --junitxml --junit-xml --basetemp --import-mode \
        --cov-report --cov-config --cov-fail-under --timeout --color --capture --log-level --log-cli-level \
        --doctest-glob --confcutdir --asyncio-mode --ds --reruns --html --junit-prefix"
    ),
    switches=words(
        "-q -qq --quiet -v -vv -vvv --verbose -s -l --showlocals -ra -rA --strict-markers --strict-config \
        --doctest-modules --cov-branch --cov-append --no-cov --no-header --disable-warnings --pyargs"
    ),
    dropped=words(
        "-x --exitfirst --maxfail --junitxml --junit-xml --junit-prefix --lf --last-failed --sw --stepwise \
        --pdb --trace -f --looponfail --snapshot-update --force-regen --regen-all --testmon --html"
    ),
    configs=argv(
        "conftest.py pytest.ini .pytest.ini pytest.toml .pytest.toml pyproject.toml tox.ini setup.cfg"
    ),
    closed=False,
    needs_dependencies=True,
    outputs={**_BYTECODE, ".coverage": {"COVERAGE_FILE": "{scratch}/coverage"}},
    cold=_FRESH_BYTECODE,
    instrument=instrumenting("python", "pytest"),
    records=True,
    splits=True,
    select=narrowing("python", "select"),
    measured_rules=words("coverage"),
    install="pip install pytest",
    minimum="7.0.0",
    verified="9.2.0",
)

UNITTEST = Tool(
    name="unittest",
    kind=Kind.TEST,
    command=("python", "-m", "unittest"),
    aliases=(("python3", "-m", "unittest"),),
    parser="unittest",
    red=frozenset({1, 5}),
    valued=words("-s --start-directory -p --pattern -t --top-level-directory -k --durations"),
    switches=words("-v --verbose -b --buffer -c --catch --locals"),
    dropped=words("-f --failfast -q --quiet"),
    closed=False,
    needs_dependencies=True,
    outputs=_BYTECODE,
    cold=_FRESH_BYTECODE,
    verified="3.11.7",
)

TOOLS = (
    *(RUFF, RUFF_FORMAT, MYPY, PYRIGHT, BASEDPYRIGHT, TY, PYREFLY),
    *(FLAKE8, PYLINT, BLACK, ISORT, PYTEST, UNITTEST),
)
