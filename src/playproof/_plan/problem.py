"""A search over a model, said once for both the Python runner and machine code."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import inf

from playproof._language import flow, tree
from playproof._language.model import Aimed, Level, Model
from playproof._language.rules import Guarded
from playproof._language.types import Fields, Value, as_int, as_tuple
from playproof._native import StateKey, Task
from playproof._plan.keys import FieldRoles, rules_for
from playproof._plan.loop import Space
from playproof._plan.moves import Moves, ignores_coordinates
from playproof._plan.unmet import unmet_conditions
from playproof._record.screens import SIDE
from playproof._record.steps import CLICK_ID, KEY_IDS, Action, Outcome


@dataclass(frozen=True)
class Problem:
    """A way from `start` to a state that is not lost and where `goal` holds, never going on from a win.

    `goal`, `distance` and `candidates` are checked functions of a board and a state, which `model` can run.
    """

    model: Model
    board: Fields
    start: Fields
    offered: frozenset[int]
    goal: tree.Function
    distance: tree.Function | None = None
    candidates: tree.Function | None = None

    @cached_property
    def roles(self) -> FieldRoles:
        program = self.model.program
        tests = [
            self.goal,
            self.candidates,
            program.wins,
            program.targets if CLICK_ID in self.offered else None,
        ]
        return FieldRoles(program, self._rules, filter(None, tests), [self._estimate])

    def task(self, key: StateKey) -> Task:
        program = self.model.program
        choosers = [self.candidates, program.targets if CLICK_ID in self.offered else None]
        return Task(
            program=program,
            board=self.board,
            rules=self._rules,
            offered=self.offered,
            by_target=ignores_coordinates(program),
            fixed_moves=not any(flow.reads(function, 1) for function in choosers if function),
            key=key,
            goal=self.goal,
            estimate=self._estimate,
            candidates=self.candidates,
        )

    def space(self, key: StateKey) -> Space[Fields]:
        model, board = self.model, self.board
        estimate = model.runner.function(self._estimate)
        moves = (
            self._candidate_moves(self.candidates) if self.candidates else Moves(model, board, self.offered)
        )

        def compared(state: Fields) -> Fields:
            return tuple([state[position] for position in key.compared])

        def spent(state: Fields) -> tuple[int, ...]:
            return tuple([sign * as_int(state[position]) for position, sign in key.budgets])

        return Space(
            self.start,
            successors_in(model, board, moves),
            self.is_goal,
            key=compared,
            spent=spent if key.budgets else None,
            estimate=lambda state: inf if (guess := estimate(board, state)) is None else guess,
            atoms=lambda state: enumerate(_numbers(compared(state))),
            state_bytes=_state_bytes(self.start),
        )

    def after(self, actions: tuple[Action, ...]) -> Fields:
        """By the Python runner, which takes each action as the game would."""
        return self.model.run(Level(self.board, self.start), self.start, actions)

    def is_goal(self, state: Fields) -> bool:
        holds = self.model.runner.function(self.goal)(self.board, state)
        return bool(holds) and self.model.outcome(self.board, state) != Outcome.LOST

    @cached_property
    def _rules(self) -> tuple[Guarded, ...]:
        return rules_for(self.model.program, self.offered)

    @property
    def _estimate(self) -> tree.Function:
        return self.distance or unmet_conditions(self.goal)

    def _candidate_moves(self, candidates: tree.Function) -> Callable[[Fields], tuple[Aimed, ...]]:
        model, board, run = self.model, self.board, self.model.runner.function(candidates)

        def moves(state: Fields) -> tuple[Aimed, ...]:
            return tuple(
                model.aim(board, state, Action(id, x, y))
                for id, x, y, _ in run(board, state)
                if id in self.offered and (id in KEY_IDS or (0 <= x < SIDE and 0 <= y < SIDE))
            )

        return moves


def successors_in(
    model: Model, board: Fields, moves: Callable[[Fields], tuple[Aimed, ...]]
) -> Callable[[Fields], Iterator[tuple[Aimed, Fields]]]:
    def successors(state: Fields) -> Iterator[tuple[Aimed, Fields]]:
        if not (model.loses(board, state) or model.wins(board, state)):
            for move in moves(state):
                yield move, model.apply(board, state, move)

    return successors


def _numbers(value: Value) -> Iterator[int | None]:
    for item in as_tuple(value):
        yield from _numbers(item) if isinstance(item, tuple) else (item,)


def _state_bytes(state: Fields) -> int:
    """The loop's own records of a state, and the state's numbers. A picture is two long ones."""
    return 600 + sum(16 + (number or 0).bit_length() // 8 for number in _numbers(state))
