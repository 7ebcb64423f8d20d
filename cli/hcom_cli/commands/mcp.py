import threading

from hcom_cli.arguments import Parser
from hcom_cli.mcp_server.sdk import check_mcp_is_installed


def main(argv: list[str], name: str | None) -> None:
    Parser(
        "mcp",
        "Serve hcom's tools over MCP, on stdin and stdout. A launcher sets this up for a tool that needs it.",
        ["hcom mcp", "hcom mcp --name luna"],
    ).read(argv)
    check_mcp_is_installed("mcp")
    import anyio

    from hcom_cli.mcp_server.serving import serve

    anyio.run(serve, name)
    # A client may hang up as soon as it has its mail.
    for thread in threading.enumerate():
        if thread.name == "receipt":
            thread.join()
