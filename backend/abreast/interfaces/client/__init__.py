"""The one client behind `import abreast`, the command line and the MCP server."""
