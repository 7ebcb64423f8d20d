"""Telling a credential from words, code and placeholders, by its looks alone."""

import re
import string

TOKEN_CHARACTERS = (string.ascii_letters + string.digits + "_-").encode()
_SHAPE = bytes(ord("a") if byte in TOKEN_CHARACTERS else ord(" ") for byte in range(256))
_SHORTEST_TOKEN = b"a" * 16
# The parts of a long name, such as test_utf8_in_HTTPServer or 2024-01-31-notes.
_LONG_NAME = re.compile(
    rb"(?:[_-]|(?<![^_-])[A-Za-z]\d?(?![^_-])|[A-Z]?[a-z]{2,15}+(?![a-z])|[A-Z]{2,15}(?![a-z])(?![A-Z]{2})"
    rb"|Id|In|Is|Of|On|To|By|\d{1,8}+(?![^_-])|(?:8|16|24|32|64|128|256|512)(?=[A-Z]))*+"
)
_UNSPEAKABLE = re.compile(rb"[b-df-hj-np-tv-xz]{7}", re.IGNORECASE)

_PLACEHOLDER = re.compile(
    rb"^(?:\$(?-i:[A-Z\d_]+|[a-z\d_]+|(?:[A-Z]?[a-z]{2,}+|On|No|Id|Is|To)++)(?:[;&|)].*)?)$"  # a variable
    rb"|^(?:%\w+%|\$[({].*|\$env:\w+)$"  # the same, in other shells
    rb"|^(?:\d+(?:\.\d+){2,}|(?:t_)?string\??)$"  # a version or an object identifier; a type in a schema
    rb"|^(?:<.*|\[.*\][+*]?|\.*/.*|~/.*|arn:.*|(.)\1*|x{3}.*|your[_ -].*|pass|none|null|true|false|value)$"
    rb"|\{[\w.\[\]() ]*\}|\{\{|^[a-z_ :/.-]*%(?:\(\w+\))?s[a-z_ :/.%-]*$|\.\.\.|\*\*\*|\[masked\]"
    rb"|^(?:[a-z]*[_. #-])*(?:passw(?:or)?d|secret|token|key)s?\d?(?:[_. -][a-z]*\d?)*:? ?$",
    re.IGNORECASE,
)
_EXPRESSION = re.compile(
    rb"^[!*&@$+-]*[A-Za-z_][\w$.:?>-]*[(\[{<]|^[(\[{/]"  # a call, an index, a collection or a path
    rb"|^[&*$]?[A-Za-z_]\w*(?:(?:[?!]?\.|::|->)#?[A-Za-z_]\w*)+\W*$"  # an attribute
    rb"|^@?[A-Z]+\d{0,2}(?:_[A-Z]+\d{0,2})+\W*$"  # a constant
)
_ADDRESS = re.compile(rb"https?://[\w./:-]+[,;]?")
_TYPE = re.compile(rb"[\w.]+(?:Key|Token)(?:T|Types?|s)?\W*")
_WORDS = re.compile(rb"[\W_]*(?:(?:[A-Z]?[a-z]{2,}+|[A-Z]{2,}+|[a-z](?=-[a-z]{2})|(?<=[a-z])Id$)[\W_]*)*+")
_GENERATED = re.compile(rb"(?=\D*+\d\d*+[A-Za-z])(?=[^a-z]*+[a-z])(?=[^A-Z]*+[A-Z]|[a-f\d]{20})[^\s()\[\]{}<>.:*]{8,}+")
# Such a key may start with a slash. Its many capitals tell it from a path.
_BASE64_KEY = re.compile(rb"(?=(?:[^A-Z]*[A-Z]){8})[A-Za-z0-9+/]{32,}=*")
_ALPHANUMERIC = re.compile(rb"[A-Za-z0-9]")
_WORD = re.compile(rb"[A-Z]?[a-z]{3,}|[A-Z][a-z]{2}|[A-Z]{4,}")
_NAME = rb"(?:[A-Za-z_$]{1,3}\d?|_*(?:[A-Z]?[a-z]{2,}+_?|[A-Z]{2,}+_?|Id)++\d*)"
# Code whose names are too short to be told from noise, such as e.getId(t[0]).
_TERSE_CODE = re.compile(rb"[!&*]?%b(?:(?:\??\.|::|->)%b|[(\[][\w.,:'\"\[\]()-]*[)\]])+[,;)]*" % (_NAME, _NAME))
_OPENS_A_BRACKET = re.compile(rb"[!\w$.]*(?:[(\[{]|=>)")


def holds_noise(data: bytes) -> bool:
    """Whether it has a long run of letters and digits that is no name. Every token has one, and few messages do."""
    shape = data.translate(_SHAPE) + b" "
    end = 0
    while (start := shape.find(_SHORTEST_TOKEN, end)) >= 0:
        end = shape.find(b" ", start)
        if not _LONG_NAME.fullmatch(run := data[start:end]) or _UNSPEAKABLE.search(run):
            return True
    return False


def mixes_cases(value: bytes) -> bool:
    return value not in (value.lower(), value.upper())


def is_scrambled(value: bytes) -> bool:
    """Whether it mixes cases and is mostly not words, as a password manager's are, whatever punctuation it has."""
    if len(value) < 8 or b" " in value or not mixes_cases(value):
        return False
    if value.startswith((b"${", b"$(", b"{{")) or _TERSE_CODE.fullmatch(value):
        return False
    return sum(map(len, _WORD.findall(value))) < 0.6 * len(_ALPHANUMERIC.findall(value))


def is_literal(value: bytes) -> bool:
    """Whether it is a value, and not a variable or a stand-in for one."""
    return not _PLACEHOLDER.search(value) or (len(value) >= 12 and is_scrambled(value))


def is_expression(value: bytes) -> bool:
    return bool(_TYPE.fullmatch(value) or (_EXPRESSION.search(value) and not is_scrambled(value)))


def is_plain_address(value: bytes) -> bool:
    """Such as an OAuth provider's `token` endpoint. A webhook's address has a random part."""
    return _ADDRESS.fullmatch(value) is not None and not holds_noise(value)


def is_terse_expression(value: bytes) -> bool:
    """Whether it starts as a call or a collection does. Cut off at a comma, minified code can look scrambled."""
    return _OPENS_A_BRACKET.match(value) is not None


def is_generated(value: bytes) -> bool:
    """The strictest test: digits among letters of both cases, or hex, and none of the punctuation of code."""
    return _GENERATED.fullmatch(value) is not None


def is_base64_key(value: bytes) -> bool:
    return _BASE64_KEY.fullmatch(value) is not None and not _WORDS.fullmatch(value)


def looks_random(value: bytes) -> bool:
    return b" " not in value and not _WORDS.fullmatch(value) and is_literal(value)
