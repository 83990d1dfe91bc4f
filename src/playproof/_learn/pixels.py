"""Small measurements on screens that several parts of the learner share."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from playproof._language.model import picture_of
from playproof._language.types import Drawing
from playproof._record.screens import SIDE, Screen, as_grid
from playproof._record.steps import CLICK_ID, Action
from playproof.model import Box
from playproof.model._pictures import _nonzero_digits, _unpack

type Mask = NDArray[np.bool_]


def inside[T: np.generic](grid: NDArray[T], box: Box) -> NDArray[T]:
    return grid[max(box.y, 0) : box.y + box.height, max(box.x, 0) : box.x + box.width]


def mask_of(boxes: Iterable[Box]) -> Mask:
    mask = np.zeros((SIDE, SIDE), dtype=bool)
    for x, y, width, height in boxes:
        mask[max(y, 0) : y + height, max(x, 0) : x + width] = True
    return mask


def from_digits(digits: int) -> Mask:
    return as_grid(_unpack(digits)) > 0


def misdrawn(picture: Drawing, screen: Screen) -> int:
    """The drawn pixels that are not the screen's, as digits."""
    mask, colours = picture
    return _nonzero_digits(picture_of(screen).colours & mask ^ colours)


def areas(mask: Mask, *, corners: bool = False) -> list[tuple[Box, Mask]]:
    """Each connected area, with its own pixels within its box."""
    from scipy import ndimage

    labels, _ = ndimage.label(mask, np.ones((3, 3)) if corners else None)
    return [
        (
            Box(across.start, down.start, across.stop - across.start, down.stop - down.start),
            labels[down, across] == label,
        )
        for label, (down, across) in enumerate(ndimage.find_objects(labels), 1)
    ]


def click_on(box: Box) -> Action:
    return Action(CLICK_ID, box.x + box.width // 2, box.y + box.height // 2)


def click_within(box: Box, own: Mask) -> Action:
    """A click on the area's own pixel that is nearest the middle of its box."""
    if own[box.height // 2, box.width // 2]:
        return click_on(box)
    rows, columns = np.nonzero(own)
    nearest = int(np.argmin(abs(rows - box.height // 2) + abs(columns - box.width // 2)))
    return Action(CLICK_ID, box.x + int(columns[nearest]), box.y + int(rows[nearest]))
