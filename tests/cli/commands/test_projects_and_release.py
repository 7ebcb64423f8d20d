import subprocess
from itertools import cycle, islice, pairwise


def test_commands_know_the_project_of_an_agent_or_else_of_the_folder(server, tmp_path):
    shop = tmp_path / "shop"
    subprocess.run(["git", "init", "-q", shop], check=True)
    server.hcom("start", "--as", "luna", cwd=shop)
    server.hcom("start", "--as", "kira", "--project", "blog", cwd=shop)
    refusal = server.hcom("start", "--as", "kira", cwd=shop, status=1).stderr
    assert "kira is live in the project blog, and this is shop" in refusal
    assert server.hcom("list", "--here", "--names", "--name", "kira", cwd=shop).stdout == "kira\n"
    assert server.json("send", "@here", "--json", "--", "Hello", cwd=shop)["delivered_to"] == ["luna"]
    assert [event["type"] for event in server.lines("events", "--here", cwd=shop)] == ["life", "message"]
    assert server.json("search", "hello", "--project", "blog", "--json") == []
    assert "no git repository" in server.hcom("bundle", "list", "--here", cwd=tmp_path, status=1).stderr


def test_a_paused_loop_is_listed_and_its_release_ends_a_wait(server):
    luna, nova = server.agent("luna"), server.agent("nova")
    for sender, recipient in islice(pairwise(cycle([luna, nova])), 29):
        sender.send("Again", [f"@{recipient.agent}"])
        recipient.confirm([mail["event_id"] for mail in recipient.unread(brake=True)])
    assert "Paused: " in server.hcom("send", "@luna", "--name", "nova", "--", "Last").stderr
    assert luna.get("inbox/", brake=True, wait=0.1)["results"] == []
    assert "1 paused in a loop (`hcom release luna`)" in server.hcom("list").stdout
    assert "Only a person" in server.hcom("release", "luna", "--name", "nova", status=1).stderr
    with server.spawn("release", "luna") as release:
        assert [mail["text"] for mail in luna.get("inbox/", brake=True, wait=30)["results"]] == ["Last"]
        assert release.stdout.read() == "Released 1 message.\n"
