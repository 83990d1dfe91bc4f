"""Searches a theory's scenes for a way to a goal."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from playproof._learn.acting.estimates import estimate
from playproof._learn.rules.checks import Quota
from playproof._learn.rules.registers import Tally
from playproof._learn.rules.rulebook import registers_in, wrappings
from playproof._learn.rules.scene import Scene
from playproof._learn.rules.terms import Clicked, Guard, parts_of, where
from playproof._learn.rules.theory import LearnedTheory
from playproof._learn.seeing.cells import Planes, each, union
from playproof._plan import Found, Limits, Order, OutOfBudget, Result, Search, Space
from playproof._record.steps import CLICK_ID, KEY_IDS, UNDO_ID, Action, Outcome

_MOST_CLICKS = 150
_LARGEST_COUNT = 12


class Routes:
    """On the level being played. Where the rules are known to be wrong, it goes by what happened."""

    def __init__(self, theory: LearnedTheory, aims: Sequence[Guard] = ()) -> None:
        self.theory, self._log = theory, theory.history.log
        everything = theory.rulebook.essence, tuple(theory.goals[:1]), tuple(aims)
        self._registers = registers_in(everything)
        budgets = {part.tally for part in parts_of(theory.rulebook.losses) if isinstance(part, Quota)}
        unbudgeted = theory.rulebook.essence[:-1], everything[1:]
        wraps = wrappings(unbudgeted, self._log.level) | wrappings(everything, self._log.level)
        needed = [one for one in self._registers if one not in budgets or one in registers_in(unbudgeted)]
        self._compared = [
            (one.key, *wraps.get(one, (_LARGEST_COUNT if isinstance(one, Tally) else 1 << 4096, 1)))
            for one in needed
        ]
        wrong = [one for one in theory.follow(self._log) if not theory.foresaw(one)]
        self._seen: dict[tuple[Planes, Action], Planes] = {
            (one.before.planes, one.step.action): one.after.planes for one in wrong if not one.is_right
        }
        self._fatal = {
            (one.before.planes, one.step.action)
            for one in wrong
            if one.step.outcome == Outcome.LOST and not one.step.ran_out
        }

    @cached_property
    def keys(self) -> list[Action]:
        return [Action(key) for key in KEY_IDS if key in self.theory.history.offered and key != UNDO_ID]

    @cached_property
    def own_clicks(self) -> list[Action]:
        setting = self.theory.parse[self._log.level]
        return [click for rule in self.theory.rulebook.rules for click in rule.effect.clicks(setting)]

    def clicks(self, scene: Scene) -> list[Action]:
        """On a large grid, only those on or beside something."""
        if CLICK_ID not in self.theory.history.offered:
            return []
        cells = scene.tiling.every
        if cells.bit_length() > _MOST_CLICKS:
            cells &= ~scene.planes[scene.setting.floor] | union(scene.planes, scene.setting.roles.mobile)
            cells |= scene.tiling.beside(cells) | scene.tiling.every & ~cells & -(~cells)
        return [self._click_on[cell.bit_length() - 1] for cell in each(cells)]

    def step(self, scene: Scene, action: Action) -> Scene:
        after = self.theory.rulebook.changed(scene, action)
        if self._seen:
            after.planes = self._seen.get((scene.planes, action), after.planes)
        if self._registers:
            after.memory = {register.key: register.after(after) for register in self._registers}
        return after

    def is_lost(self, scene: Scene) -> bool:
        return self.theory.rulebook.loses(scene) or self._was_fatal(scene)

    def _was_fatal(self, scene: Scene) -> bool:
        return bool(self._fatal) and (scene.before, scene.action) in self._fatal

    def space(
        self,
        start: Scene,
        goal: Callable[[Scene], bool],
        estimate: Callable[[Scene], float] | None = None,
        *,
        curious: bool = False,
    ) -> Space[Scene]:
        """A `curious` search also tries, at the start, the clicks that no rule speaks of."""
        won = self.theory.goals[0] if self.theory.goals else None

        def successors(scene: Scene) -> Iterator[tuple[Action, Scene]]:
            if scene is start or not (self.is_lost(scene) or (won and where(won, scene))):
                clicks = self.clicks(scene) if self._clicks_matter or (curious and scene is start) else []
                for action in (*self.keys, *self.own_clicks, *clicks):
                    yield action, self.step(scene, action)

        def key(scene: Scene) -> object:
            memory = scene.memory
            values = [
                n if (n := memory[name]) < cap else cap + (n - cap) % period
                for name, cap, period in self._compared
            ]
            return scene.planes, *values, scene is not start and self.is_lost(scene)

        return Space(start, successors, goal, key=key, estimate=estimate)

    def reaches(self, scene: Scene, actions: Sequence[Action], goal: Guard) -> bool:
        for action in actions[:-1]:
            if self.is_lost(scene := self.step(scene, action)):
                return False
        end = self.step(scene, actions[-1])
        return bool(where(goal, end)) and not self._was_fatal(end)

    def to(self, start: Scene, goal: Guard, effort: int) -> Result:
        """Breadth-first for a short way, and then by the goal's own measure of how far off it is."""

        def reached(scene: Scene) -> bool:
            is_lost = self._was_fatal if is_win else self.is_lost
            return scene is not start and bool(where(goal, scene)) and not is_lost(scene)

        is_win = goal in self.theory.goals
        result: Result = OutOfBudget()
        far = estimate(goal, self.theory.rulebook, start)
        guided = replace(self.space(start, reached, lambda scene: 3 * far(scene)), atoms=_whereabouts)
        turns: list[tuple[Space[Scene], Order, float]] = [(guided, "best", 0.5), (guided, "novelty", 0.5)]
        if not self._clicks_matter:
            turns.insert(0, (self.space(start, reached), "breadth", 0.06))
        for space, order, share in turns:
            if not isinstance(result := Search(space, order).run(Limits(int(effort * share))), OutOfBudget):
                break
        return Found(result.actions) if isinstance(result, Found) else result

    @cached_property
    def _clicks_matter(self) -> bool:
        return Clicked() in parts_of((self.theory.rulebook.essence[:-1], self._registers))

    @cached_property
    def _click_on(self) -> list[Action]:
        tiling = self.theory.parse[self._log.level].tiling
        return [tiling.click(cell) for cell in each(tiling.every)]


class DaringRoutes(Routes):
    """For when the rules allow no way. It shuns only the moves that were seen to lose from the same cell."""

    def is_lost(self, scene: Scene) -> bool:
        return _move(scene) in self._deaths

    _was_fatal = is_lost

    @cached_property
    def _deaths(self) -> set[Hashable]:
        lost = (one for one in self.theory.follow(self._log) if one.step.outcome == Outcome.LOST)
        return {_move(one.after) for one in lost if not one.step.ran_out}


def _move(scene: Scene) -> Hashable:
    return union(scene.before, scene.setting.roles.player), scene.action


def _whereabouts(scene: Scene) -> Iterator[Hashable]:
    yield from enumerate(scene.planes[kind] for kind in scene.setting.roles.mobile)
    yield from [scene.planes] * (not scene.setting.roles.mobile)
