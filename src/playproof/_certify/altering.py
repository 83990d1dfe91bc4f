"""`prove --alter`: a new screen from a level's first, by filling and copying rectangles."""

import re
from collections.abc import Sequence

from playproof._errors import BadInput
from playproof._record.screens import COLOURS, SIDE, Screen, as_grid

_ALTERATION = re.compile(r"(\d{1,2}),(\d{1,2}),(\d{1,2}),(\d{1,2})=(\d{1,2})(?:,(\d{1,2}))?")


def altered_screen(screen: Screen, alterations: Sequence[str]) -> Screen:
    """Each copy reads the unaltered screen, so two copies can swap two things."""
    original = as_grid(screen)
    grid = original.copy()
    for text in alterations:
        if not (found := _ALTERATION.fullmatch(text.replace(" ", ""))):
            raise BadInput(
                f"cannot read the alteration {text!r:.60}: write X,Y,W,H=COLOUR to fill a rectangle, "
                "or X,Y,W,H=X,Y to copy into it from another place"
            )
        x, y, width, height, *source = (int(number) for number in found.groups() if number)
        corners = [(x, y), source] if len(source) == 2 else [(x, y)]
        if not width * height or any(left + width > SIDE or top + height > SIDE for left, top in corners):
            raise BadInput(f"the alteration {text} has a rectangle that is empty or leaves the screen")
        match source:
            case [left, top]:
                grid[y : y + height, x : x + width] = original[top : top + height, left : left + width]
            case [colour] if colour < COLOURS:
                grid[y : y + height, x : x + width] = colour
            case _:
                raise BadInput(f"the alteration {text} has no colour from 0 to {COLOURS - 1}")
    return grid.tobytes()
