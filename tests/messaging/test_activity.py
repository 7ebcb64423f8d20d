def follow(caller, cursor):
    """Every item until there is no news, once each, and the cursor."""
    items = {}
    for _ in range(30):
        found = caller.get("agents/luna/activity/", cursor=cursor)
        items |= {item["id"]: item["text"] for item in found["items"]}
        if found["cursor"] == cursor:
            return list(items.values()), cursor
        cursor = found["cursor"]
    raise AssertionError("The cursor never came to rest.")


def test_a_burst_of_work_is_followed_whole_and_in_order(device, luna):
    cursor = device.get("agents/luna/activity/")["cursor"]
    turns = [(str(turn), f"{turn}.{step}") for turn, steps in enumerate((3, 250, 1, 1, 1, 30)) for step in range(steps)]
    luna.upload(*({"exchange": turn, "key": text, "kind": "text", "text": text} for turn, text in turns))
    luna.report("listening")
    assert follow(device, cursor)[0] == [*(text for _, text in turns), "listening"]
    assert len(device.get("agents/luna/activity/")["items"]) == 20


def test_another_device_follows_only_what_is_in_the_log(other_device, luna):
    cursor = other_device.get("agents/luna/activity/")["cursor"]
    luna.upload(
        {"exchange": "1", "key": "p", "kind": "prompt", "text": "Private"},
        {"exchange": "1", "key": "c", "kind": "tool", "tool": "Bash", "command": "make", "output": "Private"},
    )
    assert follow(other_device, cursor)[0] == ["active: make"]
