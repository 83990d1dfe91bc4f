"""Shapes that overlap, cover one another and show in mirrors."""

from playproof.model._core import Box
from playproof.model._pictures import Picture, erase, shift, stack


def common(picture: Picture, other: Picture) -> Picture:
    """The picture, only where the other is drawn too."""
    return erase(picture, erase(picture, other))


def touches(picture: Picture, other: Picture) -> bool:
    """Some pixel is drawn in both."""
    return erase(picture, other) != picture


def covers(picture: Picture, wanted: Picture) -> bool:
    """The picture is drawn wherever `wanted` is."""
    return erase(wanted, picture) == stack(())


def within(inner: Box, outer: Box) -> bool:
    """All of the first box lies in the second."""
    across = outer.x <= inner.x and inner.x + inner.width <= outer.x + outer.width
    return across and outer.y <= inner.y and inner.y + inner.height <= outer.y + outer.height


def is_strip(box: Box) -> bool:
    """The box is thin, and spans nearly all of the screen."""
    return max(box.width, box.height) >= 56 and min(box.width, box.height) <= 5


def reflect(box: Box, mirror: Box) -> Box:
    """The box as seen in the line along the middle of a mirror."""
    if mirror.height > mirror.width:
        return Box(2 * mirror.x + mirror.width - box.x - box.width, box.y, box.width, box.height)
    return Box(box.x, 2 * mirror.y + mirror.height - box.y - box.height, box.width, box.height)


def reflections(turned: tuple[Picture, ...], place: Box, mirrors: tuple[Box, ...]) -> tuple[Picture, ...]:
    """The images of a shape, given its `flips`, in at most one upright mirror and one level one."""
    copies: tuple[tuple[Box, int], ...] = ((place, 0),)
    for mirror in mirrors:
        flip = 1 if mirror.height > mirror.width else 2
        copies = copies + tuple((reflect(box, mirror), done + flip) for box, done in copies)
    return tuple(shift(turned[done], box.x, box.y) for box, done in copies[1:])
