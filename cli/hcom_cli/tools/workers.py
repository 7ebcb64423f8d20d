"""The coding tools that run as workers. All speak the Agent Client Protocol, so each is only a row here."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class OwnCall:
    """How a permission request shows that it is for a tool of our MCP server. Each path leads into the request.

    Only what the coding tool itself writes may be named here. A title is the model's text.
    """

    must_hold: Mapping[tuple[str, ...], object]
    tool_at: tuple[str, ...]
    prefix: str = ""


@dataclass(frozen=True)
class WorkerTool:
    name: str
    title: str
    command: tuple[str, ...]
    # The npm package that has the command.
    package: str = ""
    # What the user runs to log in.
    login: str = ""
    # If so, it opens a session even with no login, and has to be asked.
    opens_logged_out: bool = False
    # A project's settings files whose `env` may hold a key, which the tool overlooks when it is asked.
    overlooked_settings: tuple[str, ...] = ()
    # The tool's own screen on a session, whose id follows.
    terminal: tuple[str, ...] = ()
    # The variable that makes an adapter run the user's own copy of the tool, and not the one that it brings.
    program_variable: str = ""
    # If so, our MCP server is given no variables, which would be on a command line for all to see.
    mcp_inherits_environment: bool = False
    # Whether a copy of a session works in the folder that it is given. OpenCode's stays in the original's.
    fork_can_move: bool = False
    # Variables for the tool, and the `_meta` with which to open a session.
    variables: Mapping[str, str] = field(default_factory=dict)
    session_meta: Mapping[str, object] = field(default_factory=dict)
    own_call: OwnCall | None = None
    # What marks a turn as failed although it ends as usual: a path into an update, and the value there.
    failure_marks: Mapping[tuple[str, ...], object] = field(default_factory=dict)


_META = ("toolCall", "_meta")
_ROWS = (
    WorkerTool(
        "claude",
        "Claude Code",
        ("claude-agent-acp",),
        package="@agentclientprotocol/claude-agent-acp",
        login="claude /login",
        opens_logged_out=True,
        overlooked_settings=(".claude/settings.json", ".claude/settings.local.json"),
        terminal=("claude", "--resume"),
        program_variable="CLAUDE_CODE_EXECUTABLE",
        mcp_inherits_environment=True,
        fork_can_move=True,
        own_call=OwnCall(
            {(*_META, "claudeCode", "mcpServer"): {"name": "hcom", "source": "dynamic"}},
            (*_META, "claudeCode", "toolName"),
            "mcp__hcom__",
        ),
    ),
    WorkerTool(
        "codex",
        "Codex",
        ("codex-acp",),
        package="@agentclientprotocol/codex-acp",
        login="codex login",
        terminal=("codex", "resume"),
        program_variable="CODEX_PATH",
        fork_can_move=True,
        # Or the first turn may start without our MCP tools.
        session_meta={"mcpStartupAwaitTimeoutMs": 60_000},
        # In a call that is marked so, the adapter has written the input, with the model's arguments inside it.
        own_call=OwnCall(
            {
                ("_meta", "is_mcp_tool_approval"): True,
                (*_META, "is_mcp_tool_call"): True,
                ("toolCall", "rawInput", "server"): "hcom",
            },
            ("toolCall", "rawInput", "tool"),
        ),
        failure_marks={("_meta", "codex", "threadStatus", "type"): "systemError"},
    ),
    WorkerTool(
        "gemini",
        "Gemini CLI",
        ("gemini", "--acp"),
        package="@google/gemini-cli",
        login="gemini",
        terminal=("gemini", "--resume"),
        own_call=OwnCall(
            {(*_META, "gemini-cli", "mcp", "server_name"): "hcom"}, (*_META, "gemini-cli", "mcp", "tool_name")
        ),
    ),
    WorkerTool(
        "opencode",
        "OpenCode",
        ("opencode", "acp"),
        package="opencode-ai",
        login="opencode auth login",
        terminal=("opencode", "--session"),
    ),
    WorkerTool(
        "qwen",
        "Qwen Code",
        ("qwen", "--acp"),
        package="@qwen-code/qwen-code",
        login="qwen",
        terminal=("qwen", "--resume"),
        # Or the first turn may start without our MCP tools.
        variables={"QWEN_CODE_LEGACY_MCP_BLOCKING": "1"},
        own_call=OwnCall(
            {(*_META, "provenance"): "mcp", (*_META, "serverId"): "hcom"}, (*_META, "toolName"), "mcp__hcom__"
        ),
    ),
)
WORKER_TOOLS = {row.name: row for row in _ROWS}
# The tool of a worker that was started with --acp, and the reader of every worker's journal.
ACP = "acp"
