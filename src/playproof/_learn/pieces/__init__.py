"""Shapes of any size that keys move, one at a time."""
