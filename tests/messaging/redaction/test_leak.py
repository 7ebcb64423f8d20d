import json
from urllib.parse import quote_plus

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from messaging.lib.errors import Refused
from messaging.models import Agent, Fingerprint
from messaging.redaction.leak import Leak
from messaging.redaction.withholding import remember_leak, withhold
from messaging.selectors.messages import REDACTION_MARK as MARK

PHRASE = 'wal"rus\\é 🦭/tusk%41&7'
LINES = ["--- first heron line", "+second heron line", "third heron line"]
FORMS = {
    "as typed": lambda text: text,
    "JSON": lambda text: json.dumps(text)[1:-1],
    "JSON with accents": lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
    "JSON in JSON": lambda text: json.dumps(json.dumps(text)[1:-1])[1:-1],
    "query string": quote_plus,
    "wrapped": lambda text: f"{text[:3]}\r\n    {text[3:]}",
    "coloured": lambda text: f"{text[:3]}\x1b[01;31m{text[3:]}",
}


def both_ways(pasted, text):
    """What the scan makes of a stored text, which a fingerprint must also make of one that arrives."""
    leak = Leak(pasted)
    remember_leak(leak)
    assert leak.may_be_in(text.encode()) and leak.may_be_in(json.dumps(text).encode())
    assert withhold(text) == leak.redact(text)[0]
    return withhold(text)


@pytest.mark.parametrize("form", FORMS)
def test_a_text_is_found_in_each_form_and_what_is_around_it_stays(db, form):
    redacted = both_ways(PHRASE, f"é before={FORMS[form](PHRASE)}; after")
    assert redacted.replace(f"\r\n    {MARK}", "") == f"é before={MARK}; after"


@pytest.mark.parametrize(
    "pasted", ["  walrus-tusk\r\n", "\ufeffwalrus-\u200btusk\xa0", "walrus-\ntusk", '"walrus-tusk"']
)
def test_what_a_copy_picks_up_is_ignored(db, pasted):
    assert both_ways(pasted, "a walrus-tusk b") == f"a {MARK} b"


@pytest.mark.parametrize("margin", ["", "+", "-", "    ", "> ", "    12\t", "  7→"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\\n"])
def test_several_lines_are_found_in_a_diff_or_a_listing_and_keep_their_numbers(db, margin, ending):
    text = "".join(f"{margin}{line}{ending}" for line in ["top", *LINES, "bottom"])
    lines = both_ways("\r\n".join(LINES), text).split(ending)
    assert [line.endswith(MARK) for line in lines] == [False, True, True, True, False, False]
    assert all(line.startswith(margin) and "heron" not in line for line in lines[:-1])


def test_a_text_is_found_where_its_first_letter_looks_like_an_escape(db):
    assert both_ways("narwhal-tusk", "C:\\narwhal-tusk") == f"C:\\{MARK}"


@pytest.mark.parametrize(
    ("text", "redacted"),
    [
        ("x" * 490 + " walrus-tu", "x" * 490 + f" {MARK}…"),
        ("Description: walrus-tu...\nRefs", f"Description: {MARK}...\nRefs"),
        ("key=[masked]&ivory-9 ok", f"key=[masked]{MARK} ok"),
        ("a walrus-tu", "a walrus-tu"),
        ("a walrus-turnip... and ivory-9", "a walrus-turnip... and ivory-9"),
        ("WALRUS-TUSK&IVORY-9", "WALRUS-TUSK&IVORY-9"),
    ],
)
def test_part_of_a_text_counts_only_where_the_rest_was_cut_or_masked(text, redacted):
    assert Leak("walrus-tusk&ivory-9").redact(text)[0] == redacted


@pytest.mark.parametrize("pasted", ["", " a b c d e ", '"""""""', "moderator", "[masked]"])
def test_a_text_that_would_be_found_everywhere_is_refused(pasted):
    with pytest.raises(Refused):
        Leak(pasted)


_AWKWARD = st.text("abnu0d8%25\\\"'+-. \t\r\né🦭\x1b[m", max_size=30)


@given(_AWKWARD, _AWKWARD, _AWKWARD, st.sampled_from(list(FORMS.values())))
def test_whatever_surrounds_a_text_none_of_it_is_left(before, middle, after, form):
    assume(form is not quote_plus or not set(middle) & set("\\\n\x1b%"))
    assume(form in (quote_plus, FORMS["as typed"]) or "\\" not in middle)
    secret = f"WALRUS{middle}TUSK"
    redacted, count = Leak(secret).redact(f"{before}<{form(secret)}>{after}")
    assert count == 1 and redacted.startswith(f"{before}<{MARK}") and redacted.endswith(f"{MARK}>{after}")
    assert not set(redacted) & set("WLRSTK")


def test_a_fingerprint_is_kept_once_and_one_for_an_agent_touches_only_its_transcript(luna, nova):
    for _ in range(2):
        remember_leak(Leak(PHRASE), agent_id := Agent.objects.get(name="luna").pk)
    assert Fingerprint.objects.count() == 2
    assert withhold({"command": [PHRASE], "exit_code": 1}, agent_id) == {"command": [MARK], "exit_code": 1}
    assert withhold(PHRASE) == withhold(PHRASE, agent_id + 1) == PHRASE
