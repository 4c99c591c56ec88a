"""Files that reach a check through its settings or a link, and narrowing that must agree with the whole."""

import json

import pytest

from projects import RUFF

LAX, STRICT = '[lint]\nselect = ["E9"]\n', RUFF["ruff.toml"]


@pytest.mark.parametrize(("team", "base"), [("team.toml", "base.toml"), ("team.cfg", "base")])
def test_editing_settings_that_are_extended_checks_everything(repo, team, base):
    chain = {"ruff.toml": f'extend = "cfg/{team}"\n', f"cfg/{team}": f'extend = "{base}"\n'}
    repo.commit({**RUFF, **chain, f"cfg/{base}": LAX, "a.py": "import os\n"})
    assert repo.run().code == 0
    repo.write({f"cfg/{base}": STRICT})
    assert repo.run().places() == [("a.py", 1)]


def test_deleting_settings_that_are_extended_fails(repo):
    repo.commit({**RUFF, "ruff.toml": 'extend = "base.toml"\n', "base.toml": STRICT, "a.py": ""})
    repo.write({"base.toml": None})
    assert repo.run().check("ruff")["status"] == "failed"


@pytest.mark.parametrize("listed", ["bin/tool", "bin/*"])
def test_a_script_that_the_settings_list_starts_the_check(repo, listed):
    settings = f'extend-include = ["{listed}"]\n{STRICT}'
    repo.commit({**RUFF, "ruff.toml": settings, "a.py": "", "bin/tool": "A = 1\n"})
    repo.write({"bin/tool": "import os\n"})
    assert repo.run().places() == [("bin/tool", 1)]


@pytest.mark.parametrize(
    ("link", "before", "after"), [("ruff.toml", LAX, STRICT), ("b.py", "", "import re\n")]
)
def test_editing_the_file_behind_a_link_starts_the_check(repo, link, before, after):
    repo.write({**RUFF, "a.py": "import os\n", "shared/file.txt": before})
    (repo.root / link).unlink(missing_ok=True)
    (repo.root / link).symlink_to("shared/file.txt")
    repo.commit()
    repo.write({"shared/file.txt": after})
    assert repo.run().check("ruff")["status"] == "failed"


def test_a_readme_that_the_manifest_names_starts_nothing(repo):
    manifest = '[project]\nname = "p"\nversion = "1"\nreadme = "README.md"\n'
    repo.commit({**RUFF, "pyproject.toml": manifest, "README.md": "a\n", "a.py": ""})
    repo.write({"README.md": "b\n"})
    assert repo.run().data["checks"] == []


def test_a_tracked_file_that_the_tool_skips_as_ignored_is_not_blamed(repo):
    repo.commit({**RUFF, "made.py": "import os\n", "a.py": ""})
    repo.commit({".gitignore": RUFF[".gitignore"] + "made.py\n"})
    repo.run()
    repo.write({"made.py": "import os\nimport re\n"})
    assert repo.run().code == 0


def node_project(repo, script, files):
    manifest = json.dumps({"name": "p", "scripts": {"lint": script}})
    repo.commit({".gitignore": "node_modules\n", "package.json": manifest, **files})
    repo.install_node_tools()


def test_editing_a_module_that_the_settings_import_checks_everything(repo):
    files = {
        "prettier.config.js": 'module.exports = require("./style");\n',
        "style.js": "module.exports = { tabWidth: 2 };\n",
        "a.js": "if (a) {\n  b();\n}\n",
    }
    node_project(repo, "prettier --check .", files)
    repo.write({"style.js": "module.exports = { tabWidth: 4 };\n"})
    assert repo.run().places() == [("a.js", None)]


def test_an_allowance_of_warnings_is_for_all_files_together(repo):
    files = {
        "eslint.config.js": 'module.exports = [{ rules: { "no-console": "warn" } }];\n',
        "a.js": "console.log(1);\n",
    }
    node_project(repo, "eslint . --max-warnings 1", files)
    repo.write({"b.js": "console.log(2);\n"})
    run = repo.run()
    assert (run.places(), [each["path"] for each in run.findings("known")]) == ([("b.js", 1)], ["a.js"])


def test_a_warning_that_the_change_makes_an_error_is_new(repo):
    files = {
        "eslint.config.js": 'module.exports = [{ rules: { "no-console": "warn" } }];\n',
        "a.js": "console.log(1);\n",
    }
    node_project(repo, "eslint . --max-warnings 1", files)
    repo.write({"a.js": '/* eslint no-console: "error" */\nconsole.log(1);\n'})
    assert repo.run().places() == [("a.js", 2)]
