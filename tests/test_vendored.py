from greengate.vendored import vendored_in
from support import MemoryFiles

ATTRIBUTES = {
    ".gitattributes": "a/** linguist-vendored\r\nb/* text linguist-vendored=true\n*.[ch] linguist-vendored\n"
    'a/ours/** -linguist-vendored\nc/ linguist-vendored\n"d e/**" linguist-vendored\n# f/** linguist-vendored\n'
    "**/g/*.js linguist-vendored\n/top.py linguist-vendored\n",
    "a/sub/.gitattributes": "*.py linguist-vendored=false\n",
}
PATHS = (
    "a/x/y.py a/ours/y.py a/sub/y.py a/sub/y.js b/y.py b/x/y.py x/y.c c/y.py f/y.py x/g/y.js top.py x/top.py"
)


def test_the_attribute_is_read_as_git_reads_it(repo):
    repo.commit(ATTRIBUTES)
    is_vendored = vendored_in(MemoryFiles(ATTRIBUTES))
    for path in (*PATHS.split(), "d e/y.py"):
        said = repo.git("check-attr", "linguist-vendored", "--", path)
        assert is_vendored(path) == said.endswith((": set", ": true")), path


def test_a_change_cannot_hide_its_edit_by_marking_the_file(repo):
    repo.commit({"greengate.toml": "review_only = true\n", "a.test.js": "it('a', () => {});\n"})
    focused = "it.only('a', () => {});\n"
    repo.write({".gitattributes": "*.js linguist-vendored\n", "a.test.js": focused, "b.test.js": focused})
    assert [each["path"] for each in repo.run().data["findings"]] == ["a.test.js"]
