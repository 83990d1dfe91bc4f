"""The theory of a player on a grid: tracks what is covered, keeps the goals that fit, and plans."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property, partial

from playproof._language.model import Aimed, Model, picture_of
from playproof._learn.draft import Draft
from playproof._learn.evidence import Evidence, Stay
from playproof._learn.explorer import Guide
from playproof._learn.theory import PLANNING, Advice, Candidates, Obstacle, Test, Theory, compiled_tests
from playproof._learn.values import Value
from playproof._learn.walk.errands import Errands
from playproof._learn.walk.estimates import estimator
from playproof._learn.walk.experiments import Doors, Experiments, Route
from playproof._learn.walk.findings import Findings, findings_of
from playproof._learn.walk.fuses import fuse_rules
from playproof._learn.walk.goals import Atom, Goal, atoms_of, conjunctions, fitting, stated
from playproof._learn.walk.habits import Habits
from playproof._learn.walk.looks import grid_draft
from playproof._learn.walk.menagerie import creature_rules
from playproof._learn.walk.outings import outings_from
from playproof._learn.walk.rules import Rules, portals_draft
from playproof._learn.walk.sight import Sight, player_colours, sight_of
from playproof._learn.walk.tallies import tally_draft, tally_of
from playproof._learn.walk.turning import turning_draft
from playproof._learn.wanderer import Outing
from playproof._plan import Found, Limits, OutOfBudget, Result
from playproof._plan.search import best_first
from playproof._record.steps import RESET, Action, Outcome
from playproof.model import cell_box, facing

_GOALS_TRIED = 4


def walk_theories(evidence: Evidence) -> Candidates:
    return {f"player {colour}": partial(_fitted, evidence, colour) for colour in player_colours(evidence)}


def _fitted(evidence: Evidence, colour: int) -> Theory | None:
    sight = sight_of(evidence, colour)
    if not (sight and sight.headings):
        return None
    found = findings_of(evidence, sight)
    plain = _Walking(found)
    if evidence.has_won and not plain.draft.goals and (tally := tally_of(found.meetings, found.sight)):
        counting = _Walking(replace(found, tally=tally))
        return counting if counting.draft.goals else plain
    return plain


class _Walking(Theory):
    def __init__(self, found: Findings) -> None:
        self._found, self._meetings = found, found.meetings
        evidence = found.evidence
        sight = self._sight = found.sight
        habits = self._habits = found.habits
        before, after = creature_rules(found.species)
        burning, blast = fuse_rules(found.fuse, sight.floor) if found.fuse else (Draft(), Draft())
        if found.tally:
            before += tally_draft(found.tally, found.cells)
        draft = grid_draft(found) + burning + Rules(found).draft(before) + blast + after
        if found.turning:
            draft += turning_draft(found.turning, bool(habits.pushed))
        if habits.portals:
            draft += portals_draft(_exits(evidence, sight, habits, level) for level in evidence.levels)
        super().__init__(evidence, draft)
        self._fields = list(self.engine.program.state.fields)
        self._tracks: dict[Stay, list[Value]] = {}
        self._lessons: dict[Stay, dict[tuple[Value, int], Value]] = {}

    def seen(self, stay: Stay, position: int) -> Value | None:
        if stay.level not in self._sight.grids:
            return None
        level = self.level(stay)
        track, lessons = self._tracks.setdefault(stay, [level.fresh]), self._lessons.setdefault(stay, {})
        while len(track) <= position:
            trial, before = stay.trials[len(track) - 1], track[-1]
            expected = self.engine.step(level, before, trial.action)[0]
            track.append(after := self._corrected(stay, len(track), before, expected))
            if trial.outcome == Outcome.LOST and not self.evidence.gauges.ran_out(stay.level, trial.after):
                lessons[before, trial.action.id] = None
            elif after != expected or (before, trial.action.id) in lessons:
                lessons[before, trial.action.id] = after
        return track[position]

    def _corrected(self, stay: Stay, position: int, before: Value, expected: Value) -> Value:
        """The expected state, put right where the screen shows otherwise. What is covered is remembered."""
        player, shown, _ = self._sight.view(stay.level, stay.screen(position))
        state, pushed = dict(zip(self._fields, expected)), self._habits.pushed
        playing = stay.trials[position - 1].outcome == Outcome.PLAYING
        if player < 0 and state["player"] == before[0] and shown[before[0]] not in self._habits.hides:
            player = self._sight.onward(stay.level, before[0], stay.trials[position - 1].action.id)
        if player < 0:
            # A player that is out of sight cannot be on bare floor.
            player = before[0] if playing and shown[state["player"]] == self._sight.floor else state["player"]
        state["player"] = player
        covered = (
            [cell for cell, kind in enumerate(shown) if kind in pushed and cell != player] if pushed else []
        )
        if pushed:
            state["things"] = tuple((cell, shown[cell]) for cell in covered)
        if self._found.creatures:
            state["creatures"] = self._creatures(stay, position, state["creatures"])
            covered += [creature[0] for creature in state["creatures"]]
        if "cells" in state:
            cells = list(shown)
            for cell in (player, *covered):
                cells[cell] = state["cells"][cell]
            state["cells"] = tuple(cells)
        if playing and "dead" in state:
            state["dead"] = False
        return tuple(state.values())

    def _creatures(self, stay: Stay, position: int, expected: Value) -> Value:
        """A creature in an unexpected place is taken for the nearest of its kind that went missing."""
        shown, kinds = self._sight.view(stay.level, stay.screen(position)).cells, self._found.creatures
        places = {creature[0] for creature in expected}
        strays = [cell for cell, kind in enumerate(shown) if kind in kinds and cell not in places]
        missing = [each for each in expected if shown[each[0]] == self._sight.floor]
        if not strays and not missing:
            return expected
        grid, screen = self._sight.grids[stay.level], picture_of(stay.screen(position))
        kept = [creature for creature in expected if creature not in missing]
        for cell in strays:
            like = [creature for creature in missing if creature[1] == shown[cell]]
            _, _, *way, intent = min(like, key=lambda each: abs(each[0] - cell), default=(0, 0, 0, 0, ()))
            looks = facing(screen, cell_box(grid, cell))
            kept.append((cell, shown[cell], *(looks if any(looks) else way), intent))
        return tuple(kept)

    @cached_property
    def _tests(self) -> tuple[Model, dict[Atom, Test], list[Goal]]:
        """The model that reads boards for the tests, each atom's test, and the goals that fit."""
        counts = Counter(k for n, s in self.evidence.openings.items() for k in self._sight.view(n, s).cells)
        kinds = [
            kind
            for kind, _ in reversed(counts.most_common())
            if kind != self._sight.floor or kind in self._habits.becomes
        ]
        atoms = atoms_of(kinds, self._found)
        needs = sum((atom.needs for atom in atoms), self.mechanics)
        model, compiled = compiled_tests(needs, [atom.condition(self._found) for atom in atoms])
        tests = dict(zip(atoms, compiled))
        truths = [
            ({a for a in atoms if tests[a](board, state)}, won) for board, state, won in self.verdicts(model)
        ]
        wins = [true for true, won in truths if won]
        goals = fitting(atoms, wins, {frozenset(true) for true, won in truths if not won})
        return model, tests, goals

    def guessed_goals(self) -> tuple[Model, list[tuple[Draft, Test]]]:
        model, tests, _ = self._tests
        return model, [
            (stated(goal, self._found), partial(_holds, [tests[atom] for atom in goal]))
            for goal in conjunctions(list(tests))
        ]

    @cached_property
    def draft(self) -> Draft:
        goals = self._tests[2] if self.evidence.has_won else []
        return sum((stated(goal, self._found) for goal in goals), self.mechanics)

    @cached_property
    def _errands(self) -> Errands:
        return Errands(self.evidence, self._sight, self._habits, self._meetings)

    def guide(self) -> Guide | None:
        return self._errands if self.evidence.stay.level in self._sight.grids else None

    def keeps_to_route(self, foreseen: Value, seen: Value) -> bool:
        """Where cells keep changing for no known reason, it is enough that the player arrived."""
        return bool(self.cost and self._habits.restless and foreseen[0] == seen[0])

    def outings(self) -> dict[Hashable, Outing]:
        stay = self.evidence.stay
        now = self.seen(stay, len(stay.trials))
        if now is None or now[0] < 0:
            return {}
        return outings_from(now[0], stay, self._sight, self._habits)

    def advise(self, effort: int) -> Advice:
        stay = self.evidence.stay
        if self.seen(stay, len(stay.trials)) is None:
            return Advice(obstacle="perception")
        if self.evidence.has_won and (advice := self._to_goal(effort)).actions:
            return advice
        if actions := self._experiment(effort // 16):
            return Advice(actions, "touching something new")
        return advice if self.evidence.has_won else self._to_goal(effort // 8)

    def _to_goal(self, effort: int) -> Advice:
        stay = self.evidence.stay
        model, tests, goals = self._tests
        board, now = self.level(stay, model).board, self.seen(stay, len(stay.trials))
        obstacle: Obstacle = "rules" if goals and self.evidence.has_won else "goal"
        tried, restart = goals[:_GOALS_TRIED], self.level(stay).fresh
        for goal in tried:
            estimate = estimator(
                goal, self._sight, self._habits, stay.level, self._fields, self._terrain(now)
            )
            for start, prefix in [(now, ())] + [(restart, (RESET,))] * (not stay.is_fresh):
                reached = partial(_holds, [tests[atom] for atom in goal], board)
                result = self._search(start, reached, estimate, effort // len(tried))
                if isinstance(result, Found) and result.actions:
                    return Advice((*prefix, *result.actions), PLANNING, "goal")
                obstacle = "search" if isinstance(result, OutOfBudget) else obstacle
        return Advice(obstacle=obstacle)

    def _experiment(self, effort: int) -> Route:
        track = self._tracks[self.evidence.stay]
        way_through = partial(self._way_through, effort=effort)
        tests = Experiments(self._found, self._terrain(track[-1]), [state[0] for state in track], way_through)
        refuted = not self._tests[2] and len(self._habits.open) > 1
        return tests.into_new_kind() or (tests.over_edge() if refuted else ()) or tests.with_action_key()

    def _way_through(self, doors: Doors, effort: int) -> Route:
        """The way to the nearest of some cells, and then the key to press there."""
        stay = self.evidence.stay
        now, last = self.seen(stay, len(stay.trials)), list[Action]()

        def at_door(state: Value) -> bool:
            last[:] = [Action(doors[state[0]])] if state[0] in doors else []
            return bool(last)

        result = self._search(now, at_door, lambda state: 0, effort) if doors else None
        return (*result.actions, *last) if isinstance(result, Found) else ()

    def _terrain(self, state: Value) -> tuple[int, ...]:
        board: Value = self.level(self.evidence.stay).board
        cells: tuple[int, ...] = state[self._fields.index("cells")] if "cells" in self._fields else board[1]
        return cells

    def _search(
        self, start: Value, goal: Callable[[Value], bool], estimate: Callable[[Value], float], effort: int
    ) -> Result:
        """Where the record has shown the rules wrong about a state, the record is believed."""
        stay, engine = self.evidence.stay, self.engine
        board, lessons = self.level(stay).board, self._lessons[stay]
        keys = [*self._sight.headings, *self._found.keys]
        moves = [(Action(key), Aimed(key)) for key in keys]

        def successors(state: Value) -> list[tuple[Action, Value]]:
            found = []
            for action, move in moves:
                after = lessons.get((state, move.id), ()) if lessons else ()
                after = engine.apply(board, state, move) if after == () else after
                if after is not None and not engine.loses(board, after):
                    found.append((action, after))
            return found

        return best_first(start, successors, goal, estimate, Limits(effort))


def _holds(tests: list[Test], board: Value, state: Value) -> bool:
    return all(test(board, state) for test in tests)


def _exits(evidence: Evidence, sight: Sight, habits: Habits, level: int) -> dict[int, int]:
    """Where each portal was seen to lead. The rest are presumed to lead back, or to their only twin."""
    seen = habits.exits.get(level, {})
    cells = sight.view(level, evidence.openings[level]).cells if level in evidence.openings else ()
    exits = {end: origin for origin, end in seen.items() if cells[end] == cells[origin]} | seen
    for kind in habits.portals:
        if (
            len(rest := [cell for cell, shown in enumerate(cells) if shown == kind and cell not in exits])
            == 2
        ):
            exits |= dict(zip(rest, reversed(rest)))
    return exits
