"""Reads a model file: validates it, checks its types and runs it."""
