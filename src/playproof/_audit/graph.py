"""The states of one level and the actions between them, found as a search asks for them.

Three things keep the graph small, and each is checked as it grows. What only the displays hold is left out
of a state until a rule reads it. Clicks that the game's code cannot tell apart are tried once. A counter is
kept at its first value, as long as every later value gives the same result or else a loss.
"""

import time
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arcengine import Level

from playproof._audit import goals
from playproof._audit.engine import Engine, Unfinished, digest, is_generator
from playproof._audit.findings import EngineFault
from playproof._audit.heap import Heap, HeapState
from playproof._audit.sandbox import ENDLESS_ACTION, GameFault
from playproof._audit.symbolic import Region, Symbolic, Tabulation, Unknown, first, subtract
from playproof._record.screens import SIDE, Screen
from playproof._record.steps import CLICK_ID, Action, Outcome

COUNTER_VALUES = 4096
PIXEL = Tabulation(range(SIDE))
EVERY_CLICK: Region = (PIXEL.everything, PIXEL.everything)

_MOST_RUNS_FOR_COUNTERS = 12
_STEPS_BETWEEN_LEVEL_CHECKS = 251
_LOSS_WITHOUT_END = EngineFault("hang", ENDLESS_ACTION)


class Widened(Exception):
    """Something that was left out of the states turned out to matter. The graph must be made anew."""


class BudgetSpent(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Counter:
    """The whole number `holder[name]`, which only ever goes in `direction` from `start`."""

    holder: dict[Any, Any]
    name: str
    start: int
    direction: int
    table: Tabulation


@dataclass
class Reductions:
    """What is left out, or done the quick way. It only ever gets less."""

    counters: list[Counter] = field(default_factory=list)
    hides_displays: bool = True
    skips_drawing: bool = True
    groups_clicks: bool = True
    fixes_constants: bool = True
    is_repeatable: bool = True


class Vertex:
    """A state in which play goes on. `route` first led to it, and `screen` is known once it is confirmed."""

    __slots__ = ("edges", "measures", "parent", "route", "screen", "snapshot")

    def __init__(self, snapshot: HeapState, parent: "Vertex | None", route: bytes) -> None:
        self.snapshot, self.parent, self.route = snapshot, parent, route
        self.screen: Screen | None = None
        self.edges: list[Edge] | None = None
        self.measures: dict[int, goals.Measure] = {}


type Target = Vertex | Outcome | EngineFault


class Edge(NamedTuple):
    """`action` stands for all `clicks`. It adds `spends` to the counters, and fails if they are in `bars`."""

    action: Action
    clicks: Region
    target: Target
    spends: tuple[int, ...]
    bars: tuple[tuple[Region, Target], ...]


class Graph:
    def __init__(self, engine: Engine, reductions: Reductions, deadline: float) -> None:
        self.engine, self.reductions, self.deadline = engine, reductions, deadline
        if engine.drawing_matters():
            reductions.skips_drawing = False
        self.counters = tuple(reductions.counters)
        self.faults: dict[str, EngineFault] = {}
        self._reads, self._steps = len(engine.display_reads), 0
        engine.restart()
        self._constants, self._levels, self.heap = self._heaps()
        self.start = Vertex(self.heap.first, None, b"")
        self.start.screen = engine.approach[-1].screen
        self.nodes: dict[Hashable, Vertex] = {self.heap.first.key: self.start}
        for saved in self.heap.first.saved:
            saved.write()  # So that a set is laid out as it will be after every later restore.

    def edges(self, node: Vertex, *, confirmed: bool = True) -> list[Edge]:
        """Every action on offer. A claim that no play exists may rest only on confirmed nodes."""
        if confirmed:
            self.confirm(node)
        if node.edges is None:
            node.edges = [edge for number in self.offered(node) for edge in self._edges_of(node, number)]
        return node.edges

    def offered(self, node: Vertex) -> list[int]:
        self.heap.restore(node.snapshot)
        return self.engine.offered()

    def edge(self, node: Vertex, number: int, clicks: Region = EVERY_CLICK) -> Edge:
        """Try one action for every value of the counters. A click is the first of `clicks`."""
        x, y = (Unknown(first(choices), choices) for choices in clicks)
        if not self.reductions.groups_clicks and number == CLICK_ID:
            x.alike, y.alike = 1 << x.position, 1 << y.position
        action = Action(number, x.position, y.position) if number == CLICK_ID else Action(number)
        waiting = [tuple(counter.table.everything for counter in self.counters)]
        results: list[tuple[Target, tuple[int, ...]]] = []
        bars = []
        while waiting:
            counts = [Unknown(first(choices), choices) for choices in waiting[-1]]
            results.append(result := self._run(node, action, x, y, counts))
            alike = tuple(count.alike for count in counts)
            waiting += subtract(waiting.pop(), alike)
            ends = result[0] is Outcome.LOST or isinstance(result[0], EngineFault)
            if len(results) > _MOST_RUNS_FOR_COUNTERS or (result != results[0] and not ends):
                self._keep_counters([count.position > 0 for count in counts])
            if result != results[0]:
                bars.append((alike, result[0]))
        if isinstance(fault := results[0][0], EngineFault):
            self.faults.setdefault(fault.message, fault)
        return Edge(action, (x.alike, y.alike), *results[0], tuple(bars))

    def confirm(self, node: Vertex) -> None:
        """Come to the node again as a player would, with plain numbers and every frame drawn."""
        chain = []
        while node.screen is None and node.parent:
            chain.append((node.parent, node))
            node = node.parent
        for parent, child in reversed(chain):
            self._load(parent)
            try:
                child.screen = self.engine.play(Action(*child.route[-3:]), child.route).screen
            except GameFault as error:
                self.faults.setdefault(error.fault.message, error.fault)
                child.screen, child.edges = parent.screen, []
                continue
            snapshot = self.settle()
            if self.engine.outcome() != Outcome.PLAYING or snapshot.key != child.snapshot.key:
                self._distrust()
            child.snapshot = snapshot

    def look[R](
        self, node: Vertex, spent: tuple[int, ...], watched: Collection[int], see: Callable[[], R]
    ) -> tuple[R, set[int]]:
        """What `see` gives with the game in this state, and which counters beside the `watched` it read."""
        self._load(node)
        counts = {}
        for axis, (counter, used) in enumerate(zip(self.counters, spent)):
            counter.holder[counter.name] = counter.start + counter.direction * used
            if axis not in watched:
                counts[axis] = Unknown(min(used, COUNTER_VALUES - 1), counter.table.everything)
                counter.holder[counter.name] = Symbolic(counts[axis], counter.table)
        everything = (1 << COUNTER_VALUES) - 1
        try:
            return see(), {axis for axis, count in counts.items() if count.alike != everything}
        except GameFault:
            if not counts:
                raise
        finally:
            if self.engine.outcome() == Outcome.WON:
                self.restart()
        return self.look(node, spent, range(len(spent)), see)[0], set(counts)

    def barred(self, edge: Edge) -> set[int]:
        """The counters whose values decide whether this action ends the level."""
        return {
            axis
            for region, _ in edge.bars
            for axis, (choices, counter) in enumerate(zip(region, self.counters))
            if choices != counter.table.everything
        }

    def restart(self) -> None:
        self.heap.forget_changes()
        self.engine.restart()

    def follow(self, actions: Iterable[Action]) -> Outcome:
        """Play from the start, the quick way but with the counters running."""
        self.restart()
        route, outcome = b"", Outcome.PLAYING
        for action in actions:
            route += bytes(action)
            outcome = self.engine.step(route, action.x, action.y, draws=not self.reductions.skips_drawing)
            if outcome != Outcome.PLAYING:
                break
        return outcome

    def settle(self) -> HeapState:
        """The state that the game is now in, with the counters put back."""
        self.engine.tidy()
        for counter in self.counters:
            counter.holder[counter.name] = counter.start
        return self.heap.snapshot()

    def node_at(self, snapshot: HeapState, parent: Vertex | None, route: bytes) -> Vertex:
        if (node := self.nodes.get(snapshot.key)) is None:
            node = self.nodes[snapshot.key] = Vertex(snapshot, parent, route)
            node.measures = goals.measures.copy() or (parent.measures if parent else {})
        return node

    def count_won(self) -> int:
        """How many different states the wins that have been found end in."""
        keys = set()
        for node in self.nodes.values():
            for action, *_ in (edge for edge in node.edges or () if edge.target is Outcome.WON):
                self._step(node, node.route + bytes(action), action[1:], [], late=False)
                keys.add(self.settle().key)
                if not self.reductions.skips_drawing:  # It went on into the next level.
                    self.restart()
        return len(keys)

    def check_constants(self, *, thoroughly: bool = True) -> None:
        """The other levels are large and seldom touched, so they are looked at only now and then."""
        changed = self._constants and self._constants.changed()
        if changed or (thoroughly and self._levels and self._levels.changed()):
            self.reductions.fixes_constants = False
            raise Widened

    def generators_used(self) -> set[bytes]:
        """The first state of each random generator that some action drew from."""
        first = {id(saved.holder): saved for saved in self.heap.first.saved if is_generator(saved)}
        later = {saved for node in self.nodes.values() for saved in node.snapshot.saved} if first else ()
        used = {old for new in later if (old := first.get(id(new.holder))) and old.token != new.token}
        return {digest(saved.probed) for saved in used}

    def unreadable(self) -> set[str]:
        return self.heap.unreadable | self.engine.whole.unreadable

    def _heaps(self) -> tuple[Heap | None, Heap | None, Heap]:
        """The modules' objects, the other levels', and the rest. Only the last may change."""
        engine, foreign = self.engine, self.engine.code.is_foreign
        game, current = engine.game, engine.game.current_level
        filters = engine.filters(
            hiding_displays=self.reductions.hides_displays and self.reductions.skips_drawing
        )
        if not self.reductions.fixes_constants:
            return None, None, Heap([game, *engine.constants], foreign, filters)
        constants = Heap(engine.constants, lambda one: one is game or isinstance(one, Level) or foreign(one))
        fixed = set(constants.first.layout.places)
        others = [one.holder for one in engine.whole.first.saved if isinstance(one.holder, Level)]
        others = [level for level in others if level is not current]
        levels = Heap(others, lambda one: id(one) in fixed or one is game or one is current or foreign(one))
        fixed = fixed | levels.first.layout.places.keys()
        return constants, levels, Heap([game], lambda one: id(one) in fixed or foreign(one), filters)

    def _edges_of(self, node: Vertex, number: int) -> Iterator[Edge]:
        waiting = [EVERY_CLICK]
        while waiting:
            yield (edge := self.edge(node, number, waiting[-1]))
            waiting += subtract(waiting.pop(), edge.clicks)

    def _load(self, node: Vertex) -> None:
        self._steps += 1
        if not self._steps % 8 and time.process_time() > self.deadline:
            raise BudgetSpent
        self.heap.restore(node.snapshot)

    def _run(
        self, node: Vertex, action: Action, x: Unknown, y: Unknown, counts: list[Unknown]
    ) -> tuple[Target, tuple[int, ...]]:
        route = node.route + bytes(action)
        symbolic = action.id == CLICK_ID and self.reductions.groups_clicks
        point = (Symbolic(x, PIXEL), Symbolic(y, PIXEL)) if symbolic else action[1:]
        values = [Symbolic(count, counter.table) for count, counter in zip(counts, self.counters)]
        late = any(count.position for count in counts)
        result = self._step(node, route, point, values, late)
        if isinstance(result, EngineFault) and result.kind == "exception" and (symbolic or values):
            numbers = [counter.table.values[count.position] for count, counter in zip(counts, self.counters)]
            if result != self._step(node, route, action[1:], numbers, late):
                self._distrust()
        if result is not Outcome.PLAYING:
            if (
                symbolic and not self.reductions.hides_displays
            ):  # The last screen may show where the click was.
                self.settle()
                for value in (value for value in self.heap.symbolic if value.variable in (x, y)):
                    value.observe()
            return result, ()
        spends, snapshot = self._spends(counts), self.settle()
        if kept := self.heap.symbolic:
            if any(flags := [any(value.variable is count for value in kept) for count in counts]):
                self._keep_counters(flags)
            for value in kept:  # The game remembers where the click was.
                value.observe()
            if self._step(node, route, action[1:], values, late) is not Outcome.PLAYING:
                self._distrust()
            snapshot = self.settle()
        return self.node_at(snapshot, node, route), spends

    def _step(
        self, node: Vertex, route: bytes, point: Any, values: list[Any], late: bool
    ) -> Outcome | EngineFault:
        self._load(node)
        for counter, value in zip(self.counters, values):
            counter.holder[counter.name] = value
        result: Outcome | EngineFault
        try:
            result = self.engine.step(route, *point, draws=not self.reductions.skips_drawing, impatient=late)
        except GameFault as error:
            result, self._steps = error.fault, -1
        except Unfinished:
            result = _LOSS_WITHOUT_END
        if len(self.engine.display_reads) != self._reads:
            raise Widened
        self.check_constants(thoroughly=not self._steps % _STEPS_BETWEEN_LEVEL_CHECKS)
        return result

    def _spends(self, counts: list[Unknown]) -> tuple[int, ...]:
        spends = []
        for counter, count in zip(self.counters, counts):
            value = counter.holder.get(counter.name)
            shift = value.table.shift if type(value) is Symbolic and value.variable is count else None
            if shift is None or shift * counter.direction < 0:
                self._keep_counters([other is count for other in counts])
            spends.append(abs(shift or 0))
        return tuple(spends)

    def _keep_counters(self, which: list[bool]) -> None:
        """They do more than end the level, so they go back into the states."""
        self.reductions.counters = [counter for counter, kept in zip(self.counters, which) if not kept]
        raise Widened

    def _distrust(self) -> None:
        """The quick way and the player's way disagree, so give up one shortcut."""
        self.check_constants()
        reductions = self.reductions
        if reductions.skips_drawing:
            reductions.skips_drawing = False
        elif reductions.counters:
            reductions.counters = []
        elif reductions.groups_clicks and CLICK_ID in self.engine.offered():
            reductions.groups_clicks = False
        elif reductions.is_repeatable:
            reductions.is_repeatable = False
        else:
            return
        raise Widened
