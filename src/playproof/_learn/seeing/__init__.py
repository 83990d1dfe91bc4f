"""From screens to cells, things and displays."""
