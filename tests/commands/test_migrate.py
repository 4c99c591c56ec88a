import json
import os
import pty
import subprocess
import tomllib

import pytest

from greengate.commands.migrate.files import without_hook_installs

OLD = {"a.txt": "teh old\n"}
HOOKS = "repos:\n- repo: local\n  hooks:\n  - {id: words, name: words, entry: wordcheck, language: system}\n"


@pytest.fixture(autouse=True)
def wordcheck(repo, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(repo.scratch / "pre-commit"))
    repo.shim("wordcheck", '! grep -Hn teh "$@"')


def husky(repo, staged, **scripts):
    manifest = {"name": "a", "scripts": {"prepare": "husky"}, "lint-staged": staged}
    scripts = {"pre_commit": "npx lint-staged\n", **scripts}
    files = {f".husky/{name.replace('_', '-')}": text for name, text in scripts.items()}
    repo.commit({**OLD, **files, "package.json": json.dumps(manifest)})
    repo.git("config", "core.hooksPath", ".husky/_")


def commits(repo, line, message="change"):
    repo.write({"a.txt": OLD["a.txt"] + line})
    return repo.sh("git", "commit", "-am", message, check=False).returncode == 0


def written(repo):
    return tomllib.loads(repo.read("greengate.toml"))


def test_after_husky_only_a_new_problem_blocks(repo):
    husky(repo, {"*.{txt,md}": "wordcheck"}, commit_msg='grep -q change "$1"\n')
    before = repo.state()
    assert "wordcheck" in repo.gate("migrate", "--dry-run", "--allow", "tests").stdout
    assert repo.state() == before
    assert repo.gate("migrate").returncode == 0
    assert json.loads(repo.read("package.json"))["scripts"] == {}
    repo.commit()
    assert not commits(repo, "teh new\n")
    assert not commits(repo, "fine\n", "other words")
    assert commits(repo, "fine\n")
    checks = json.loads(repo.gate("detect", "--format", "json").stdout)["checks"]
    assert {each["id"]: each["kind"] for each in checks} == {"grep": "message", "wordcheck": "lint"}


def test_a_second_run_changes_nothing(repo):
    husky(repo, {"*.md": ["mdl --fix", "prettier --write"], "*.txt": "wordcheck", "*.rst": "wordcheck"})
    repo.write({"greengate.toml": "# Ours.\r\n[review]\r\nstub = 'off'\r\n"})
    repo.gate("migrate")
    before = repo.state()
    assert "write to" not in repo.gate("migrate").stdout
    assert repo.state() == before
    assert "# Ours.\r\n" in repo.read("greengate.toml")
    assert written(repo) == {
        "fix_on_commit": True,
        "review": {"stub": "off"},
        "checks": [
            {"id": "mdl", "command": "mdl {files}", "fix": "mdl --fix {files}", "paths": ["*.md"]},
            {
                "id": "prettier",
                "kind": "format",
                "command": "prettier --check {files}",
                "fix": "prettier --write {files}",
                "paths": ["*.md"],
            },
            {"id": "wordcheck", "command": "wordcheck {files}", "paths": ["*.txt", "*.rst"]},
        ],
    }


def test_what_cannot_be_carried_over_is_called_lost(repo):
    script = "if [ -f a ]; then\n  exit 1\nfi\ngit diff --cached --check\nnpm install\n"
    repo.write(
        {"lint-staged.config.js": "export default {'*.js': (all) => all.map(f), '*.txt': ['wordcheck']}"}
    )
    husky(repo, {}, pre_commit=script)
    assert "1 kept, 0 changed, 4 lost" in repo.gate("migrate").stdout
    assert [each["id"] for each in written(repo)["checks"]] == ["wordcheck"]


def test_lefthooks_jobs_become_checks_unless_they_are_detected(repo):
    config = """
pre-commit:
  jobs:
  - run: ruff check {staged_files}
  - glob: "web/*.{css,html}"
    root: web/
    group:
      jobs:
      - {name: words, run: 'wordcheck {staged_files}', exclude: [web/old.css]}
      - {run: never, skip: true}
"""
    repo.commit({"lefthook.yml": config, "ruff.toml": "", "a.py": "", "web/a.css": ""})
    repo.write(
        {".git/hooks/pre-commit": "call_lefthook run pre-commit\n", ".git/hooks/pre-commit.old": "own\n"}
    )
    assert "2 kept" in repo.gate("migrate").stdout
    paths = ["web/**/*.css", "web/**/*.html", "!web/old.css"]
    assert written(repo) == {
        "checks": [{"id": "web:words", "command": "wordcheck {files}", "dir": "web", "paths": paths}]
    }
    assert repo.read(".git/hooks/pre-commit.before-greengate") == "own\n"


def test_pre_commits_hooks_go_on_blocking_and_ci_gets_the_grant(repo):
    repo.commit({"a.txt": "", ".pre-commit-config.yaml": HOOKS})
    repo.sh("pre-commit", "install")
    assert "kept     words" in repo.gate("migrate", "--allow", "hooks").stdout
    assert written(repo) == {"require_grants": ["hooks"]}
    assert not commits(repo, "teh new\n")
    for system in ("github", "gitlab", "jenkins"):
        assert repo.gate("init", "--ci", system, "--print").stdout.count("--allow hooks") == 1


def test_a_file_that_cannot_be_read_stops_it_before_any_change(repo):
    repo.write({".lintstagedrc.json": "{"})
    husky(repo, {"*.txt": "wordcheck"})
    before, done = repo.state(), repo.gate("migrate")
    assert (done.returncode, repo.state()) == (2, before)
    assert ".lintstagedrc.json cannot be read" in done.stderr


@pytest.mark.parametrize(
    ("script", "left"),
    [
        ("husky install", None),
        ("is-ci || husky", None),
        ("cd .. && husky web/.husky", None),
        ("node .husky/install.mjs", None),
        ("npm run hooks", None),
        ("husky && npm run build", "npm run build"),
        ("lefthook install; tsc", "tsc"),
        ("(husky || true) && tsc", "(true || true) && tsc"),
        ("husky-like", "husky-like"),
    ],
)
def test_only_the_install_leaves_a_script(script, left):
    def manifest(prepare):
        scripts = {"a": "b", **({"prepare": prepare} if prepare else {}), "hooks": "husky"}
        return json.dumps({"scripts": scripts}, indent="\t")

    assert without_hook_installs(manifest(script))[0] == manifest(left)


@pytest.mark.parametrize("path", [".husky", ".husky/_"])
def test_install_clears_the_hooks_path_of_a_husky_that_is_gone(repo, path):
    repo.commit(OLD)
    repo.git("config", "core.hooksPath", path)
    assert repo.gate("install", "git").returncode == 0
    assert repo.git("status", "--porcelain") == repo.git("config", "core.hooksPath", check=False) == ""
    assert "greengate" in repo.read(".git/hooks/pre-commit")


def test_install_clears_the_hook_of_a_pre_commit_that_has_no_configuration(repo):
    repo.commit({**OLD, ".pre-commit-config.yaml": HOOKS})
    repo.sh("pre-commit", "install")
    repo.commit({".pre-commit-config.yaml": None})
    repo.gate("install", "git")
    assert commits(repo, "fine\n")


def test_on_a_terminal_install_asks_about_the_grants(repo):
    repo.commit({".pre-commit-config.yaml": HOOKS})
    ours, theirs = pty.openpty()
    os.write(ours, b"y\n")
    argv, env = ["greengate", "install", "git"], {**os.environ, "TERM": "xterm"}
    subprocess.run(argv, cwd=repo.root, env=env, stdin=theirs, stderr=theirs, check=True, timeout=60)
    assert b"Allow hooks" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert "hooks  allowed" in repo.gate("doctor").stdout


def test_one_jobs_exclusions_do_not_narrow_another(repo):
    repo.write({"a.md": "", "b.md": ""})
    husky(repo, {"a.md": "wordcheck", "!(a).md": "wordcheck", "*.js": "<b>mdl --fix</b>"})
    repo.gate("migrate")
    assert "write to" not in repo.gate("migrate").stdout
    assert [each["paths"] for each in written(repo)["checks"]] == [["a.md"], ["*.md", "!a.md"]]


def test_a_condition_that_is_not_carried_over_is_named(repo):
    repo.commit({"lefthook.yml": "pre-commit:\n  only: [{ref: main}]\n  jobs: [{run: wordcheck a | cat}]\n"})
    assert "without its `only`" in repo.gate("migrate").stdout
    assert written(repo)["checks"][0]["command"] == "wordcheck a | cat"


def test_a_push_that_checks_what_the_commit_fixes_adds_no_second_check(repo):
    def job(run):
        return {"commands": {"docs": {"glob": "*.md", "run": run, "stage_fixed": "--fix" in run}}}

    jobs = {"pre-commit": job("npx mdl --fix {staged_files}"), "pre-push": job("npx mdl {push_files}")}
    repo.commit({"lefthook.yml": json.dumps(jobs)})
    assert "2 kept" in repo.gate("migrate").stdout
    assert [each["command"] for each in written(repo)["checks"]] == ["mdl {files}"]
    assert "write to" not in repo.gate("migrate").stdout


def test_it_names_the_grant_for_a_build_that_the_checks_read(repo):
    core = {"name": "core", "main": "dist/index.js", "scripts": {"build": "tsc"}}
    app = {"name": "app", "dependencies": {"core": "*"}, "scripts": {"lint": "eslint ."}}
    manifests = {".": {"workspaces": ["core", "app"]}, "core": core, "app": app}
    files = {f"{folder}/package.json": json.dumps(each) for folder, each in manifests.items()}
    repo.commit({**files, ".gitignore": "dist\n", ".husky/pre-commit": "wordcheck a.txt\n", "app/a.js": ""})
    assert "`greengate allow build`: core:" in repo.gate("migrate").stdout
