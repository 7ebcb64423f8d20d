"""Whole exchanges, what bundles hold, phrases and times."""

import pytest
from django.contrib.auth.models import User
from django.db import connection

from bundles.models import BundleFile, ContentWords
from bundles.services.indexing import index_older_bundles
from hcomsite.moderation.removal import remove_leak
from hcomsite.search import finding
from messaging.callers import Caller
from messaging.models import Event, Exchange
from messaging.redaction.leak import Leak
from tests.bundles.making import create, is_stored_anywhere
from tests.hcomsite.search.test_finding import every_hit, lines
from tests.support.pages import html_of, logged_in


def converse(agent, key, prompt, *answers, output="", **fields):
    agent.upload(
        {"exchange": key, "key": "prompt", "kind": "prompt", "text": prompt, **fields},
        {"exchange": key, "key": "call", "kind": "tool", "tool": "Bash", "command": "make", "output": output},
        *({"exchange": key, "key": str(n), "kind": "text", "text": text} for n, text in enumerate(answers)),
    )


def test_one_word_of_a_prompt_and_one_of_its_answer_find_the_exchange_once(luna):
    converse(luna, "one", "Feed the walrus", "It ate herring", "More herring")
    converse(luna, "two", "Wash the walrus", "Done")
    converse(luna, "three", "Shop", "Bought herring")
    [hit] = every_hit(luna, "walrus herring", limit=1)
    assert hit["page"] == "/agents/luna/transcript/1/?mark=walrus&mark=herring"
    assert lines(luna, "walrus herring") == ["Feed the [walrus] … It ate [herring]"]
    assert [hit["position"] for hit in every_hit(luna, "herring", limit=1)] == [3, 1]


@pytest.mark.parametrize("query", ["herring", "herring walrus", '"ate herring"'])
def test_pages_give_each_exchange_once_though_their_steps_are_interleaved(luna, monkeypatch, query):
    monkeypatch.setattr(finding, "_MATCHES_EXAMINED", 3)
    for count in (1, 2, 3):
        for key in "abcde":
            converse(luna, key, "walrus ate herring" if key == "c" else "walrus", *["It ate herring"] * count)
    assert sorted(hit["position"] for hit in every_hit(luna, query, limit=2)) == [1, 2, 3, 4, 5]


def test_a_phrase_is_its_words_in_order_and_in_one_text(luna, nova):
    for text in ("The token has expired", "Token\nexpired, again", "expired token", "tokens expired"):
        luna.send("@nova", text)
    converse(luna, "one", "Renew the token", "expired")
    converse(luna, "two", "Why?", "expired is the token", "A token expired")
    assert lines(luna, '"token expired"', type="message") == ["[Token expired], again"]
    assert lines(luna, "again “token expired”") == ["[Token expired], [again]"]
    assert [hit["position"] for hit in every_hit(luna, '"token expired"', type="transcript")] == [2]


def test_after_and_before_take_a_time_or_an_id(luna, nova):
    old, new = (luna.send("@nova", f"walrus {age}")["event_id"] for age in ("old", "new"))
    converse(luna, "one", "Ask", "walrus then", timestamp="2020-01-05T00:00:00Z")
    converse(luna, "two", "Ask", "walrus now")
    Event.objects.filter(pk=old).update(timestamp="2020-01-01T00:00:00Z")
    assert lines(luna, "walrus", before="2021-01-01") == ["[walrus] then", "[walrus] old"]
    assert lines(luna, "walrus", after="2020-01-02", before="2020-02-01T00:00Z") == ["[walrus] then"]
    assert lines(luna, "walrus", after=new) == ["[walrus] now"]
    assert lines(luna, "walrus", before=new, type="message") == ["[walrus] old"]
    assert "before:" in luna.refused("search/", q="walrus", before="soon")["detail"]


def test_a_bundle_is_found_by_its_id_a_files_name_and_its_text(luna):
    text = "".join("the tusks\n" if number == 412 else "pass\n" for number in range(1, 500))
    first = create(luna, files={"zoo/walrus.py": text, "notes.md": {"text": "x", "diff": "@@ -1 +1 @@\n-seal\n+x\n"}})
    create(luna, files={"copy.py": text})
    member = logged_in("member")
    for query, path in ((first, None), (first[7:], None), ("walrus.py", "zoo/walrus.py"), ("seal", "notes.md")):
        [hit] = every_hit(luna, query)
        assert (hit["bundle_id"], hit["path"]) == (first, path)
        html_of(member, hit["page"])
    [hit] = every_hit(luna, "tusk")
    assert hit["page"].endswith("?lines=412&mark=tusks#L412")
    assert 'id="L412"' in html_of(member, hit["page"])


def test_a_bundled_exchange_is_found_once_and_at_no_more_detail_than_it_has(luna, other_device):
    converse(luna, "one", "Feed the walrus", "It ate\nherring", output="mackerel")
    bundle = create(luna, transcript=["1:full"])
    [hit] = finding.search(Caller.for_user(User(username="member")), "walrus herring").hits
    assert (hit["bundle_id"], hit["position"]) == (bundle, 1)
    assert "data-found" in html_of(logged_in("member"), hit["page"])
    assert lines(other_device, "mackerel") == lines(other_device, "redacted") == []
    assert [hit["type"] for hit in every_hit(luna, "walrus herring")] == ["transcript"]
    assert [hit["type"] for hit in every_hit(luna, "walrus herring", type="bundle")] == ["bundle"]


def test_bundles_that_were_stored_without_their_words_get_them(luna):
    create(luna, files={"a.py": "walrus"})
    ContentWords.objects.all().delete()
    assert lines(luna, "walrus") == []
    index_older_bundles()
    assert lines(luna, "walrus") == ["[walrus]"]


def is_in_an_index(word):
    if connection.vendor != "sqlite":
        return False
    with connection.cursor() as cursor:
        tables = [name for name in connection.introspection.table_names() if name.endswith("_data")]
        return any(word.encode() in row[0] for name in tables for row in cursor.execute(f"SELECT block FROM {name}"))


@pytest.mark.parametrize("action", ["redact-bundle", "redact-file", "redact-exchange"])
def test_redaction_leaves_no_word_behind(luna, action):
    is_exchange = action == "redact-exchange"
    converse(luna, "one", "qwzxkvjp" if is_exchange else "Hello")
    name = "qwzxkvjp.py" if action == "redact-bundle" else "a.py"
    bundle = create(luna, files={name: "pass" if is_exchange else "qwzxkvjp"}, transcript=["1:full"])
    assert is_in_an_index("wzxkvjp") == (connection.vendor == "sqlite")
    target = {"redact-file": BundleFile.objects.get().pk, "redact-exchange": Exchange.objects.get().pk}
    staff = logged_in("staff", is_staff=True)
    staff.post(f"/admin/moderate/{action}/?id={target.get(action, bundle)}", {"reason": "It had to be"})
    assert not (lines(luna, "qwzxkvjp") or is_stored_anywhere("qwzxkvjp") or is_in_an_index("wzxkvjp"))


def test_removing_a_leak_takes_its_words_and_leaves_the_rest_to_be_found(luna, other_device):
    converse(luna, "one", "seal qwzxkvjpqwzx")
    create(luna, files={"qwzxkvjpqwzx.py": "walrus qwzxkvjpqwzx"}, transcript=["1:full"])
    remove_leak(Leak("qwzxkvjpqwzx"), User.objects.create_user("staff"), "It leaked", "key")
    assert not (is_stored_anywhere("qwzxkvjp") or is_in_an_index("wzxkvjp"))
    assert len(lines(other_device, "walrus")) == len(lines(other_device, "seal")) == 1
