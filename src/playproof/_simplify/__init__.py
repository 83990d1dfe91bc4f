"""Shorter models that say as much."""
