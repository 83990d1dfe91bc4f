"""Follows one level's pieces through its trials: which moved, where each stood, and what chose it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from playproof._learn.evidence import Evidence, Stay, Trial
from playproof._learn.pieces.motion import Controls, presses, slides
from playproof._learn.pieces.shapes import Colours, Move, Offset, Piece
from playproof._record.screens import Screen, as_grid
from playproof._record.steps import Outcome

_TRIALS_FOLLOWED = 300
_MOST_PIECES = 8
_SAME_PIECE = 0.5
_LEAST_CHANGE = 4


class Pace(NamedTuple):
    """How far one move goes, and the colour that pieces stand on."""

    stride: int
    ground: int


class Frame(NamedTuple):
    """A screen on which every piece's place is known. `refused` is a move that was tried from it in vain."""

    pixels: Colours
    offsets: dict[Piece, Offset]
    chosen: Piece
    refused: Offset | None = None


@dataclass
class Turn:
    """A stretch with one piece chosen. `choices` are the trials that chose, since the level was fresh."""

    choices: tuple[Trial, ...]
    trials: list[Trial] = field(default_factory=list)
    piece: Piece | None = None


class Tracking:
    """`latest` is the turn now under way. It is None once something has moved that cannot be followed."""

    def __init__(self, evidence: Evidence, level: int, controls: Controls, pace: Pace) -> None:
        self.controls, self.pace = controls, pace
        self.panels = [bar.box for bar in evidence.gauges.bars(level)]
        self._ignored = evidence.gauges.mask(level)
        self.opening = self.pixels(evidence.openings[level])
        self.pieces: list[Piece] = []
        self.turns: list[Turn] = []
        self.frames: list[Frame] = []
        self.latest: Turn | None = None
        for stay in evidence.on(level):
            self._follow(stay)

    def pixels(self, screen: Screen) -> Colours:
        return np.where(self._ignored, np.int8(-1), as_grid(screen).astype(np.int8))

    def shift(self, trial: Trial) -> Offset | None:
        """The move that a trial asked for, if its action is an arrow."""
        heading = self.controls.headings.get(trial.action.id)
        return heading and (heading[0] * self.pace.stride, heading[1] * self.pace.stride)

    def moved(self, trial: Trial) -> bool:
        return self._changes(trial) >= _LEAST_CHANGE

    def upsets(self, trial: Trial) -> bool:
        """Something other than an arrow moved a piece, as an undo does."""
        return not self.shift(trial) and any(slide.length == self.pace.stride for slide in slides(trial))

    def _changes(self, trial: Trial) -> int:
        return int(((as_grid(trial.before) != as_grid(trial.after)) & ~self._ignored).sum())

    def _follow(self, stay: Stay) -> None:
        offsets: dict[Piece, Offset] = {}
        turn: Turn | None = Turn(())
        for trial in stay.trials[:_TRIALS_FOLLOWED]:
            if trial.is_reset:
                self._close(turn, offsets)
                turn, offsets = Turn(()), {}
            elif turn and self.shift(trial):
                turn.trials.append(trial)
            elif turn and self._changes(trial) and trial.outcome == Outcome.PLAYING:
                self._close(turn, offsets)
                turn = None if self.upsets(trial) else Turn((*turn.choices, trial))
        self._close(turn, offsets)
        self.latest = turn if len(stay.trials) <= _TRIALS_FOLLOWED else None

    def _close(self, turn: Turn | None, offsets: dict[Piece, Offset]) -> None:
        if not turn:
            return
        self.turns.append(turn)
        stranger = Piece(self.pace.ground, self.controls.lead)
        stranger.add(self._moves(turn, (0, 0)))
        if not stranger.moves or not stranger.shape:
            return
        seen = stranger.shape.at((0, 0))
        likeness = {
            piece: int((seen & known).sum()) / max(int(min(seen.sum(), known.sum())), 1)
            for piece in self.pieces
            if piece.shape and (known := piece.shape.at(offsets.get(piece, (0, 0)))).any()
        }
        if max(likeness.values(), default=0) > _SAME_PIECE:
            piece = max(likeness, key=likeness.__getitem__)
        elif len(self.pieces) < _MOST_PIECES:
            self.pieces.append(piece := stranger)
        else:
            return
        turn.piece = piece
        piece.add(self._moves(turn, offsets.setdefault(piece, (0, 0))))
        self.frames.append(Frame(self.pixels(turn.trials[0].before), dict(offsets), piece))
        for trial in turn.trials:
            (x, y), (dx, dy) = offsets[piece], self.shift(trial) or (0, 0)
            offsets[piece] = (x + dx, y + dy) if self.moved(trial) else (x, y)
            if trial.outcome == Outcome.PLAYING:
                refused = None if self.moved(trial) else (dx, dy)
                self.frames.append(Frame(self.pixels(trial.after), dict(offsets), piece, refused))

    def _moves(self, turn: Turn, origin: Offset) -> list[Move]:
        moves = []
        for trial in turn.trials:
            if (shift := self.shift(trial)) and self.moved(trial) and trial.outcome == Outcome.PLAYING:
                end = origin[0] + shift[0], origin[1] + shift[1]
                moves.append(Move(self.pixels(trial.before), origin, self.pixels(trial.after), end))
                origin = end
        return moves


@lru_cache(maxsize=32)
def _tracking(evidence: Evidence, level: int, controls: Controls, pace: Pace, _version: object) -> Tracking:
    return Tracking(evidence, level, controls, pace)


def trackings(evidence: Evidence, controls: Controls) -> dict[int, Tracking]:
    """A level on which nothing has moved yet takes the pace of the one before."""
    found, pace = {}, None
    for level in sorted(evidence.openings):
        obedient = (
            [slide for slide in slides(trial) if slide.heading == controls.headings.get(trial.action.id)]
            for trial in presses(evidence, level)
        )
        least = [min(some, key=lambda slide: slide.length) for some in obedient if some]
        if least:
            commonest = int(np.bincount(as_grid(evidence.openings[level]).ravel()).argmax())
            behind = Counter(slide.behind for slide in least)
            ground = commonest if commonest in behind else behind.most_common(1)[0][0]
            pace = Pace(Counter(slide.length for slide in least).most_common(1)[0][0], ground)
        if pace:
            extent = sum(min(len(stay.trials), _TRIALS_FOLLOWED + 1) for stay in evidence.on(level))
            panels = int(evidence.gauges.mask(level).sum())
            found[level] = _tracking(evidence, level, controls, pace, (extent, panels))
    return found
