"""Screens, actions and steps, and the files that hold them."""
