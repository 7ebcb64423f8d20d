import json
import re
import subprocess
import sys

from hcom_cli.mcp_server.access import PRE_APPROVED
from tests.support.live import eventually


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


def test_a_handoff_carries_the_working_tree_and_is_applied(server, checkout, talk):
    nova = server.agent("nova")
    (checkout / "src/auth.py").write_text("valid = bool\n")

    @talk
    async def _(call, client):
        assert "nova" in await call("handoff", to=["@nova"], title="Auth", description="Half done")
        [mail] = nova.inbox()
        assert (mail["from"], mail["intent"]) == ("luna", "request")
        assert "Fix the token check" in await call("read_bundle", id=mail["bundle_id"])
        server.shell("echo mine > src/auth.py")
        assert "src/auth.py" in await call("apply_bundle", id=mail["bundle_id"], fails=True)
        server.shell("git checkout -q .")
        assert "Would apply" in await call("apply_bundle", id=mail["bundle_id"], dry_run=True)
        assert (checkout / "src/auth.py").read_text() == "valid = None\n"
        assert "Applied" in await call("apply_bundle", id=mail["bundle_id"])

    assert (checkout / "src/auth.py").read_text() == "valid = bool\n"


def test_a_long_message_comes_in_pages_and_is_confirmed_after_the_last(server, talk):
    lines = [f"line {number:05} é" for number in range(4500)]
    nova = server.agent("nova")
    sent = nova.send("\n".join(lines), ["@luna"])["event_id"]

    @talk
    async def _(call, client):
        pages = [await call("inbox")]
        while "stays unread" in pages[-1]:
            assert nova.message(sent)["recipients"][0]["state"] == "queued"
            pages.append(await call("inbox"))
        assert await call("inbox") == "No unread mail."
        assert nova.message(sent)["recipients"][0]["state"] == "delivered"
        again = [await call("read_message", id=sent)]
        while "call again" in again[-1]:
            again.append(await call("read_message", id=sent, page=len(again) + 1))
        assert "the last is" in await call("read_message", id=sent, page=len(again) + 1, fails=True)
        for some in (pages, again):
            assert re.findall(r"(?m)^\| (.*)", "\n".join(some)) == lines
            assert max(len(page.encode()) for page in some) <= 24_000


def test_a_large_bundle_is_read_in_pages(server, talk):
    lines = [f"value_{number} = {number}" for number in range(4000)]
    (server.cwd / "values.py").write_text("\n".join(lines))

    @talk
    async def _(call, client):
        bundle = await call("create_bundle", title="T", description="D", files=["values.py"])
        pages = []
        while not pages or "call again" in pages[-1]:
            pages.append(await call("read_bundle", id=bundle, contents=True, budget=50_000, page=len(pages) + 1))
        assert re.findall(r"value_\d+ = \d+", "\n".join(pages)) == lines
        assert max(len(page.encode()) for page in pages) <= 24_000


def test_mistakes_come_back_as_errors_that_name_the_cause(server, talk):
    server.agent("nova")

    @talk
    async def _(call, client):
        assert "@nova" in await call("send", to=["@nvoa"], text="Hi", fails=True)
        assert "from" in await call("send", text="Hi", fails=True, **{"from": "bigboss"})
        assert "read_bundle" in await call("cat", fails=True)
        assert "to:" in await call("handoff", to=[], title="T", description="D", fails=True)

    assert server.lines("events", "--type", "message") == server.json("bundle", "list", "--json") == []


def test_a_call_from_another_codex_thread_acts_as_that_threads_agent(server, talk):
    server.hcom("start", "--as", "kira", env={"CODEX_THREAD_ID": "thread-2"})

    @talk
    async def _(call, client):
        assert "Your name: kira" in await call("agents", meta={"threadId": "thread-2"})
        assert "Your name: luna" in await call("agents", meta={"threadId": "thread-3"})


def test_a_call_that_a_hook_has_claimed_for_a_subagent_acts_as_it_once(server, talk):
    server.agent("kira")
    claim = "from hcom_cli.sessions.bindings import bind; bind('toolu_1', 'kira', '')"
    server.run([sys.executable, "-c", claim])

    @talk
    async def _(call, client):
        for call_id, name in (("toolu_2", "luna"), ("toolu_1", "kira"), ("toolu_1", "luna")):
            assert f"Your name: {name}" in await call("agents", meta={"claudecode/toolUseId": call_id})


def test_the_definitions_are_short_and_only_harmless_tools_are_pre_approved(talk):
    @talk
    async def _(call, client):
        tools = [tool.model_dump(by_alias=True, exclude_none=True) for tool in (await client.list_tools()).tools]
        hints = {tool["name"]: tool.pop("annotations") for tool in tools}
        harmless = [name for name, one in hints.items() if one.get("readOnlyHint") or not one["destructiveHint"]]
        assert tuple(harmless) == PRE_APPROVED
        assert hints.keys() - PRE_APPROVED == {"apply_bundle", "spawn", "kill"}
        # JSON runs at about three characters a token. Annotations are for the client, and reach no model.
        assert len(json.dumps(tools)) / 3 < 1900


def test_the_pre_approved_tools_are_known_without_the_sdk():
    script = "import sys, hcom_cli.mcp_server.access; assert not {'mcp', 'pydantic'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", script], check=True)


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
