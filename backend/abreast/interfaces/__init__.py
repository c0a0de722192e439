"""The ways in: HTTP, the command line, the Python client, MCP and administration."""
