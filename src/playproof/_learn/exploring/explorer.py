"""The fallback: maps the screens seen on a level, and walks to the most promising action not yet tried."""

import random
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

import numpy as np

from playproof._learn.exploring.guide import TheoryGuide
from playproof._learn.exploring.heuristics import Heuristics
from playproof._learn.exploring.options import Option, options_on
from playproof._learn.exploring.trends import trends_of
from playproof._learn.history import History, LevelLog, Transition
from playproof._learn.seeing.click_marks import wiped
from playproof._record.screens import Screen, as_grid
from playproof._record.steps import CLICK_ID, RESET, Action, Outcome, Play

_REPEAT = 60.0
_STALE = 6.0
_HOPE = 0.4
_DEAREST_KEY = 2.0
_FAMILIAR = 0.25
_BAFFLING = 8
_TURN = 160


@dataclass(eq=False)
class _ScreenNode:
    """A screen, less its counter bars. An edge to None lost the level.

    `context` is the family of action that first led here, since a click may select what the next one acts on.
    """

    screen: Screen
    position: int
    options: list[Option]
    novel: bool
    context: Hashable = None
    edges: dict[Action, "_ScreenNode | None"] = field(default_factory=dict)
    tries: Counter[Action] = field(default_factory=Counter)


class _Odds:
    """How often actions of a sort led somewhere new."""

    def __init__(self) -> None:
        self.tried: Counter[Hashable] = Counter()
        self.worked: dict[Hashable, float] = defaultdict(float)

    def count(self, sort: Hashable, worked: float) -> None:
        self.tried[sort] += 1
        self.worked[sort] += worked

    def chance(self, sort: Hashable, prior: float) -> float:
        return (self.worked[sort] + prior) / (self.tried[sort] + 1)


class ScreenExplorer:
    """Explores the level that the history is on. Every action seen adds to its map, whoever chose it."""

    def __init__(self, history: History, seed: int) -> None:
        self._history, self._chance = history, random.Random(seed)
        self._sorts = _Odds()
        self._way: list[tuple[_ScreenNode, Action]] = []
        self._counted: set[Transition] = set()
        self._mapped: object = None

    def choose(self, guide: TheoryGuide | None = None) -> Action | None:
        self._update()
        if not self._way or self._way[-1][0] is not self._here:
            self._way = self._best_way(guide)
        return self._way.pop()[1] if self._way else None

    @property
    def is_baffled(self) -> bool:
        """The same key on the same screen has often had different results, so the map misses something."""
        self._update()
        return self._contradictions >= _BAFFLING

    @property
    def screens(self) -> int:
        self._update()
        return len(self._nodes)

    def _best_way(self, guide: TheoryGuide | None) -> list[tuple[_ScreenNode, Action]]:
        """Backwards: the cheapest option counting the walk to it, and then that walk."""
        prices: dict[tuple[Hashable, Option], float] = {}
        parents: dict[_ScreenNode, tuple[_ScreenNode, Action]] = {}
        least, way = float("inf"), []
        if guide:
            guide.catch_up()
        # A known goal leads for two turns in three, and the explorer's own guesses for the third.
        leader = guide if guide and guide.theory.goals and self._done // _TURN % 3 < 2 else None
        for node, distance in self._reachable(parents):
            if distance >= least:
                break
            remoteness = distance + (
                leader.of_position(node.position) if leader else self._heuristics.of_screen(node.screen)
            )
            for option in node.options if remoteness < least else ():
                cost = remoteness + _REPEAT * node.tries.get(option.action, 0) / option.prior
                if cost >= least:
                    continue
                if (case := (node.context, option)) not in prices:
                    prices[case] = self._price(*case)
                cost += prices[case] + _STALE * (not node.novel)
                cost += 10 * _REPEAT * (node.edges.get(option.action, node) is None)
                if guide and cost < least:
                    cost += guide.of_action(node.position, option.action)
                if not leader and cost < least:
                    cost += self._heuristics.of_action(node.screen, option.action)
                if cost < least:
                    least, way = cost, [(node, option.action)]
        while way and way[-1][0] in parents:
            way.append(parents[way[-1][0]])
        return way

    def _price(self, context: Hashable, option: Option) -> float:
        """About how many tries it takes for such an action to do something."""
        anywhere = self._places.chance(option, self._sorts.chance(option.sort, option.prior))
        chance = self._sorts.chance((context, option.sort), max(anywhere, _HOPE * option.prior))
        chance = self._places.chance(
            (context, option), (chance + anywhere) / 2 if chance > anywhere else chance
        )
        if option.action.id != CLICK_ID and self._sorts.worked[option.sort]:
            return min(1 / chance, _DEAREST_KEY / option.prior) + self._chance.random() / 2
        tried = self._places.tried[option]
        return 1 / chance + 4 * tried / (tried + 4) + self._chance.random() / 2

    def _reachable(
        self, parents: dict[_ScreenNode, tuple[_ScreenNode, Action]]
    ) -> Iterator[tuple[_ScreenNode, int]]:
        """Nodes by distance, noting the way to each. Only a reset gives a way more moves than are left."""
        log = self._history.log
        may_reset = not log.is_fresh and self._start is not self._here
        left = self._history.bars.moves_left(log.level, log.now) if may_reset else float("inf")
        queue = deque([(self._here, 0, left)])
        if may_reset:
            queue.append((self._start, 1, float("inf")))
            parents[self._start] = self._here, RESET
        while queue:
            node, distance, left = queue.popleft()
            yield node, distance
            for action, following in node.edges.items() if left > 1 else ():
                if following and following not in parents and following is not self._here:
                    parents[following] = node, action
                    queue.append((following, distance + 1, left - 1))

    def _update(self) -> None:
        log = self._history.log
        history = self._history
        mapping = (
            log,
            int(history.bars.mask(log.level).sum()),
            history.click_marks.seen and history.grid(log.level),
        )
        if self._mapped != mapping:
            self._mapped, self._done, self._calm = mapping, 0, log.opening
            self._nodes: dict[bytes, _ScreenNode] = {}
            self._features: set[Hashable] = set()
            self._places, self._contradictions = _Odds(), 0
            self._start = self._here = self._node(log, 0)
            self._heuristics = Heuristics(self._start.screen, trends_of(history))
        for position in range(self._done, len(log.transitions)):
            self._follow(log, position)
        self._done = len(log.transitions)

    def _follow(self, log: LevelLog, position: int) -> None:
        transition, origin = log.transitions[position], self._here
        lost = transition.outcome == Outcome.LOST
        if not lost:
            self._here = self._node(log, position + 1)
        if transition.is_reset:
            self._start = self._here
            return
        if transition.ran_out:
            return
        is_new = not lost and self._here.position == position + 1
        if not lost:
            self._heuristics.watch(origin.screen, transition.action, self._here.screen, is_new=is_new)
        worked = 1 if is_new or transition.animated else _FAMILIAR * (self._here is not origin)
        option = next((option for option in origin.options if option.action == transition.action), None)
        if option and not origin.tries[transition.action]:
            self._places.count(option, worked)
            self._places.count((origin.context, option), worked)
            if is_new:
                self._here.context = option.family
            if transition not in self._counted:
                self._counted.add(transition)
                self._sorts.count(option.sort, worked)
                self._sorts.count((origin.context, option.sort), worked)
        origin.tries[transition.action] += 1
        known = origin.edges.get(transition.action)
        self._contradictions += bool(known and known is not self._here and not (lost or transition.is_click))
        origin.edges[transition.action] = None if lost else self._here

    def _node(self, log: LevelLog, position: int) -> _ScreenNode:
        grid = self._history.grid(log.level)
        screen = log.screen(position)
        if grid and self._history.click_marks.seen:
            clicks = list(log.transitions[position - 1].clicks_showing) if position else []
            screen = self._calm = wiped(screen, grid, clicks, self._calm if position else screen)
        mask = self._history.bars.mask(log.level)
        screen = np.where(mask, as_grid(log.opening), as_grid(screen)).tobytes()
        if screen not in self._nodes:
            options, features = options_on(screen, self._history.offered, grid, self._chance)
            self._nodes[screen] = _ScreenNode(screen, position, options, not features <= self._features)
            self._features |= features
        return self._nodes[screen]


class Explorer:
    """The fallback by itself, as a player to compare the learner with."""

    def __init__(self, seed: int = 0) -> None:
        self._history = History()
        self._explorer = ScreenExplorer(self._history, seed)
        self._absorbed = 0

    def choose(self, play: Play) -> Action | None:
        self._history.turn_to(1, play.opening)
        for step in play.steps[self._absorbed :]:
            self._history.add(step)
        self._absorbed = len(play.steps)
        if play.latest.state == "NOT_FINISHED":
            return self._explorer.choose()
        return RESET if play.latest.state == "GAME_OVER" and not play.reset_would_restart else None
