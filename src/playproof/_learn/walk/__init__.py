"""Screens seen as a grid on which keys move a player among walls, things to push and things to touch."""
