import itertools
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hcomsite.search import finding
from messaging.callers import Caller
from messaging.models import Event, Exchange, Message
from messaging.services.moderation import redact_exchange, redact_message


def lines(caller, q, **filters):
    hits = caller.get("search/", q=q, **filters)["results"]
    return ["".join(f"[{p['text']}]" if p["marked"] else p["text"] for p in hit["excerpt"]) for hit in hits]


def every_hit(caller, q, **filters):
    page = caller.get("search/", q=q, **filters)
    hits = page["results"]
    while page["next"]:
        page = caller.call("GET", page["next"].partition("/api/v1/")[2]).json()
        hits += page["results"]
    return hits


def work(agent, key, prompt, output):
    agent.upload(
        {"exchange": key, "key": key, "kind": "prompt", "text": prompt},
        {"exchange": key, "key": "call", "kind": "tool", "tool": "Bash", "command": "make", "output": output},
    )


def test_all_words_must_match_in_any_case_or_ending_and_the_newest_comes_first(luna, nova):
    luna.send("@nova", "The token expired")
    luna.send("@nova", "A token")
    nova.send("@luna", "Expiring TOKENS, running")
    assert lines(luna, "expire token") == ["[Expiring] [TOKENS], running", "The [token] [expired]"]
    assert lines(luna, "the") == ["[The] token expired"]
    assert lines(luna, "run") == ["Expiring TOKENS, [running]"]


@pytest.mark.parametrize(
    "query", ["src/auth.py", '"auth', "auth*", "-auth", "auth OR", "(auth) & !py", "py:*", "check_token()", "Größe"]
)
def test_punctuation_and_operators_are_just_text(luna, nova, query):
    luna.send("@nova", "See <b>src/auth.py</b> or check_token(), größe")
    luna.send("@nova", "Something else")
    assert len(lines(luna, query)) == 1


@pytest.mark.parametrize(
    ("text", "word"),
    [("\x1b[1;31mFAILED\x1b[0m in 10ms", "FAILED"), ("हिन्दी भाषा", "भाषा"), ("a “quote”—then", "quote")],
)
def test_words_are_found_among_colour_codes_and_in_other_scripts(luna, nova, text, word):
    luna.send("@nova", text)
    [line] = lines(luna, word)
    assert f"[{word}]" in line


def test_any_query_gives_an_answer(luna, nova):
    luna.send("@nova", "Hello")

    @settings(max_examples=60)
    @given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12))
    def ask(query):
        assert luna.call("GET", "search/", query={"q": f"{query}?"}).status_code == 200

    ask()


def test_bad_parameters_are_named(luna):
    assert "q:" in luna.refused("search/")["detail"]
    assert "message, bundle, transcript" in luna.refused("search/", q="a", type="mail")["detail"]
    assert "cursor" in luna.refused("search/", q="a", cursor="x")["detail"]
    assert luna.refused("search/", q="a", colour="red")["code"] == "unknown_filter"
    assert "32 words" in luna.refused("search/", q=" ".join(map(str, range(40))))["detail"]


def test_a_transcript_is_found_only_from_its_device_and_by_staff(luna, other_device, django_user_model):
    work(luna, "one", "Fix the walrus", "walrus: 3 failed")
    assert [(hit["agent"], hit["position"]) for hit in every_hit(luna, "walrus")] == [("luna", 1)]
    assert lines(other_device, "walrus") == lines(other_device, "walrus", agent="luna") == []
    member, staff = (django_user_model(username="a", is_staff=is_staff) for is_staff in (False, True))
    assert finding.search(Caller.for_user(member), "walrus").hits == []
    assert len(finding.search(Caller.for_user(staff), "failed").hits) == 1


def test_filters_narrow_by_type_agent_and_thread(luna, nova):
    luna.send("@nova", "walrus one", thread="zoo")
    nova.send("@luna", "walrus two")
    work(nova, "one", "walrus three", "")
    assert lines(luna, "walrus", type="transcript") == ["[walrus] three"]
    assert lines(luna, "walrus", type=["message", "bundle"]) == ["[walrus] two", "[walrus] one"]
    assert lines(luna, "walrus", agent="nova") == ["[walrus] three", "[walrus] two"]
    assert lines(luna, "walrus", thread="zoo") == ["[walrus] one"]


@pytest.mark.parametrize("filters", [{}, {"agent": "luna"}])
def test_pages_give_each_match_once(luna, nova, monkeypatch, filters):
    monkeypatch.setattr(finding, "_MATCHES_EXAMINED", 3)
    for number in range(5):
        luna.send("@nova", "walrus")
        work(luna, str(number), "walrus", "")
        for _ in range(number):
            nova.send("@luna", "walrus")
    pages = [hit["page"] for hit in every_hit(luna, "walrus", limit=2, **filters)]
    assert len(pages) == len(set(pages)) == (10 if filters else 20)


def test_the_index_follows_redaction_deletion_and_plain_inserts(luna, nova):
    first, second = (luna.send("@nova", "walrus")["event_id"] for _ in range(2))
    work(luna, "one", "walrus", "walrus")
    redact_message(Message.objects.get(pk=first))
    redact_exchange(Exchange.objects.get())
    Event.objects.filter(pk=second).delete()
    assert lines(luna, "walrus") == []
    for key in (50_000, 900_000):
        Message.objects.create(event=Event.objects.create(pk=key, type="message", actor="x"), text=f"walrus {key}")
    assert lines(luna, "walrus") == ["[walrus] 900000", "[walrus] 50000"]


def test_the_last_word_of_the_largest_message_is_found(luna, nova):
    words = map("".join, itertools.product(string.ascii_lowercase, repeat=4))
    text = " ".join(f"{word}{'q' * 20}" for word in itertools.islice(words, 41_900))
    luna.send("@nova", f"first {text} walrus")
    assert lines(luna, "walrus")[0].endswith("qqq [walrus]")
    assert len(lines(luna, "first walrus")) == 1
