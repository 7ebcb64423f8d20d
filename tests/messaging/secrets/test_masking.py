"""Every credential here is made up, and is put together at run time so that no scanner takes this file for a leak."""

import base64
import json
import random
import string
import textwrap
from pathlib import Path

import django
import pytest

from messaging.secrets.files import is_secret_file
from messaging.secrets.masking import MASK, mask_secrets, mask_typed

chance = random.Random(5)


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(chance.choices(alphabet, k=length))


UPPER, HEX = string.ascii_uppercase + "234567", "0123456789abcdef"
TOKENS = {
    "aws": "AKIA" + noise(16, UPPER),
    "aws session": "ASIA" + noise(16, UPPER),
    "google": "AIza" + noise(35),
    "google oauth": "ya29." + noise(80),
    "google client": "GOCSPX-" + noise(28),
    "digitalocean": "dop_v1_" + noise(64, HEX),
    "github": "ghp_" + noise(36),
    "github app": "ghs_" + noise(36),
    "github fine-grained": f"github_pat_{noise(22)}_{noise(59)}",
    "gitlab": "glpat-" + noise(20),
    "anthropic": f"sk-ant-api03-{noise(40)}_{noise(50)}-AA",
    "openai": "sk-" + noise(48),
    "openai project": f"sk-proj-{noise(60)}_{noise(60)}",
    "openrouter": "sk-or-v1-" + noise(64, HEX),
    "hugging face": "hf_" + noise(34),
    "groq": "gsk_" + noise(52),
    "xai": "xai-" + noise(80),
    "slack": f"xoxb-{noise(12, string.digits)}-{noise(12, string.digits)}-{noise(24)}",
    "slack app": f"xapp-1-{noise(11, UPPER)}-{noise(64, HEX)}",
    "stripe": "sk_live_" + noise(24),
    "sendgrid": f"SG.{noise(22)}.{noise(43)}",
    "npm": "npm_" + noise(36),
    "pypi": "pypi-AgE" + noise(120),
    "jwt": f"eyJ{noise(33)}.eyJ{noise(60)}.{noise(43)}",
    "hcom": f"hcom_{noise(20)}-_{noise(21)}",
}
PLACES = [
    "{}",
    "é ✓ use {} here",
    "+x = '{}'\r\n",
    '{{"out": "line\\n{}"}}',
    "https://h/?a={}&b=1",
    "\x1b[32m{}\x1b[0m",
    "It is {}. Or ({}), or **{}**!",
    "https://me:{}@host",
]
IN_CONTEXT = [
    ("postgres://app:{}@db.internal:5432/app", "hunter2"),
    ("redis://:{}@cache/0", "p@ss:w0rd"),
    ("POST {}", f"https://hooks.slack.com/services/T{noise(8, UPPER)}/B{noise(8, UPPER)}/{noise(24)}"),
    ("curl -s -u admin:{} https://h", "swordfish"),
    ("curl -H 'Authorization: Bearer {}' https://h", noise(32)),
    ('{{"Authorization": "Basic {}"}}', base64.b64encode(b"admin:swordfish").decode()),
    ("aws_secret_access_key = {}", f"{noise(20)}/{noise(19)}"),
    ("AccountName=a;AccountKey={};EndpointSuffix=x", noise(86) + "=="),
    ("Server=db;User Id=sa;Password={};", "Tr0ub4dor!"),
    ("export DB_PASSWORD={}\n", "swordfish"),
    ("PGPASSWORD={} psql", "swordfish"),
    ("DB_PASS={}", "hunter2"),
    ("SMTP_PASSWORD={} make", "p4&w;o,rd"),
    ("AWS_SECRET_ACCESS_KEY={}", "/" + "Qx7fKb2" * 5 + "aZ+9"),
    ("  password: {}\n", "swordfish"),
    ("  POSTGRES_PASSWORD: {}\r\n", "hunter2"),
    ('password = "{}"', "correct horse battery staple"),
    ('password: str = "{}"', "pässwörd1"),
    ("'PASSWORD': '{}',", "swordfish"),
    ('os.environ["API_KEY"] = "{}"', noise(32, HEX)),
    ('{{\\"client_secret\\": \\"{}\\"}}', noise(30)),
    ("SECRET_KEY = '{}'", "django-insecure-%s4$k(2x!b@" + noise(30)),
    ("const apiKey = '{}';", noise(24)),
    ('token := "{}"', noise(24)),
    ("x-api-key: {}", noise(24)),
    ("MISTRAL_KEY={}", noise(32)),
    ("//registry/:_authToken={}", noise(36)),
    ("https://h/cb?access_token={}&state=1", noise(30)),
    ("mysql --password={} app", "swordfish"),
    ("deploy --api-key {} --now", noise(24)),
    ("<password>{}</password>", "swordfish"),
    ("mysql -u root -p{} app", "swordfish"),
    ("sshpass -p '{}' ssh h", "swordfish"),
    ("docker login -u me -p {} registry", "swordfish"),
    ("CREATE USER app IDENTIFIED BY '{}';", "swordfish"),
    ("git clone https://{}@h/a.git", noise(40, HEX)),
    ("https://discord.com/api/webhooks/123456789012345678/{}", noise(68)),
    ("https://api.telegram.org/bot123456789:{}/getMe", "AA" + noise(33)),
    ("header = 'Bearer {}'", noise(40)),
    ("client-key-data: {}", noise(64)),
    ("VAULT_TOKEN={}", "hvs." + noise(24)),
    ("API_KEY_2={}", noise(24)),
    ('const API_KEY: &str = "{}";', noise(24)),
]
IN_CONTEXT += [
    (place, "Zx8" + noise(21))
    for place in (
        "ENV DB_PASSWORD {}",
        '#define WIFI_PASSWORD "{}"',
        "CREATE USER app WITH PASSWORD '{}';",
        "aws configure set aws_secret_access_key {}",
        "requirepass {}",
        "- name: DB_PASSWORD\n  value: {}",
        '{{"name": "API_TOKEN", "value": "{}"}}',
        '<add key="ApiKey" value="{}" />',
        "define('DB_PASSWORD', '{}');",
        'password = os.getenv("DB_PASSWORD", "{}")',
        "const key = process.env.API_KEY || '{}';",
        "DB_PASSWORD=${{DB_PASSWORD:-{}}}",
        "const password = `{}`;",
        'api_key: str = Field(default="{}")',
    )
]
ORDINARY = [
    "password = form.cleaned_data['password']",
    "def login(user, password: str, token=None):",
    "connect(password=password, token=access_token)",
    "  password: string\n",
    "private_key: Ed25519PrivateKey",
    "password = new_password1",
    "if password == other1:",
    'PASSWORD_FIELD = "password1"',
    '"password": "Enter your password"',
    'reset_url_token = "set-password"',
    "DB_PASSWORD=${DB_PASSWORD}",
    "password: {{ vault_password }}",
    "API_KEY=<your key here>",
    "api_key = os.environ['API_KEY']",
    "private_key=/Users/dev1/Projects/certificates/server",
    "login?password=&next=/home1",
    "password: &self.password,",
    'token = "Bearer_prefix:%s" % value',
    "DB_PASSWORD=$PASS;run1",
    "PWD=/home/user/project",
    "postgres://user:password@localhost/db",
    'f"postgres://{user}:{password}@{host}"',
    "http://localhost:8000/@luna",
    "Authorization: Bearer $HCOM_TOKEN",
    "Authorization: Bearer YOUR_TOKEN",
    "max_token = 4096",
    'fields = ["password", "password2"]',
    "the password Argon2 hashes, and the token base64url encodes",
    "a library identified by 'name'.",
    "docker run mysql -p 3306:3306; mysql -h db -P3306 -u app -p app",
    'SECURITY_TYPE_KEY = "x-original-security-type"',
    'SUBSCRIPTION_KEY = "io.example.protocol/subscriptionId"',
    "const OID_DIGEST_KEY = '1.2.840.113549.1.9.4';",
    '{"password": "string?"}',
    'cache_key = "user:1234:profile:v2"',
    "the task-ant-colony-optimisation-benchmark and the sk-learn-compatible-estimator-interface",
    "Fixed the Netlify build: 3f786850e387550fdab836ed7e6dc881de23001b",
    "commit 3f786850e387550fdab836ed7e6dc881de23001b",
    'START, END = "-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----"',
    f"-----BEGIN CERTIFICATE-----\n{noise(64)}\n-----END CERTIFICATE-----",
]
KEY_LINES = textwrap.wrap(base64.b64encode(chance.randbytes(400)).decode(), 64)
KEY = ["-----BEGIN RSA " + "PRIVATE KEY-----", *KEY_LINES, "-----END RSA " + "PRIVATE KEY-----"]
KEY_FORMS = {
    "file": "\n".join(KEY),
    "crlf": "\r\n".join(KEY),
    "json": json.dumps({"private_key": "\n".join(KEY)}),
    "diff": "\n".join(f"+{line}" for line in KEY),
    "numbered": "\n".join(f"{number:6}\t{line}" for number, line in enumerate(KEY)),
    "source": "\n".join(f'    "{line}\\n"' for line in KEY),
    "cut off": "\n".join(KEY[:4]),
    "only its end": "\n".join(KEY[-3:]),
}


@pytest.mark.parametrize("kind", TOKENS)
def test_a_token_is_masked_wherever_it_stands(kind):
    for place in PLACES:
        text, masked = place.format(*[TOKENS[kind]] * 3), place.format(*[MASK] * 3)
        assert mask_secrets(text) == mask_typed(text) == (masked, masked.count(MASK))


@pytest.mark.parametrize(("place", "value"), IN_CONTEXT, ids=[place for place, _ in IN_CONTEXT])
def test_a_value_is_masked_where_its_place_shows_it_to_be_a_credential(place, value):
    assert mask_secrets(place.format(value)) == (place.format(MASK), 1)
    assert mask_secrets(place.format(MASK)) == (place.format(MASK), 0)


@pytest.mark.parametrize("form", KEY_FORMS)
def test_a_private_key_is_masked_and_its_lines_keep_their_numbers(form):
    masked, count = mask_secrets(KEY_FORMS[form])
    assert count == 1
    assert [line for line in KEY_LINES if line[2:12] in masked] == []
    assert masked.count("\n") == KEY_FORMS[form].count("\n")


def test_a_token_that_two_rules_find_counts_once():
    assert mask_secrets(f"token = '{TOKENS['github']}' {TOKENS['aws']}") == (f"token = '{MASK}' {MASK}", 2)


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_is_unchanged(text):
    assert mask_secrets(text) == (text, 0)


def test_djangos_source_is_unchanged():
    sources = [path for path in Path(django.__file__).parent.rglob("*") if path.suffix in {".py", ".js", ".html"}]
    assert len(sources) > 800
    assert [path for path in sources if mask_secrets(path.read_text(encoding="utf-8"))[1]] == []


@pytest.mark.parametrize(
    "path",
    [".env", "app/.env.local", "prod.env", "APP\\.ENV", "/home/u/.ssh/id_ed25519", "tls/server.key", "a.pem", ".netrc"],
)
def test_a_file_of_credentials_is_known_by_its_name(path):
    assert is_secret_file(path)


@pytest.mark.parametrize("path", [".env.example", "id_rsa.pub", "src/env.py", "keys.py", ".env/lib/site.py", "monkey"])
def test_other_files_are_not_taken_for_credentials(path):
    assert not is_secret_file(path)
