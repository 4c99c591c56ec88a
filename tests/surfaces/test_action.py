"""action.yml under act, with no Docker."""

import json

from shipping import BROKEN, RED, published

from greengate.surfaces.action_setup import requirements
from support import PROJECT

WORKFLOW = """\
on: pull_request
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: echo "before=$PATH $(command -v python3)"
      - id: shard
        uses: local/greengate@v1
        continue-on-error: true
        with: {shard: 1/1, tiers: "syntax, lint", args: --jobs 1}
      - run: mkdir -p "$RUNNER_TEMP/shards/1" && cp "${{ steps.shard.outputs.json }}" "$RUNNER_TEMP/shards/1"
      - id: all
        uses: local/greengate@v1
        with: {combine: "${{ runner.temp }}/shards"}
      - if: always()
        run: |
          echo "after=$PATH $(command -v python3)"
          echo "verdict=${{ steps.shard.outputs.status }} ${{ steps.all.outputs.new }} ${{ steps.all.outputs.known }}"
          echo "packages=$(cd "$RUNNER_TEMP/greengate-packages" && echo */*.dist-info)"
          echo "with-pip=$(echo "$RUNNER_TEMP"/greengate-venv.*/bin/pip | wc -w)"
"""


def test_findings_arrive_as_annotations_and_the_job_is_left_alone(repo, tmp_path_factory):
    base = repo.commit({**RED, ".github/workflows/gate.yml": WORKFLOW})
    head = repo.commit({"old.py": "import sys\n" + BROKEN, "a.test.js": 'it.only("a", () => {});\n'})
    event = {"number": 1, "pull_request": {"base": {"ref": "main", "sha": base}, "head": {"sha": head}}}
    (repo.scratch / "event.json").write_text(json.dumps(event))
    done = repo.sh(
        *("act", "pull_request", "-e", "../event.json", "-P", "ubuntu-latest=-self-hosted", "--json"),
        *("--container-daemon-socket", "-", "--no-cache-server", "--action-cache-path", repo.scratch / "act"),
        *("--local-repository", f"local/greengate@v1={published(tmp_path_factory.getbasetemp())}"),
        check=False,
        ACT_DISABLE_VERSION_CHECK="1",
    )
    records = [json.loads(line) for line in (done.stdout + done.stderr).splitlines() if line.startswith("{")]
    errors = [each["kvPairs"] for each in records if each.get("command") == "error" and each.get("kvPairs")]
    assert {(each["file"], each["line"]) for each in errors} == {("old.py", "3"), ("a.test.js", "1")}, done
    printed = [each["msg"].strip() for each in records if each.get("raw_output")]
    said = dict(line.split("=", 1) for line in printed if "=" in line)
    assert (done.returncode, said["verdict"]) == (1, "fail 2 1")
    assert said["before"] == said["after"]
    assert "pydantic" in said["packages"]
    assert not any(name in said["packages"] for name in ("mcp", "rich", "pre_commit"))
    assert said["with-pip"] == "1"  # The second use installs nothing.


def test_pre_commit_is_installed_only_for_a_project_with_hooks():
    plain, hooked = (set(requirements(PROJECT, has_hooks=each)) for each in (False, True))
    assert [each.partition(">")[0] for each in hooked - plain] == ["pre-commit"]
