"""What the HTTP API and the MCP server share. It knows neither protocol."""
