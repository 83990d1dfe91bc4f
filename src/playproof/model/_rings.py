"""Moves that only rearrange values. `Rings.lean` proves that they conserve every count."""

from playproof.model._boxes import put


def swap(values: tuple[int, ...], first: int, second: int) -> tuple[int, ...]:
    """Exchange two cells. Unchanged if either is out of range."""
    if 0 <= first < len(values) and 0 <= second < len(values):
        return put(put(values, first, values[second]), second, values[first])
    return values


def rotate(values: tuple[int, ...], ring: tuple[int, ...]) -> tuple[int, ...]:
    """Move the value of each cell of the ring to the next cell, and the last one's to the first."""
    for cell in ring[1:]:
        values = swap(values, ring[0], cell)
    return values


def permute(values: tuple[int, ...], rings: tuple[tuple[int, ...], ...]) -> tuple[int, ...]:
    """Rotate several rings, one after the other."""
    for ring in rings:
        values = rotate(values, ring)
    return values
