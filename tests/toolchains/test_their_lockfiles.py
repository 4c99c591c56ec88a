import pytest

#: A manifest, its line for a dependency, and its lockfile.
FORMS = [
    ("Gemfile", "gem '{}', '1.2'", "Gemfile.lock"),
    ("composer.json", '{{"require": {{"a/{}": "1.2"}}}}', "composer.lock"),
    ("deno.json", '{{"imports": {{"a": "jsr:@a/{}@1.2"}}}}', "deno.lock"),
    ("build.gradle", "implementation 'a:{}:1.2'", "gradle.lockfile"),
    ("A.csproj", '<Project><PackageReference Include="{}" Version="1.2"/></Project>', "packages.lock.json"),
    ("Package.swift", '.package(url: "https://example.com/{}.git", from: "1.2")', "Package.resolved"),
    ("MODULE.bazel", 'bazel_dep(name = "{}", version = "1.2")', "MODULE.bazel.lock"),
]


@pytest.mark.parametrize(("manifest", "line", "lockfile"), FORMS, ids=[form[0] for form in FORMS])
def test_a_new_dependency_needs_its_lockfile(repo, manifest, line, lockfile):
    repo.commit({manifest: line.format("older"), lockfile: '{"older": "1.2"}'})
    repo.write({manifest: line.format("newer")})
    found = repo.run("--tier", "syntax").findings()
    assert [finding["path"] for finding in found if finding["rule"] == "stale-lockfile"] == [manifest]
