"""The level that each visit of a record is judged on."""

from collections.abc import Iterable

from playproof._child import watchdog
from playproof._language.model import Level, Model
from playproof._language.types import Fields
from playproof._record.screens import Screen
from playproof._record.steps import RESET_ID, Outcome, Record, Step


def levels_of(model: Model, record: Record) -> list[Level]:
    """One for each of `record.visits()`: what `read` gives, with all that any play reveals of its board."""
    openings: list[tuple[int, Level]] = []
    for _, visit in record.visits():
        with watchdog():
            openings.append((visit.level, model.read(visit.opening, visit.level)))
    if model.program.reveal is None:
        return [level for _, level in openings]
    known: dict[tuple[int, Level], Level] = {}
    ends: dict[int, Fields] = {}
    for (play, visit), opening in zip(record.visits(), openings):
        level = known.get(opening, opening[1])
        with watchdog():
            start = model.enter(*level, ends[play]) if play in ends else level.fresh
        known[opening], ends[play] = revealed(model, level, start, visit.steps)
    return [known[opening] for opening in openings]


def revealed(model: Model, level: Level, state: Fields, steps: Iterable[Step]) -> tuple[Level, Fields]:
    """The level with what these steps show of its board, and the state after them."""
    going_back = (RESET_ID, *([model.program.undo.key] if model.program.undo else []))
    for step in steps:
        with watchdog():
            after, _ = model.step(level, state, step.action)
            if step.action.id not in going_back:
                board = model.reveal(level.board, state, _frames(step), after)
                if board != level.board:  # The step may have run into what was unseen.
                    level = level._replace(board=board)
                    after, _ = model.step(level, state, step.action)
        state = after
    return level, state


def _frames(step: Step) -> tuple[Screen, ...]:
    """The screen before the step, and then those of its frames that show the same level."""
    frames = step.after.frames
    end = frames.index(step.settled) + 1 if step.outcome == Outcome.WON else len(frames)
    return (step.before.screen, *frames[:end])
