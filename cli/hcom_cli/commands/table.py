"""Every command, declared once. The help, the dispatch and the guard on subagents all read this table.

Every hook imports it, so it is plain data: a command's module is imported only when that command runs.
"""

from hcom_cli.tools import NAMES


class Command:
    """`function` is `module:name` under `hcom_cli.commands`, and is called with the arguments and the value of --name.

    `acts` marks a command that speaks as an agent, or reads what is that agent's alone. A subagent must name itself to
    run one, or it would pass for its parent.
    """

    def __init__(self, function: str, summary: str, *, acts: bool = False) -> None:
        self.function, self.summary, self.acts = function, summary, acts


class Verbatim(Command):
    """A command whose arguments may be another program's, so --name is left among them.

    Its function is called with `leading`, and then the arguments.
    """

    def __init__(self, function: str, summary: str, *leading: str) -> None:
        super().__init__(function, summary)
        self.leading = leading


class Group(Command):
    """A command that is only its subcommands. `implied` maps a pattern of the next word to the subcommand it means."""

    def __init__(self, summary: str, description: str, examples: list[str], implied: dict[str, str]) -> None:
        super().__init__("", summary)
        self.description, self.examples, self.implied = description, examples, implied


_NOTHING_OR_A_FLAG = r"(?!--help$|-h$)(-.*)?"
_BUNDLE_ID = r"(?i)bundle:.*|#?[0-9a-f]+"

# A key is the words after `hcom`.
COMMANDS: dict[str, Command] = {
    "": Group(
        "",
        "Messages and handoffs between coding agents. --name NAME, anywhere before --, acts as that agent.",
        ["hcom start --as luna", "hcom send @nova --name luna -- Hello", "hcom listen --name nova"],
        {},
    ),
    "send": Command("send:main", "send a message, with or without a bundle", acts=True),
    "listen": Command("listen:listen", "wait for mail, and show it", acts=True),
    "inbox": Command("listen:inbox", "look at unread mail, leaving it unread", acts=True),
    "requests": Command("answers:requests", "the answers that you owe and wait for", acts=True),
    "receipts": Command("answers:receipts", "a message, and each recipient's state"),
    "retract": Command("answers:retract", "withdraw a message of yours", acts=True),
    "thread": Command("thread:main", "read or follow a thread as text"),
    "approvals": Command("approvals:list_approvals", "what agents wait for you to allow or answer"),
    "approve": Command("approvals:approve", "allow one"),
    "deny": Command("approvals:deny", "refuse one"),
    "answer": Command("approvals:answer", "answer one's questions"),
    "bundle": Group(
        "make and read handoffs",
        "A bundle freezes files, events and transcript exchanges, so that another agent can take the work over.",
        [
            "hcom bundle create 'Auth fix' --description 'Needs a review' --files auth.py --transcript 15-20:full",
            "hcom bundle cat bundle:a1b2c3d4 --budget 4000",
        ],
        {_NOTHING_OR_A_FLAG: "list", _BUNDLE_ID: "show"},
    ),
    "bundle list": Command("bundle.show:list_bundles", "recent bundles (the default)"),
    "bundle show": Command("bundle.show:show", "a bundle's title, description and size; `hcom bundle ID` is the same"),
    "bundle cat": Command("bundle.show:cat", "all that it holds, and what has changed since"),
    "bundle chain": Command("bundle.show:chain", "its ancestors"),
    "bundle prepare": Command("bundle.create:prepare", "recent context, and a command that bundles it", acts=True),
    "bundle create": Command("bundle.create:create", "make one, and print its id", acts=True),
    "bundle file": Command("bundle.copies:file", "print a saved copy"),
    "bundle diff": Command("bundle.copies:diff", "its saved copies against the working tree, or against another's"),
    "bundle restore": Command("bundle.copies:restore", "write its saved copies into a folder"),
    "bundle apply": Command("bundle.apply:apply", "rebuild its commits and uncommitted changes in this clone"),
    "bundle export": Command("bundle.copies:export", "write it and its ancestors to one file"),
    "bundle import": Command("bundle.copies:import_", "read such a file into this server", acts=True),
    "handoff": Command("handoff:main", "bundle your latest work and send it as a request", acts=True),
    "start": Command("agents:start", "become an agent"),
    "stop": Command("agents:stop", "stop agents; their mail is kept", acts=True),
    "release": Command("release:main", "let a paused loop of agents go on", acts=True),
    "spawn": Command("spawn:main", "start background workers", acts=True),
    "kill": Command("kill:main", "end agents with their processes", acts=True),
    "resume": Command("resume:resume", "bring an agent back, with its history and mail", acts=True),
    "fork": Command("resume:fork", "make a new worker from an agent", acts=True),
    "list": Command("agents:list_agents", "who is here"),
    "watch": Command("watch:main", "follow an agent's work as it happens"),
    "whoami": Command("agents:whoami", "which agent this command acts as", acts=True),
    "events": Command("events:read_log", "read, follow or subscribe to the log"),
    "events sub": Command("events:subscribe", "get a message for each event that matches", acts=True),
    "events sub list": Command("events:list_subscriptions", "every agent's subscriptions"),
    "events unsub": Command("events:unsubscribe", "end a subscription", acts=True),
    "transcript": Command("transcript:read", "read an agent's exchanges"),
    "transcript timeline": Command("transcript:timeline", "the latest exchanges of all this device's agents"),
    "transcript search": Command("search:search_transcripts", "the exchanges that hold some words"),
    "search": Command("search:main", "search messages, bundles and transcripts"),
    "hooks": Command("hooks:main", "install or remove the coding tools' hooks"),
    "hook": Verbatim("hook:main", "what those hooks run"),
    "mcp": Command("mcp:main", "serve MCP on stdin and stdout"),
    "open": Command("open:main", "log in to the browser pages"),
    "status": Command("server:status", "the server and this device"),
    "doctor": Command("doctor:main", "check the set-up, and say how to mend each fault"),
    "token": Command("server:token", "print this device's token"),
    "tokens": Group(
        "make, list and revoke narrow tokens",
        "Make, list and revoke credentials.",
        ["hcom tokens create --bot ci", "hcom tokens list", "hcom tokens devices", "hcom tokens revoke 7"],
        {_NOTHING_OR_A_FLAG: "list"},
    ),
    "tokens create": Command("tokens:create", "print a new narrow token"),
    "tokens list": Command("tokens:list_tokens", "this device's tokens (the default)"),
    "tokens devices": Command("tokens:list_devices", "the machines that have enrolled"),
    "tokens revoke": Command("tokens:revoke", "end a token, or all of a device's"),
    "notify": Group(
        "tell people when an agent needs them",
        "Notify people through ntfy, Slack, Telegram, email or another service. "
        "For the owner's device, not its agents.",
        ["hcom notify add ntfys://ntfy.example.com/TOPIC", "hcom notify test", "hcom notify list"],
        {_NOTHING_OR_A_FLAG: "list", ".*://.*": "add"},
    ),
    "notify add": Command("notify:add", "notify through a service, given its Apprise URL"),
    "notify list": Command("notify:list_destinations", "where notifications go, and whether they arrive (the default)"),
    "notify remove": Command("notify:remove", "stop notifying a destination"),
    "notify test": Command("notify:test", "send a test now"),
    "connect": Command("connect:main", "enrol this machine with a team's server"),
    **{tool: Verbatim("launch:main", f"run {tool} as an agent", tool) for tool in NAMES},
}
# Short forms of first words.
ALIASES = {"r": "resume", "f": "fork"}


def subcommands(parent: str) -> dict[str, Command]:
    """The commands directly under `parent`, by their last word."""
    return {
        key.rpartition(" ")[2]: command for key, command in COMMANDS.items() if key and key.rpartition(" ")[0] == parent
    }
