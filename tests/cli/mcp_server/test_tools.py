import json
import subprocess

import anyio
import pytest
from mcp import Client, StdioServerParameters

from tests.support.live import BIN, SAMPLES, eventually


@pytest.fixture
def talk(server):
    """Runs a conversation with `hcom mcp`, as luna, through the SDK's own client."""
    server.hcom("start", "--as", "luna", "--transcript", SAMPLES / "codex/transcript.jsonl")
    command = StdioServerParameters(
        command=str(BIN / "hcom"), args=["mcp"], env=server.env | {"HCOM_NAME": "luna"}, cwd=server.cwd
    )

    async def converse(conversation):
        async with Client(command) as client:

            async def call(tool, *, fails=False, meta=None, **arguments):
                result = await client.call_tool(tool, arguments, meta=meta)
                assert result.is_error == fails, result.content
                return result.content[0].text

            await conversation(call, client)

    return lambda conversation: anyio.run(converse, conversation)


def test_a_handoff_is_prepared_made_sent_and_read(server, talk):
    nova = server.agent("nova")
    (server.cwd / "auth.py").write_text("valid = bool\n")

    @talk
    async def _(call, client):
        assert "nova" in await call("agents")
        assert "Fix the token check" in await call("prepare")
        refs = {"files": ["auth.py", "absent.py"], "transcript": ["1:full"], "events": [1]}
        bundle, warning = (await call("create_bundle", title="Auth", description="Half done", **refs)).split("\n")
        assert "absent.py" in warning
        assert "nova" in await call("send", to=["@nova"], text="Yours", intent="request", bundle=bundle)
        [mail] = nova.inbox()
        assert (mail["from"], mail["intent"], mail["bundle_id"]) == ("luna", "request", bundle)
        assert "valid = bool" in await call("read_bundle", id=bundle, contents=True)
        assert "test_expired_token still fails" in await call("read_bundle", id=bundle, part="transcript:1")


def test_the_inbox_delivers_a_long_backlog_in_parts_and_once(server, talk):
    nova = server.agent("nova")
    for letter in "abc":
        nova.send(letter * 14_000, ["@luna"])

    @talk
    async def _(call, client):
        first, second = await call("inbox"), await call("inbox")
        assert "a" * 14_000 in first and "b" * 14_000 in first and "Call inbox again" in first
        assert "c" * 14_000 in second and "bbb" not in second
        assert await call("inbox") == "No unread mail."


def test_mistakes_come_back_as_errors_that_name_the_cause(server, talk):
    server.agent("nova")
    (server.home / "private.txt").write_text("private")
    (server.cwd / "link.txt").symlink_to(server.home / "private.txt")

    @talk
    async def _(call, client):
        assert "@nova" in await call("send", to=["@nvoa"], text="Hi", fails=True)
        assert "from" in await call("send", text="Hi", fails=True, **{"from": "bigboss"})
        assert "read_bundle" in await call("cat", fails=True)
        for path in ("../home/private.txt", "link.txt", "~/*.txt"):
            assert "outside" in await call("create_bundle", title="T", description="D", files=[path], fails=True)

    assert server.lines("events", "--type", "message") == server.json("bundle", "list", "--json") == []


def test_a_call_from_another_codex_thread_acts_as_that_threads_agent(server, talk):
    server.hcom("start", "--as", "kira", env={"CODEX_THREAD_ID": "thread-2"})

    @talk
    async def _(call, client):
        assert "Your name: kira" in await call("agents", meta={"threadId": "thread-2"})
        assert "Your name: luna" in await call("agents", meta={"threadId": "thread-3"})


def test_the_definitions_are_short(talk):
    @talk
    async def _(call, client):
        tools = [tool.model_dump(by_alias=True, exclude_none=True) for tool in (await client.list_tools()).tools]
        assert len(tools) == 6
        # JSON runs at about three characters a token.
        assert len(json.dumps(tools)) / 3 < 1500


def test_mail_whose_result_could_not_be_written_stays_unread(server):
    luna = server.agent("luna")
    server.agent("nova").send("Hello", ["@luna"])
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    with server.spawn("mcp", "--name", "luna", stdin=subprocess.PIPE) as process:

        def write(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=process.stdin, flush=True)

        write(id=1, method="initialize", params=hello)
        assert "hcom" in process.stdout.readline()
        process.stdout.close()
        write(method="notifications/initialized")
        write(id=2, method="tools/call", params={"name": "inbox"})
        eventually((server.state / "locks/reader-luna").exists)
    assert len(luna.inbox()) == 1
