"""Searches a game's own engine for what is wrong with its levels. Nothing else looks inside an engine."""
