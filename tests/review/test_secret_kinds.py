"""The ordinary kinds of secret, each in a file where people leak it, and what only looks like one."""

import base64
import json
import random
import string

import pytest

from greengate.model import REVIEW_RULES, Change, Edit
from greengate.review.rules import review
from support import MemoryFiles

ALNUM, HEX = string.ascii_letters + string.digits, "0123456789abcdef"
UPPER = string.ascii_uppercase + "234567"


def b64(text):
    return base64.b64encode(text.encode()).decode()


def kinds(seed):
    """A path and a text for each. The first group has fixed shapes."""
    chance = random.Random(seed)

    def r(length, alphabet=ALNUM):
        return "".join(chance.choices(alphabet, k=length))

    def code(value):
        return "client.py", f'connect("{value}")\n'

    def armoured(kind):
        return (
            f"-----BEGIN {kind}-----\n" + "".join(f"{r(64)}\n" for _ in range(4)) + f"-----END {kind}-----\n"
        )

    chosen = "Wint" + "er2031!q"
    token = ".".join([b64('{"alg":"HS256"}'), b64('{"role":"owner","n":1}').rstrip("="), r(43)])
    fixed = {
        "AWS access key": code("AKIA" + r(16, UPPER)),
        "AWS secret key": ("credentials", f"aws_secret_access_key = {r(40)}\n"),
        "GitHub": code("ghp_" + r(36)),
        "GitLab": code("glpat-" + r(20)),
        "Anthropic": code("sk-ant-api03-" + r(95)),
        "OpenAI": code("sk-proj-" + r(120)),
        "Slack": code("xoxb-" + f"{r(12, string.digits)}-{r(13, string.digits)}-{r(24)}"),
        "Stripe": code("sk_live_" + r(24)),
        "Google": code("AIza" + r(35)),
        "npm": code("npm_" + r(36)),
        "PyPI": code("pypi-AgE" + r(150)),
        "Hugging Face": code("hf_" + r(34, string.ascii_letters)),
        "SendGrid": code(f"SG.{r(22)}.{r(43)}"),
        "Twilio": code("SK" + r(32, HEX)),
        "Discord bot": code(f"{b64(r(19, '123456789')).rstrip('=')}.{r(6)}.{r(38)}"),
        "Discord webhook": code(f"https://discord.com/api/webhooks/{r(19, string.digits)}/{r(68)}"),
        "Telegram": code(f"{r(10, '123456789')}:AA{r(33)}"),
        "DigitalOcean": code("dop_v1_" + r(64, HEX)),
        "Vault": code("hvs." + r(90)),
        "Docker Hub": code("dckr_pat_" + r(27)),
        "Groq": code("gsk_" + r(52)),
        "OpenRouter": code("sk-or-v1-" + r(64, HEX)),
        "Shopify": code("shpat_" + r(32, HEX)),
        "Databricks": code("dapi" + r(32, HEX)),
        "Azure storage": code(f"AccountName=shop;AccountKey={r(86)}=="),
        "Azure service bus": code(f"SharedAccessKeyName=send;SharedAccessKey={r(43)}="),
        "Azure client secret": code(f"{r(3)}8Q~{r(34)}"),
        "SSH key": ("deploy", armoured("OPENSSH PRIVATE KEY")),
        "service account": ("account.json", json.dumps({"private_key": armoured("PRIVATE KEY")})),
        "PuTTY key": (
            "a.ppk",
            f"PuTTY-User-Key-File-3: ssh-rsa\nPrivate-Lines: 2\n{r(64)}\n{r(64)}\nPrivate-MAC: 1\n",
        ),
        "age key": ("keys.txt", "AGE-SECRET-KEY-1" + r(58, UPPER) + "\n"),
        "prod.env": ("prod.env", f"DB_PASSWORD={chosen}\n"),
        ".envrc": (".envrc", f"export SHOP_TOKEN={r(32)}\n"),
    }
    guessed = {
        "database URL": code(f"postgres://app:{r(20)}@db.internal/app"),
        "chosen password in a URL": ("app.yml", f"broker: amqp://app:{chosen}@mq.shop.io\n"),
        "assigned key": ("client.ts", f'const apiKey: string = "{r(32, HEX)}";\n'),
        "Django's key": ("settings.py", f"SECRET_KEY = 'k{r(49, ALNUM + '!^&*-_=+')}'\n"),
        "assigned password": ("db.go", f'dbPassword := "{chosen}"\n'),
        "password in properties": ("app.properties", f"spring.datasource.password={r(16)}\n"),
        "client secret in JSON": ("oauth.json", json.dumps({"client_secret": r(40)})),
        "web token": code(token),
        "bearer token": ("call.sh", f'curl -H "Authorization: Bearer {r(40)}" "$URL"\n'),
        "Basic header": ("call.http", f"Authorization: Basic {b64('app:' + r(16))}\n"),
        ".npmrc": (".npmrc", f"//packages.shop.io/:_authToken={r(40, HEX)}\n"),
        ".netrc": (".netrc", f"machine api.shop.io\n  login app\n  password {r(16)}\n"),
        ".pypirc": (".pypirc", f"[shop]\nusername = app\npassword = {r(20)}\n"),
        "Docker login": ("config.json", json.dumps({"auths": {"shop.io": {"auth": b64("app:" + r(16))}}})),
        "Kubernetes Secret": ("db.yaml", f"kind: Secret\ndata:\n  db: {b64(r(16))}\n"),
    }
    return fixed, guessed


def reported(path, text):
    change = Change(MemoryFiles({}), MemoryFiles({path: text}), (Edit(None, path),))
    return {
        str(each.severity) for each in review(change, REVIEW_RULES) if each.rule in ("secret", "env-file")
    }


def test_all_48_kinds_are_reported_and_only_fixed_shapes_block():
    fixed, guessed = kinds(0)
    assert len(fixed) + len(guessed) == 48
    assert [kind for kind, file in fixed.items() if "error" not in reported(*file)] == []
    assert [kind for kind, file in guessed.items() if reported(*file) != {"warning"}] == []


def test_few_random_values_are_taken_for_made_up_ones():
    missed = [
        kind
        for seed in range(50)
        for group in kinds(seed)
        for kind, file in group.items()
        if not reported(*file)
    ]
    assert len(missed) <= 50 * 48 // 200, missed


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("a.py", 'URL = "postgres://postgres:postgres@localhost:5432/test"'),
        ("a.py", 'URL = f"postgres://app:{password}@{host}/app"'),
        ("a.py", 'API_KEY = os.environ["SHOP_API_KEY"]'),
        ("a.py", 'API_KEY = "your-api-key-goes-here"'),
        ("a.py", 'PASSWORD_FIELD = "password_confirmation"'),
        ("a.py", 'CACHE_KEY = "3f786850e387550fdab836ed7e6dc881de23001b"'),
        ("a.py", "token = base64UrlEncodedSha256"),
        ("a.py", 'ACCESS_TOKEN = "oauth2_access_token_v2"'),
        ("a.ts", 'const secretKey = "AWS_SECRET_ACCESS_KEY";'),
        ("a.cs", "Microsoft_ExtensionsLogging.Config.LoggerConfigurationExtensions2"),
        ("a.csproj", '<Reference Include="System, PublicKeyToken=b77a5c561934e089" />'),
        ("a.yml", "password: ${{ secrets.REGISTRY_PASSWORD2 }}"),
        ("a.yml", "kind: Secret\ndata:\n  db: {{ .Values.db | b64enc }}"),
        ("en.json", '{"password": "Passwort", "token": "Zugriffstoken"}'),
        (".envrc", 'use flake\nexport SHOP_TOKEN="$(pass show shop)"'),
        ("docker.env", "POSTGRES_PASSWORD=postgres"),
        ("tests/test_login.py", f'API_KEY = "{kinds(0)[0]["GitHub"][1][13:45]}"'),
    ],
)
def test_what_only_looks_like_a_secret_is_not_reported(path, line):
    assert reported(path, line + "\n") == set()
