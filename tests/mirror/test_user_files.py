"""Nothing that happens in a mirror reaches the user's files."""

import pytest

from projects import own_check

OLD_FAILURE = 'echo "a.txt:1: an old problem"; exit 1'


@pytest.mark.parametrize("name", ["node_modules/left/index.js", ".env"])
def test_ignored_files_are_not_written_through_a_link_of_the_base(repo, name):
    repo.write({f"../shared/{name}": "theirs\n"})
    (repo.root / "web").symlink_to("../shared")
    repo.commit(
        {".gitignore": "node_modules/\n.env\n", "a.txt": "", "greengate.toml": own_check(OLD_FAILURE)}
    )
    (repo.root / "web").unlink()
    repo.write({"web/package.json": "{}\n", f"web/{name}": "ours\n"})
    assert repo.run().code == 0
    assert repo.read(f"../shared/{name}") == "theirs\n"


def test_a_check_that_writes_among_the_dependencies_leaves_the_users_alone(repo):
    made = "node_modules/client/schema.txt"
    settings = own_check(f"cat a.txt > {made}; {OLD_FAILURE}")
    repo.commit(
        {".gitignore": "node_modules/\n", "package.json": "{}", "a.txt": "1\n", "greengate.toml": settings}
    )
    repo.write({made: "", "a.txt": "1\n2\n"})
    assert repo.run().code == 0
    assert repo.read(made) == "1\n2\n"
