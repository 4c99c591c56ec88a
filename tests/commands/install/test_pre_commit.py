import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from shipping import BROKEN, RED, attempt

from greengate.commands.install.pre_commit_config import NAME, with_hooks, without_hooks
from greengate.commands.source import Source, source_of
from greengate.errors import GreengateError

THEIRS = """\
# Ours.
repos:
-   repo: meta  # first
    hooks:
    -   id: identity
        exclude: |
            (?x)^a

# Later.
ci: {skip: [identity]}
"""
LAYOUTS = [
    THEIRS,
    THEIRS.replace("\n", "\r\n"),
    "\ufeff" + THEIRS,
    "\ufeffrepos: []\n",
    "  repos:\n  - # ours\n    repo: meta\n    rev: 2023-13-45x\n    hooks: []\n",
    "repos:\n  - repo: meta\n    hooks: [{id: identity}]",
    "default_install_hook_types: [commit-msg]\nrepos: [] # none yet\n",
    "---\nrepos:\n  -\n    repo: meta\n    hooks:\n      - id: identity\n",
]


@pytest.mark.parametrize("source", [None, Source("https://example.com/greengate", "1.0")])
@pytest.mark.parametrize("text", LAYOUTS)
def test_the_entry_goes_in_once_and_comes_out_byte_for_byte(text, source):
    edited = with_hooks(text, source)
    *theirs, ours = yaml.safe_load(edited)["repos"]
    assert theirs == yaml.safe_load(text)["repos"]
    assert [hook["id"] for hook in ours["hooks"]] == ["greengate", "greengate-push"]
    assert ours.get("rev") == (source and "1.0")
    assert with_hooks(edited, source) == edited
    assert without_hooks(edited) == text


HOOK_LINES = [
    "args: [a,\n  b]",
    "exclude: |\n  (?x)^a\n\n  # no comment",
    "name: >-\n  a\n  b",
    "entry: 'a\n  b' # why",
    "files:",
    "stages:\n- manual\n# - push",
    "alias: caf\u00e9",
]


@st.composite
def configurations(draw):
    def item(lines, depth):
        dash = draw(st.sampled_from(["- ", "-   "]))
        first, *rest = "\n".join(lines).split("\n")
        return [" " * depth + dash + first, *(" " * (depth + len(dash)) + line for line in rest)]

    def gap():
        return draw(st.lists(st.sampled_from(["", "# a remark", "# - id: greengate"]), max_size=2))

    depth, lines = draw(st.sampled_from([0, 2, 4])), [*gap(), *draw(st.sampled_from([[], ["---"]])), "repos:"]
    for _ in range(draw(st.integers(1, 2))):
        hook = item(["id: theirs", *draw(st.lists(st.sampled_from(HOOK_LINES), unique=True))], depth)
        lines += [*item(["repo: local", "hooks:", *hook], depth), *gap()]
    lines += [*draw(st.sampled_from([[], ["fail_fast: true"], ["..."]])), ""]
    return draw(st.sampled_from(["", "\ufeff"])) + draw(st.sampled_from(["\n", "\r\n"])).join(lines)


@settings(max_examples=40)
@given(configurations())
def test_any_usual_layout_gains_only_our_entry_and_comes_back(text):
    before, after = yaml.safe_load(text), yaml.safe_load(edited := with_hooks(text, None))
    assert [hook["id"] for hook in after["repos"].pop()["hooks"]] == ["greengate", "greengate-push"]
    assert after == {**before, "default_install_hook_types": ["pre-commit", "pre-push"]}
    assert without_hooks(edited) == text


@pytest.mark.parametrize(
    "text",
    [
        "repos:\n- repo: a\n  hooks:\n  - &g {id: greengate}\n  - id: b\n- repo: c\n  hooks:\n  - *g\n  - id: d\n",
        "# a\u2028\nrepos:\n- repo: a\n  hooks:\n  - id: greengate\n  - id: b\n  - id: c\n",
    ],
    ids=["an alias", "a line break that only YAML counts"],
)
def test_a_removal_that_would_take_another_hook_is_refused(text):
    with pytest.raises(GreengateError, match="left alone"):
        without_hooks(text)


def test_another_encoding_is_named(repo):
    repo.write({NAME: THEIRS.encode("utf-16")})
    assert "is not UTF-8" in repo.gate("install", "pre-commit").stderr


def test_a_framework_that_cannot_start_leaves_the_file_as_it_was(repo):
    repo.write({NAME: THEIRS})
    repo.shim("pre-commit", "")
    (repo.scratch / "bin/pre-commit").write_text("#!/gone/python\n")
    done = repo.gate("install", "pre-commit")
    assert (done.returncode, "cannot be started" in done.stderr, repo.read(NAME)) == (2, True, THEIRS)


@pytest.mark.parametrize("text", ["repos: [", "- repo: meta\n", "repos: 1\n", "repos: [{repo: meta}]\n"])
def test_what_cannot_be_edited_is_explained(text):
    with pytest.raises(GreengateError, match=NAME):
        with_hooks(text, None)


def test_with_no_source_the_hooks_call_the_installed_command(repo, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(repo.scratch / "home"))
    repo.sh("greengate", "install", "pre-commit")
    repo.commit(RED)
    repo.write({"a.py": BROKEN})
    assert "a.py:2" in attempt(repo, "commit", "-am", "change")[1]
    repo.sh("greengate", "uninstall", "pre-commit")
    assert not (repo.root / NAME).exists()
    assert all(path.suffix == ".sample" for path in (repo.root / ".git/hooks").iterdir())


def test_a_framework_that_refuses_leaves_the_file_as_it_was(repo, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(repo.scratch / "home"))
    repo.commit({NAME: THEIRS})
    repo.git("config", "core.hooksPath", "elsewhere")
    done = repo.gate("install", "pre-commit")
    assert (done.returncode, "core.hooksPath" in done.stderr, repo.read(NAME)) == (2, True, THEIRS)


@pytest.mark.parametrize(
    ("given", "requirement"),
    [
        ("acme/gate@release/1", "git+https://github.com/acme/gate@release/1"),
        ("git+https://example.com/gate.git@v2", "git+https://example.com/gate.git@v2"),
        ("git@example.com:acme/gate@v2", "git+ssh://git@example.com/acme/gate@v2"),
        ("ssh://git@example.com/gate@v2", "git+ssh://git@example.com/gate@v2"),
    ],
)
def test_a_source_is_a_git_address(given, requirement):
    assert source_of(given).requirement == requirement


@pytest.mark.parametrize("given", ["greengate", "a/b@$(x)", "https://me:word@example.com/gate@v1"])
def test_anything_else_is_no_source(given):
    with pytest.raises(GreengateError, match="--source"):
        source_of(given)
