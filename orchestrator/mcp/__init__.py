"""The MCP server: every action as a tool, and the tools to watch and control the fleet."""
