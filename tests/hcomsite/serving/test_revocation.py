from tests.support.wire import OpenWait


def test_revoking_a_token_ends_its_waits_and_streams_and_no_others(server):
    owner = server.client()
    server.agent("luna")
    token = owner.post("tokens/", {"agent": "luna"})
    wait = OpenWait(server, "inbox/?wait=600", token["token"])
    stream = OpenWait(server, "events/stream/", token["token"])
    other_wait = OpenWait(server, "inbox/?wait=600", agent="luna")

    owner.post(f"tokens/{token['id']}/revoke/")

    assert wait.answer()[0] == 401
    assert b"data:" not in stream.answer()[1]
    owner.send("Afterwards", ["@luna"])
    assert other_wait.texts() == ["Afterwards"]


def test_sigterm_gives_every_wait_and_stream_a_whole_answer(server):
    server.agent("luna")
    waits = [OpenWait(server, "inbox/?wait=600", agent="luna") for _ in range(20)]
    stream = OpenWait(server, "events/stream/")

    server.manage("stop")

    assert [wait.texts() for wait in waits] == [[]] * 20
    assert stream.answer()[0] == 200
    assert server.log.read_text() == ""
