"""Leaves undrawn the few pixels, such as a score, that a model gets wrong while its cells are right."""

import numpy as np

from playproof._learn.pixels import Mask, areas, from_digits, inside, mask_of, misdrawn
from playproof._learn.rules.theory import LearnedTheory
from playproof._learn.seeing.cells import Tiling
from playproof._learn.writing import spelling
from playproof._learn.writing.looks import Sprite, spelt
from playproof._learn.writing.naming import Naming
from playproof._learn.writing.replay import drawings
from playproof._record.screens import PIXELS, SIDE
from playproof.model import Bar, Box, within

_MOST_UNDRAWN = PIXELS // 5
_MOST_BOXES = 10
_SEVERAL = 3
_THIN = 4
_GROWTH = 2


def add_undrawn(names: Naming, theory: LearnedTheory) -> None:
    stray = dict.fromkeys(theory.history.levels, 0)
    for log, step, picture in drawings(theory, names.draft.source()):
        stray[log.level] |= misdrawn(picture, step.after if step else log.opening)
    masks = {n: _with_bars(from_digits(pixels), theory.history.bars.bars(n)) for n, pixels in stray.items()}
    gaps, spots = [_cover(mask) for mask in masks.values()], dict[int, str]()
    for level, mask in masks.items():
        if mask.any() and not gaps[level - 1] and (found := _spot(mask, theory.parse[level].tiling)):
            spots[level], gaps[level - 1] = spelt(found[0]), _cover(found[1])
    if spots:
        spot = names.fact("spot", "Picture", spots, "NOWHERE")
        names.draft.finishes.append(f"erase(picture, draw_cells(board, board.inside, ({spot},)))")
        names.draft.about.append("Specks come and go at one `spot` of the cells, which is left undrawn.")
    gaps = [_with_displays(cover, [box for each in gaps for box in each]) for cover in gaps]
    if any(gaps):
        tables = {level: spelling.row(map(spelling.box, cover)) for level, cover in zip(stray, gaps)}
        boxes = names.by_level("undrawn", "tuple[Box, ...]", tables, "()")
        undrawn = names.board_field("undrawn", "Picture", f"stack(tuple(fill(box, 0) for box in {boxes}))")
        names.draft.finishes.append(f"erase(picture, {undrawn})")
        names.draft.about.append("The boxes that `read` takes for `undrawn` are left out of the drawing.")


def _with_bars(stray: Mask, bars: list[Bar]) -> Mask:
    """A bar that is not understood will go on changing along its whole length."""
    return stray | mask_of(bar.box for bar in bars if inside(stray, bar.box).any())


def _cover(stray: Mask) -> list[Box]:
    """A few small boxes over the stray pixels, or none if they are all over the screen."""
    from scipy import ndimage

    for reach in (1, 2, 4):
        grown = ndimage.binary_dilation(stray, np.ones((3, 3)), iterations=reach)
        boxes = [_tight(stray & mask_of([box])) for box, _ in areas(grown)]
        if len(boxes) <= _MOST_BOXES:
            return boxes if mask_of(boxes).sum() <= _MOST_UNDRAWN else []
    return []


def _spot(stray: Mask, tiling: Tiling) -> tuple[Sprite, Mask] | None:
    """The small part of a cell that is stray in several cells, and the stray pixels outside it."""
    grid = tiling.grid
    rows, columns = np.nonzero(stray & (tiling.numbers >= 0))
    down, across = (rows - grid.y) % grid.pitch, (columns - grid.x) % grid.pitch
    counts = np.zeros((tiling.side, tiling.side), dtype=int)
    np.add.at(counts, (down, across), 1)
    spot, rest = counts >= _SEVERAL, stray.copy()
    rest[rows, columns] = ~spot[down, across]
    look = tuple("".join(".0"[is_stray] for is_stray in row) for row in spot.tolist())
    return (look, rest) if 0 < spot.sum() * PIXELS <= spot.size * _MOST_UNDRAWN // 2 else None


def _with_displays(cover: list[Box], everywhere: list[Box]) -> list[Box]:
    """A thin display along an edge is on every level, and may grow to several times its length."""
    displays = [box for box, _ in areas(mask_of(filter(None, map(_grown_display, everywhere))))]
    wider = displays + [box for box in cover if not any(within(box, display) for display in displays)]
    return wider if len(wider) <= _MOST_BOXES and mask_of(wider).sum() <= _MOST_UNDRAWN else cover


def _grown_display(box: Box) -> Box | None:
    x, y, width, height = box
    if height <= _THIN and min(y, SIDE - y - height) < _THIN:
        return Box(x - _GROWTH * width, y, (2 * _GROWTH + 1) * width, height)
    if width <= _THIN and min(x, SIDE - x - width) < _THIN:
        return Box(x, y - _GROWTH * height, width, (2 * _GROWTH + 1) * height)
    return None


def _tight(pixels: Mask) -> Box:
    rows, columns = np.divmod(np.flatnonzero(pixels), SIDE)
    x, y = int(columns.min()), int(rows.min())
    return Box(x, y, int(columns.max()) - x + 1, int(rows.max()) - y + 1)
