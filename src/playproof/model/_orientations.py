"""Turned and mirrored frames of reference, so that rules are written once for every way up."""

from typing import NamedTuple

from playproof.model._core import Box


class Orientation(NamedTuple):
    """Left and right change places if `mirrored`, and then all turns clockwise by so many quarters."""

    quarters: int
    mirrored: bool


def inverse(orientation: Orientation) -> Orientation:
    """The orientation that undoes this one."""
    return orientation if orientation.mirrored else Orientation(-orientation.quarters % 4, False)


def orient_step(orientation: Orientation, dx: int, dy: int) -> tuple[int, int]:
    """A direction, mirrored and turned."""
    if orientation.mirrored:
        dx = -dx
    for _ in range(orientation.quarters % 4):
        dx, dy = -dy, dx
    return dx, dy


def orient_box(orientation: Orientation, box: Box) -> Box:
    """Where a box ends up when the whole screen is mirrored and turned."""
    if orientation.mirrored:
        box = Box(64 - box.x - box.width, box.y, box.width, box.height)
    for _ in range(orientation.quarters % 4):
        box = Box(64 - box.y - box.height, box.x, box.height, box.width)
    return box
