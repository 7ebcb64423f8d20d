"""hcom as MCP tools, on the same client and with the same text as the commands."""
