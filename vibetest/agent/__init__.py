"""Coding agents' front ends: `vibetest device` and the MCP server."""
