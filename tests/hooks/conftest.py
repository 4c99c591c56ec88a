import json
import os
import shutil
from pathlib import Path

import pytest

MANIFEST = """\
- {id: words, name: words, entry: words, language: script, types: [text]}
- {id: trim, name: trim, entry: trim, language: script, types: [text]}
- {id: subject, name: subject, entry: subject, language: script, stages: [commit-msg]}
- {id: whole, name: whole, entry: whole, language: script, pass_filenames: false}
"""
SCRIPTS = {
    "words": '! grep -Hn teh "$@"',
    "trim": "sed -i 's/ *$//' \"$@\"",
    "subject": "grep -q '^fix: ' \"$1\" || ! echo 'Begin with fix:'",
    "whole": "! grep -rqs FORBIDDEN docs",
}


@pytest.fixture
def config(repo, monkeypatch):
    """Gives the files for a configuration of published hooks, by id, and of local ones, as id=entry."""
    monkeypatch.setenv("PRE_COMMIT_HOME", str(repo.scratch / "pre-commit"))
    monkeypatch.setenv("PREK_HOME", str(repo.scratch / "prek"))
    (repo.scratch / "published").mkdir()
    source = repo.at(repo.scratch / "published")
    source.git("init", "-q")
    for name, body in SCRIPTS.items():
        source.write({name: f"#!/bin/sh\n{body}\n"})
        (source.root / name).chmod(0o755)
    rev = source.commit({".pre-commit-hooks.yaml": MANIFEST})

    def files(*ids, folder=".", top=None, **local):
        repos = [{"repo": str(source.root), "rev": rev, "hooks": [{"id": each}]} for each in ids]
        for name, given in local.items():
            settings = given if isinstance(given, dict) else {"entry": given}
            repos.append(
                {"repo": "local", "hooks": [{"id": name, "name": name, "language": "system", **settings}]}
            )
        return {f"{folder}/.pre-commit-config.yaml": json.dumps({**(top or {}), "repos": repos})}

    return files


@pytest.fixture(params=["prek", "pre-commit"])
def either_runner(request, repo, monkeypatch):
    if request.param == "pre-commit":
        (repo.scratch / "bin/greengate").symlink_to(shutil.which("greengate"))
        folders = os.environ["PATH"].split(os.pathsep)
        monkeypatch.setenv("PATH", os.pathsep.join(f for f in folders if not Path(f, "prek").exists()))
    return request.param
