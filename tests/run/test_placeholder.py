import subprocess

import pytest

from greengate.errors import GreengateError
from greengate.run.placeholder import filled

NAMES = ["$(touch ran) `touch ran`.txt", "a';touch ran;'\"\ntouch ran\n.txt"]


@pytest.mark.parametrize(
    "line",
    [
        "cat {files}",
        'cat "{files}"',
        "true && cat '{files}' | cat",
        'echo "$(cat {files})"',
        "echo 'it\\' >/dev/null; cat {files}",
        "sh -c 'cat \"$@\"' sh {files}",
    ],
)
def test_any_name_stays_a_name(line, tmp_path):
    for name in NAMES:
        (tmp_path / name).write_text("read\n")
    said = subprocess.check_output(filled(line, NAMES), shell=True, cwd=tmp_path, text=True)
    assert (said, (tmp_path / "ran").exists()) == ("read\nread\n", False)


@pytest.mark.parametrize(
    "line",
    [
        "sh -c 'cat {files}'",
        "sh -c \"cat '{files}'\"",
        'sh -c "cat "{files}',
        "sh -c cat\\ {files}",
        'echo "a {files}"',
        "eval cat {files}",
        "echo `cat {files}`",
        "echo {files} | xargs -I@ sh -c 'cat @'",
        "echo cat {files} | bash",
        "make lint FILES={files}",
        "true # {files}",
    ],
)
def test_where_quoting_cannot_protect_a_name_only_harmless_ones_go(line):
    assert filled(line, ["src/a.txt"]) == line.replace("{files}", "src/a.txt")
    with pytest.raises(GreengateError, match="could be run as shell code"):
        filled(line, NAMES)
