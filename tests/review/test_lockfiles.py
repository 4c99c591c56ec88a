"""The lockfiles here are written out, with only the fields that are read."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


def package(**fields):
    return json.dumps({"name": "a", **fields}, indent=2)


def npm_lock(packages):
    return json.dumps({"lockfileVersion": 3, "packages": packages})


def project(*dependencies):
    return f'[project]\nname = "a"\ndependencies = {json.dumps(dependencies)}\n'


def crate(dependencies):
    return f'[package]\nname = "a"\n[dependencies]\n{dependencies}\n'


MS, BOTH = {"ms": "^2.1.3"}, {"ms": "^2.1.3", "qs": "^6.0.0"}
NODE_LOCKS = {
    "package-lock.json": ("npm install", npm_lock({"": {"dependencies": MS}})),
    "bun.lock": ("bun install", json.dumps({"workspaces": {"": {"dependencies": MS}}})),
    "pnpm-lock.yaml": (
        "pnpm install",
        "importers:\n  .:\n    dependencies:\n      ms: {specifier: ^2.1.3}\n",
    ),
    "yarn.lock": ("yarn install", 'ms@^2.1.3:\n  version "2.1.3"\n'),
}
BERRY = '\n__metadata:\n  version: 8\n\n"a@workspace:.":\n  resolution: "a@workspace:."\n  dependencies:\n'
UV = (
    '[[package]]\nname = "a"\nsource = { virtual = "." }\n[package.metadata]\n'
    'requires-dist = [{ name = "click", specifier = ">=8,<9" }]\n'
)
CARGO = (
    '[[package]]\nname = "a"\nversion = "0.1.0"\ndependencies = ["log"]\n\n'
    '[[package]]\nname = "log"\nversion = "0.4.20"\nsource = "registry"\n'
)
GO_SUM = "example.com/a v1.0.0/go.mod h1:a=\nexample.com/b v1.0.0/go.mod h1:b=\n"
GO, LOG = "module m\nrequire example.com/a v1.0.0\n", crate('log = "0.4"')


@pytest.mark.parametrize(
    ("lock", "command", "text"),
    [
        *((lock, *rest) for lock, rest in NODE_LOCKS.items()),
        ("yarn.lock", "yarn", BERRY + '    ms: "npm:^2.1.3"\n'),
    ],
)
def test_node_lockfiles(reviewed, lock, command, text):
    def stale(old, new):
        return reviewed({"package.json": old, lock: text}, {"package.json": new})

    (found,) = stale(package(dependencies=MS), package(dependencies=BOTH))
    assert (found.rule, found.line, found.severity) == ("stale-lockfile", 5, "error")
    assert command in found.message
    assert stale(package(dependencies=MS), package())
    assert not stale(package(), package(dependencies=MS))
    assert not stale(package(dependencies=MS), package(dependencies=MS, version="2.0.0", scripts={"a": "b"}))
    assert not stale(package(dependencies=MS), "{broken")


@pytest.mark.parametrize(
    ("manifest", "lock", "text", "old", "new", "command"),
    [
        ("pyproject.toml", "uv.lock", UV, project("click>=8,<9"), project("click>=8,<9", "rich"), "uv lock"),
        ("pyproject.toml", "uv.lock", UV, project("click>=8,<9"), project("Click <9, >=8"), None),
        ("pyproject.toml", "uv.lock", UV, project(), project("click>=8,<9"), None),
        ("pyproject.toml", "poetry.lock", "", project(), project("rich"), "poetry lock"),
        ("pyproject.toml", "poetry.lock", "", project(), project() + "[tool.ruff]\nfix = true", None),
        ("pyproject.toml", "uv.lock", UV, project("click>=8,<9"), project("click[a]>=8,<9"), "uv lock"),
        ("pyproject.toml", "uv.lock", UV, project("click[a]>=8,<9"), project("click>=8,<9"), None),
        ("requirements.txt", "uv.lock", UV, "", "rich\n", None),
        ("docs/pyproject.toml", "uv.lock", UV, project(), project("rich"), None),
        ("go.mod", "go.sum", GO_SUM, GO, GO.replace("v1.0.0", "v1.1.0"), "go mod tidy"),
        ("go.mod", "go.sum", GO_SUM, GO, GO + "require example.com/b v1.0.0\n", None),
        ("go.mod", "go.sum", GO_SUM, GO, GO + "require c v0.0.0\nreplace c => ../c\n", None),
        ("go.mod", "go.sum", GO_SUM, GO, "module m\ngo 1.24\n", None),
        ("Cargo.toml", "Cargo.lock", CARGO, LOG, LOG + 'rand = "0.8"', "cargo update"),
        ("Cargo.toml", "Cargo.lock", CARGO, LOG, crate('log = "0.5"'), "cargo update"),
        ("Cargo.toml", "Cargo.lock", CARGO, LOG, crate(""), "cargo update"),
        ("Cargo.toml", "Cargo.lock", CARGO, LOG, crate('log = "0.4.17"'), None),
        ("Cargo.toml", "Cargo.lock", CARGO, LOG, crate('log = ">=0.3, <0.5"'), None),
        ("fuzz/Cargo.toml", "Cargo.lock", CARGO, LOG, LOG + 'rand = "0.8"', None),
    ],
)
def test_other_lockfiles(reviewed, manifest, lock, text, old, new, command):
    found = reviewed({manifest: old, lock: text}, {manifest: new})
    assert [command in each.message for each in found] == ([True] if command else [])


def test_a_workspace_s_lockfile_covers_its_members_and_no_one_else(reviewed):
    base = {"web/package.json": package(workspaces=["packages/*"]), "web/package-lock.json": npm_lock({})}
    (found,) = reviewed(base, {"web/packages/b/package.json": package(dependencies=MS)})
    assert "`npm install` in `web`" in found.message
    assert reviewed(base, {"web/docs/package.json": package(dependencies=MS)}) == []


def test_a_lockfile_that_cannot_be_read_is_said_to_be(reviewed):
    base = {"package.json": package(), "package-lock.json": "{broken"}
    (found,) = reviewed(base, {"package.json": package(dependencies=MS)})
    assert "cannot be read (not valid JSON" in found.message


def test_no_lockfile_or_a_changed_one_is_quiet(reviewed):
    edit = {"package.json": package(dependencies=MS)}
    assert reviewed({"package.json": package()}, edit) == []
    assert reviewed({"package.json": package(), "yarn.lock": ""}, {**edit, "yarn.lock": "a"}) == []


def test_a_lockfile_that_a_member_kept_does_not_stand_for_the_workspace_s(reviewed):
    base = {"package.json": package(workspaces=["docs"]), "yarn.lock": "", "docs/yarn.lock": ""}
    edit = {"docs/package.json": package(dependencies=MS)}
    assert reviewed(base, {**edit, "yarn.lock": "a"}) == []
    assert ["`yarn.lock` did not" in found.message for found in reviewed(base, edit)] == [True]


def caret(wanted):
    return {name: f"^{major}.0.0" for name, major in wanted.items()}


def node(wanted):
    return package(dependencies=caret(wanted))


def each(form, wanted, between=""):
    return between.join(form.format(name=name, major=major) for name, major in wanted.items())


#: For each lockfile: its manifest, and the texts of the two for some packages, each with a major version.
WRITERS = {
    "package-lock.json": ("package.json", node, lambda w: npm_lock({"": {"dependencies": caret(w)}})),
    "bun.lock": (
        "package.json",
        node,
        lambda w: json.dumps({"workspaces": {"": {"dependencies": caret(w)}}}),
    ),
    "pnpm-lock.yaml": (
        "package.json",
        node,
        lambda w: (
            "importers:\n  .:\n    dependencies: {" + each("{name}: {{specifier: ^{major}.0.0}},", w) + "}"
        ),
    ),
    "yarn.lock": (
        "package.json",
        node,
        lambda w: each('"{name}@^{major}.0.0":\n  version "{major}.0.1"\n\n', w),
    ),
    "berry/yarn.lock": (
        "berry/package.json",
        node,
        lambda w: BERRY + each('    {name}: "npm:^{major}.0.0"\n', w),
    ),
    "uv.lock": (
        "pyproject.toml",
        lambda w: project(*each("{name}>={major}", w, " ").split()),
        lambda w: (
            UV.partition("[{")[0]
            + "["
            + each('{{ name = "{name}", specifier = ">={major}" }}', w, ", ")
            + "]\n"
        ),
    ),
    "Cargo.lock": (
        "Cargo.toml",
        lambda w: crate(each('{name} = "{major}"\n', w)),
        lambda w: (
            CARGO.partition('["log"]')[0]
            + json.dumps([*w])
            + each('\n\n[[package]]\nname = "{name}"\nversion = "{major}.0.1"\nsource = "registry"\n', w)
        ),
    ),
}
WANTED = st.dictionaries(st.sampled_from(["ms", "ms-core", "qs"]), st.sampled_from([1, 2, 12]))


@pytest.mark.parametrize("lock", WRITERS)
@settings(max_examples=25)
@given(WANTED, WANTED, st.sampled_from(["\n", "\r\n"]))
def test_a_lockfile_holds_what_it_was_made_from_and_nothing_else(reviewed, lock, old, new, newline):
    manifest, declare, resolve = WRITERS[lock]

    def is_stale(locked):
        base = {manifest: declare(old), lock: resolve(locked).replace("\n", newline)}
        return bool(reviewed(base, {manifest: declare(new)}))

    assert (is_stale(old), is_stale(new)) == (old != new, False)
