"""Each form of command that users of the original hcom know, typed into a real shell."""

from tests.bundles.making import GITHUB_TOKEN

EVERYONE = {"luna", "nova", "kira", "api-luna", "api-worker", "dev-team-one", "on-call"}
# Under another name, the agent whose shell sends is a recipient like the rest.
ME_TOO = {*EVERYONE, "me"}
LUNAS = {"luna", "api-luna"}

# The command, who gets it, and what they see.
COMMANDS = [
    ("hcom send @luna -- Hello there!", LUNAS, {"text": "Hello there!", "intent": "inform", "from": "me"}),
    ("hcom send @luna @nova -- Can you help?", {*LUNAS, "nova"}, {"text": "Can you help?"}),
    ("hcom send @luna @nova @kira -- Team standup in 5min", {*LUNAS, "nova", "kira"}, {}),
    ("hcom send -- Broadcast message to everyone", EVERYONE, {}),
    ("echo 'Complex message' | hcom send @luna", LUNAS, {"text": "Complex message\n"}),
    ("cat message.txt | hcom send @luna", LUNAS, {"text": "From a file"}),
    ("ls -la | hcom send @luna", LUNAS, {}),
    (
        "hcom send @luna <<'EOF'\nTwo lines\nwith $pecial `chars`\nEOF",
        LUNAS,
        {"text": "Two lines\nwith $pecial `chars`\n"},
    ),
    ('hcom send @luna --file "$PWD/message.txt"', LUNAS, {"text": "From a file"}),
    ("hcom send @luna --base64 aGVsbG8gd29ybGQ=", LUNAS, {"text": "hello world"}),
    ("hcom send @luna -- This is a message with multiple words", LUNAS, {}),
    ("hcom send -- System maintenance in 5 minutes", EVERYONE, {}),
    ("hcom send @luna --intent request -- Can you check the logs?", LUNAS, {"intent": "request"}),
    ("hcom send @nova --intent ack --reply-to $REQUEST -- Found the issue in auth.py line 123", {"nova"}, {}),
    ("hcom send @nova --reply-to $REQUEST -- Great work on the refactor", {"nova"}, {"thread": "asked"}),
    ("hcom send @api-luna -- Hi", {"api-luna"}, {}),
    ("hcom send @api- -- Hi", {"api-luna", "api-worker"}, {}),
    ("hcom send @nova:$DEVICE -- Hi", {"nova"}, {}),
    ("hcom send @luna --intent request -- Can you review PR '#42?'", LUNAS, {"text": "Can you review PR #42?"}),
    ("hcom send @nova --intent inform -- Deployment complete", {"nova"}, {"intent": "inform"}),
    ("hcom send @luna --intent ack --reply-to $REQUEST -- Done", LUNAS, {"intent": "ack", "thread": "asked"}),
    ('hcom send @luna --reply-to $REQUEST -- "Here\'s" the answer', LUNAS, {"text": "Here's the answer"}),
    ("hcom send @nova --reply-to $REQUEST:$DEVICE -- Replying to remote message", {"nova"}, {"thread": "asked"}),
    ("hcom send @luna --thread pr-99 -- Starting review", LUNAS, {"thread": "pr-99"}),
    ("hcom send @nova --thread pr-99 -- Found issues in auth.py", {"nova"}, {"thread": "pr-99"}),
    ("hcom send @all --thread standup -- Daily standup starting", EVERYONE, {"thread": "standup"}),
    ("hcom send @all --thread standup -- Completed API refactor", EVERYONE, {"thread": "standup"}),
    ("hcom send @all --from ci-bot -- Build '#1234' passed", ME_TOO, {"from": "ci-bot", "sender_kind": "external"}),
    ("hcom send @luna --from reviewer -- Code review feedback", LUNAS, {"from": "reviewer", "via": "me"}),
    ("hcom send @all -b -- All hands meeting at 3pm", ME_TOO, {"from": "bigboss"}),
    ("hcom send @all -b --from other -- Hi", ME_TOO, {"from": "other"}),
    ("hcom send @luna --quiet -- silent notification", LUNAS, {}),
    ("hcom send @dev-team --from ci-bot --thread build-1234 -- Build passed, deploying", {"dev-team-one"}, {}),
    ("hcom send @all --from system -- Maintenance window: 2am-4am", ME_TOO, {"sender_kind": "external"}),
    ("hcom send @on-call --from monitoring -- CPU usage '>' 90% on server-3", {"on-call"}, {"from": "monitoring"}),
]


def test_each_command_reaches_its_recipients(server):
    agents = {name: server.agent(name) for name in EVERYONE}
    me = server.agent("me")
    (server.cwd / "message.txt").write_text("From a file")
    request = agents["luna"].send("Well?", ["@me"], intent="request", thread="asked")["event_id"]
    env = {"HCOM_NAME": "me", "REQUEST": str(request), "DEVICE": me.get("status/")["device"]}
    for command, recipients, facts in COMMANDS:
        server.shell(command, env=env)
        (message,) = me.get("messages/", order="desc", limit=1)["results"]
        assert {one["name"] for one in message["recipients"]} == recipients, command
        assert {key: message[key] for key in facts} == facts, command
    assert len(list(me.pages("messages/"))) == len(COMMANDS) + 1


def test_a_token_is_masked_and_the_sender_told_unless_it_is_kept(server):
    luna = server.agent("luna")
    assert "Masked 1 credential" in server.hcom("send", "--quiet", "--", GITHUB_TOKEN).stderr
    assert "Masked" not in server.hcom("send", "--keep-secrets", "--", GITHUB_TOKEN).stderr
    assert "masked" not in server.client().send(GITHUB_TOKEN, keep_secrets=True)
    server.hcom(
        "send", "--keep-secrets", "--title", "Key", "--description", "Here", "--events", "1", "--", GITHUB_TOKEN
    )
    assert [GITHUB_TOKEN in mail["text"] for mail in luna.inbox()] == [False, True, True, True]
