"""Values that are known for credentials by the name that they are given, in settings, code and flags."""

import re
from collections.abc import Iterator

from messaging.secrets import values
from messaging.secrets.rules import Span

# An example and a counter-example for each way of giving a value, written as those of a `Rule` are.
EXAMPLES = (
    ("DB_PASSWORD=«Kx9.mT4qLw82»", "DB_PASSWORD=${DB_PASSWORD}"),
    ("run -e DB_PASSWORD=«correct-horse-battery» app", "configure(DB_PASSWORD=settings.password)"),
    ("  password: «Kx9f&mT4qLw82Zp»  # staging", "  password: string"),
    ("[client]\npassword=«letmeinplease»\n", "connect(\n    password=entered\n)"),
    ("\ufeffpassword = «letmeinplease»\r\n", "password = other_value\r\n"),
    ("DB_PASSWORD=«my.dog.rex»", "DB_PASSWORD=config.db.password"),
    ("DB_PASSWORD='«Correct horse battery»'", "WRONG_PASSWORD = 'Please try again'"),
    ("  PASSWORD '«swordfish»';", "the password 'field' is empty"),
    ("X_PAT=«<24>»", "FILE_PAT=*.py"),
    ('password = "«correct horse battery staple»"', '"password": "Enter your password"'),
    ('{"password": "«#hunter2»"}', '{"password": "#id_password1"}'),
    ('"password" : "«swordfish»"', 'hidden ? "password" : "text"'),
    ('"admin_password": "«swordfish»"', '"reset_password": "users.views.reset"'),
    ("const apiKey = '«<24>»';", 'cache_key = "user:1234:profile:v2"'),
    ("https://host/back?access_token=«<30>»&state=1", "login?password=&next=/home1"),
    ("mysql --password=«swordfish» app", "connect(password=password, token=access_token)"),
    ('"SessionToken": "«<30>»"', '"NextToken": "Zx8qLm4Tb7Wd2Kp9"'),
    ('token: "«https://host/hooks/<24>»"', 'token: "https://api.host.com/oauth2/token",'),
    ("clientSecret: «Zx8q<20>»", "clientSecret: AUTH0_SECRET,"),
    ("$this->apiToken = '«<24>»';", "$this->exceptionOnNoToken = $exceptionOnNoToken;"),
    ("keytool -list -storepass «Zx8q<20>»", "keytool -list -storepass $STORE"),
    ("secret:«Zx8q<20>»", "arn:aws:secretsmanager:eu-west-1:1:secret:shop-a1b2c3"),
    ("auth: {pass: '«Zx8q<20>»'}", "results = {pass: 'all-of-the-checks'}"),
    ("deploy --api-key «<24>» --now", "the token base64url encodes"),
    ('<a accesskey="«Zx8q<20>»">', '<a\n  accesskey="I">index</a></li>'),
    ("<password>«swordfish»</password>", "<password>${password}</password>"),
    ("- name: DB_PASSWORD\n  value: «Zx8q<20>»", "- name: DB_PASSWORD\n  value: unset"),
    ('os.getenv("DB_PASSWORD", "«Zx8q<20>»")', 'fields = ["password", "password2"]'),
)

# Signs that also join things other than a name and its value, so that the value must look generated.
_WEAK_SIGN = (
    rb",?[\s+-]{1,24}\"?value\"?(?:: ?|=)"  # a pair of fields, as in Kubernetes
    rb"|[=:] ?\"?\$\{\w{1,64}:?-| (?:\|\||\?\?|or) |(?<=[\"']),[ \t]{0,20}(?=[\"'])"  # a default, or the next argument
    rb"|(?:: [\w&]{1,16})? = (?:field\((?:default=)?|`)"
)
_NAME_SUFFIX = rb"(?:[_-]?(?:base|value|data|prod|live)|_\d)?"
_ASSIGNED = (
    _NAME_SUFFIX + rb"(?:\\?[\"']\]?)?"
    rb"(?P<sign>(?P<weak>" + _WEAK_SIGN + rb")|(?:: ?&?(?:str|string))?[ \t]{0,20}(?::=|=>|=|:)[ \t]{0,20}| |>)"
    # Looked at and not taken, as one name's value may hold the next name.
    rb"(?=[bru]?(?P<quote>\\?[\"'])(?P<quoted>(?:\\(?<![\"']\\)(?P=quote)(?=\w)|(?!(?P=quote))[^\r\n]){4,512}+)(?P=quote)"
    rb"|(?P<bare>[^\s\"'`,;<\\=][^\s\"'`,;&<\\]{0,511}+))"
)
# The value of a setting is a whole word, whatever punctuation it holds.
_SET = _NAME_SUFFIX + rb"(?P<sign>=|: +| += +)(?=(?P<word>\S{4,512}+)(?P<last>[ \t]*(?:[\r\n]|\Z)| +#)?)"
_NAME_ENDS = (rb"pass(?:word|wd|phrase)?", rb"pwd", rb"secret", rb"token", rb"key", rb"_pat", rb"_pw")
_ASSIGNMENTS = tuple(re.compile(name + _ASSIGNED) for name in _NAME_ENDS)
_SETTINGS = tuple(re.compile(name + _SET) for name in _NAME_ENDS)

_NAME = re.compile(rb"[\w-]*")
_PASSWORD_NAME = re.compile(
    rb"pass(?:word|wd|phrase)|(?:db|user|admin|root|smtp|mail|sql|redis|ssh|require|store|key)_?(?:pass|pwd?)|secret$"
)
_KEY_NAME = re.compile(
    rb"secret|token|(?:^|_)(?:pass|pwd?)$"
    rb"|(?:api|access|account|private|signing|encryption|auth|master|license|app|client)[_-]?key"
)
_OTHER_ENDS = (b"_KEY", b"_PAT", b"_pat")
# The name of an action or a flag, whose value is a view, a label or a switch.
_ABOUT_A_PASSWORD = re.compile(rb"(?:^|[_-])(?:reset|change|forgot|show|hide|toggle|invalid|wrong|has|use|no)[_-]?pass")
# Tokens that only mark a page or a request.
_MARKER = re.compile(rb"(?:next|page|pagination|continuation|starting|idempotency|request|change|lock)[_-]?token")
# What may stand before a setting: a BOM, a line's number or file, a diff's sign, an indent, the start of its name.
_LINE_START = re.compile(
    rb"(?:\?|\s*\d+[\t?|]|\S+?[:-]\d+[:-]|[^\s:]+:)?[ +-]?(?P<indent>[ \t]*)(?:- |# ?|export )?(?:[\w-]+\.)*"
)
_QUOTED_WORD = re.compile(rb"[bru]?(\\?[\"'])(.*)\1(?:[,;)}\]]*|/?>(?:\w*<.*)?)")
_QUOTE = re.compile(rb"[\"'`]")
_END_IN_STRING = re.compile(rb"\\[nr\"]|[\"'`]|\Z")
_TYPE_OR_PROSE = re.compile(rb"string|boolean|number|object|unknown|undefined|required|optional|incorrect|invalid")
_PLAIN_WORDS = re.compile(rb"[a-z]{6,}|[a-z]+(?:-[a-z]+)+")
_BARE_WORD = re.compile(rb"[A-Za-z][A-Za-z.]+")
_DOTTED_PATH = re.compile(rb"[a-z_]+(?:\.[a-z_]+)+\.[A-Za-z_]+")
_REACH = 200


def find_assigned_values(data: bytes, lowered: bytes) -> Iterator[Span]:
    yield from _settings(data, lowered)
    yield from _assignments(data, lowered)


def _settings(data: bytes, lowered: bytes) -> Iterator[Span]:
    """NAME=value anywhere, and a line of its own in YAML or another file of settings."""
    for form in _SETTINGS:
        examined = 0
        for match in form.finditer(lowered):
            if match.start() < examined or not _names_a_credential(name := _name_of(data, match)):
                continue
            start, examined = match.span("word")
            name_start = match.start("sign") - len(name)
            before = data[max(name_start - _REACH, 0) : name_start].rpartition(b"\n")[2]
            line = _LINE_START.fullmatch(before) if match["last"] is not None else None
            is_variable = name.isupper() and match["sign"] == b"="
            if not (line or is_variable):
                continue
            word = data[start:examined]
            if quoted := _QUOTED_WORD.fullmatch(word):
                if values.is_scrambled(quoted[2]) and _is_credential(name, quoted[2], is_quoted=True):
                    yield start + quoted.start(2), start + quoted.end(2)
                continue
            if not line and (_QUOTE.search(before) or before.endswith(b"\\n")):
                word = word[: next(_END_IN_STRING.finditer(word)).start()]
                examined = start + len(word)
            # In code, a plain word is a variable. Code is indented, or has spaces around its sign.
            is_plain = is_variable or (
                bool(line and (b":" in match["sign"] or not line["indent"])) and bool(_PLAIN_WORDS.fullmatch(word))
            )
            if is_variable and line and not line["indent"] and _is_password_in_env_file(name, word):
                yield start, examined
                continue
            is_code = _QUOTE.match(word) or word.endswith((b",", b";", b")"))
            if (values.is_scrambled(word) or not is_code) and _is_credential(name, word, may_be_plain=is_plain):
                yield start, start + len(word)


def _is_password_in_env_file(name: bytes, word: bytes) -> bool:
    """There, even a word in capitals or with dots is a value."""
    return bool(_BARE_WORD.fullmatch(word)) and _is_credential(
        name, word.lower().replace(b".", b"-"), may_be_plain=True
    )


def _assignments(data: bytes, lowered: bytes) -> Iterator[Span]:
    """A value in code, JSON, XML, a query or a flag, which ends at its quote or at punctuation."""
    for form in _ASSIGNMENTS:
        examined = 0
        for match in form.finditer(lowered):
            start, end = match.span("quoted" if match["quote"] else "bare")
            is_sql = data.startswith(b"PASSWORD '", match.start())
            if match["weak"] or (match["sign"] in b" >" and not is_sql and not _is_flag_or_tag(lowered, match)):
                end -= b"${" in match["sign"] and data.endswith(b"}", start, end)
                if not values.is_generated(data[start:end]):
                    continue
            elif start < examined:  # or a long run of names would be read once for each of them
                continue
            examined = end
            name, value = _name_of(data, match), data[start:end]
            if name == b"secret" and data.endswith(b":", 0, match.start()):
                continue  # the name of a secret, in an ARN
            # Without quotes, this is an empty URL parameter, a reference, or minified code.
            if not match["quote"] and (value.startswith(b"&") or values.is_terse_expression(value)):
                continue
            if match["sign"] == b" : " and data.endswith(b"? ", 0, max(match.start("sign") - len(name) - 2, 0)):
                continue  # hidden ? "password" : "text"
            is_flag_or_variable = name.startswith(b"--") or (name.isupper() and bool(match["quote"]))
            is_plain = match["sign"] == b">" or (match["sign"] == b"=" and is_flag_or_variable)
            if _is_credential(name, value, is_quoted=bool(match["quote"]), may_be_plain=is_plain):
                yield start, end


def _name_of(data: bytes, match: re.Match[bytes]) -> bytes:
    backwards = data[max(match.start() - 40, 0) : match.start("sign")].rstrip(b"\\\"']")[::-1]
    name = next(_NAME.finditer(backwards))[0]
    # The n of an escaped line break is no part of the name.
    return name[::-1][backwards.startswith(b"n\\", len(name) - 1) :]


def _is_flag_or_tag(lowered: bytes, match: re.Match[bytes]) -> bool:
    """Whether this is `--password VALUE` or `<password>VALUE</password>`, and not a word in a sentence."""
    if match["sign"] == b">":
        return lowered.startswith(b"</", match.end("bare"))
    return b"--" in lowered[max(match.start() - 16, 0) : match.start()].rpartition(b" ")[2]


def _names_a_credential(name: bytes) -> bool:
    lowered = name.lower()
    if _MARKER.search(lowered):
        return False
    return bool(_PASSWORD_NAME.search(lowered) or _KEY_NAME.search(lowered)) or name.endswith(_OTHER_ENDS)


def _is_credential(name: bytes, value: bytes, *, is_quoted: bool = False, may_be_plain: bool = False) -> bool:
    """`may_be_plain`: in this place, plain words are a value, and not a variable, a type or a label."""
    if len(value) < 4 or not _names_a_credential(name) or values.is_plain_address(value):
        return False
    if values.is_base64_key(value):
        return True
    if not values.is_literal(value) or (not is_quoted and values.is_expression(value)):
        return False
    lowered = name.lower()
    if lowered.endswith(b"_pat"):  # also short for "pattern"
        is_one_word = value.isalnum() or (values.holds_noise(value) and not value.strip(values.TOKEN_CHARACTERS))
        return is_one_word and len(value) >= 12 and values.looks_random(value)
    if not _PASSWORD_NAME.search(lowered) or _ABOUT_A_PASSWORD.search(lowered):
        return len(value) >= (12 if _KEY_NAME.search(lowered) else 20) and values.looks_random(value)
    if is_quoted:
        is_label = b" " in value and (value[:1].isupper() or not value[:1].isalnum())
        return may_be_plain or not (is_label or _DOTTED_PATH.fullmatch(value))
    if values.looks_random(value) or values.is_scrambled(value):
        return True
    return may_be_plain and not (value.isupper() or _TYPE_OR_PROSE.fullmatch(value))
