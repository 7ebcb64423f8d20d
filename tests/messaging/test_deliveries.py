def states(caller, event_id):
    return {one["name"]: one["state"] for one in caller.get(f"messages/{event_id}/")["recipients"]}


def open_ids(agent, side):
    return [one["event_id"] for one in agent.get("requests/", side=side)["results"]]


def test_only_a_recipients_reply_answers_a_request(luna, nova, kira):
    request = luna.send("@nova", intent="request")["event_id"]
    nova.read()
    nova.send("@luna", "Something else")
    kira.send("@luna", reply_to=request)
    assert open_ids(nova, "owed") == open_ids(luna, "awaited") == [request]
    assert open_ids(kira, "owed") == open_ids(kira, "awaited") == []
    nova.send("", reply_to=request)
    assert (states(luna, request), open_ids(nova, "owed"), open_ids(luna, "awaited")) == ({"nova": "answered"}, [], [])


def test_the_asker_is_told_once_of_idleness_after_reading_and_once_of_a_stop(device, luna, nova):
    request = luna.send("@nova", intent="request")["event_id"]
    nova.report("listening")
    assert luna.read() == []
    nova.read()
    for status in ("listening", "active", "listening"):
        nova.report(status)
    assert luna.inbox()[0]["sender_kind"] == "system"
    assert luna.read() == [f"nova went idle without responding to your request #{request}."]
    nova.stop()
    device.start("nova").stop()
    assert luna.read() == [f"nova stopped without responding to your request #{request}."]


def test_an_answered_request_brings_no_notice(luna, nova):
    request = luna.send("@nova", intent="request")["event_id"]
    nova.read()
    nova.send("", "Done", intent="ack", reply_to=request)
    nova.report("listening")
    nova.stop()
    assert luna.read() == ["Done"]


def test_the_sender_learns_when_mail_will_not_wake_its_recipient(luna, nova):
    nova.report("listening")
    assert not luna.send("@nova")["recipients"][0]["waits_for_turn"]
    nova.report("listening", wakeable=False)
    assert luna.send("@nova")["recipients"][0]["waits_for_turn"]


def test_a_retraction_withdraws_unread_copies_and_tells_readers_once(luna, nova, kira):
    request = luna.send("@all", intent="request")["event_id"]
    nova.read()
    assert nova.refused(f"messages/{request}/retract/", {})["status"] == 403
    expected = {"event_id": request, "withdrawn_from": ["kira"], "already_read_by": ["nova"]}
    assert luna.post(f"messages/{request}/retract/") == luna.post(f"messages/{request}/retract/") == expected
    assert (kira.read(), nova.read()) == ([], [f"luna retracted message #{request}. Disregard it."])
    assert (states(luna, request), open_ids(luna, "awaited")) == ({"kira": "withdrawn", "nova": "delivered"}, [])


def test_retracting_an_answer_opens_the_request_again(luna, nova, kira):
    request = luna.send("@all", intent="request")["event_id"]
    nova.read()
    first, second = (nova.send("", reply_to=request)["event_id"] for _ in range(2))
    kira.send("", reply_to=request)
    nova.post(f"messages/{first}/retract/")
    answers = {one["name"]: one["answer_id"] for one in luna.get(f"messages/{request}/")["recipients"]}
    assert (answers["nova"], open_ids(nova, "owed")) == (second, [])
    nova.post(f"messages/{second}/retract/")
    assert states(luna, request) == {"kira": "answered", "nova": "delivered"}
    assert open_ids(nova, "owed") == open_ids(luna, "awaited") == [request]


def test_retracting_the_peoples_answer_opens_the_request_again(device, luna):
    request = luna.send("@bigboss", intent="request")["event_id"]
    answer = device.send("", reply_to=request, **{"from": "bigboss"})["event_id"]
    assert open_ids(luna, "awaited") == []
    device.post(f"messages/{answer}/retract/")
    assert open_ids(luna, "awaited") == [request]


def test_a_retracted_request_stays_closed_when_its_answer_is_retracted(luna, nova):
    request = luna.send("@nova", intent="request")["event_id"]
    answer = nova.send("", reply_to=request)["event_id"]
    luna.post(f"messages/{request}/retract/")
    nova.post(f"messages/{answer}/retract/")
    assert open_ids(nova, "owed") == []
