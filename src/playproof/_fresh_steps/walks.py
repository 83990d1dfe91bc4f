"""Designs random walks from the moments of a recorded level. These functions run in the worker."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from playproof._child import watchdog
from playproof._fresh_steps.trials import Trial
from playproof._language.model import Level, Model
from playproof._language.relevance import irrelevant_fields
from playproof._language.types import Drawing, Fields
from playproof._plan.moves import Moves, as_action
from playproof._record.screens import SIDE
from playproof._record.steps import CLICK_ID, KEY_IDS, RESET, Action, Outcome, Visit
from playproof.model._pictures import _pack, _unpack

type Situation = tuple[int, Fields, Action]
"""A level's number, a state and the action taken there. A step is fresh only in a new situation."""

_PURPOSE = "tries random actions"

# Counter bars lie along the edges and change on every step, so the board is the screen less a margin.
BOARD = _pack(np.pad(np.full((SIDE - 6, SIDE - 6), 15, np.uint8), 3).tobytes())

_CHANGING_SHARE = 0.7
_SHORTEST_WALK, _WALKS_PER_LEVEL, _MOST_IDLE_WALKS = 7, 12, 8
_ENOUGH_CHOICES, _MOST_CLICKS = 4, 48
_LONGEST_WAY_TO_LOSE, _TRIES_TO_LOSE = 300, 2
_AIMED_SHARE, _MOVES_LOOKED_AT = 0.75, 12
_GOLDEN_RATIO = 0.618


def situation(model: Model, level: int, state: Fields, action: Action) -> Situation:
    return level, model.without_history(state), action


class LevelWalker:
    """Each walk replays the level up to a recorded moment, goes its own way, and ends with a reset."""

    def __init__(
        self,
        model: Model,
        visit: Visit,
        level: Level,
        start: Fields,
        offered: tuple[int, ...],
        seen: set[Situation],
        rng: random.Random,
    ) -> None:
        self._model, self._visit, self._level, self._start = model, visit, level, start
        self._offered, self._seen, self._rng = offered, seen, rng
        self._recorded_clicks = [step.action for step in visit.steps if step.action.id == CLICK_ID]
        self._kinds: Counter[object] = Counter()
        self._steps = self._changing = 0
        self._win: Trial | None = None

    def walks(self, steps: int) -> list[Trial]:
        """About `steps` fresh steps, or fewer if the level has no more. A win ends a play, so it is last."""
        length, trials, idle = max(_SHORTEST_WALK, steps // _WALKS_PER_LEVEL), [], 0
        for lead in self._leads(steps):
            if self._steps >= steps or idle == _MOST_IDLE_WALKS:
                break
            before = self._steps
            trial = self._walk(lead, min(length, steps - before - 1))
            idle = idle + 1 if self._steps == before else 0
            trials += [trial] * (not idle and trial is not self._win)
        return [*trials, *filter(None, [self._win])]

    def _leads(self, steps: int) -> Iterator[tuple[Action, ...]]:
        """The latest moment, the eve of a loss, the opening, and then moments that fill the gaps evenly."""
        attempts: list[list[Action]] = [[]]
        for step in self._visit.steps:
            if step.action == RESET:
                attempts.append([])
            elif step.outcome == Outcome.PLAYING:
                attempts[-1].append(step.action)
        *failed, last = [tuple(attempt) for attempt in attempts if attempt] or [()]
        yield last
        if self._model.program.loses and steps > _SHORTEST_WALK:
            yield from islice(self._ways_to_lose(last), 1)
        yield ()
        shift = self._rng.random()
        for number in count(1):
            attempt = self._rng.choice(failed) if failed and number % 4 == 0 else last
            yield attempt[: int((shift + number * _GOLDEN_RATIO) % 1 * (len(attempt) + 1))]

    def _ways_to_lose(self, route: tuple[Action, ...]) -> Iterator[tuple[Action, ...]]:
        """Short walks never use up a budget. These stop one action before the model says "lost"."""
        model, level = self._model, self._level
        for _ in range(_TRIES_TO_LOSE):
            lead = route[: self._rng.randint(0, len(route))]
            state = self._after(lead)
            way = lead + tuple(wander(model, level, state, self._offered, _LONGEST_WAY_TO_LOSE, self._rng))
            if model.outcome(level.board, self._after(way)) == Outcome.LOST:
                yield way[:-1]

    def _walk(self, lead: tuple[Action, ...], length: int) -> Trial:
        model, board, state, actions = self._model, self._level.board, self._after(lead), list(lead)
        while len(actions) < len(lead) + length and model.outcome(board, state) == Outcome.PLAYING:
            if (action := self._choose(state)) is None:
                break
            actions.append(action)
            state = self._take(state, action)
        if self._win is None and model.outcome(board, state) == Outcome.WON:
            self._win = Trial(self._visit.level, tuple(actions), _PURPOSE, len(lead))
            return self._win
        if actions:
            actions.append(RESET)
            self._start = self._take(state, RESET)
        return Trial(self._visit.level, tuple(actions), _PURPOSE, len(lead))

    def _choose(self, state: Fields) -> Action | None:
        """Enough steps should change the board. The rest are blind, to find what the model leaves out."""
        blind = self._changing > _CHANGING_SHARE * (self._steps + 1)
        shown, changing, others = self._drawn(state), [], []
        for action in self._candidates(state, shown):
            if situation(self._model, self._visit.level, state, action) in self._seen:
                continue
            with watchdog():
                after, fired = self._model.step(self._level, state, action)
                outcome = self._model.outcome(self._level.board, after)
            if outcome == Outcome.WON and self._win:
                continue
            kind = action.id, fired, outcome
            if outcome != Outcome.PLAYING or (after != state and _differ(shown, self._drawn(after))):
                changing.append((kind, action))
            else:
                others.append((kind, action))
            if len(changing) + blind * len(others) >= _ENOUGH_CHOICES and (blind or action.id == CLICK_ID):
                break
        # At a dead end, go back to a recorded moment, unless nothing seems to change anywhere.
        choices = (others or changing) if blind or not (changing or self._changing) else changing
        if not choices:
            return None
        kind, action = min(choices, key=lambda choice: self._kinds[choice[0]] + 3 * self._rng.random())
        self._kinds[kind] += 1
        return action

    def _candidates(self, state: Fields, shown: Drawing) -> Iterator[Action]:
        """Every key, then clicks: in a target, on a colour however rare, as recorded, and anywhere."""
        rng, keys = self._rng, [Action(key) for key in KEY_IDS if key in self._offered]
        rng.shuffle(keys)
        if CLICK_ID not in self._offered:
            yield from keys
            return
        with watchdog():
            boxes = [box for box in self._model.targets(self._level.board, state) if min(box[2:]) > 0]
        colours = np.frombuffer(_unpack(shown[1]), np.uint8)
        present = np.unique(colours).tolist()

        def click() -> Action:
            draw = rng.random()
            if boxes and draw < 0.5:
                left, top, width, height = rng.choice(boxes)
                x, y = left + rng.randrange(width), top + rng.randrange(height)
                return Action(CLICK_ID, min(max(x, 0), SIDE - 1), min(max(y, 0), SIDE - 1))
            if self._recorded_clicks and 0.8 < draw < 0.9:
                return rng.choice(self._recorded_clicks)
            pixels = np.flatnonzero(colours == rng.choice(present)) if draw < 0.9 else range(SIDE * SIDE)
            y, x = divmod(int(pixels[rng.randrange(len(pixels))]), SIDE)
            return Action(CLICK_ID, x, y)

        first = [*keys, click(), click()]
        yield from rng.sample(first, len(first))
        yield from (click() for _ in range(_MOST_CLICKS))

    def _take(self, state: Fields, action: Action) -> Fields:
        with watchdog():
            after, _ = self._model.step(self._level, state, action)
        if (taken := situation(self._model, self._visit.level, state, action)) not in self._seen:
            self._seen.add(taken)
            self._steps += 1
            self._changing += _differ(self._drawn(state), self._drawn(after))
        return after

    def _after(self, actions: tuple[Action, ...]) -> Fields:
        state = self._start
        for action in actions:
            with watchdog():
                state, _ = self._model.step(self._level, state, action)
        return state

    def _drawn(self, state: Fields) -> Drawing:
        with watchdog():
            return self._model.draw(self._level.board, state)


def wander(
    model: Model, level: Level, state: Fields, offered: tuple[int, ...], length: int, rng: random.Random
) -> Iterator[Action]:
    """Mostly actions that the model says change more than a counter. It ends early at a win or a loss."""
    program, moves = model.program, Moves(model, level.board, offered)
    counters = [n for n, name in enumerate(program.state.fields) if name in irrelevant_fields(program)]
    watched = [n for n in range(len(state)) if n not in counters] or counters
    for _ in range(length):
        with watchdog():
            action = _any_action(offered, rng)
            if rng.random() < _AIMED_SHARE:
                choices = moves(state)
                for move in rng.sample(choices, min(_MOVES_LOOKED_AT, len(choices))):
                    after = model.apply(level.board, state, move)
                    if any(after[n] != state[n] for n in watched):
                        action = as_action(move)
                        break
            state, _fired = model.step(level, state, action)
            outcome = model.outcome(level.board, state)
        yield action
        if outcome != Outcome.PLAYING:
            return


def _any_action(offered: tuple[int, ...], rng: random.Random) -> Action:
    number = rng.choice([number for number in offered if number] or [CLICK_ID])
    return Action(number, rng.randrange(SIDE), rng.randrange(SIDE)) if number == CLICK_ID else Action(number)


def _differ(one: Drawing, other: Drawing) -> bool:
    return bool(((one[0] ^ other[0]) | (one[1] ^ other[1])) & BOARD)
