"""Runs a printed model on the history, to see what it draws while its cells are right."""

from collections.abc import Iterator
from typing import NamedTuple

from playproof._language.model import load
from playproof._language.types import Drawing
from playproof._learn.history import LevelLog, Transition
from playproof._learn.rules.theory import LearnedTheory

_STEPS_OF_AN_OPEN_LEVEL = 80


class Drawn(NamedTuple):
    """With no step, it is a level's opening."""

    log: LevelLog
    step: Transition | None
    picture: Drawing


def drawings(theory: LearnedTheory, source: str) -> Iterator[Drawn]:
    """A wrong rule is never hidden: each level is followed only up to its first wrong step."""
    model, state = load(source), None
    for log in theory.history.logs:
        level = model.read(log.opening, log.level)
        state = model.enter(*level, state) if state and log.level > 1 else level.fresh
        yield Drawn(log, None, model.draw(level.board, state))
        for one in theory.follow(log)[: None if log.cleared else _STEPS_OF_AN_OPEN_LEVEL]:
            if not one.is_right or one.step.fatal or one.step.is_cut or model.wins(level.board, state):
                break
            state, _ = model.step(level, state, one.step.action)
            yield Drawn(log, one.step, model.draw(level.board, state))
