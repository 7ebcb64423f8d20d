from tests.bundles.making import body, create, exchange, expand, talk


def test_prepare_keeps_to_the_latest_and_is_itself_a_bundle(luna, nova):
    talk(luna, 1, 3, edits=["/repo/old.py"])
    talk(luna, 4, 5, edits=["/repo/src/new.py"])
    sent = [nova.send("@luna")["event_id"] for _ in range(3)]
    prepared = luna.get("bundles/prepare/", last_transcript=2, last_events=2, directory="/repo")
    assert (prepared["transcript"]["range"], prepared["files"]) == ("4-5", ["src/new.py"])
    assert [event["id"] for event in prepared["events"]["messages_to"]] == sent[1:]
    made = expand(luna, luna.post("bundles/", prepared)["bundle_id"])
    assert (made["exchange_count"], made["event_count"]) == (2, 5)


def test_prepare_keeps_a_transcript_from_other_devices(luna, other_device):
    talk(luna, 1, 1)
    prepared = other_device.get("bundles/prepare/", agent="luna")
    assert "question 1" not in str(prepared)
    assert prepared["refs"]["transcript"] == []


def test_prepare_needs_an_agent_that_exists(device, luna):
    assert device.refused("bundles/prepare/")["code"] == "no_agent"
    assert "luna" in device.refused("bundles/prepare/", agent="lnua")["hint"]


def test_a_handoff_starts_where_the_last_bundle_ended(luna, nova):
    talk(luna, 1, 2, edits=["old.py"])
    last = luna.post("handoffs/", {"to": ["@nova"], "text": "Hi", "bundle": body(transcript=["1-2:full"])})["bundle_id"]
    assert luna.get("handoffs/draft/")["refs"] == {"events": [], "files": [], "transcript": []}
    create(nova)
    reply = nova.send("@luna")["event_id"]
    talk(luna, 3, 3, edits=["new.py"])
    draft = luna.get("handoffs/draft/")
    assert draft["extends"] == last
    assert draft["refs"] == {"events": [str(reply)], "files": ["new.py"], "transcript": ["3:full"]}


def test_an_exchange_that_went_on_after_the_last_bundle_goes_again(luna):
    luna.upload(*exchange(1), *exchange(2)[:2])
    create(luna, transcript=["1-2:full"])
    talk(luna, 2, 3)
    assert luna.get("handoffs/draft/", detail="normal")["refs"]["transcript"] == ["2-3:normal"]


def test_what_a_bundle_left_out_goes_into_the_next_handoff(luna, nova):
    talk(luna, 1, 3, edits=["old.py"])
    luna.upload({"exchange": "3", "key": "plan", "kind": "plan", "text": "The plan", "status": "approved"})
    sent = nova.send("@luna")["event_id"]
    titled = create(luna)
    assert luna.get("handoffs/draft/")["refs"] == {
        "events": [str(sent)],
        "files": ["old.py"],
        "transcript": ["1-3:full"],
    }
    create(luna, transcript=["2-3:normal"], extends=titled)
    assert luna.get("handoffs/draft/")["refs"]["transcript"] == ["1:full", "3:full"]
    assert luna.get("handoffs/draft/", extends=titled)["refs"]["transcript"] == ["1-3:full"]


def test_a_draft_for_another_agent_needs_the_right_to_its_transcript(luna, nova, other_device):
    talk(luna, 1, 1)
    assert nova.get("handoffs/draft/", agent="luna")["refs"]["transcript"] == ["1:full"]
    assert other_device.refused("handoffs/draft/", agent="luna")["code"] == "forbidden"


def test_a_subagents_edits_are_part_of_its_parents_handoff(device, luna, nova):
    talk(device.start(parent="luna", role="fixer"), 1, 1, edits=["fixed.py"])
    talk(nova, 1, 1, edits=["other.py"])
    assert luna.get("handoffs/draft/")["refs"]["files"] == ["fixed.py"]
