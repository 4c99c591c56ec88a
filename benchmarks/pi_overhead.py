"""What the extension adds to a tool call in the real pi, and whether a turn that changed nothing runs a check.

.venv/bin/python benchmarks/pi_overhead.py [CALLS] [FILES]
"""

import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from agent_support import LINTED
from greengate.surfaces.pi.bundle import SOURCE
from pi_support import call, scripted_pi, write
from support import BINS, Repo

#: Loads the extension with a stopwatch around each of its handlers.
STOPWATCH = """
import { writeFileSync } from "node:fs";
import greengate from EXTENSION;

export default (pi) => {
  const times = {};
  const timed = (name, handler) => async (event, ctx) => {
    const began = performance.now();
    const answer = await handler(event, ctx);
    (times[name] ??= []).push(performance.now() - began);
    return answer;
  };
  greengate({ ...pi, on: (name, handler) => pi.on(name, timed(name, handler)) });
  pi.on("session_shutdown", () => writeFileSync(OUTPUT, JSON.stringify(times)));
};
"""


def measure(scratch, calls, files):
    repo = Repo(scratch / "project", scratch)
    repo.write({**LINTED, **{f"src/part{n // 100}/file{n}.py": f"A = {n}\n" for n in range(files)}})
    repo.git("init", "-q")
    repo.commit()
    checks = repo.spy("ruff")
    output, extension = scratch / "times.json", scratch / "stopwatch.ts"
    places = {"EXTENSION": SOURCE / "index.ts", "OUTPUT": output}
    text = STOPWATCH
    for name, path in places.items():
        text = text.replace(name, json.dumps(str(path)))
    extension.write_text(text)
    uses = {
        "read": call("read", path="old.py"),
        "write": write("old.py", LINTED["old.py"]),
        "bash": call("bash", command="ls src/part0 ../project | wc -l"),
    }
    with scripted_pi(repo) as pi:
        for name, use in uses.items():
            done = pi.print(*[use] * calls, "Done.", options=["-e", extension])
            assert (done.stdout, done.stderr) == ("Done.\n", ""), done
            times = json.loads(output.read_text())
            events = (times[event] for event in ("tool_call", "tool_result", "turn_end"))
            first, *rest = map(sum, zip(*events, strict=False))
            print(
                f"{name:5}  median {statistics.median(rest):.2f} ms, "
                f"95th percentile {statistics.quantiles(rest, n=20)[-1]:.2f} ms, first call {first:.0f} ms; "
                + ", ".join(
                    f"{event} {times[event][0]:.0f} ms"
                    for event in ("session_start", "before_agent_start", "agent_end")
                )
            )
    print(f"checks run by these turns, which changed nothing: {len(checks())}")


def main(calls=200, files=1000):
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        (scratch / "bin").mkdir()
        (scratch / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
        os.environ |= {
            "PATH": os.pathsep.join(map(str, [scratch / "bin", *BINS, os.environ["PATH"]])),
            "GREENGATE_HOME": str(scratch / "greengate"),
            "GIT_CONFIG_GLOBAL": str(scratch / "gitconfig"),
        }
        measure(scratch, calls, files)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
