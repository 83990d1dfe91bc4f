"""Lends the explorer what a theory knows, even one that is too wrong to plan with."""

from collections import Counter
from collections.abc import Hashable
from functools import cache

from playproof._learn.acting.estimates import shortfall
from playproof._learn.rules.scene import Scene
from playproof._learn.rules.theory import LearnedTheory
from playproof._learn.seeing.cells import Planes, union
from playproof._record.steps import Action

_PER_ACTION, _DEAREST, _NEVER = 1.5, 40.0, 1e9
_STEP, _PER_BUMP, _FATAL = 2.0, 3.0, 15.0


class TheoryGuide:
    """Prices positions of the level being played, and the keys from them, in actions."""

    def __init__(self, theory: LearnedTheory) -> None:
        self.theory, self._log = theory, theory.history.log
        self._bumps, self._counted = Counter[Hashable](), Counter[object]()
        self._far: dict[Planes, float] = {}
        self._after = cache(self._after_key)
        self._least = float("inf")

    def catch_up(self) -> None:
        for log in self.theory.history.logs:
            for one in self.theory.follow(log)[self._counted[log] :]:
                self._counted[log] += 1
                if one.after.heading:
                    ahead = _ahead(one.after)
                    self._bumps[ahead] = (
                        self._bumps[ahead] + 1 if one.after.planes == one.before.planes else 0
                    )
                if log is self._log:
                    self._least = min(self._least, self._distance(one.after))

    def of_position(self, position: int) -> float:
        return max(min(self._distance(self._scene(position)) - self._least, _DEAREST), 0)

    def of_action(self, position: int, action: Action) -> float:
        if not self.theory.words.roles.heading(action.id):
            return _STEP
        ahead, change = self._after(position, action)
        return _STEP + change + (min(_PER_BUMP * self._bumps[ahead], _DEAREST) if ahead else 0)

    def _after_key(self, position: int, action: Action) -> tuple[Hashable, float]:
        scene = self._scene(position)
        after = self.theory.rulebook.changed(scene, action)
        if after.planes == scene.planes:
            return _ahead(after), 0
        change = max(min(self._distance(after) - self._distance(scene), _STEP), -_STEP)
        return None, _FATAL if self.theory.rulebook.loses(after) else change

    def _scene(self, position: int) -> Scene:
        theory = self.theory
        return theory.follow(self._log)[position - 1].after if position else theory.opening(self._log.level)

    def _distance(self, scene: Scene) -> float:
        if scene.planes not in self._far:
            goals, stride = self.theory.goals, scene.setting.roles.stride
            is_gone = scene.setting.roles.player and not union(scene.planes, scene.setting.roles.player)
            far = _PER_ACTION * shortfall(goals[0], scene) / stride if goals else 0
            self._far[scene.planes] = _NEVER if goals and is_gone else far
        return self._far[scene.planes]


def _ahead(scene: Scene) -> Hashable:
    """The kinds that lay in the player's way when the step began."""
    player = union(scene.before, scene.setting.roles.player)
    cells = scene.tiling.shifted(player, *scene.heading or (0, 0)) & ~player
    return bool(player), *(kind for kind, own in enumerate(scene.before) if own & cells)
