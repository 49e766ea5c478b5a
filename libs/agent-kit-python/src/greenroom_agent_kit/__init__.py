"""Sends an agent's tool calls to Greenroom during a test, and runs them normally otherwise."""

from ._errors import KitError, ToolError
from ._kit import AgentKit, Handoff, Knowledge

__all__ = ["AgentKit", "Handoff", "KitError", "Knowledge", "ToolError"]
