import re
import runpy
import subprocess
from pathlib import Path

import pytest

from greengate import tools

ROOT = Path(__file__).parents[2]
GENERATED = runpy.run_path(str(ROOT / "docs/generate.py"))["generated"]()


def check_against_the_schema(folder, texts):
    files = [folder / f"{number}.toml" for number in range(len(texts))]
    for file, text in zip(files, texts, strict=True):
        file.write_text(text)
    argv = ["check-jsonschema", "--schemafile", ROOT / "greengate.schema.json", *files]
    return subprocess.run(argv, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("path", GENERATED)
def test_a_generated_file_is_current(path):
    assert (ROOT / path).read_text() == GENERATED[path], "run `python docs/generate.py`"


def test_the_table_tells_the_tools_that_were_run_from_those_that_were_not():
    rows = {
        line.split("`")[1]: line for line in GENERATED["docs/tools.md"].split("\n") if line.startswith("| `")
    }
    assert list(rows) == [tool.name for tool in tools.every()]
    assert rows["gofmt"].endswith(f"| go | format | files | `gofmt -w` |  | {tools.find('gofmt').verified} |")
    assert "follows its documentation" in rows["flutter-test"]


def test_the_schema_accepts_the_examples_in_the_docs(tmp_path):
    pages = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    examples = [text for page in pages for text in re.findall(r"(?s)```toml\n(.*?)```", page.read_text())]
    assert examples
    done = check_against_the_schema(tmp_path, examples)
    assert done.returncode == 0, done.stdout


def test_the_schema_refuses_what_greengate_would(tmp_path):
    wrong = ["timeot = 1", 'strict = "yes"', '[review]\nstubs = "off"', '[[checks]]\ncommand = "a"']
    done = check_against_the_schema(tmp_path, wrong)
    assert all(f"{number}.toml::" in done.stdout for number in range(len(wrong))), done.stdout
