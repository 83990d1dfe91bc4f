"""Turns a theory into the finished model file: counter and click marks added, and the unexplained undrawn."""

import numpy as np

from playproof._language.model import load
from playproof._learn import spelling
from playproof._learn.counter import with_counter
from playproof._learn.draft import Draft, Field
from playproof._learn.pixels import Mask, areas, from_digits, inside, mask_of, misdrawn
from playproof._learn.ripples import with_ripples
from playproof._learn.theory import Theory
from playproof._record.screens import PIXELS, SIDE
from playproof.model import Bar, Box, within

_MOST_UNDRAWN = PIXELS // 8
_MOST_BOXES = 6
_THIN = 3
_GROWTH = 2


def finished(theory: Theory) -> str:
    draft = with_ripples(theory, with_counter(theory, theory.draft + theory.nearest_goal()))
    model = load(draft.source())
    stray = dict.fromkeys(theory.evidence.levels, 0)
    state = None
    for stay in theory.evidence.stays:
        level = model.read(stay.opening, stay.level)
        state = model.enter(*level, state) if state and stay.level > 1 else level.fresh
        stray[stay.level] |= misdrawn(model.draw(level.board, state), stay.opening)
        # Only what is drawn wrong while the objects are where the rules say: a wrong rule is never hidden.
        start = state
        for trial, state in theory.on_track(model, stay, start):
            stray[stay.level] |= misdrawn(model.draw(level.board, state), trial.after)
    gaps = [
        _cover(_with_bars(from_digits(pixels), theory.evidence.gauges.bars(n))) for n, pixels in stray.items()
    ]
    gaps = [_with_displays(cover, [box for each in gaps for box in each]) for cover in gaps]
    if not any(gaps):
        return draft.source()
    constant, boxes = spelling.level_fact(
        "UNDRAWN", "tuple[Box, ...]", [spelling.row(map(spelling.box, cover)) for cover in gaps]
    )
    leaving = Draft(
        about=("Some parts of the screen change in ways that are not understood, and are left undrawn.",),
        constants=(constant,),
        board=(Field("undrawn", "Picture", f"stack(tuple(fill(box, 0) for box in {boxes}))"),),
        undrawn=("board.undrawn",),
    )
    return (draft + leaving).source()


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
