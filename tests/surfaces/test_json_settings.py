import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from greengate.surfaces.json_settings import JsonSettings

TEXT = st.text('a "\\\n\r\té\u2028😀', max_size=5)
PLAIN = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT
VALUES = st.recursive(PLAIN, lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner), max_leaves=4)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(TEXT, VALUES, min_size=1, max_size=3),
    st.sampled_from([2, 4, "\t"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig"]),
    st.sampled_from([0o600, 0o644, 0o666]),
)
def test_an_entry_that_is_added_and_removed_leaves_the_file_as_it_was(
    tmp_path, theirs, indent, newline, encoding, mode
):
    path = tmp_path / "settings.json"
    text = json.dumps(theirs, indent=indent, ensure_ascii=False) + "\n"
    path.write_bytes(before := text.replace("\n", newline).encode(encoding))
    path.chmod(mode)
    edited = JsonSettings(path)
    assert not edited.save()
    edited.part(edited.values, "ours", list).append("entry")
    assert edited.save()
    assert list(json.loads(path.read_bytes()).items()) == [*theirs.items(), ("ours", ["entry"])]
    edited = JsonSettings(path)
    del edited.values["ours"]
    assert edited.save()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (before, mode)
