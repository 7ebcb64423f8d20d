"""Connects live sessions of coding tools to the bus. docs/agents.md describes how the parts work together."""
