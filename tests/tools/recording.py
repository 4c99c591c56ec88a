"""Records the real tools on the samples: `python tests/tools/recording.py TOOL...`, with them on PATH."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from greengate import tools
from greengate.text import strip_colours
from greengate.tools.commandline import with_flags

TESTS = Path(__file__).parents[1]
#: What stands for the project's folder in a recording.
ROOT = "/project"


def run(tool, sample, scratch, narrow=tuple):
    """Run a tool on a sample laid out in `scratch/project`, and return the run with this machine masked."""
    root, report = scratch / "project", scratch / "report"
    root.mkdir(parents=True)
    files = {path: text for path, text in sample.items() if path != "$"}
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    home = Path(shutil.which(tool.command[0])).parent.parent
    if home.name == "node_modules":
        (scratch / "node_modules").symlink_to(home)
    for folder in tool.expects:
        (root / folder).mkdir(parents=True)
    if any("{report}/" in flag for flag in tool.flags):
        report.mkdir()
    own = (*tool.command, *(sample["$"].split() if "$" in sample else tool.defaults))
    filled = {"report": report, "cache": report.parent.parent, "check": "check"}
    argv = [
        re.sub(r"\{(report|cache|check)\}", lambda m: str(filled[m[1]]), word)
        for word in with_flags(tool, narrow(own))
    ]
    env = os.environ | {
        name: re.sub("{scratch}|{cache}", str(scratch), value) for name, value in tool.env.items()
    }
    done = subprocess.run(
        argv, cwd=root, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )
    masks = {root: ROOT, scratch: "/scratch", home: f"/tools/{home.name}", sys.base_prefix: "/python"}

    def mask(text):
        for real, shown in {**masks, TESTS.parent: "/greengate", Path.home(): "/home"}.items():
            text = re.sub(rf"{re.escape(str(real))}(?=[/\s\"'`:)#.\\]|$)", shown, text)
        text = re.sub(r"location searched: .*", "location searched: the registry", text)
        return re.sub(r'hostname="[^"]*"', 'hostname=""', strip_colours(text))

    written = [] if tool.parser == "tsc" else [report, report / "results.json"]
    return {
        "files": files,
        "argv": [mask(word) for word in argv],
        "exit_code": done.returncode,
        "stdout": mask(done.stdout),
        "stderr": mask(done.stderr),
        "reports": {path.name: mask(path.read_text()) for path in written if path.is_file()},
    }


def _path(tool):
    return (
        TESTS / "ecosystems" / tools.family_of(tool.name) / "recorded" / f"{tool.name}-{tool.verified}.json"
    )


def recorded(tool):
    return json.loads(_path(tool).read_text())


def record(tool, samples):
    runs = {}
    for case, sample in samples.items():
        with tempfile.TemporaryDirectory() as scratch:
            runs[case] = run(tool, sample, Path(scratch).resolve())
    _path(tool).write_text(json.dumps(runs, indent=1) + "\n")


if __name__ == "__main__":
    from samples import SAMPLES

    for name in sys.argv[1:]:
        record(tools.find(name), SAMPLES[name])
