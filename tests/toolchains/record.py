"""`record.py FILE ARGUMENT...` runs greengate, and writes the first output that a parser is given to FILE."""

import json
import os
import re
import socket
import sys
from importlib.metadata import entry_points
from pathlib import Path

from harness import ROOT

from greengate.tools import reading, registry

destination = Path(sys.argv.pop(1))
parse = reading.parse


def masked(text, root):
    places = {
        root: ROOT,
        os.environ["GREENGATE_HOME"]: "/cache",
        registry.FOLDER: "/greengate",
        str(Path(root).parent): "/scratch",
        str(Path.home()): "/home",
    }
    # A build folder reaches the sources by a relative path.
    text = re.sub(rf"(?:\.\./)+{Path(root).name}/", f"../..{ROOT}/", text)
    for real, shown in places.items():
        text = text.replace(real, shown).replace(real.replace("/", "\\/"), shown)
    text = re.sub(r"(?s)<properties>.*?</properties>|(?m:^ *PATH=[^\n]*)", "", text)
    text = re.sub(r"(?<![\w/])/tmp/[\w./-]+", "/scratch", text)
    return re.sub(rf"(?<=hostname=\"){re.escape(socket.gethostname())}", "", text)


def recording(parser, output):
    # A release that rejects the latest flags is run again with older ones.
    if not (destination.exists() or parse(parser, output).trouble):
        run = {
            "argv": [Path(output.argv[0]).name, *(masked(word, output.root) for word in output.argv[1:])],
            "exit_code": output.exit_code,
            "stdout": masked(output.stdout, output.root),
            "stderr": masked(output.stderr, output.root),
            # Meson's other logs hold the whole environment.
            "reports": {
                name: masked(text, output.root)
                for name, text in output.reports.items()
                if not name.endswith((".txt", ".json"))
            },
        }
        destination.parent.mkdir(exist_ok=True)
        destination.write_text(json.dumps(run, indent=1) + "\n")
    return parse(parser, output)


reading.parse = recording
sys.exit(entry_points(group="console_scripts")["greengate"].load()())
