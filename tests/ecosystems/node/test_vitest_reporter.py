import json

from support import PROJECT, TOOLS

SCRIPT = """
import Reporter from %s;
import picomatch from %s;
const root = "/home/a/.cache/shop (1)";
const config = { root, snapshotOptions: {}, typecheck: { include: ["**/*.test-d.ts"] } };
config.environmentMatchGlobs = [["**/*.dom.ts", "jsdom"]];
new Reporter().onInit({ config });
const globs = [...config.typecheck.include, ...config.environmentMatchGlobs.map(([glob]) => glob)];
console.log(["a.test-d.ts", "a.dom.ts", "a.ts"].map((name) => picomatch.isMatch(`${root}/src/${name}`, globs)).join());
"""


def test_globs_match_whole_paths_below_a_hidden_folder(repo):
    modules = (
        PROJECT / "src/greengate/ecosystems/node/vitest_reporter.mjs",
        TOOLS / "js/node_modules/picomatch/index.js",
    )
    script = SCRIPT % tuple(json.dumps(path.as_uri()) for path in modules)
    assert repo.sh("node", "--input-type=module", stdin=script).stdout == "true,true,false\n"
