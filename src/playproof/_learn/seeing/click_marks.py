"""Some games mark each click with a mark that soon fades. It is no part of the state, so it is wiped."""

from functools import lru_cache

import numpy as np

from playproof._language.model import picture_of
from playproof._learn.pixels import inside, mask_of
from playproof._record.screens import SIDE, Screen, as_grid
from playproof._record.steps import CLICK_ID, Action
from playproof.model import Box, Grid, read_cells

_RADIUS = 5
_PROOF = 2
_PATIENCE = 6
_MARGIN = 3


class ClickMarkFinder:
    """Looks for small marks that appear round a click on plain colour, and go by themselves."""

    def __init__(self) -> None:
        self._faded = 0
        self._pending: list[tuple[Action, int, int]] = []

    @property
    def seen(self) -> bool:
        return self._faded >= _PROOF

    def watch(self, before: Screen, action: Action, after: Screen) -> None:
        waiting = []
        for click, colour, age in self._pending:
            if click != action and (inside(as_grid(after), around(click, 2)) == colour).all():
                self._faded += 1
            elif age < _PATIENCE:
                waiting.append((click, colour, age + 1))
        self._pending = waiting
        if action.id == CLICK_ID and not self.seen:
            old, new = (inside(as_grid(screen), around(action, 2)) for screen in (before, after))
            marked = new != np.bincount(new.ravel()).argmax()
            if old.min() == old.max() and marked.any() and (new == new[::-1, ::-1]).all():
                self._pending += [(action, int(colour), 0) for colour in {old[0, 0], new[0, 0]}]


def around(click: Action, radius: int = _RADIUS) -> Box:
    return Box(click.x - radius, click.y - radius, 2 * radius + 1, 2 * radius + 1)


def wiped(screen: Screen, grid: Grid, clicks: list[Action], earlier: Screen) -> Screen:
    """Each cell in its main colour. The margin keeps its panels, as they were before any mark."""
    margin = ~mask_of([Box(_MARGIN, _MARGIN, SIDE - 2 * _MARGIN, SIDE - 2 * _MARGIN)])
    plain = np.where(margin, as_grid(screen), as_grid(_flattened(screen, grid)))
    return np.where(margin & mask_of(map(around, clicks)), as_grid(earlier), plain).tobytes()


@lru_cache(maxsize=64)
def _flattened(screen: Screen, grid: Grid) -> Screen:
    cells = np.array(read_cells(picture_of(screen), grid, -1), dtype=np.uint8).reshape(
        grid.rows, grid.columns
    )
    flat = as_grid(screen).copy()
    whole = Box(grid.x, grid.y, grid.columns * grid.pitch, grid.rows * grid.pitch)
    inside(flat, whole)[:] = cells.repeat(grid.pitch, axis=0).repeat(grid.pitch, axis=1)
    return flat.tobytes()
