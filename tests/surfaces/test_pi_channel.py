import io
import json
import os
from concurrent.futures import ThreadPoolExecutor

from hypothesis import given, settings
from hypothesis import strategies as st

from greengate.process import Cancellation
from greengate.surfaces.pi.channel import Channel

TEXT = st.text('a"\\\n\r\0\x85\u2028é😀')
MESSAGES = st.lists(st.fixed_dictionaries({"id": st.integers(0, 99), "text": TEXT}), max_size=4)


@given(MESSAGES, st.integers(0, 200))
def test_a_stream_that_is_cut_anywhere_gives_the_messages_that_came_whole(messages, cut):
    """Node leaves all but control characters unescaped."""
    stream = b"".join(json.dumps(each, ensure_ascii=False).encode() + b"\n" for each in messages)[:cut]
    assert list(Channel(io.BytesIO(stream), io.BytesIO()).messages()) == messages[: stream.count(b"\n")]


@given(MESSAGES)
def test_each_message_is_one_line_by_any_readers_idea_of_a_line(messages):
    """Node's readline also splits at U+2028, and a file's name may hold half a surrogate pair."""
    sent, messages = io.BytesIO(), [*messages, {"text": "\udce9"}]
    for each in messages:
        Channel(io.BytesIO(), sent).send(each)
    assert list(map(json.loads, sent.getvalue().decode().splitlines())) == messages


@settings(max_examples=20)
@given(st.permutations(range(4)))
def test_answers_in_any_order_reach_those_who_asked(order):
    incoming, answers, questions, outgoing = map(os.fdopen, (*os.pipe(), *os.pipe()), ["rb", "wb"] * 2)
    channel = Channel(incoming, outgoing)
    with incoming, questions, outgoing, ThreadPoolExecutor(4) as askers:
        asked = [askers.submit(channel.ask, {"about": number}, Cancellation()) for number in range(4)]
        lines = [json.loads(questions.readline()) for _ in asked]
        with answers:
            for line in (*(lines[at] for at in order), {"answer": 99, "about": "too late"}):
                answers.write(json.dumps({"answer": line["answer"], "value": line["about"]}).encode() + b"\n")
        assert list(channel.messages()) == []
        assert [each.result() for each in asked] == [0, 1, 2, 3]
