import json
import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from greengate.secrets import MASK, Known, find, in_variables, redact

ALNUM = string.ascii_letters + string.digits
HEX = "0123456789abcdef"


def noise(length, alphabet=ALNUM, seed=1):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def redact_known(text, source):
    return redact(text, Known(source[slice(*part)] for secret in find(source) for part in secret.parts))


def armoured(lines, kind="RSA PRIVATE KEY"):
    return "\n".join([f"-----BEGIN {kind}-----", *lines, f"-----END {kind}-----"]) + "\n"


TOKENS = [
    ("AWS access key", "AKIA" + noise(16, string.ascii_uppercase + "234567")),
    ("GitHub token", "ghp_" + noise(36)),
    ("GitHub token", "github_pat_" + noise(22) + "_" + noise(59)),
    ("GitLab token", "glpat-" + noise(20)),
    ("Anthropic key", "sk-ant-api03-" + noise(93) + "AA"),
    ("OpenAI key", "sk-proj-" + noise(120)),
    ("OpenAI key", "sk-" + noise(48)),
    ("Slack token", "xoxb-" + "123456789012-1234567890123-" + noise(24)),
    ("Slack webhook", "hooks.slack.com/services/" + "T04QZ7K2M/B07HX3R9D/" + noise(24)),
    ("Stripe key", "sk_live_" + noise(24)),
    ("Google API key", "AIza" + noise(35)),
    ("npm token", "npm_" + noise(36)),
    ("PyPI token", "pypi-AgE" + noise(150)),
    ("Hugging Face token", "hf_" + noise(34, string.ascii_letters)),
    ("SendGrid key", "SG." + noise(22) + "." + noise(43)),
    ("Twilio key", "SK" + noise(32, HEX)),
    ("DigitalOcean token", "dop_v1_" + noise(64, HEX)),
    ("Vault token", "hvs." + noise(90)),
    ("age key", "AGE-SECRET-KEY-1" + noise(58, string.ascii_uppercase + string.digits)),
]
GITHUB = TOKENS[1][1]
KEY_LINES = [*(noise(64, ALNUM + "+/", seed) for seed in range(5)), noise(14, seed=9) + "=="]
KEY = armoured(KEY_LINES)


@pytest.mark.parametrize(("vendor", "token"), TOKENS, ids=[vendor for vendor, _ in TOKENS])
@pytest.mark.parametrize("frame", ["{}", 'key = "{}"', "a\\n{}\\n", "\x1b[31m{}\x1b[0m", "?a=b%20{}&c"])
def test_a_token_is_found_and_masked(vendor, token, frame):
    text = frame.format(token)
    assert [(found.vendor, text[found.start : found.end]) for found in find(text)] == [(vendor, token)]
    assert redact(text) == frame.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "AKIA" + "IOSFODNN7EXAMPLE",
        "aws_secret_access_key = " + "wJalrXUtnFEMI/K7MDENG/bPxRfiCY" + "EXAMPLEKEY",
        "ghp_" + "x" * 36,
        "ghp_" + string.ascii_lowercase + string.digits,
        "sk-proj-" + "your-api-key-goes-here-" * 3,
        "glpat-" + "is-the-prefix-of-such-a-token",
        "sha512-" + noise(30) + "AIza" + noise(35) + "==",
        "task-" + noise(48),
        "commit = " + noise(40, "0123456789abcdef"),
        "cache_key = " + noise(40),
        '"key": "ctrl+k"',
        armoured(["..."]),
        armoured([KEY_LINES[0] + "..."]),
        armoured(KEY_LINES, "PUBLIC KEY"),
    ],
    ids=range(14),
)
def test_what_only_resembles_a_secret_is_none(text):
    assert find(text) == []


@pytest.mark.parametrize("name", ["aws_secret_access_key = ", '"SecretAccessKey": "', "AWS_SECRET_KEY="])
def test_an_aws_secret_key_is_known_by_its_name(name):
    assert redact(name + noise(40)) == name + MASK


@pytest.mark.parametrize(
    "text",
    [
        KEY,
        KEY.replace("\n", "\r\n"),
        json.dumps({"private_key": KEY}),
        json.dumps(json.dumps(KEY)),
        json.dumps(KEY).replace("/", "\\/"),
        "".join(f'    "{line}\\n" +\n' for line in KEY.splitlines()),
        "".join(f"a.pem:{number}:{line}\n" for number, line in enumerate(KEY.splitlines())),
    ],
    ids=["plain", "crlf", "json", "json twice", "escaped slashes", "concatenated", "quoted by a tool"],
)
def test_a_private_key_is_masked_line_by_line(text):
    masked = redact(text)
    assert [secret.vendor for secret in find(text)] == ["private key"]
    assert not any(line[at : at + 8] in masked for line in KEY_LINES for at in range(len(line) - 7))
    assert (masked.count("\n"), masked.count("a.pem:")) == (text.count("\n"), text.count("a.pem:"))


def test_a_piece_is_masked_given_its_source():
    assert redact_known(f"too long: {KEY_LINES[2]}", KEY) == f"too long: {MASK}"
    assert redact_known(f"'{GITHUB[:12]}...{GITHUB[-13:]}' != ''", GITHUB) == f"'{MASK}...{MASK}' != ''"
    assert redact_known(f"{GITHUB[:20]}\n  {GITHUB[20:]}", GITHUB) == f"{MASK}\n  {MASK}"
    assert redact_known("nothing to hide", KEY) == "nothing to hide"


@given(st.lists(st.text() | st.sampled_from([GITHUB, KEY, KEY[:100]])))
def test_redaction_keeps_the_lines_and_leaves_no_secret(parts):
    text = " ".join(parts)
    assert redact(text).count("\n") == text.count("\n")
    assert find(redact(text)) == []


@given(
    st.lists(st.tuples(st.sampled_from([token for _, token in TOKENS]), st.text("ab \n\"'=:", max_size=5))),
    st.sampled_from(" \n\"'=:,("),
)
def test_every_token_is_masked_and_nothing_else(parts, gap):
    def text(shown):
        return "".join(f"{shown(token)}{gap}{between}{gap}" for token, between in parts)

    assert redact(text(str)) == text(lambda _token: MASK)


@given(st.sampled_from([*(token for _, token in TOKENS if "." not in token), *KEY_LINES[:5]]), st.data())
def test_any_long_piece_of_a_known_secret_is_masked(secret, data):
    start = data.draw(st.integers(0, len(secret) - 8))
    piece = secret[start : data.draw(st.integers(start + 8, len(secret)))]
    assert redact_known(f"near '{piece}'", f"{secret} {KEY}") == f"near '{MASK}'"


def test_the_ends_that_a_tool_keeps_of_a_secret_are_masked():
    value = noise(32)
    assert redact(f"'{value[:5]}...{value[-4:]}'", Known([value])) == f"'{MASK}...{MASK}'"
    assert redact(f"'{GITHUB[:12]}...{GITHUB[-13:]}' != ''") == f"'{MASK}...{MASK}' != ''"
    assert redact("loading...done, hf_model...ok", Known([value])) == "loading...done, hf_model...ok"


def test_a_password_in_a_url_is_masked_though_it_is_weak():
    assert redact("at redis://:" + "letmein@localhost/0") == f"at redis://:{MASK}@localhost/0"
    assert redact("postgres://app:${PASSWORD}@db/app") == "postgres://app:${PASSWORD}@db/app"


def test_only_variables_that_hold_secrets_are_known():
    value = noise(20)
    secret = {"DB_PASSWORD": value, "PGPASSWORD": value, "GH_TOKEN": value, "URL": f"amqp://u:{value}@mq"}
    plain = {"PWD": "/home/someone", "SSH_AUTH_SOCK": value, "KEYBOARD": value, "PG_PASSWORD": "postgres"}
    assert list(in_variables({**secret, **plain, "USE_TOKEN": "true"}.items())) == [value] * 4
