"""The workspace over HTTP and MCP."""
