"""Screens seen as a list of tiles, each with a colour that clicks cycle or buttons move about."""
