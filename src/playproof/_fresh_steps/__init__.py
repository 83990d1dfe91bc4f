"""Tries a model on steps that its author never saw, in plays that are never scored."""
