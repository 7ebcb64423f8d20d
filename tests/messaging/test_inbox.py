from messaging import limits


def test_looking_changes_nothing_and_a_receipt_delivers(luna, nova):
    sent = luna.send("@nova")["event_id"]
    assert nova.inbox() == nova.inbox() != []
    assert luna.get(f"messages/{sent}/")["recipients"][0]["state"] == "queued"
    assert nova.post("inbox/receipts/", {"event_ids": [sent]}) == {"delivered": 1}
    assert nova.post("inbox/receipts/", {"event_ids": [sent]}) == {"delivered": 0}
    assert (nova.inbox(), luna.get(f"messages/{sent}/")["recipients"][0]["state"]) == ([], "delivered")


def test_a_receipt_touches_no_other_agents_copy(luna, nova, kira):
    luna.send("@all")
    assert nova.read() == kira.read() == ["Hello"]


def test_mail_outlasts_a_stop(device, luna, nova):
    luna.send("@nova", "Still here")
    nova.stop()
    assert device.start("nova").read() == ["Still here"]


def test_a_backlog_comes_in_pages_oldest_first(luna, nova):
    texts = [str(number) for number in range(limits.PAGE_ROWS + 5)]
    for text in texts:
        luna.send("@nova", text)
    assert "cursor=" in nova.get("inbox/")["next"]
    assert nova.read() + nova.read() == texts


def test_a_page_of_large_messages_ends_early(luna, nova):
    for _ in range(9):
        luna.send("@nova", "x" * limits.MESSAGE_BYTES)
    for path in ("inbox/", "messages/"):
        page = nova.get(path)
        assert (len(page["results"]), bool(page["next"])) == (8, True)
