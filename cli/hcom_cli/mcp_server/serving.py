"""The stdio server."""

import json
import sys
from threading import Event
from typing import Any

import anyio
from anyio.to_thread import run_sync
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from pydantic import ValidationError

from hcom_cli import __version__, tools
from hcom_cli.errors import CliError
from hcom_cli.mail_pages import record_behind
from hcom_cli.mcp_server import bundle_tools, mail_tools, worker_tools
from hcom_cli.mcp_server.base import Call, Tool
from hcom_cli.mcp_server.confinement import turn_off_git_monitors
from hcom_cli.sessions.bindings import acting_name, agent_of, unbind

Context = ServerRequestContext[Any, Any]

# Each needs a row in `ACCESS`, or it has no definition.
TOOLS: dict[str, type[Tool]] = {
    "send": mail_tools.Send,
    "inbox": mail_tools.Inbox,
    "read_message": mail_tools.ReadMessage,
    "agents": mail_tools.Agents,
    "handoff": bundle_tools.Handoff,
    "prepare": bundle_tools.Prepare,
    "create_bundle": bundle_tools.CreateBundle,
    "read_bundle": bundle_tools.ReadBundle,
    "apply_bundle": bundle_tools.ApplyBundle,
    "spawn": worker_tools.Spawn,
    "kill": worker_tools.Kill,
}


class Output(anyio.AsyncFile[str]):
    """Standard output, which tells a tool when its answer has left: mail is delivered only then."""

    def __init__(self) -> None:
        super().__init__(sys.stdout)
        self.awaited: dict[object, Event] = {}

    async def write(self, line: Any) -> int:
        # In the event loop: two trips to a thread would take longer than the write.
        print(line, end="", flush=True)
        written = json.loads(line)
        # A call that was cancelled is answered too, but with an error.
        if (flushed := self.awaited.pop(written.get("id"), None)) and "result" in written:
            flushed.set()
        return len(line)

    async def flush(self) -> None:
        """`write` has done it."""


class Handlers:
    def __init__(self, name: str | None, output: Output) -> None:
        self.name, self.output = name, output

    async def list_tools(self, context: Context, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[tool.definition(name) for name, tool in TOOLS.items()])

    async def call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in TOOLS:
            return _result(f"There is no tool {params.name!r}. Use {', '.join(TOOLS)}.", is_error=True)
        flushed = self.output.awaited[context.request_id] = Event()
        try:
            agent = self.agent(context)
            tool = TOOLS[params.name].model_validate(params.arguments or {})
            return _result(await run_sync(tool.run, Call(agent, record_behind(agent) if agent else None, flushed)))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
            return _result(f"Error: {'; '.join(faults)}", is_error=True)
        except (CliError, OSError) as error:
            return _result(f"Error: {error}", is_error=True)

    def agent(self, context: Context) -> str | None:
        """Where the tool says which session is calling, a subagent and a resumed session act under their own names."""
        meta: dict[str, Any] = dict(context.meta or {})
        calls = [meta[key] for tool in tools.adapters() if isinstance(meta.get(key := tool.mcp_call_key), str)]
        sessions = [session for tool in tools.adapters() for session in tool.mcp_sessions(meta)]
        bound = next(filter(None, map(agent_of, calls + sessions)), None)
        for call in calls:
            unbind(call)
        return acting_name(self.name or bound)


def _result(text: str, *, is_error: bool = False) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=is_error)


async def serve(name: str | None) -> None:
    turn_off_git_monitors()
    output = Output()
    handlers = Handlers(name, output)
    server = Server("hcom", version=__version__, on_list_tools=handlers.list_tools, on_call_tool=handlers.call_tool)
    async with stdio_server(stdout=output) as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
