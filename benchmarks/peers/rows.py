"""The work that is timed. A contender is a function that makes round N's edit and returns what to time."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from workshop import PROJECT

PYTHON = [("ruff", "ruff check --no-fix --force-exclude", ".py", True), ("mypy", "mypy", ".py", False)]
TYPESCRIPT = [
    ("eslint", "node_modules/.bin/eslint", ".ts", True),
    ("tsc", "node_modules/.bin/tsc --noEmit", ".ts", False),
]
#: A check by hand, before anything is staged.
BY_HAND = {
    "greengate": "greengate run",
    "prek": "prek run --files {}",
    "lefthook": "lefthook run pre-commit --file {}",
}


@dataclass
class Row:
    title: str
    contenders: Callable
    #: From the medians, the time that greengate's is divided by.
    reference: Callable
    target: float
    #: A quick row gets this many times the rounds.
    weight: int = 1
    remark: Callable = str


def every(workshop, options):
    def fastest(seconds):
        return min(seconds["prek"], seconds["lefthook"])

    yield Row(
        "commit, one trivial check ÷ pre-commit",
        partial(trivial, workshop),
        lambda s: s["pre-commit"],
        0.5,
        6,
    )
    if options.python:
        yield Row(
            "commit of a tree that `run` has just checked ÷ pre-commit, trivial hook",
            partial(just_checked, workshop, options.python),
            lambda s: s["pre-commit"],
            0.3,
            3,
        )
    for language, source, checks, targets in (
        ("Python", options.python, PYTHON, (1.1, 0.8)),
        ("TypeScript", options.typescript, TYPESCRIPT, (1.0, 0.35)),
    ):
        if source:
            flow = partial(commits, workshop, source, checks)
            yield Row(
                f"commit of one file, {language} ÷ fastest", partial(flow, whole=False), fastest, targets[0]
            )
            yield Row(
                f"run, commit, push, {language} ÷ fastest", partial(flow, whole=True), fastest, targets[1]
            )
    if options.hooks:
        for runner, extra in (("prek", 0), ("pre-commit", 0.3)):
            yield Row(
                f"commit with real hooks, through {runner} ÷ (pre-commit + {extra} s)",
                partial(real_hooks, workshop, options.hooks, runner),
                lambda s, extra=extra: s["pre-commit"] + extra,
                1,
                3,
            )
    if options.python:
        red = partial(already_red, workshop, options.python)
        yield Row("one file in a red repository ÷ graylint", red, lambda s: s["graylint"], 0.5)
    if options.green_loop and options.typescript:
        twenty = partial(workspace, workshop, options.typescript, options.green_loop)
        yield Row("one package of 20 ÷ pi-green-loop", twenty, lambda s: s["pi-green-loop"], 0.25)
    yield Row(
        "the Action's set-up, warm ÷ at c401791", partial(action, workshop), lambda s: s["c401791"], 0.25
    )
    peak = []
    yield Row(
        "100,000 files ÷ (3 git status + start-up)",
        partial(large, workshop, peak),
        lambda s: 3 * s["git status"] + s["start-up"],
        1,
        remark=lambda: f"; peak {max(peak) // 1024} MB",
    )
    yield Row("100,000 known findings ÷ 10,000", partial(many_findings, workshop), lambda s: s["10,000"], 12)


def editing(workshop, root, path, commands, line="# {}\n", staged=False):
    def prepare(number):
        with open(root / path, "a") as file:
            # Unlike any other row's edit: greengate's cache is keyed by content, and would have it.
            file.write(line.format(f"Edit {number} in {root.name}."))
        if staged:
            workshop.run(root, "git add -u")
        return lambda: [workshop.run(root, command) for command in commands]

    return prepare


def largest(source, suffix):
    return max((source / "src").rglob(f"*{suffix}"), key=lambda path: path.stat().st_size).relative_to(source)


def keep_to(workshop, root, checks):
    """Leave greengate the same checks as the peers have."""
    for check in json.loads(workshop.run(root, "greengate detect --format json"))["checks"]:
        if check["id"] not in [name for name, *_ in checks]:
            workshop.run(root, f"greengate config set checks.{check['id']}.enabled false")


def trivial(workshop):
    roots = {name: workshop.hooked(name, [("t", "true", ".txt", False)]) for name in (*BY_HAND, "pre-commit")}
    return {
        name: editing(workshop, root, "file.txt", ["git commit -qm edit"], staged=True)
        for name, root in roots.items()
    }


def just_checked(workshop, source):
    ours = workshop.hooked("greengate", PYTHON, source)
    keep_to(workshop, ours, PYTHON)
    edit = editing(workshop, ours, largest(source, ".py"), ["git commit -qm edit"], staged=True)

    def checked_edit(number):
        commit = edit(number)
        workshop.run(ours, "greengate run")
        return commit

    theirs = workshop.hooked("pre-commit", [("t", "true", ".txt", False)])
    return {
        "greengate": checked_edit,
        "pre-commit": editing(workshop, theirs, "file.txt", ["git commit -qm edit"], staged=True),
    }


def commits(workshop, source, checks, whole):
    suffix = checks[0][2]
    path = largest(source, suffix)
    line = {".py": "# {}\n", ".ts": "// {}\n"}[suffix]
    contenders = {}
    for name, by_hand in BY_HAND.items():
        root = workshop.hooked(name, checks, source)
        if name == "greengate":
            keep_to(workshop, root, checks)
        steps = (
            [by_hand.format(path), "git commit -qam edit", "git push -q"]
            if whole
            else ["git commit -qm edit"]
        )
        contenders[name] = editing(workshop, root, path, steps, line, staged=not whole)
    return contenders


def real_hooks(workshop, source, runner):
    """A project's own hooks and nothing else: under each framework, and under greengate through one of them."""
    roots = {name: workshop.repository({}, source) for name in ("greengate", "pre-commit", "prek")}
    ours = roots["greengate"]
    for check in json.loads(workshop.run(ours, "greengate detect --format json"))["checks"]:
        if not check["hook"]:
            workshop.run(ours, f"greengate config set checks.{check['id']}.enabled false")
    workshop.run(ours, "greengate allow hooks")
    for name, root in roots.items():
        workshop.run(root, "greengate install git" if root is ours else f"{name} install")
    commit = dict.fromkeys(roots, "git commit -qm edit")
    if runner == "pre-commit":
        folders = [each for each in workshop.env["PATH"].split(os.pathsep) if not Path(each, "prek").exists()]
        commit["greengate"] = f"env PATH={os.pathsep.join(folders)} {commit['greengate']}"
    path = largest(source, ".py")
    line = "\n\n# {}\n"  # A formatter wants two blank lines after a function.
    return {
        name: editing(workshop, root, path, [commit[name]], line, staged=True) for name, root in roots.items()
    }


def already_red(workshop, source):
    path = largest(source, ".py")
    old = {
        str(path): (source / path).read_text() + '\n\ndef old() -> int:\n    import os\n\n    return "a"\n'
    }
    ours, theirs = (workshop.repository(old, source) for _ in range(2))
    keep_to(workshop, ours, PYTHON)
    (theirs / "graylint.toml").write_text(
        '[tool.graylint]\nlint = ["ruff check --no-fix --output-format=concise", "mypy"]\n'
    )
    return {
        "greengate": editing(workshop, ours, path, ["greengate run"]),
        "graylint": editing(workshop, theirs, path, [f"graylint -c graylint.toml {path}"]),
    }


def workspace(workshop, source, green_loop):
    root = {
        "private": True,
        "workspaces": ["packages/*"],
        "scripts": {"typecheck": "npm run typecheck --workspaces"},
    }
    files = {".gitignore": "node_modules\n", "package.json": json.dumps(root)}
    for n in range(20):
        files[f"packages/p{n}/package.json"] = json.dumps(
            {"name": f"p{n}", "scripts": {"typecheck": "tsc --noEmit"}}
        )
        files[f"packages/p{n}/tsconfig.json"] = (
            '{"compilerOptions": {"strict": true, "types": [], "lib": ["es2022"]}}'
        )
        files |= {f"packages/p{n}/m{m}.ts": f"export const f = (a: number) => a + {m};\n" for m in range(20)}
    contenders = {}
    for name, command in (("greengate", "greengate run"), ("pi-green-loop", f"{green_loop} check")):
        made = workshop.repository(files)
        workshop.run(made, f"cp -al {source.resolve()}/node_modules .")
        contenders[name] = editing(workshop, made, "packages/p7/m0.ts", [command], "// {}\n")
    return contenders


def action(workshop):
    """The Action's first step and greengate's first start, with pip's cache and the workflow's both warm."""
    root = workshop.repository({"a.py": ""})

    def contender(name, commit):
        checkout, temporary = (workshop.folder / f"{kind}-{name}" for kind in ("action", "runner"))
        workshop.run(workshop.folder, f"git clone -q {PROJECT} {checkout}")
        workshop.run(checkout, f"git checkout -q {commit}")
        step = (checkout / "action.yml").read_text().split("run: |\n")[1].partition("\n\n")[0]
        start = '"$python" -I -c "from greengate.surfaces.entry import main; main()" ci --help'
        temporary.mkdir()
        given = {"RUNNER_TEMP": temporary, "GITHUB_ACTION_PATH": checkout, "GITHUB_OUTPUT": os.devnull}
        cached = f"{temporary}/cache.tgz"
        restore = f"[ ! -e {cached} ] || tar -xzf {cached} -C {temporary}"

        def prepare(_number):
            """A job starts with a new checkout of the Action, and unpacks its cache."""
            workshop.run(checkout, "git clean -qfdx")
            if (temporary / "greengate-packages").exists():
                workshop.run(temporary, f"tar -czf {cached} --remove-files greengate-packages")
            script = ["bash", "-ec", "\n".join((restore, step, start))]
            return partial(
                subprocess.run, script, cwd=root, env=workshop.env | given, check=True, capture_output=True
            )

        return prepare

    return {"greengate": contender("now", "HEAD"), "c401791": contender("first", "c401791")}


def large(workshop, peak):
    settings = {"ruff.toml": '[lint]\nselect = ["F"]\n', "a.py": ""}
    big = workshop.repository(
        settings | {f"p{n // 3000}/d{n // 100}/m{n}.py": f"A = {n}\n" for n in range(100_000)}
    )
    workshop.run(big, "git update-index --really-refresh")
    measure = "import resource as r, os; os.system('greengate run >&2'); "
    measure += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    (big / "a.py").write_text("A = 1\n")
    peak.append(
        int(
            subprocess.run(
                [sys.executable, "-c", measure], cwd=big, env=workshop.env, capture_output=True, check=True
            ).stdout
        )
    )
    return {
        "greengate": editing(workshop, big, "a.py", ["greengate run"]),
        "git status": editing(workshop, big, "a.py", ["git status"]),
        "start-up": editing(workshop, workshop.repository(settings), "a.py", ["greengate run"]),
    }


def many_findings(workshop):
    def contender(count):
        files = {
            f"m{n}.py": "".join(f"A{m} = unknown_{m}\n" for m in range(100)) for n in range(count // 100)
        }
        check = '[[checks]]\nid = "ruff"\ncommand = "ruff check ."\n'
        root = workshop.repository(
            {"ruff.toml": '[lint]\nselect = ["F"]\n', "greengate.toml": check, **files}
        )
        return editing(workshop, root, "m0.py", ["greengate run"])

    return {"greengate": contender(100_000), "10,000": contender(10_000)}
