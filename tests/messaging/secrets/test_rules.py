import random
import re
import string

import pytest

from messaging.secrets import assignments, places, tokens
from messaging.secrets.masking import MASK, mask_secrets, mask_typed
from tests.support.credentials import made_up

GUESSES = [*((rule.example, rule.counter_example) for rule in places.RULES), *assignments.EXAMPLES]


def plain_and_masked(example):
    marked = made_up(example)
    return re.sub("[«»]", "", marked), re.sub("«.*?»", MASK, marked)


@pytest.mark.parametrize("rule", [*tokens.RULES, *places.RULES], ids=lambda rule: rule.example)
def test_each_rule_finds_its_example_and_not_its_counter_example(rule):
    text, masked = plain_and_masked(rule.example)
    data = text.encode()
    assert list(rule.find(data.lower() if rule in places.RULES else data, data))
    assert (mask_secrets if rule in places.RULES else mask_typed)(text).text == masked
    assert mask_secrets(masked) == (masked, 0)
    assert mask_secrets(made_up(rule.counter_example)).masked == 0


@pytest.mark.parametrize(("example", "counter_example"), assignments.EXAMPLES)
def test_each_way_of_giving_a_value_is_told_from_its_counter_example(example, counter_example):
    text, masked = plain_and_masked(example)
    assert mask_secrets(text) == (masked, 1)
    assert mask_secrets(masked) == (masked, 0)
    assert mask_secrets(counter_example) == (counter_example, 0)


@pytest.mark.parametrize("example", [example for example, _ in GUESSES])
def test_no_guess_touches_typed_text(example):
    text, _ = plain_and_masked(example)
    assert mask_typed(text) == (text, 0)


@pytest.mark.parametrize("punctuation", [string.punctuation, "!@#$%^&*", "._-"])
@pytest.mark.parametrize(
    "place",
    [
        "A=1\nDB_PASSWORD={}\nB=2\n",
        "docker run -e DB_PASSWORD={} app",
        "[client]\npassword={}\n",
        "db:\n  password: {}\n  port: 5432\n",
        "+  password: '{}'\r\n",
        "url = postgres://app:{}@db.internal:5432/app\n",
    ],
)
def test_at_most_one_random_password_in_a_hundred_survives_whole_or_in_part(place, punctuation):
    chance = random.Random(1)
    passwords = ["".join(chance.choices(string.ascii_letters + string.digits + punctuation, k=20)) for _ in range(1000)]
    survivors = [word for word in passwords if mask_secrets(place.format(word)).text != place.format(MASK)]
    assert len(survivors) <= 10


def test_a_method_whose_name_has_the_length_of_a_token_is_left():
    assert mask_secrets("// The session key.\nif !s.ReadUint24LengthPrefixed(&list) {").masked == 0
