"""The MCP server that `whichone mcp` starts, for planners that are language models."""
