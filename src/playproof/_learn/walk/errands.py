"""Steers the explorer where the rules give no plan: to what has not been touched since things changed."""

import heapq
from collections import Counter, defaultdict

import numpy as np

from playproof._learn.evidence import Evidence
from playproof._learn.pixels import inside
from playproof._learn.walk.habits import Habits
from playproof._learn.walk.meetings import Meeting, next_view
from playproof._learn.walk.sight import Sight, View
from playproof._record.screens import as_grid
from playproof._record.steps import CLICK_ID, Action, Outcome
from playproof.model import cell_box, cell_towards

_BARE_FLOOR = 22.0
_DEAREST = 40.0
_NOWHERE = 55.0
_MISHAP = 3.0


class Errands:
    """A world is the screen without the player and whatever moves by itself. Each has its own errands."""

    def __init__(self, evidence: Evidence, sight: Sight, habits: Habits, meetings: list[Meeting]) -> None:
        self._evidence, self._sight, self._habits = evidence, sight, habits
        self._stay = evidence.stay
        self._grid = sight.grids[self._stay.level]
        self._calm = np.array([sight.floor if n in habits.restless else n for n in range(16)], dtype=np.uint8)
        self._canvas = self._calm[as_grid(self._stay.opening)]
        self._views: list[View] = []
        self._worlds: list[int] = []
        self._touched: dict[int, set[int]] = defaultdict(set)
        self._barred: dict[int, set[tuple[int, int]]] = defaultdict(set)
        self._keys_tried: Counter[tuple[int, int]] = Counter()
        self._ends: dict[tuple[int, int], int] = {}
        self._acted_as: dict[int, dict[int, int]] = defaultdict(dict)
        self._mishaps: Counter[tuple[int, int]] = Counter()
        self._futile: Counter[int] = Counter()
        self._fruitful = Counter(m.kind for m in meetings if m.won for _ in range(4))
        self._prices: dict[int, dict[tuple[int, int], float]] = {}
        self._steps = {
            (cell, key): sight.onward(self._stay.level, cell, key)
            for cell in range(self._grid.columns * self._grid.rows)
            for key in sight.headings
        }
        if (start := sight.view(self._stay.level, self._stay.opening).player) >= 0:
            inside(self._canvas, cell_box(self._grid, start))[:] = sight.floor

    def __call__(self, position: int, action: Action, price: float) -> float:
        while len(self._views) <= len(self._stay.trials):
            self._follow(len(self._views))
        view, world = self._views[position], self._worlds[position]
        if view.player < 0:
            return _NOWHERE + price
        if action.id == CLICK_ID:
            return _BARE_FLOOR / 2 + 2 * price
        if action.id not in self._sight.headings:
            return self._price_of_key(view, world, action.id) + price / 2
        if world not in self._prices:
            self._prices[world] = self._survey(view, world)
        return self._prices[world].get((view.player, action.id), _NOWHERE) + price / 16

    def _follow(self, position: int) -> None:
        stay, sight = self._stay, self._sight
        screen = stay.screen(position)
        view = (
            next_view(sight, stay, position, self._views[-1]) if position else sight.view(stay.level, screen)
        )
        canvas = np.where(self._evidence.gauges.mask(stay.level), 0, self._calm[as_grid(screen)])
        if view.player >= 0:
            box = cell_box(self._grid, view.player)
            inside(canvas, box)[:] = inside(self._canvas, box)
        self._canvas = canvas
        self._views.append(view)
        self._worlds.append(world := hash(tuple(np.frombuffer(canvas.tobytes(), dtype=np.uint64).tolist())))
        if position and not stay.trials[position - 1].is_reset:
            self._note(position - 1)
        self._touched[world].add(view.player)
        self._prices.pop(world, None)

    def _note(self, position: int) -> None:
        trial = self._stay.trials[position]
        (player, cells, _), world = self._views[position], self._worlds[position]
        move, end = (player, trial.action.id), self._views[position + 1].player
        self._prices.pop(world, None)
        if trial.outcome == Outcome.LOST and self._evidence.gauges.ran_out(self._stay.level, trial.after):
            return
        if move not in self._steps:
            self._keys_tried[world, trial.action.id] += 1
            return
        if trial.outcome == Outcome.LOST or end in (player, -1):
            self._mishaps[move] += 2 if trial.outcome == Outcome.LOST else 1
            if self._habits.restless.isdisjoint(cells):
                self._barred[world].add(move)
        else:
            self._ends[move] = end
            self._bend(player, trial.action.id, end)
        ahead = self._steps[move]
        if ahead >= 0 and (ahead not in self._touched[world] or cells[ahead] in self._habits.restless):
            self._touched[world].add(ahead)
            vanished = cells[ahead] in self._habits.becomes
            fruitful = trial.outcome == Outcome.PLAYING and (vanished or world != self._worlds[position + 1])
            (self._fruitful if fruitful else self._futile)[cells[ahead]] += 1

    def _bend(self, cell: int, key: int, end: int) -> None:
        """A key may act as another in places. Presume that it acts as it did at the nearest cell tried."""
        level, columns = self._stay.level, self._grid.columns
        acted_as = next((n for n in self._sight.headings if self._sight.onward(level, cell, n) == end), None)
        if acted_as is None:
            return
        tried = self._acted_as[key]
        tried[cell] = acted_as
        if set(tried.values()) != {key}:
            cells, known = np.arange(columns * self._grid.rows)[:, None], np.array([*reversed(tried)])
            distances = abs(cells % columns - known % columns) + abs(cells // columns - known // columns)
            for other, nearest in enumerate(known[distances.argmin(axis=1)].tolist()):
                self._steps[other, key] = self._sight.onward(level, other, tried[nearest])

    def _price_of_key(self, view: View, world: int, key: int) -> float:
        """A key that is not an arrow is worth a try in each world, and more so next to something."""
        around = [
            view.cells[n] for arrow in self._sight.headings if (n := self._steps[view.player, arrow]) >= 0
        ]
        beside_something = any(kind != self._sight.floor and view.cells.count(kind) < 12 for kind in around)
        tries = self._keys_tried[world, key]
        return min(4.0 + (2 if beside_something else 10) * tries, _DEAREST)

    def _survey(self, view: View, world: int) -> dict[tuple[int, int], float]:
        """For each cell and arrow, the moves from there to the cheapest errand, plus that errand's price."""
        cells = list(view.cells)
        cells[view.player] = self._sight.floor
        worth = self._errand_prices(cells, self._touched[world])
        tolls = {kind: self._toll(kind) for kind in worth}
        prices: dict[tuple[int, int], float] = {}
        arrivals: dict[int, list[tuple[tuple[int, int], float]]] = defaultdict(list)
        for move, ahead in self._steps.items():
            if ahead < 0 or move in self._barred[world] or not self._can_cross(cells, move):
                continue
            mishaps = _MISHAP * self._mishaps.get(move, 0) ** 2
            if ahead not in self._touched[world] or cells[ahead] in self._habits.restless:
                prices[move] = worth[cells[ahead]] + mishaps
            arrivals[self._ends.get(move, ahead)].append((move, 1 + tolls[cells[ahead]] + mishaps))
        queue = [(price, cell) for (cell, _), price in prices.items()]
        heapq.heapify(queue)
        done = set()
        while queue:
            price, cell = heapq.heappop(queue)
            if cell not in done:
                done.add(cell)
                for move, cost in arrivals[cell]:
                    if price + cost < prices.get(move, float("inf")):
                        prices[move] = price + cost
                        heapq.heappush(queue, (price + cost, move[0]))
        return prices

    def _can_cross(self, cells: list[int], move: tuple[int, int]) -> bool:
        if self._sight.stride == 1 or move in self._ends:
            return True
        passage = cells[cell_towards(self._grid, move[0], *self._sight.headings[move[1]])]
        return passage in self._habits.passages or (cells.count(passage) < 12 and not self._mishaps[move])

    def _errand_prices(self, cells: list[int], touched: set[int]) -> dict[int, float]:
        """Touching a kind is cheap while it is new, rare, or has changed things before."""
        counts, done = Counter(cells), Counter(cells[cell] for cell in touched if cell >= 0)
        prices = {}
        for kind, count in counts.items():
            futility = (self._futile[kind] + (kind in self._habits.met)) / (1 + self._fruitful[kind])
            price = min(count, 30) / 4 + 3 * futility + 6 * done[kind] * (not self._fruitful[kind])
            dull = (
                kind in self._habits.met and kind not in self._habits.open and kind not in self._habits.pushed
            )
            price += _DEAREST * (kind in self._habits.deadly) + 8 * dull
            prices[kind] = min(price, _DEAREST + 10 * dull) if kind != self._sight.floor else _BARE_FLOOR
        return prices

    def _toll(self, kind: int) -> float:
        """What it costs to count on getting through a kind."""
        habits = self._habits
        if kind in habits.deadly:
            return 8 if kind in habits.restless or habits.deadly[kind] else 60
        if kind in habits.open:
            return 0
        return 2 if kind not in habits.met or kind in habits.pushed or kind in habits.restless else 60
