"""The search loop over any space of states. The orders differ only in which state is expanded next."""

import heapq
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from math import inf
from operator import le
from typing import Literal, NamedTuple

from playproof._language.model import Aimed
from playproof._plan.results import Exhausted, Found, Limits, OutOfBudget, Resource, Result, Statistics
from playproof._record.steps import Action

type Order = Literal["breadth", "best", "novelty", "beam"]
type Move = Action | Aimed

BEAM_WIDTH = 256


@dataclass(frozen=True)
class Space[State]:
    """States with equal `key`s count as one; with no `key`, a state is its own.

    `spent` gives what a state has used of each budget that its key leaves out, and a state is skipped if an
    earlier one with its key spent no more of any. `estimate` guesses the moves left, and is infinite at a
    dead end. `atoms` are the facts whose rarity the novelty order goes by. `state_bytes` is about what one
    state costs to remember.
    """

    start: State
    successors: Callable[[State], Iterable[tuple[Move, State]]]
    goal: Callable[[State], bool]
    key: Callable[[State], Hashable] | None = None
    spent: Callable[[State], tuple[int, ...]] | None = None
    estimate: Callable[[State], float] | None = None
    atoms: Callable[[State], Iterable[Hashable]] | None = None
    state_bytes: int = 600


class Reached(NamedTuple):
    """How a state was first come to. States are numbered in that order, from 0 for the start."""

    parent: int
    move: Move | None
    depth: int
    spent: tuple[int, ...]


class Search[State]:
    """One search, which `run` carries on each time it is called. Only unexpanded states are kept whole.

    `on_edge` is told of every move tried, with the numbers of the states at its ends. A move to a skipped
    state ends at the state that stands for it. So with a goal that never holds, it sees the whole graph.
    """

    def __init__(
        self,
        space: Space[State],
        order: Order = "breadth",
        *,
        width: int = BEAM_WIDTH,
        on_edge: Callable[[int, Move, int, State], None] | None = None,
    ) -> None:
        self._space, self._order, self._width, self._on_edge = space, order, width, on_edge
        self.reached: list[Reached] = []
        self.seen: dict[Hashable, tuple[int, ...]] = {}
        self._frontier: list[tuple[float, float, int, State]] = []
        self._atoms: Counter[Hashable] = Counter()
        self._expanded_at: Counter[int] = Counter()
        self._successors, self._deepest, self._nearest = 0, 0, (inf, 0)
        self._admit(space.start, 0, None, 0)

    def run(self, limits: Limits) -> Result:
        """`limits.successors` counts from the start of the search, and `limits.seconds` from this call."""
        space, last_second = self._space, time.process_time() + limits.seconds
        # A best-first search that took the first goal that it saw would pass over a shorter way.
        early = self._order != "best"
        if early and len(self.reached) == 1 and space.goal(space.start):
            return self._found(0)
        while self._frontier:
            *_, number, state = self._frontier[0]
            if not early and space.goal(state):
                return self._found(number)
            if lacking := self._lacking(limits, last_second):
                return OutOfBudget(lacking, self.statistics)
            entry, depth = heapq.heappop(self._frontier), self.reached[number].depth
            self._expanded_at[depth] += 1
            if self._order == "beam" and self._expanded_at[depth] > self._width:
                continue
            for move, after in space.successors(state):
                self._successors += 1
                if self._admit(after, number, move, depth + 1) and early and space.goal(after):
                    return self._found(len(self.reached) - 1)
                if not self._successors % 64 and _is_late(limits, last_second):
                    heapq.heappush(self._frontier, entry)
                    return OutOfBudget("time", self.statistics)
        if self._order == "beam" and max(self._expanded_at.values(), default=0) > self._width:
            return OutOfBudget("width", self.statistics)
        return Exhausted(self.statistics)

    def route(self, number: int) -> tuple[Action, ...]:
        """The actions from the start to a state."""
        actions = []
        while (move := self.reached[number].move) is not None:
            actions.append(Action(move.id, move.x, move.y))
            number = self.reached[number].parent
        return tuple(reversed(actions))

    @property
    def statistics(self) -> Statistics:
        nearest, number = self._nearest
        return Statistics(len(self.reached), self._successors, self._deepest, nearest, self.route(number))

    def _found(self, number: int) -> Found:
        return Found(self.route(number), self._order == "breadth", self.statistics)

    def _lacking(self, limits: Limits, last_second: float) -> Resource | None:
        if self._successors > limits.successors:
            return "successors"
        if len(self.reached) * self._space.state_bytes > limits.memory:
            return "memory"
        return "time" if _is_late(limits, last_second) else None

    def _admit(self, state: State, parent: int, move: Move | None, depth: int) -> bool:
        """Number and queue a state, unless an earlier one stands for it."""
        space, number = self._space, len(self.reached)
        key = space.key(state) if space.key else state
        spent = space.spent(state) if space.spent else ()
        alike = self.seen.get(key, ())
        for other in alike:
            if not spent or all(map(le, self.reached[other].spent, spent)):
                if self._on_edge and move is not None:
                    self._on_edge(parent, move, other, state)
                return False
        self.seen[key] = (number, *alike)
        self.reached.append(Reached(parent, move, depth, spent))
        self._deepest = max(self._deepest, depth)
        if self._on_edge and move is not None:
            self._on_edge(parent, move, number, state)
        estimate = space.estimate(state) if space.estimate else 0
        if space.estimate and estimate < self._nearest[0]:
            self._nearest = estimate, number
        if estimate < inf or not number:
            heapq.heappush(self._frontier, (*self._rank(state, depth, estimate), number, state))
        return True

    def _rank(self, state: State, depth: int, estimate: float) -> tuple[float, float]:
        match self._order:
            case "breadth":
                return depth, 0
            case "best":
                return depth + estimate, 0
            case "beam":
                return depth, estimate
            case "novelty":
                return self._familiarity(state, estimate), estimate

    def _familiarity(self, state: State, estimate: float) -> int:
        """How often the state's rarest atom was met before, among states with its estimate."""
        atoms = [(estimate, atom) for atom in self._space.atoms(state)] if self._space.atoms else []
        least = min((self._atoms[atom] for atom in atoms), default=0)
        self._atoms.update(atoms)
        return least


def _is_late(limits: Limits, last_second: float) -> bool:
    return time.process_time() > last_second or time.monotonic() > limits.deadline
