from messaging.models import Event, Exchange, Step
from messaging.services.moderation import redact_exchange

KEY = "ghp_" + "a1B2c3D4e5F6" * 3


def entry(kind, key, exchange="one", **fields):
    return {"exchange": exchange, "key": key, "kind": kind, **fields}


TURN = [
    entry("prompt", "p", text="Fix it"),
    entry("text", "a", text="Looking."),
    entry("tool", "t", tool="Bash", command="make"),
    entry("tool", "t", output="boom", is_error=True, exit_code=2),
    entry("text", "b", text="x" * 300),
]


def read(agent, **query):
    return agent.get(f"agents/{agent.name}/transcript/", **query)["results"]


def test_entries_in_any_batches_and_repeated_give_one_exchange(luna, nova):
    luna.upload(*TURN)
    for piece in [*TURN, *TURN]:
        nova.upload(piece)
    whole, pieced = (read(agent, detail="detailed") for agent in (luna, nova))
    assert [{**one, "timestamp": ""} for one in whole] == [{**one, "timestamp": ""} for one in pieced]
    assert Event.objects.filter(detail="make", actor="nova").count() == 1


def test_the_three_levels_of_detail(luna):
    luna.upload(*TURN)
    normal, full, detailed = (read(luna, detail=level)[0] for level in ("normal", "full", "detailed"))
    assert (normal["action"], full["action"]) == ("x" * 200 + "...", "Looking.\n\n" + "x" * 300)
    assert normal["tools"] == full["tools"] == [{"name": "Bash", "is_error": True}]
    assert detailed["tools"] == [
        {"name": "Bash", "is_error": True, "command": "make", "output": "boom", "exit_code": 2}
    ]


def test_a_new_session_goes_on_counting(luna):
    luna.upload(entry("prompt", "p", text="First"))
    luna.upload(entry("prompt", "p", exchange="other", text="Second"))
    assert [(one["position"], one["user"]) for one in read(luna, range="2-")] == [(2, "Second")]
    assert luna.refused("agents/luna/transcript/", range="5-3")["code"] == "bad_range"


def test_the_timeline_is_in_order_of_time_across_pages(luna, nova):
    for agent, second in ((luna, 3), (nova, 1), (luna, 2), (nova, 2)):
        agent.upload(
            entry("prompt", "p", exchange=str(second), text=str(second), timestamp=f"2026-01-01T00:00:0{second}Z")
        )
    first = luna.get("transcripts/", limit=2)
    rest = luna.get("transcripts/", cursor=first["next"].split("cursor=")[1].split("&")[0])
    seen = [one["instance"] + one["user"] for one in first["results"] + rest["results"]]
    assert seen == ["luna3", "nova2", "luna2", "nova1"]


def test_credentials_and_secret_files_are_not_stored(luna):
    stored = luna.upload(
        entry("prompt", "p", text=f"Use {KEY}"),
        entry("tool", "a", tool="Bash", command=f"curl -H 'x: {KEY}'", output=KEY),
        entry("tool", "b", tool="Read", file="/repo/.env"),
        entry("tool", "c", tool="Bash", command="cat .env", output="ANYTHING=plain-words"),
    )
    luna.upload(entry("tool", "b", output="ANYTHING=plain-words"))
    everything = str([list(model.objects.values()) for model in (Exchange, Step, Event)])
    assert stored["masked"] >= 3
    assert KEY not in everything
    assert "plain-words" not in everything


def test_another_device_can_neither_read_nor_write_it(luna, other_device):
    luna.upload(*TURN)
    assert other_device.refused("agents/luna/transcript/")["status"] == 403
    assert other_device.refused("agents/luna/transcript/", {"entries": TURN})["status"] == 403
    assert other_device.get("transcripts/")["results"] == []


def test_a_redaction_survives_the_next_upload(luna):
    luna.upload(*TURN)
    redact_exchange(Exchange.objects.get())
    luna.upload(*TURN)
    seen = str(read(luna, detail="detailed")) + str(luna.get("events/"))
    assert "redacted by a moderator" in seen
    assert not any(word in seen for word in ("Fix it", "make", "boom"))
