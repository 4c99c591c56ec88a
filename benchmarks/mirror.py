"""What a run of the base in a mirror costs: `python benchmarks/mirror.py PROJECT CHECK GREENGATE...`.

PROJECT has its dependencies installed, an old failure of CHECK at HEAD, and a harmless edit. Each GREENGATE is an
installed command. The cache goes beside PROJECT, so that both are on one file system.
"""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 15


def timed(command, project, home, *options):
    """Wall and CPU seconds of one run."""

    def clocks():
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.monotonic(), used.ru_utime + used.ru_stime

    before = clocks()
    environment = {**os.environ, "GREENGATE_HOME": home}
    done = subprocess.run(
        [command, "run", "--no-cache", *options], cwd=project, env=environment, capture_output=True
    )
    # With `--all` the old failure counts, and no base runs.
    if done.returncode != ("--all" in options) or (b"on the base" in done.stderr) == ("--all" in options):
        sys.exit(f"{command} did not run as expected:\n{done.stdout.decode()}{done.stderr.decode()}")
    return [now - then for now, then in zip(clocks(), before, strict=True)]


def used_mib(folder):
    os.sync()
    return shutil.disk_usage(folder).used / 2**20


def main(project, check, *commands):
    project = Path(project).resolve()
    homes = {command: tempfile.mkdtemp(dir=project.parent) for command in commands}
    for command, home in homes.items():
        timed(command, project, home, "--all", "--only", check)
        before = used_mib(home)
        seconds = timed(command, project, home, "--only", check)[0]
        print(f"{command}: first run {seconds:.1f} s, {used_mib(home) - before:.0f} MiB of disk")
    samples = {command: [] for command in commands}
    for _ in range(ROUNDS):
        for command, home in homes.items():
            both = timed(command, project, home, "--only", check)
            alone = timed(command, project, home, "--all", "--only", check)
            samples[command].append([*both, *(one - other for one, other in zip(both, alone, strict=True))])
    for command, rows in samples.items():
        medians = map(statistics.median, zip(*rows, strict=True))
        print(
            "{}: warm run {:.2f} s ({:.2f} s of CPU), of which the base {:.2f} s ({:.2f})".format(
                command, *medians
            )
        )
        shutil.rmtree(homes[command])


if __name__ == "__main__":
    main(*sys.argv[1:])
