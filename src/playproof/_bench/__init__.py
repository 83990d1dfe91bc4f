"""Agents side by side on many games and seeds. docs/agents.md says how each figure is measured."""
