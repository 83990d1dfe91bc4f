"""A model against the engine, on every state that can be reached."""

import time
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from playproof._audit.deciding import run_until
from playproof._audit.engine import Engine, Fingerprint
from playproof._audit.entering import Entrance, draw
from playproof._audit.exploring import action_ids, doubts, fingerprint
from playproof._audit.findings import Agreement, EngineFault, ModelComparison, Route
from playproof._audit.graph import BudgetSpent, Edge, Graph, Reductions, Vertex, Widened
from playproof._audit.hosts import Hosts
from playproof._audit.modelling import model_at, trusted
from playproof._audit.replaying import replay
from playproof._audit.sampling import Sampler
from playproof._audit.sandbox import GameFault
from playproof._audit.spaces import TimedState, cross
from playproof._audit.symbolic import Region, members
from playproof._check.judge import mismatch
from playproof._errors import BadInput
from playproof._language.model import NO_TARGET, Aimed, Level, Model, picture_of
from playproof._language.types import Boxes, Drawing, Fields
from playproof._plan import Exhausted, Found, Search, Space
from playproof._plan.moves import ignores_coordinates
from playproof._record.screens import SIDE, Screen
from playproof._record.steps import CLICK_ID, Action, Outcome, Step
from playproof._store.grades import LEAST_CHANGED_SHARE, Coverage
from playproof.model._pictures import _nonzero_digits, _unpack

_SAMPLING_SECONDS, _LEAST_SECONDS = 0.3, 0.2


@dataclass(frozen=True)
class Compared:
    """If the two differ, `seen` is how the game ended, and `drawn` has the model's drawing over that."""

    comparison: ModelComparison
    seen: tuple[Screen, Outcome] | None = None
    drawn: Screen | None = None


class Pair(NamedTuple):
    """Where one play leaves the engine and the model. `difference` says how they part, if they do."""

    position: TimedState
    state: Fields
    screen: Screen
    difference: str = ""


class _Watched(Exception):
    """A counter that was left out of the key is drawn or compared, so the search must start again."""


def compare_at(
    hosts: Hosts, entry: Entrance, model: str, seconds: float, *, lenient: bool = False
) -> Compared:
    """A difference counts only if a fresh game bears it out.

    If `lenient`, the model may show what the sprites do where a display draws over them.
    """
    try:
        twin = hosts.call(fingerprint, entry)
        found = hosts.call(_compare, entry, model, max(seconds, _LEAST_SECONDS), twin, lenient)
        if (route := found.comparison.actions) is not None:
            played = replay(hosts, entry, route)
            if played.actions != route or (*played.screens[-1:], *played.outcomes[-1:]) != found.seen:
                return _unfinished("they differed on a play, but a fresh game did not repeat it")
    except (GameFault, BadInput) as error:
        return _unfinished(f"the comparison stopped: {error}")
    return found


def _unfinished(reason: str) -> Compared:
    return Compared(ModelComparison("unfinished", 0, 0, reason))


def _compare(entry: Entrance, source: str, seconds: float, twin: Fingerprint, lenient: bool) -> Compared:
    """`twin` is the `fingerprint` of the same entry in another fork."""
    deadline = time.process_time() + seconds
    engine = Engine(entry)
    model, level, start = model_at(source, entry, engine.approach)
    if model.program.reveal:
        return _unfinished("a model with `reveal` cannot be compared")
    own, sampler = engine.fingerprint(), Sampler(engine)
    sampler.sample(time.process_time() + min(_SAMPLING_SECONDS, seconds / 10), draws=engine.drawing_matters())
    reductions = Reductions(sampler.counters(), hides_displays=False, skips_drawing=not engine.draws_action)
    while True:
        with suppress(Widened):
            product = _Product(Graph(engine, reductions, deadline), model, level, start, lenient)
            result = product.search()
            if result.comparison.verdict == "exhaustive" and (found := doubts(product.graph, own, twin)):
                return product.ending("unfinished", f"they agree, but states may be missing: {found[0]}")
            return result


class _Product:
    def __init__(self, graph: Graph, model: Model, level: Level, start: Fields, lenient: bool) -> None:
        self.graph, self._model, self._board, self._start = graph, model, level.board, start
        self._by_target, self._lenient = ignores_coordinates(model.program), lenient
        self._watched: set[int] = set()
        self._screens: dict[Hashable, Screen] = {}
        self._drawing = lru_cache(1024)(lambda state: model.draw(level.board, state))
        self._steps = self._changed = self._changed_drawn = 0
        self._search: Search[Pair]

    def search(self) -> Compared:
        while True:
            with suppress(_Watched):
                return self._search_once()

    def ending(self, verdict: Agreement, reason: str, actions: Route | None = None) -> Compared:
        counts = len(self._search.reached), self._steps
        return Compared(ModelComparison(verdict, *counts, reason, actions, action_ids(self.graph)))

    def _search_once(self) -> Compared:
        graph, parted = self.graph, list[Pair]()
        self._steps = self._changed = self._changed_drawn = 0
        self._screens.clear()

        def is_parted(pair: Pair) -> bool:
            parted[:] = [pair]
            return bool(pair.difference)

        origin = TimedState(graph.start, (0,) * len(graph.counters))
        start = self._judged(origin, self._start, graph.engine.approach[-1].screen)
        self._search = Search(Space(start, self._successors, is_parted, key=self._key, state_bytes=2000))
        result = None
        with suppress(BudgetSpent):
            result = run_until(graph, self._search, graph.deadline)
        graph.check_constants()
        if isinstance(result, Found):
            position, state, screen, difference = parted[0]
            comparison = self.ending("differs", difference, result.actions).comparison
            return Compared(comparison, (screen, _outcome(position)), _over(self._drawing(state), screen))
        if not isinstance(result, Exhausted):
            return self.ending(
                "unfinished", f"the budget ran out after {self._steps:,} steps, with no difference"
            )
        if graph.faults:
            return self.ending("unfinished", "they agree, but the game has a fault")
        share = Coverage(changed=self._changed, changed_drawn=self._changed_drawn).changed_share
        if self._changed and share < LEAST_CHANGED_SHARE:
            return self.ending(
                "unfinished", f"they agree, but it draws {share:.0%} of the pixels that change"
            )
        return self.ending("exhaustive", "they agree on every state that can be reached")

    def _key(self, pair: Pair) -> Hashable:
        return pair.difference or (self._place(pair.position), pair.state)

    def _place(self, position: TimedState) -> Hashable:
        """A counter that nothing reads stays out, or there would be no end of states."""
        return position.target, *(used for axis, used in enumerate(position.spent) if axis in self._watched)

    def _watch(self, axes: set[int]) -> None:
        if not axes <= self._watched:
            self._watched |= axes
            raise _Watched

    def _successors(self, pair: Pair) -> Iterator[tuple[Action, Pair]]:
        if not isinstance(node := pair.position.target, Vertex):
            return
        for edge in self.graph.edges(node):
            self._watch(self.graph.barred(edge))
            after = cross(edge, pair.position.spent)
            try:
                screen = self._screen(node, pair.position.spent, edge, after)
            except GameFault as error:
                self.graph.faults.setdefault(error.fault.message, error.fault)
                continue
            for state, action in trusted(self._predictions, pair.state, edge).items():
                self._steps += 1
                yield action, self._judged(after, state, screen)
                changed = _nonzero_digits(picture_of(pair.screen).colours ^ picture_of(screen).colours)
                self._changed += changed.bit_count()
                self._changed_drawn += (changed & self._drawing(state)[0]).bit_count()

    def _screen(self, node: Vertex, spent: tuple[int, ...], edge: Edge, after: TimedState) -> Screen:
        """Where drawing changes nothing, a state has one screen however it was come to."""
        if isinstance(after.target, EngineFault):
            raise GameFault(after.target)
        graph, engine, route = self.graph, self.graph.engine, node.route + bytes(edge.action)
        if isinstance(after.target, Vertex) and graph.reductions.skips_drawing:
            if (place := self._place(after)) not in self._screens:
                see = partial(draw, engine.game, route)
                self._screens[place], read = graph.look(after.target, after.spent, self._watched, see)
                self._watch(read)
            return self._screens[place]
        seen, read = graph.look(node, spent, self._watched, partial(engine.play, edge.action, route))
        self._watch(read)
        return Step(1, replace(engine.approach[-1], frames=(node.screen or b"",)), edge.action, seen).settled

    def _predictions(self, state: Fields, edge: Edge) -> dict[Fields, Action]:
        """The model may tell apart clicks that the engine does not."""
        moves: tuple[Aimed, ...] = (Aimed(edge.action.id),)
        if edge.action.id == CLICK_ID:
            moves = _clicks(self._model.targets(self._board, state), edge.clicks, self._by_target)
        return {self._model.apply(self._board, state, move): Action(*move[:3]) for move in reversed(moves)}

    def _judged(self, position: TimedState, state: Fields, screen: Screen) -> Pair:
        drawing, predicted = trusted(self._drawing, state), trusted(self._model.outcome, self._board, state)
        shown = self._uncovered(position, _over(drawing, screen), screen) if self._lenient else screen
        return Pair(position, state, screen, mismatch(drawing, shown, predicted, _outcome(position)))

    def _uncovered(self, position: TimedState, drawn: Screen, screen: Screen) -> Screen:
        """The screen, less what displays draw over the pixels that the model has right beneath them."""
        if drawn == screen or not isinstance(node := position.target, Vertex):
            return drawn
        see = partial(draw, self.graph.engine.game, node.route, displays=False)
        bare, _ = self.graph.look(node, position.spent, range(len(position.spent)), see)
        return bytes(under if under == ours else over for over, under, ours in zip(screen, bare, drawn))


def _outcome(position: TimedState) -> Outcome:
    return position.target if isinstance(position.target, Outcome) else Outcome.PLAYING


@lru_cache(maxsize=4096)
def _clicks(targets: Boxes, region: Region, by_target: bool) -> tuple[Aimed, ...]:
    owners = np.full((SIDE, SIDE), NO_TARGET)
    for number, (x, y, width, height) in reversed(list(enumerate(targets))):
        owners[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)] = number
    columns, rows = map(members, region)
    inside = owners[np.ix_(rows, columns)].ravel()
    places = np.unique(inside, return_index=True)[1] if by_target else range(inside.size)
    return tuple(
        Aimed(CLICK_ID, columns[place % len(columns)], rows[place // len(columns)], int(inside[place]))
        for place in places
    )


def _over(drawing: Drawing, screen: Screen) -> Screen:
    return bytes(_unpack(picture_of(screen).colours & ~drawing[0] | drawing[1]))
