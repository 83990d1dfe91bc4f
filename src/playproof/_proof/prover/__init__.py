"""Searches for wins and certificates. Nothing here is trusted: the kernel checks all that it finds."""
