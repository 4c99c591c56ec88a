import pytest

CHECKS = (
    '[[checks]]\nid = "lint"\ncommand = "true"\n[[checks]]\nid = "specs"\nkind = "test"\ncommand = "false"\n'
)


@pytest.mark.parametrize("options", [("--only", "specs"), ("--only", "specs,lint"), ("--tier", "test")])
def test_a_check_that_was_asked_for_and_lacks_its_grant_is_no_pass(repo, options):
    repo.commit({"greengate.toml": CHECKS})
    repo.write({"a.txt": "a\n"})
    assert repo.run().code == 0
    run = repo.run(*options)
    assert run.code == 3
    assert run.data["gaps"] == ["You asked for specs, which did not run. Run `greengate allow tests`."]
