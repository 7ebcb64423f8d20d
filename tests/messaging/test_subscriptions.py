from datetime import timedelta

from django.utils import timezone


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
    assert kira.read() == [f"[{subscription}] #{sent} message from luna. Read it: hcom events --id {sent}"]
    assert kira.call("DELETE", f"subscriptions/{subscription}/").status_code == 204
    luna.send("@nova", thread="pr")
    assert kira.read() == []


def test_once_means_one_notice(luna, nova):
    subscribe(luna, once=True, agent="nova", status="listening")
    for status in ("listening", "active", "listening"):
        nova.report(status)
    assert len(luna.read()) == 1
    assert luna.get("subscriptions/")["results"] == []


def test_notices_and_ones_own_events_set_off_no_notice(luna, nova):
    subscribe(luna, type="message")
    subscribe(nova, type="message")
    luna.send("@bigboss")
    assert (len(luna.read()), len(nova.read())) == (0, 1)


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
