"""Yarn's Plug'n'Play in a mirror. The paths have the form that Yarn 4.18 writes."""

from greengate.detect.ecosystem import Workdir
from greengate.ecosystems.node.environment import relocate
from support import MemoryFiles


def located(*paths):
    return "".join(f'"packageLocation": "{path}",\\\n' for path in paths)


def test_paths_to_the_shared_cache_lead_there_from_the_mirror(tmp_path):
    home, mirror = tmp_path / "project", tmp_path / "deep/down/project"
    virtual = "./.yarn/__virtual__/b-virtual-0a1b2c3d4e"
    own = ("./", "./packages/lib/", f"{virtual}/1/packages/ui/")
    for root in (home, mirror):
        root.mkdir(parents=True)
        (root / ".pnp.cjs").write_text(located(*own, "../cache/a.zip/a/", f"{virtual}/2/cache/b.zip/b/"))
    for _ in range(2):
        for path, data in relocate(Workdir(mirror, ".", mirror / "yarn", {}, MemoryFiles({})), home):
            path.write_bytes(data)
    moved = located(*own, "../../../cache/a.zip/a/", f"{virtual}/4/cache/b.zip/b/")
    assert (mirror / ".pnp.cjs").read_text() == moved
