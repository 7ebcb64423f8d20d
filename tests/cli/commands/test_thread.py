def test_a_thread_is_read_as_text_and_followed(server):
    luna, nova = server.agent("luna"), server.agent("nova")
    for text in ("One", "Two"):
        luna.send(text, ["@nova"], thread="pr-99")
    luna.send("Elsewhere", ["@nova"])
    shown = server.hcom("thread", "pr-99").stdout
    assert "luna (agent) -> nova:\n| One\n" in shown and "Elsewhere" not in shown
    assert "pr-9" in server.hcom("thread", "pr-9", status=1).stderr
    with server.spawn("thread", "pr-99", "--last", 1, "--follow", "--json") as following:
        try:
            assert '"Two"' in following.stdout.readline()
            nova.send("Three", thread="pr-99")
            assert '"Three"' in following.stdout.readline()
        finally:
            following.kill()
    assert len(nova.inbox()) == 3
