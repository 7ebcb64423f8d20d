from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from hcomsite.ops.pruning import prune
from messaging.models import Cursor, Event, Subscription
from messaging.selectors.events import last_event_id
from messaging.services import subscription_notices
from messaging.services.subscription_notices import SubscriptionReader


def notices(agent):
    SubscriptionReader().catch_up()
    return agent.read()


def subscribe(agent, /, once=False, **filters):
    return agent.post("subscriptions/", {"filters": {key: [value] for key, value in filters.items()}, "once": once})[
        "id"
    ]


def edit(agent, path, seconds_ago=0):
    when = (timezone.now() - timedelta(seconds=seconds_ago)).isoformat()
    edits = [{"file": path, "diff": ""}]
    agent.upload({"exchange": "1", "key": when, "kind": "tool", "tool": "Edit", "edits": edits, "timestamp": when})


def test_a_subscriber_hears_of_matching_events_until_it_unsubscribes(luna, nova, kira):
    subscription = subscribe(kira, thread="pr")
    assert subscribe(kira, thread="pr") == subscription
    luna.send("@nova")
    sent = luna.send("@nova", thread="pr")["event_id"]
    assert notices(kira) == [f"[{subscription}] #{sent} message from luna. Read it: hcom events --id {sent}"]
    assert kira.call("DELETE", f"subscriptions/{subscription}/").status_code == 204
    luna.send("@nova", thread="pr")
    assert notices(kira) == []


def test_once_means_one_notice(luna, nova):
    subscribe(luna, once=True, agent="nova", status="listening")
    for status in ("listening", "active", "listening"):
        nova.report(status)
    assert len(notices(luna)) == 1
    assert luna.get("subscriptions/")["results"] == []


def test_notices_and_ones_own_events_set_off_no_notice(luna, nova):
    subscribe(luna, type="message")
    subscribe(nova, type="message")
    luna.send("@bigboss")
    assert (len(notices(luna)), len(notices(nova)), len(notices(luna))) == (0, 1, 0)


def test_a_subscription_hears_only_of_later_events_though_the_reader_is_behind(luna, nova):
    luna.send("@bigboss")
    subscribe(nova, type="message")
    later = luna.send("@bigboss")["event_id"]
    assert [text.split()[1] for text in notices(nova)] == [f"#{later}"]


def test_each_message_has_its_notice_and_an_uploads_edits_share_one(luna, nova):
    subscribe(nova, agent="luna")
    for _ in range(12):
        luna.send("@bigboss")
    edits = [{"file": f"/repo/{number}.py", "diff": ""} for number in range(13)]
    luna.upload({"exchange": "1", "key": "a", "kind": "tool", "tool": "Edit", "edits": edits})
    *of_messages, of_edits = notices(nova)
    assert len(of_messages) == 12 and of_edits.count("edited") == 10 and "and 3 more" in of_edits


def test_a_crash_at_any_notice_neither_loses_nor_doubles_one(luna, nova, monkeypatch):
    subscribe(nova, type="message")
    sent = [luna.send("@bigboss")["event_id"] for _ in range(7)]
    post, lives = subscription_notices.post_notice, iter([True, True, True, False, False, True, True, True, False])

    def post_and_die(*arguments):
        post(*arguments)
        if not next(lives, True):
            raise SystemExit

    monkeypatch.setattr(subscription_notices, "post_notice", post_and_die)
    monkeypatch.setattr(subscription_notices, "_NOTICES_PER_TRANSACTION", 2)
    for _ in range(3):
        with pytest.raises(SystemExit):
            SubscriptionReader().catch_up()
    assert [text.split()[1] for text in notices(nova)] == [f"#{event_id}" for event_id in sent]


def test_two_readers_at_once_give_one_notice(luna, nova):
    subscribe(nova, type="message")
    subscribe(nova, type="message", once=True)
    readers = [SubscriptionReader(), SubscriptionReader()]
    for reader in readers:
        reader.catch_up()
    luna.send("@bigboss")
    for reader in readers:
        reader.catch_up()
    assert len(nova.read()) == 2


def test_a_running_reader_sees_a_subscription_that_replaces_another(luna, nova):
    first, _ = subscribe(nova, thread="old"), subscribe(nova, thread="other")
    Subscription.objects.update(created_at=timezone.now() + timedelta(hours=1))
    reader = SubscriptionReader()
    reader.catch_up()
    nova.call("DELETE", f"subscriptions/{first}/")
    subscribe(nova, thread="new")
    luna.send("@bigboss", thread="new")
    reader.catch_up()
    assert len(nova.read()) == 1


def test_subscriptions_that_do_not_match_cost_the_reader_no_query_each(luna, nova):
    for name in ("thread", "from", "mention", "participant", "cmd", "file", "context"):
        for number in range(7):
            subscribe(nova, **{"type": "message", name: f"other{number}"})
    reader = SubscriptionReader()
    reader.catch_up()
    luna.send("@nova", thread="work")
    head = last_event_id()
    with CaptureQueriesContext(connection) as queries:
        reader.step(head)
    assert len(queries) == 3


def test_pruning_takes_no_event_before_the_reader_has_had_it(luna, nova):
    subscribe(nova, status="blocked")
    for status in ("blocked", "active"):
        luna.report(status)
    prune(timezone.now())
    assert not Event.objects.filter(status="blocked").exists()
    assert "luna is blocked" in nova.read()[0]
    assert Cursor.objects.get(pk="subscriptions").position >= Event.objects.earliest("id").pk


def test_a_bad_subscription_is_refused_when_it_is_made(luna):
    for filters in ({}, {"type": ["nonsense"]}, {"colour": ["red"]}):
        assert luna.refused("subscriptions/", {"filters": filters})["status"] == 400


def test_two_agents_editing_one_file_are_both_told_once(luna, nova):
    for agent in (luna, nova, luna, nova):
        edit(agent, "/repo/auth.py")
    (notice,) = luna.read()
    assert nova.read() == [notice]
    assert "luna and nova both edited '/repo/auth.py'" in notice


def test_other_files_machines_and_times_do_not_collide(luna, nova, other_device):
    edit(luna, "/repo/auth.py", seconds_ago=40)
    edit(luna, "/worktree/auth.py")
    edit(other_device.start("far"), "/repo/auth.py")
    edit(nova, "/repo/auth.py")
    assert luna.read() == nova.read() == []
