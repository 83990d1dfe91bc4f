"""The theory of pieces: finds each by moving it, keeps the goals that fit, and plans where they go."""

from collections import deque
from functools import cached_property, partial

from playproof._language.model import Aimed, Model, picture_of
from playproof._learn.draft import Draft
from playproof._learn.evidence import Evidence, Stay, Trial
from playproof._learn.pieces.goals import Goal, goals_of
from playproof._learn.pieces.layout import Layout, choosing_key, layouts_of
from playproof._learn.pieces.motion import Controls, rival_controls
from playproof._learn.pieces.obstacles import obstacles_of
from playproof._learn.pieces.packing import Packing
from playproof._learn.pieces.text import Choosing, Writer
from playproof._learn.pieces.tracking import trackings
from playproof._learn.pixels import areas, click_within, misdrawn
from playproof._learn.theory import PLANNING, Advice, Candidates, Obstacle, Test, Theory, compiled_tests
from playproof._learn.values import Value
from playproof._record.screens import SIDE
from playproof._record.steps import CLICK_ID, RESET, UNDO_ID, Action, Outcome
from playproof.model import Box, moved, put

type Route = tuple[Action, ...]

_GOALS_TRIED = 6
_ENOUGH_MOVES = 4
_CLICKS_TRIED = 12
_KEY_PRESSES_TRIED = 12


def piece_theories(evidence: Evidence) -> Candidates:
    return {f"pieces {c.lead}": partial(_fitted, evidence, c) for c in rival_controls(evidence)}


def _fitted(evidence: Evidence, controls: Controls) -> Theory | None:
    """A lone piece that fits within one step is a player on a grid, which has a theory of its own."""
    tracked = trackings(evidence, controls)
    key = choosing_key(tracked)
    layouts = layouts_of(tracked, key)
    click = any(
        later.piece and later.choices and later.choices[-1].is_click and later.piece is not earlier.piece
        for tracking in tracked.values()
        for earlier, later in zip(tracking.turns, tracking.turns[1:])
    )
    undo = any(
        trial.action.id == UNDO_ID and tracking.upsets(trial)
        for level, tracking in tracked.items()
        for stay in evidence.on(level)
        for trial in stay.trials
    )
    sizes = (max(s.box[2:]) / it.tracking.pace.stride for it in layouts.values() for s in it.shapes.values())
    return (
        _Pieces(evidence, layouts, Choosing(key, click, undo))
        if key or click or max(sizes, default=0) > 1
        else None
    )


class _Pieces(Theory):
    def __init__(self, evidence: Evidence, layouts: dict[int, Layout], choosing: Choosing) -> None:
        super().__init__(evidence, Writer(evidence, layouts).draft(choosing, obstacles_of(layouts.values())))
        self._layouts, self._choosing = layouts, choosing
        self._reflects = any(layout.reflects for layout in layouts.values())
        self._tracks: dict[Stay, list[Value | None]] = {}
        self._refused: set[tuple[int, Box, int]] = set()

    def seen(self, stay: Stay, position: int) -> Value | None:
        """Places are reckoned from the moves that showed, so any other upset leaves them unknown."""
        if stay.level not in self._layouts:
            return None
        level, tracking = self.level(stay), self._layouts[stay.level].tracking
        track = self._tracks.setdefault(stay, [level.fresh])
        while len(track) <= position:
            trial, state = stay.trials[len(track) - 1], track[-1]
            if trial.is_reset:
                state = level.fresh
            elif state and self._choosing.undo and trial.action.id == UNDO_ID:
                state = self.engine.step(level, state, trial.action)[0]
            elif state is None or (trial.outcome == Outcome.PLAYING and tracking.upsets(trial)):
                state = None
            elif not (shift := tracking.shift(trial)) or not state[0]:
                state = self.engine.step(level, state, trial.action)[0]
            elif tracking.moved(trial):
                places, chosen, *pasts = state
                after = put(places, chosen, tuple(moved(Box(*places[chosen]), *shift)))
                state = after, chosen, *((places, *past) for past in pasts)
            else:
                self._refused.add((stay.level, state[0][state[1]], trial.action.id))
            track.append(state)
        return track[position]

    def misses(self, stay: Stay, position: int, trial: Trial) -> int:
        """Overlaps are left undrawn, which must not make this theory look better than one that draws them."""
        after = self.foreseen(stay, position, trial.action)
        drawn = self.engine.draw(self.level(stay).board, after)[0] if after else -1
        undrawn = misdrawn(picture_of(trial.before), trial.after) & ~drawn
        return super().misses(stay, position, trial) + undrawn.bit_count() // 2

    @cached_property
    def _guesses(self) -> list[Goal]:
        """A level whose pieces are still being found says nothing yet about the goal."""
        return list(goals_of([layout for layout in self._layouts.values() if layout.shapes]))

    def _stated(self, goal: Goal) -> Draft:
        return goal.needs(self._reflects) + Draft(goals=(goal.condition,))

    def guessed_goals(self) -> tuple[Model, list[tuple[Draft, Test]]]:
        needs = sum((goal.needs(self._reflects) for goal in self._guesses), self.mechanics)
        model, tests = compiled_tests(needs, [goal.condition for goal in self._guesses])
        return model, list(zip(map(self._stated, self._guesses), tests))

    @cached_property
    def _goals(self) -> list[Goal]:
        model, stated = self.guessed_goals()
        verdicts = [(board, state, won) for board, state, won in self.verdicts(model) if state[0]]
        return [
            goal
            for goal, (_, test) in zip(self._guesses, stated)
            if all(test(board, state) == won for board, state, won in verdicts)
        ]

    @cached_property
    def draft(self) -> Draft:
        goals = self._goals if self.evidence.has_won else []
        return sum(map(self._stated, goals), self.mechanics)

    def advise(self, effort: int) -> Advice:
        stay = self.evidence.stay
        if not (layout := self._layouts.get(stay.level)):
            return Advice(obstacle="perception")
        if (state := self.seen(stay, len(stay.trials))) is None:
            return Advice((RESET,) if layout.tracking.latest is None else (), "starting afresh", "perception")
        if not layout.tracking.latest and stay.trials and stay.trials[-1].action.id == UNDO_ID:
            return Advice((RESET,), "starting afresh", "perception")
        if route := self._stirring(layout) or self._cycling(layout) or self._picking(layout, state):
            return Advice(route, "finding the pieces")
        obstacle: Obstacle = "rules" if self._goals else "goal"
        for goal in self._goals[:_GOALS_TRIED] if layout.shapes else ():
            reach = [self._routes(state, n) for n in range(len(layout.shapes))]
            distances = [{place: len(route) for place, route in routes.items()} for routes in reach]
            packing = Packing(layout, goal.wanted(layout), distances, goal.form != "touch", effort)
            if route := self._arranging(layout, state, packing.places() or {}):
                return Advice(route, PLANNING, "goal")
            obstacle = "search" if packing.effort < 0 else obstacle
        return Advice(
            self._second_look(layout, state) or self._clicking(layout), "finding the pieces", obstacle
        )

    def _stirring(self, layout: Layout) -> Route:
        """Move whatever is chosen along each axis that it has not yet been seen to take."""
        if not (turn := layout.tracking.latest):
            return ()
        tried, piece = {trial.action.id for trial in turn.trials}, turn.piece
        if piece and piece.shape and piece.shape.is_strip and len(piece.moves) > 1:
            return ()
        headings, keys = layout.tracking.controls.headings, dict[bool, int]()
        place = layout.shapes[piece].box if piece in layout.shapes else Box(SIDE // 2, SIDE // 2, 0, 0)
        inwards = (SIDE - 2 * place.x - place.width, SIDE - 2 * place.y - place.height)
        for key in sorted(headings, key=lambda k: -headings[k][0] * inwards[0] - headings[k][1] * inwards[1]):
            vertical = headings[key][0] == 0
            if key not in tried and not (piece and piece.has_gone(vertical)):
                keys.setdefault(vertical, key)
        # Once its turn is known to have come round, a piece needs no second look.
        return () if layout.has_cycled and not piece else tuple(map(Action, keys.values()))

    def _cycling(self, layout: Layout) -> Route:
        """Press the choosing key until the first piece has its turn again. Before it is known, try each."""
        used = [trial.action.id for trial in self.evidence.stay.trials]
        if key := self._choosing.key:
            return (Action(key),) * (not layout.has_cycled and used.count(key) < _KEY_PRESSES_TRIED)
        known = {*layout.tracking.controls.headings, *used, CLICK_ID, UNDO_ID, RESET.id}
        return tuple(Action(key) for key in self.evidence.offered if key not in known)[:1]

    def _picking(self, layout: Layout, state: Value) -> Route:
        """Once in a game, see whether a click chooses a piece as the key does."""
        crowded = (
            stay for n, it in self._layouts.items() if len(it.shapes) > 1 for stay in self.evidence.on(n)
        )
        if any(trial.is_click for stay in crowded for trial in stay.trials) or len(layout.shapes) < 2:
            return ()
        other = (state[1] + 1) % len(layout.shapes)
        click = self._click_on(layout, state, other) if self._choosing.key else ()
        return click and click + next(filter(None, self._routes(state, other).values()), ())

    def _second_look(self, layout: Layout, state: Value) -> Route:
        """A piece that has hardly moved may have been partly hidden, or taken with a neighbour."""
        for number, piece in enumerate(layout.shapes):
            if len(piece.moves) < _ENOUGH_MOVES and layout.tracking.latest:
                routes = [
                    route for route in self._routes(state, number).values() if len(route) <= _ENOUGH_MOVES
                ]
                route = max(routes, key=lambda route: (len(route), len(set(route))))
                if route:
                    return self._choice(layout, state, number) + route
        return ()

    def _clicking(self, layout: Layout) -> Route:
        """Click something that has not moved, in case it is a piece. Those coloured like one come first."""
        if CLICK_ID not in self.evidence.offered or not layout.tracking.latest:
            return ()
        clicked = {trial.action for trial in self.evidence.stay.trials if trial.is_click}
        calm = {
            n
            for it in self._layouts.values()
            for look in it.calm_looks.values()
            for n in look.ravel().tolist()
        }
        things = areas((layout.backdrop != layout.ground) & (layout.tracking.opening >= 0), corners=True)
        clicks = [
            click_within(box, own) for box, own in things if 1 < min(box[2:]) <= max(box[2:]) < SIDE - 8
        ]
        clicks.sort(key=lambda click: layout.backdrop[click.y, click.x] not in calm)
        return tuple(click for click in clicks if click not in clicked)[: len(clicked) < _CLICKS_TRIED]

    def _routes(self, state: Value, piece: int) -> dict[Box, Route]:
        """The shortest way for one piece to each place, the nearest first."""
        stay = self.evidence.stay
        board, keys = self.level(stay).board, self._layouts[stay.level].tracking.controls.headings
        routes: dict[Box, Route] = {Box(*state[0][piece]): ()}
        queue = deque[Value]([put(state, 1, piece)])
        while queue:
            current = queue.popleft()
            origin = current[0][piece]
            for key in keys:
                after: Value = self.engine.apply(board, current, Aimed(key))
                if after[0][piece] not in routes and (stay.level, origin, key) not in self._refused:
                    routes[Box(*after[0][piece])] = (*routes[origin], Action(key))
                    queue.append(after)
        return routes

    def _arranging(self, layout: Layout, state: Value, places: dict[int, Box]) -> Route:
        level, count = self.level(self.evidence.stay), len(layout.shapes)
        actions: Route = ()
        for piece in sorted(places, key=lambda n: (n - state[1]) % count):
            if state[0][piece] != places[piece]:
                choice = self._choice(layout, state, piece)
                route = self._routes(state, piece).get(places[piece])
                if route is None:
                    return ()
                actions += choice + route
                state = self.engine.run(level, put(state, 1, piece), route)
        return actions

    def _choice(self, layout: Layout, state: Value, piece: int) -> Route:
        places, chosen = state[0], int(state[1])
        if key := self._choosing.key:
            return (Action(key),) * ((piece - chosen) % len(places))
        return self._click_on(layout, state, piece) if piece != chosen else ()

    def _click_on(self, layout: Layout, state: Value, piece: int) -> Route:
        click = click_within(Box(*state[0][piece]), list(layout.shapes.values())[piece].body)
        possible = CLICK_ID in self.evidence.offered and 0 <= min(click[1:]) <= max(click[1:]) < SIDE
        return (click,) * possible
