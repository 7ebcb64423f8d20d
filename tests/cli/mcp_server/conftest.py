import anyio
import pytest
from mcp import Client, StdioServerParameters

from tests.support.live import BIN, SAMPLES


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


@pytest.fixture
def checkout(server):
    """Makes the working folder a git checkout with one commit."""
    server.shell(
        "git config --global user.name Ada; git config --global user.email ada@example.com; git init -q\n"
        "mkdir src; echo 'valid = None' > src/auth.py; git add .; git commit -qm Start; git clone -q . ../clone"
    )
    return server.cwd
