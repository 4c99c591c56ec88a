import json

from projects import GREP, own_check

FILES = {**GREP, "greengate.toml": "".join(own_check(f"! grep -Hn BAD{n} *.txt", f"c{n}") for n in range(3))}


def shard(repo, part):
    path = repo.scratch / f"{part[0]}.json"
    repo.gate("run", "--shard", part, "--output", f"json={path}")
    return str(path)


def test_the_shards_make_the_whole_verdict(repo):
    repo.commit(FILES)
    repo.write({"new.txt": "BAD0\nBAD2\n", ".env": "A=1\n"})
    files = [shard(repo, f"{n}/2") for n in (1, 2)]
    ids = [[check["id"] for check in json.loads(repo.read(file))["checks"]] for file in files]
    assert ids == [["c1"], ["c0", "c2"]]
    done = repo.gate("combine", "--format", "json", *files)
    assert (done.returncode, json.loads(done.stdout)["findings"]) == (1, repo.run().data["findings"])


def test_a_shard_that_is_missing_stale_or_garbled_is_incomplete(repo):
    repo.commit(FILES)
    repo.write({"new.txt": "fine\n"})
    first = shard(repo, "1/2")
    assert repo.gate("combine", first, shard(repo, "2/2")).returncode == 0
    repo.write({"new.txt": "other\n"})
    for files, said in (
        ([first, first], "No result for shard 2/2"),
        ([first, shard(repo, "2/2")], "another tree"),
        ([first, "old.txt"], "is not a shard's result"),
        ([first, "absent.json"], "is not a shard's result"),
    ):
        done = repo.gate("combine", *files)
        assert (done.returncode, said in done.stdout + done.stderr) == (3, True)
