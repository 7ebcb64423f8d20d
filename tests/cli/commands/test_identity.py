def test_name_beats_the_session_which_beats_the_variable(server):
    session = {"CLAUDE_CODE_SESSION_ID": "session/../1"}
    assert server.hcom("start", "--as", "luna", env=session).stdout.startswith("[hcom:luna]\n")
    server.hcom("start", "--as", "nova")
    server.hcom("start", "--as", "kira", "--tag", "api")
    variable = {"HCOM_NAME": "nova"}
    assert server.hcom("whoami", env=variable).stdout == "nova\n"
    assert server.hcom("whoami", env=variable | session).stdout == "luna\n"
    assert server.hcom("whoami", "--name=Kira", env=variable | session).stdout == "api-kira\n"
    assert "hcom start" in server.hcom("whoami", status=1).stderr


def test_starting_a_subagent_leaves_the_session_to_its_parent(server):
    session = {"CLAUDE_CODE_SESSION_ID": "one"}
    server.hcom("start", "--as", "luna", env=session)
    assert (
        server.json("start", "--parent", "luna", "--as", "luna_reviewer_1", "--json", env=session)["parent_name"]
        == "luna"
    )
    assert server.hcom("whoami", env=session).stdout == "luna\n"
    assert "Subagents cannot" in server.hcom("send", "-b", "--name", "luna_reviewer_1", "--", "Hi", status=1).stderr


def test_list_and_stop(server):
    for name in ("luna", "api-one", "api-two", "nova"):
        server.agent(name)
    server.client().send("Hi", ["@luna"])
    assert server.hcom("list", "--name", "nova").stdout.splitlines()[1].startswith("▶ luna +1  active")
    assert server.hcom("list", "luna", "unread_count").stdout == "1\n"
    server.hcom("stop", "luna", "typo", status=1)
    assert server.hcom("stop", "tag:api").stdout == "Stopped: api-one, api-two\n"
    assert server.hcom("stop", "--name", "nova").stdout == "Stopped: nova\n"
    assert server.hcom("list", "--names").stdout == "luna\n"
    assert len(server.json("list", "--stopped", "--json")) == 3
    assert server.json("status", "--json")["agents"] == {"active": 1}
    assert server.hcom("token").stdout == f"{server.token}\n"
