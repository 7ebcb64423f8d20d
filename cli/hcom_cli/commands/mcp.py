import threading

from hcom_cli.arguments import Parser
from hcom_cli.tools.codex.launch import check_mcp_is_installed


def main(argv: list[str], name: str | None) -> None:
    Parser(
        "mcp",
        "Serve hcom's tools over MCP, on stdin and stdout. `hcom codex` sets this up by itself.",
        ["claude mcp add hcom -- hcom mcp", "hcom mcp --name luna"],
    ).read(argv)
    check_mcp_is_installed()
    import anyio

    from hcom_cli.mcp_server.serving import serve

    anyio.run(serve, name)
    # A client may hang up as soon as it has its mail.
    for thread in threading.enumerate():
        if thread.name == "receipt":
            thread.join()
