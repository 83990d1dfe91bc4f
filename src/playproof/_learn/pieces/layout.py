"""One level's facts: its pieces in the order they are chosen, its mirrors, and what the pieces hide."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import groupby, product

import numpy as np

from playproof._learn.pieces.shapes import Colours, Piece, Shape, placed, tallies, window
from playproof._learn.pieces.tracking import Frame, Tracking
from playproof._learn.pixels import Mask, mask_of
from playproof._record.screens import SIDE
from playproof.model import Box, is_strip, moved, reflect

_FRAMES_SAMPLED = 32
_MARGIN = 3
_LONGEST_CYCLE = 9


class Layout:
    """`key` is the one that chooses the next piece, if there is one."""

    def __init__(self, tracking: Tracking, key: int | None, reflects: bool) -> None:
        self.tracking, self.ground, self.reflects = tracking, tracking.pace.ground, reflects
        counts = {
            (len(turn.choices), turn.piece)
            for turn in tracking.turns
            if turn.piece and all(trial.action.id == key for trial in turn.choices)
        }
        shapes = {piece: shape for piece in tracking.pieces if (shape := piece.shape)}
        period = next((n for n in range(1, _LONGEST_CYCLE) if _repeats(counts, n)), _LONGEST_CYCLE)
        turns = {piece: count % period for count, piece in counts}
        self.shapes = dict(sorted(shapes.items(), key=lambda item: turns.get(item[0], period)))
        self.has_cycled = period == len(turns) and any(count >= period for count, _ in counts)
        frames = [frame for frame in tracking.frames if frame.chosen in shapes]
        self.frames = frames[:: len(frames) // _FRAMES_SAMPLED + 1] + frames[-1:]
        self.refusals = [frame for frame in frames if frame.refused]

    def place(self, frame: Frame, piece: Piece) -> Box:
        return moved(self.shapes[piece].box, *frame.offsets.get(piece, (0, 0)))

    def body(self, frame: Frame, piece: Piece) -> Mask:
        return placed(self.shapes[piece].body, self.place(frame, piece))

    @cached_property
    def calm_looks(self) -> dict[Piece, Colours]:
        """How each piece looks while another is chosen."""
        return {piece: self._calm_look(piece) for piece in self.shapes}

    @cached_property
    def flickers(self) -> dict[Piece, Mask]:
        """The pixels of each piece that do not always look as they should, with nothing else on them."""
        found = {piece: np.zeros_like(shape.body) for piece, shape in self.shapes.items()}
        for frame, piece in product(self.frames, self.shapes):
            place, shape = self.place(frame, piece), self.shapes[piece]
            look = shape.look if frame.chosen is piece else self.calm_looks[piece]
            alone = ~self._bodies(frame, but=piece) & (self.backdrop == self.ground)
            shown = window(np.where(alone, frame.pixels, -1), place)
            found[piece] |= shape.body & (shown >= 0) & (shown != np.where(look < 0, self.ground, look))
        return found

    def _calm_look(self, piece: Piece) -> Colours:
        shape = self.shapes[piece]
        views = [window(f.pixels, self.place(f, piece)) for f in self.frames if f.chosen is not piece]
        if not views:
            return shape.look
        counts = tallies(views)
        usual = np.where(counts.any(axis=0), counts.argmax(axis=0), shape.look)
        clear = self._clear_of_others(piece)
        look = np.where(clear | (usual == self.ground), usual, shape.look)
        return np.where(shape.body & (look != self.ground), look, -1).astype(np.int8)

    @cached_property
    def fixed_mirrors(self) -> list[Box]:
        """Strips across the screen that have not been seen to move."""
        moving = {_is_upright(shape.box) for shape in self.shapes.values() if shape.is_strip}
        found = [box for box in _strips(self.tracking.opening, self.ground) if _is_upright(box) not in moving]
        return found if len({_is_upright(box) for box in found}) == len(found) else []

    @cached_property
    def image_colour(self) -> int | None:
        """The colour of reflections, if the strips do reflect."""
        shown: Counter[int] = Counter()
        for frame in self.frames:
            shown.update(frame.pixels[self._images(frame) & ~self._bodies(frame)].tolist())
        del shown[-1]
        if not shown or 4 * shown[self.ground] > shown.total():
            return None
        return shown.most_common(1)[0][0]

    @cached_property
    def backdrop(self) -> Colours:
        """The screen without the pieces and their reflections."""
        views = [np.where(self.footprint(frame), -1, frame.pixels) for frame in self.frames]
        if not views:
            return self.tracking.opening
        counts = tallies(views)
        return np.where(counts.any(axis=0), counts.argmax(axis=0), self.ground).astype(np.int8)

    @cached_property
    def hidden(self) -> Colours:
        """What lies under the pieces as the level opens."""
        if not self.frames:
            return np.full((SIDE, SIDE), -1, dtype=np.int8)
        covered = self.footprint(self.frames[0]._replace(offsets={}))
        return np.where(covered & (self.backdrop != self.ground), self.backdrop, -1).astype(np.int8)

    def footprint(self, frame: Frame) -> Mask:
        return self._bodies(frame) | self._images(frame) if self.reflects else self._bodies(frame)

    def _bodies(self, frame: Frame, but: Piece | None = None) -> Mask:
        return np.any([mask_of(()), *(self.body(frame, p) for p in self.shapes if p is not but)], axis=0)

    def _clear_of_others(self, piece: Piece) -> Mask:
        crowds = [
            window(self._bodies(frame, but=piece).astype(np.int8), self.place(frame, piece)) > 0
            for frame in self.frames
            if frame.chosen is not piece
        ]
        return np.mean(crowds, axis=0) < 0.5

    def _images(self, frame: Frame) -> Mask:
        mirrors = self.fixed_mirrors + [self.place(frame, p) for p, s in self.shapes.items() if s.is_strip]
        images = mask_of(())
        for piece, shape in self.shapes.items():
            for body, box in [] if shape.is_strip else _copies(shape, self.place(frame, piece), mirrors)[1:]:
                images |= placed(body, box)
        return images


_layout = lru_cache(maxsize=64)(Layout)


def layouts_of(trackings: dict[int, Tracking], key: int | None) -> dict[int, Layout]:
    """Once strips have reflected on one level, they are presumed to on all."""
    reflects = any(_layout(tracking, key, True).image_colour is not None for tracking in trackings.values())
    return {level: _layout(tracking, key, reflects) for level, tracking in trackings.items()}


def _copies(shape: Shape, place: Box, mirrors: list[Box]) -> list[tuple[Mask, Box]]:
    """The shape itself, and then its reflections."""
    found = [(shape.body, place)]
    for mirror in mirrors:
        found += [(np.flip(body, int(_is_upright(mirror))), reflect(box, mirror)) for body, box in found]
    return found


def choosing_key(trackings: dict[int, Tracking]) -> int | None:
    """The key that most often made another piece the one to move."""
    keys = Counter(
        later.choices[-1].action.id
        for tracking in trackings.values()
        for earlier, later in zip(tracking.turns, tracking.turns[1:])
        if later.choices and not later.choices[-1].is_click and None is not earlier.piece is not later.piece
        if later.piece
    )
    return keys.most_common(1)[0][0] if keys else None


def _repeats(counts: set[tuple[int, Piece]], period: int) -> bool:
    turns = {(count % period, piece) for count, piece in counts}
    return len(turns) == len(dict(turns)) == len({piece for _, piece in turns})


def _is_upright(box: Box) -> bool:
    return box.height > box.width


def _strips(opening: Colours, ground: int) -> Iterator[Box]:
    for upright, lines in ((False, opening), (True, opening.T)):
        start = 0
        for full, run in groupby(((lines != ground).mean(axis=1) > 0.9).tolist()):
            size = len(list(run))
            box = Box(start, 0, size, SIDE) if upright else Box(0, start, SIDE, size)
            if full and is_strip(box) and _MARGIN <= start <= SIDE - _MARGIN - size:
                yield box
            start += size
