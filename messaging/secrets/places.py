"""Passwords that are known by their place in a URL, a header, a command, an SQL statement or a manifest."""

import re
from collections.abc import Callable, Iterator

from messaging.secrets.kubernetes import find_secret_data
from messaging.secrets.rules import Rule, Span
from messaging.secrets.values import is_generated, is_literal, is_scrambled, looks_random, mixes_cases

_ARGUMENTS = rb"(?:[^\s;|&]{1,128} ){0,12}?"
# A word of a command, without the quotes around it.
_WORD = rb"[\"']?((?<=')[^\n']{1,256}|(?<=\")[^\n\"]{1,256}|(?<![\"'])[^\s\"'`-][^\s\"'`]{0,255})"
_READS_A_SECRET = rb"(?:--password-stdin|--with-token|secrets? (?:set|put|create)|chpasswd|sudo -s )"
_SQL_STRING = rb"n?'((?:[^\n']|''){1,256}+)'"
_USER_AND_PASSWORD = rb"\([^\s(),]{1,128}, ?[\"']([^\s\"']{8,256})[\"']\)"
_HEADER_SIGN = rb"[\\\"'\]]{0,3} ?[:=,] ?[\\\"']{0,2}"


def _place(pattern: bytes, example: str, counter_example: str, accepts: Callable[[bytes], bool] = is_literal) -> Rule:
    return Rule(re.compile(pattern), accepts, example, counter_example)


# These read the text in lower case.
RULES = (
    _place(
        rb"://[^\s:/?#\"'<>]{0,128}+:([^\s/\"'<>]{1,256})@[\w\[]",
        "redis://:«p@ss:w0rd»@cache/0",
        "postgres://{user}:{password}@{host} http://localhost:8000/@luna",
    ),
    # A password that was not percent-encoded can hold what would end an address.
    _place(
        rb"://[\w.%+@-]{0,128}+:(?!\d{2,5}[/?#\"'])((?:(?!://|\",\")\S){8,128})@[\w\[]",
        "postgres://app:«Kx9/mT4q»@db",
        "https://host:port/users/ada@example.com http://localhost:3000/aB3xK9/@luna",
        lambda value: is_scrambled(value) or (mixes_cases(value) and looks_random(value)),
    ),
    _place(rb"://([\w-]{24,256}+)@\w", "git clone https://«<40h>»@host/a.git", "ssh://git@host/a.git", looks_random),
    _place(
        rb"authorization" + _HEADER_SIGN + rb"(?:bearer|basic|token) ([\w.~+/=-]{8,})",
        '{"Authorization": "Basic «<20>»"}',
        "Authorization: Bearer YOUR_TOKEN",
        looks_random,
    ),
    _place(rb"bearer ([\w.~+/=-]{32,})", "header = 'Bearer «<40>»'", "the bearer of bad news", looks_random),
    _place(
        rb"cookie(?<!set-cookie)\\?[\"']?: ?\\?[\"']?"
        rb"([\w.-]{1,64}=(?:\"[^\s\"]{1,4096}\"|[^\s\"'`;\\]{1,4096})(?:; ?[\w.-]{1,64}=[^\s\"'`;\\]{0,4096}){0,64})",
        "curl -H 'Cookie: «theme=dark; sid=<12>»' host",
        "Cookie: sid=${session}",
    ),
    _place(
        rb"set-cookie\\?[\"']?: ?\[?\\?[\"']?[\w.-]{1,64}=\"?([^\s\"'`;\\]{1,4096})",
        "Set-Cookie: sid=«<12>»; Path=/; HttpOnly",
        "Set-Cookie: sid=; Max-Age=0",
    ),
    _place(
        rb"curl [^\n]{0,300}?(?<= )(?:-u ?|--user[ =])[\"']?[\w.@-]{1,128}:([^\s\"']{1,256})",
        "curl -s -u admin:«swordfish» https://host",
        "curl -u admin:$PASSWORD https://host",
    ),
    _place(
        rb"mysql(?:dump|admin)? " + _ARGUMENTS + rb"-p[\"']?(?!\d+\s)([^\s\"'`:]{4,256}+)(?!:)",
        "mysql -u root -p«swordfish» app",
        "docker run mysql -p 3306:3306; mysql -h db -P3306 -u app -p app",
    ),
    _place(rb"sshpass -p ?" + _WORD, "sshpass -p '«sword fish»' ssh host", 'sshpass -p "$PASSWORD" ssh host'),
    _place(rb"redis-cli " + _ARGUMENTS + rb"-a " + _WORD, "redis-cli -h db -a «swordfish» ping", "redis-cli -a $AUTH"),
    _place(
        rb"mongo(?:sh|dump|restore) " + _ARGUMENTS + rb"-p " + _WORD, "mongosh -u me -p «swordfish»", "mongosh -p $PW"
    ),
    _place(
        rb"sqlcmd " + _ARGUMENTS + rb"-p " + _WORD, "sqlcmd -U sa -P '«swordfish»'", 'sqlcmd -U sa -P "$SA_PASSWORD"'
    ),
    _place(
        rb"--from-literal[ =][\"']?[\w.-]{1,64}=" + _WORD,
        "kubectl create secret generic db --from-literal=login=«Zx8q<12>»",
        "kubectl create configmap app --from-literal=level=debug",
        is_generated,
    ),
    # kubectl repeats a Secret on one line, in an annotation.
    _place(
        rb"data\":\{(\"[^{}\n]{1,8192}+)\},\"kind\":\"secret\"",
        '{"data":{«"login":"<24>"»},"kind":"Secret"}',
        '{"data":{"level":"debug"},"kind":"ConfigMap"}',
    ),
    _place(
        rb"auth(?:(?<=\"auth)\": ?\"|(?<=_auth) ?= ?\"?)([a-z\d+/]{16,512}+={0,2})(?![\w.(])",
        '{"auths": {"registry": {"auth": "«Zx8q<28>»"}}}',
        '{"auth": "clientCertificateOnly"}',
        is_generated,
    ),
    _place(rb"auth(?: ?= ?)?" + _USER_AND_PASSWORD, "auth=('me', '«Zx8q<12>»')", "auth=('me', 'secret')", is_generated),
    _place(rb"\.login" + _USER_AND_PASSWORD, "smtp.login(me, '«Zx8q<12>»')", "smtp.login(me, word)", is_generated),
    _place(
        rb" login (?:(?<=docker login )|(?<=podman login )|(?<=registry login )|(?<=az login )|(?<=oc login ))"
        + (_ARGUMENTS + rb"-p " + _WORD),
        "docker login -u me -p «swordfish» registry",
        "docker login -u me -p $TOKEN registry",
    ),
    _place(
        rb"echo (?:-n )?" + _WORD + rb"[\"']? ?\|[^\n|;]{0,200}?" + _READS_A_SECRET,
        "echo «swordfish» | docker login -u me --password-stdin",
        'echo "$TOKEN" | docker login --password-stdin; echo hello | wc',
    ),
    _place(
        rb"printf (?:[\"']?%s(?:\\n)?[\"']? )?" + _WORD + rb"[\"']? ?\|[^\n|;]{0,200}?" + _READS_A_SECRET,
        "printf '%s' '«swordfish»' | gh auth login --with-token",
        "printf '%s' \"$TOKEN\" | gh auth login --with-token",
    ),
    _place(
        rb"secret set " + _ARGUMENTS + rb"(?:--body[ =]|-b ?|--value[ =])" + _WORD,
        'gh secret set DEPLOY --body "«swordfish»"',
        'gh secret set DEPLOY --body "$(cat deploy.txt)"',
    ),
    _place(
        rb"identified (?:with \w{1,40} )?by " + _SQL_STRING + rb"(?= ?[;\"\r\n]| with|\Z)",
        "CREATE USER app IDENTIFIED BY '«swordfish»';",
        "a library identified by 'name'.",
    ),
    _place(
        rb"password (?:(?<=with password )|(?<=login password )|(?<=encrypted password ))" + _SQL_STRING,
        "CREATE ROLE app\n  WITH LOGIN PASSWORD '«sword''fish»';",
        "CREATE ROLE app WITH PASSWORD '%s';",
    ),
    *(
        _place(
            verb + rb" (?:user|role) [^\n;]{1,200}? password " + _SQL_STRING,
            f"{verb.decode()} user app password '«swordfish»';",
            f"{verb.decode()} user app password null;",
        )
        for verb in (b"create", b"alter")
    ),
)


def find_placed_passwords(data: bytes, lowered: bytes) -> Iterator[Span]:
    for rule in RULES:
        yield from rule.find(lowered, data)
    yield from find_secret_data(data)
