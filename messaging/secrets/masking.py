"""Find credentials of well-known forms in text, and mask them.

A regular expression tried at every position would take a minute on a full-size bundle. So each finder first looks for a
literal, at the speed of memory, and examines only a bounded stretch around each hit. They read an ASCII copy of the
text that has the same offsets.
"""

import re
import string
from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

MASK = "[masked]"

Span = tuple[int, int]
# A private key is one secret but a span per line, so that line numbers and diffs survive its masking.
Secret = list[Span]

SECRET_FILE = re.compile(
    r"""(?:^|/)(?:
        \.env(?:[._-](?!(?:example|sample|template|dist)$)[^/]*|~)? | [^/]+\.env | \.envrc
      | id_(?:rsa|dsa|ecdsa|ed25519)(?![^/]*\.pub$)[^/]* | ssh_host_\w+_key
      | [^/]*\.(?:pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx|tfstate)
      | [._]netrc | \.pgpass | \.pypirc | \.htpasswd | \.git-credentials | \.?credentials\.json
      | \.aws/credentials | \.kube/config | \.docker/config\.json
    )$""",
    re.VERBOSE | re.IGNORECASE,
)

TOKEN_BYTES = bytes(ord("a") if chr(byte) in string.ascii_letters + string.digits + "_-" else 32 for byte in range(256))
SHORTEST_TOKEN = b"a" * 20
TOKEN = re.compile(
    rb"""(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%3D)|(?<=%20)|(?<=[\[;]\dm)|(?<=[\[;]\d\dm))(?:
        (?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])                # AWS
      | AIza[\w-]{35} | GOCSPX-[\w-]{24,}                                 # Google
      | do[opr]_v1_[a-f0-9]{64}                                           # DigitalOcean
      | gh[pousr]_[A-Za-z0-9]{36,} | github_pat_[A-Za-z0-9]{20}\w{20,}    # GitHub
      | gl(?:pat|rt|dt|ptt)-[\w-]{20,}                                    # GitLab
      | sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,} | sk-[A-Za-z0-9]{32,} # Anthropic, OpenAI, OpenRouter, DeepSeek
      | (?:hf_|gsk_|xai-|pplx-|r8_)[A-Za-z0-9]{34,}                       # Hugging Face, Groq, xAI, Perplexity...
      | (?:xox[abeoprs]|xapp)-\d[A-Za-z0-9-]{15,}                         # Slack
      | [sr]k_(?:live|test)_[A-Za-z0-9]{20,} | whsec_[A-Za-z0-9]{24,}     # Stripe
      | npm_[A-Za-z0-9]{36} | pypi-AgE[\w-]{50,} | dckr_pat_[\w-]{24,}    # package registries
      | shp(?:at|ca|pa|ss)_[a-f0-9]{32}                                   # Shopify
      | AGE-SECRET-KEY-1[A-Z0-9]{58}                                      # age
      | hcom_(?![a-z_]{43})[\w-]{43}(?![\w-])                             # our own
    )""",
    re.VERBOSE,
)
# Forms that hold a dot or a slash. Each starts with a literal, which the engine finds quickly; group 1 is the secret.
PUNCTUATED_TOKENS = (
    re.compile(rb"(eyJ(?<![\w-]{8}eyJ)[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}+(?:\.[\w-]{8,}+)*)"),  # JWT
    re.compile(rb"(SG\.[\w-]{22}\.[\w-]{43})"),  # SendGrid
    re.compile(rb"(ya29\.[\w.-]{30,})"),  # Google OAuth
    re.compile(rb":(?<=\d{8}:)(AA[\w-]{33})(?![\w-])"),  # Telegram
    re.compile(rb"/api/webhooks/\d{17,20}/([\w-]{60,})"),  # Discord
    re.compile(rb"hooks\.slack\.com/(?:services|workflows|triggers)/(T[A-Za-z0-9/]{30,})"),
)
# Places where any word is a password. These read the text in lower case, as do the next.
PASSWORD_PLACES = (
    re.compile(rb"://[^\s:/?#\"'<>]{0,128}+:([^\s/\"'<>]{1,256})@[\w\[]"),
    re.compile(rb"curl [^\n]{0,300}?(?<= )(?:-u ?|--user[ =])[\"']?[\w.@-]{1,128}:([^\s\"']{1,256})"),
    re.compile(rb"mysql(?:dump|admin)? (?:[^\s;|&]{1,128} ){0,12}?-p[\"']?(?!\d+\s)([^\s\"'`:]{4,256}+)(?!:)"),
    re.compile(rb"sshpass -p ?[\"']?([^\s\"']{1,256})"),
    re.compile(rb"docker login (?:[^\s;|&]{1,128} ){0,12}?-p [\"']?([^\s\"']{1,256})"),
    re.compile(rb"identified (?:with \w{1,40} )?by '([^\n']{1,256})'(?= ?[;\"\r\n]| with|\Z)"),
)
# Places where a word is a token if it looks random.
TOKEN_PLACES = (
    re.compile(rb"authorization[\\\"'\]]{0,3} ?[:=,] ?[\\\"']{0,2}(?:bearer|basic|token) ([\w.~+/=-]{8,})"),
    re.compile(rb"bearer ([\w.~+/=-]{32,})"),
    re.compile(rb"://([\w-]{24,256}+)@\w"),
)

KEY_MARKER = re.compile(rb"-----(BEGIN|END) [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----")
# A leading "+" is left alone, as it may be a diff's; so is the letter of an escaped line break.
KEY_LINE = re.compile(rb"(?<!\\)[A-Za-z0-9/][A-Za-z0-9+/=]{39,}")
KEY_LAST_LINE = re.compile(rb"(?<!\\)[A-Za-z0-9/][A-Za-z0-9+/=]{3,}")
KEY_LINE_GAP = 160

# Signs that also join things other than a name and its value, so that the value must look generated.
WEAK_SIGN = (
    rb",?[\s+-]{1,24}\"?value\"?(?:: ?|=)"  # a pair of fields, as in Kubernetes
    rb"|[=:] ?\"?\$\{\w{1,64}:?-| (?:\|\||\?\?|or) |(?<=[\"']),[ \t]{0,20}(?=[\"'])"  # a default, or the next argument
    rb"|(?:: [\w&]{1,16})? = (?:field\((?:default=)?|`)"
)
ASSIGNED = (
    rb"(?:[_-]?(?:base|value|data|prod|live)|_\d)?(?:\\?[\"']\]?)?"
    rb"(?P<sign>(?P<weak>" + WEAK_SIGN + rb")|(?:: ?&?(?:str|string))?[ \t]{0,20}(?::=|=>|=|:)[ \t]{0,20}| |>)"
    # Looked at and not taken, as one name's value may hold the next name.
    rb"(?=[bru]?(?P<quote>\\?[\"'])(?P<quoted>(?:(?!(?P=quote))[^\r\n]){4,512}+)(?P=quote)"
    rb"|(?P<bare>[^\s\"'`,;<\\=][^\s\"'`,;&<\\]{0,511}+))"
)
ASSIGNMENTS = tuple(
    re.compile(name + ASSIGNED) for name in (rb"pass(?:word|wd|phrase)?", rb"pwd", rb"secret", rb"token", rb"key")
)
NAME_END = re.compile(rb"[\w-]*")
PASSWORD_NAME = re.compile(
    rb"pass(?:word|wd|phrase)|(?:db|user|admin|smtp|mail|sql|redis|ssh|require)_?(?:pass|pwd)|secret$"
)
KEY_NAME = re.compile(
    rb"secret|token|^pwd$|(?:api|access|account|private|signing|encryption|auth|master|license|app|client)[_-]?key"
)
PLACEHOLDER = re.compile(
    rb"^(?:\$(?-i:[A-Z\d_]+|[a-z\d_]+|(?:[A-Z]?[a-z]{2,}+)++)|%\w+%|\$[({].*)$"  # a variable
    rb"|^(?:\d+(?:\.\d+){2,}|(?:t_)?string\??)$"  # a version or an object identifier; a type in a schema
    rb"|^(?:<.*|\[.*\][+*]?|\.*/.*|~/.*|(.)\1*|x{3}.*|your[_ -].*|pass|none|null|true|false)$"
    rb"|\{[\w.\[\]() ]*\}|\{\{|^[a-z_ :/.-]*%(?:\(\w+\))?s[a-z_ :/.%-]*$|\.\.\.|\*\*\*|\[masked\]"
    rb"|^(?:[a-z]*[_. -])*(?:passw(?:or)?d|secret|token|key)s?\d?(?:[_. -][a-z]*\d?)*:? ?$",
    re.IGNORECASE,
)
EXPRESSION = re.compile(
    rb"^[!*@+-]*[A-Za-z_][\w$.:?>-]*[(\[{]|^[(\[{/]"  # a call, an index, a collection or a path
    rb"|^[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)+\W*$"  # an attribute
    rb"|^\w+(?:Key|Token)(?:T|Types?|s)?\W*$"  # a type
)
WORDS = re.compile(rb"[\W_]*(?:(?:[A-Z]?[a-z]{2,}+|[A-Z]{2,}+|[a-z](?=-[a-z]{2})|(?<=[a-z])Id$)[\W_]*)*+")
GENERATED = re.compile(rb"(?=\D*+\d\d*+[A-Za-z])(?=[^a-z]*+[a-z])(?=[^A-Z]*+[A-Z]|[a-f\d]{20})[^\s()\[\]{}<>.:*]{8,}+")
# Such a key may start with a slash. Its many capitals tell it from a path.
BASE64_KEY = re.compile(rb"(?=(?:[^A-Z]*[A-Z]){8})[A-Za-z0-9+/]{32,}=*")
SHELL_WORD_END = re.compile(rb"[\s\"'`\\]|\Z")
TYPE_OR_PROSE = re.compile(rb"string|boolean|number|object|unknown|undefined|required|optional|incorrect|invalid")


def is_secret_file(path: str) -> bool:
    """Whether a file of this name exists to hold credentials, so that none of its text may be stored."""
    return SECRET_FILE.search(path.replace("\\", "/")) is not None


class Masked(NamedTuple):
    text: str
    masked: int


def mask_typed(text: str, keep_secrets: bool = False) -> Masked:
    """For what someone wrote to be read: only provider tokens and private keys are masked. Call outside `writing()`."""
    if keep_secrets:
        return Masked(text, 0)
    data = text.encode("ascii", "replace")
    return _mask(text, [*_private_keys(data), *([span] for span in _tokens(data))])


def mask_secrets(text: str) -> Masked:
    """Return the text with each credential replaced by MASK, and how many there were. Lines keep their numbers."""
    data = text.encode("ascii", "replace")
    lowered = data.lower()
    spans = chain(_tokens(data), _passwords_in_requests(data, lowered), _assigned_values(data, lowered))
    return _mask(text, [*_private_keys(data), *([span] for span in spans)])


def mask_json(value: Any, mask: Callable[[str], Masked] = mask_secrets) -> tuple[Any, int]:
    """A copy of parsed JSON with each string masked, and how many credentials there were."""
    if isinstance(value, str):
        return mask(value)
    if isinstance(value, list):
        items = [mask_json(item, mask) for item in value]
        return [item for item, _ in items], sum(count for _, count in items)
    if isinstance(value, dict):
        values, count = mask_json(list(value.values()), mask)
        return dict(zip(value, values, strict=True)), count
    return value, 0


def _mask(text: str, secrets: list[Secret]) -> Masked:
    pieces: list[str] = []
    masked: set[int] = set()
    position = 0
    for start, end, number in sorted((*span, number) for number, secret in enumerate(secrets) for span in secret):
        if start >= position:
            pieces += (text[position:start], MASK)
            masked.add(number)
        position = max(position, end)
    return Masked("".join([*pieces, text[position:]]), len(masked))


def _tokens(data: bytes) -> Iterator[Span]:
    shape = data.translate(TOKEN_BYTES) + b" "
    end = 0
    while (start := shape.find(SHORTEST_TOKEN, end)) >= 0:
        end = shape.find(b" ", start)
        for match in TOKEN.finditer(data, start, end):
            yield match.span()
    for form in PUNCTUATED_TOKENS:
        for match in form.finditer(data):
            yield match.span(1)


def _passwords_in_requests(data: bytes, lowered: bytes) -> Iterator[Span]:
    for places, is_secret in ((PASSWORD_PLACES, _is_literal), (TOKEN_PLACES, _looks_random)):
        spans = (match.span(1) for place in places for match in place.finditer(lowered))
        yield from ((start, end) for start, end in spans if is_secret(data[start:end]))


def _private_keys(data: bytes) -> Iterator[Secret]:
    """The lines after a BEGIN marker or before an END marker: a diff or a cut-off output may show only one of them."""
    for before, after in pairwise([None, *KEY_MARKER.finditer(data), None]):
        start, end = before.end() if before else 0, after.start() if after else len(data)
        opened, closed = before and before[1] == b"BEGIN", after and after[1] == b"END"
        if not opened and not closed:
            continue
        lines = [line.span() for line in KEY_LINE.finditer(data, start, end)]
        lines = _adjacent(lines, start) if opened else _adjacent(lines[::-1], end)[::-1]
        if lines and closed and end - lines[-1][1] <= KEY_LINE_GAP:
            lines += [line.span() for line in KEY_LAST_LINE.finditer(data, lines[-1][1], end)]
        if lines:
            yield lines


def _adjacent(lines: list[Span], marker: int) -> list[Span]:
    """The leading lines that follow each other closely, going away from a marker in either direction."""
    for count, (previous, line) in enumerate(pairwise([(marker, marker), *lines])):
        if max(line[0] - previous[1], previous[0] - line[1]) > KEY_LINE_GAP:
            return lines[:count]
    return lines


def _assigned_values(data: bytes, lowered: bytes) -> Iterator[Span]:
    for form in ASSIGNMENTS:
        examined = 0
        for match in form.finditer(lowered):
            start, end = match.span("quoted" if match["quote"] else "bare")
            if match["weak"] or (match["sign"] in b" >" and not _is_flag_or_tag(lowered, match)):
                end -= b"${" in match["sign"] and data.endswith(b"}", start, end)
                if not GENERATED.fullmatch(data, start, end):
                    continue
            elif start < examined:  # or a long run of names would be read once for each of them
                continue
            examined = end
            name = _name_of(data, match)
            # In NAME=value, the marks that end a value in code or in a URL are part of it.
            if name.isupper() and match["sign"] == b"=" and match["bare"] and not match["bare"].startswith(b"$"):
                end = next(SHELL_WORD_END.finditer(data, end, end + 512)).start()
            if end - start >= 4 and _is_credential(name, match, data[start:end], data[end : end + 1]):
                yield start, end


def _name_of(data: bytes, match: re.Match[bytes]) -> bytes:
    backwards = data[max(match.start() - 40, 0) : match.start("sign")].rstrip(b"\\\"']")[::-1]
    return next(NAME_END.finditer(backwards))[0][::-1]


def _is_flag_or_tag(lowered: bytes, match: re.Match[bytes]) -> bool:
    """Whether this is `--password VALUE` or `<password>VALUE</password>`, and not a word in a sentence."""
    if match["sign"] == b">":
        return lowered.startswith(b"</", match.end("bare"))
    return b"--" in lowered[max(match.start() - 16, 0) : match.start()].rpartition(b" ")[2]


def _is_credential(name: bytes, match: re.Match[bytes], value: bytes, following: bytes) -> bool:
    if match["bare"] and value.startswith(b"&") and not name.isupper():  # an empty URL parameter, or a reference
        return False
    is_password = PASSWORD_NAME.search(name.lower()) is not None
    if not (is_password or KEY_NAME.search(name.lower()) or (name.endswith(b"_KEY") and len(value) >= 20)):
        return False
    if BASE64_KEY.fullmatch(value) and not WORDS.fullmatch(value):
        return True
    if PLACEHOLDER.search(value) or (not match["quote"] and EXPRESSION.search(value)):
        return False
    if not is_password:
        return len(value) >= 12 and _looks_random(value)
    if match["quote"]:
        return not (b" " in value and (value[:1].isupper() or not value[:1].isalnum()))  # a label or a sentence
    return _looks_random(value) or _is_setting(name, match["sign"], value, following)


def _is_setting(name: bytes, sign: bytes, value: bytes, following: bytes) -> bool:
    """Whether a plain word without quotes is a value (shell, YAML, XML, a flag) and not a variable or a type."""
    if not value.isalpha() or value.isupper() or TYPE_OR_PROSE.fullmatch(value):
        return False
    if sign == b"=":
        return name.isupper() or name.startswith(b"--")
    return sign == b">" or (sign == b": " and value.islower() and len(value) >= 6 and following in b"\r\n")


def _is_literal(value: bytes) -> bool:
    return not PLACEHOLDER.search(value)


def _looks_random(value: bytes) -> bool:
    return b" " not in value and not WORDS.fullmatch(value) and _is_literal(value)
