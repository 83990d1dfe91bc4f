"""The second fallback: roams and never resets, for games whose progress the screen does not show."""

import random

from playproof._learn.exploring.options import options_on
from playproof._learn.history import History
from playproof._learn.rules.scene import Scene
from playproof._learn.seeing.cells import Cells, each, union
from playproof._learn.seeing.roles import ARROWS
from playproof._record.steps import CLICK_ID, Action

_MOMENTUM = 0.5
_WHIM = 0.12
_SLACK = 6
_COMMON = 12
_ACTING = 0.4


class RandomWalk:
    """A player goes from one rare cell to another, whatever the rules say. With no player, it acts
    at random.
    """

    def __init__(self, history: History, seed: int) -> None:
        self._history, self._chance = history, random.Random(f"wander {seed}")
        self._bound_for: tuple[int, Cells] = 0, 0
        self._patience = 0

    def choose(
        self, scene: Scene | None = None, wanted: tuple[int, ...] = (), deadly: tuple[int, ...] = ()
    ) -> Action | None:
        """`wanted` kinds are visited more often than others, and `deadly` ones are kept off."""
        if scene is None or self._chance.random() < _WHIM:
            return self._any_action()
        player, (kind, cell) = union(scene.planes, scene.setting.roles.player), self._bound_for
        # A thing is followed as it moves.
        target = scene.planes[kind] if kind in scene.setting.roles.mobile else cell & scene.tiling.every
        if self._patience <= 0 or not target & ~player:
            has_arrived, self._patience = target & player, 0
            others = [key for key in self._history.offered if key not in (*ARROWS, CLICK_ID)]
            self._bound_for = 0, 0
            if has_arrived and others and self._chance.random() < _ACTING:
                self._bound_for = kind, player
                return Action(others[0])
            self._bound_for = kind, target = self._destination(scene, wanted, deadly)
            self._patience = 2 * scene.tiling.distance(player, target) + _SLACK
        self._patience -= 1
        return self._towards(scene, player, target, deadly) or self._any_action()

    def _destination(
        self, scene: Scene, wanted: tuple[int, ...], deadly: tuple[int, ...]
    ) -> tuple[int, Cells]:
        roles = scene.setting.roles
        kinds = [kind for kind, cells in enumerate(scene.planes) if cells and kind not in roles.player]
        weights = [
            (0.1 if kind in deadly else 3 if kind in wanted else 1)
            * (0.3 if kind in roles.walls else 1)
            * (0.5 if scene.planes[kind].bit_count() > _COMMON else 1)
            for kind in kinds
        ]
        (kind,) = self._chance.choices(kinds, weights)
        return kind, self._chance.choice(list(each(scene.planes[kind])))

    def _towards(self, scene: Scene, player: Cells, target: Cells, deadly: tuple[int, ...]) -> Action | None:
        """Round what is in the way if it can, or else straight at it."""
        roles, tiling = scene.setting.roles, scene.tiling
        steps = {
            key: tiling.shifted(player, *way)
            for key, way in zip(ARROWS, roles.headings)
            if key in self._history.offered
        }
        for through in (~union(scene.planes, (*roles.walls, *deadly)), -1):
            reached, wider = 0, target
            while wider != reached:
                if keys := [key for key, cell in steps.items() if cell & wider & ~player]:
                    return Action(self._chance.choice(keys))
                reached, wider = wider, wider | tiling.beside(wider) & through
            self._patience = min(self._patience, _SLACK + tiling.distance(player, target))
        return None

    def _any_action(self) -> Action | None:
        history, log = self._history, self._history.log
        last = log.transitions[-1] if log.transitions else None
        if last and not last.is_reset and last.before != last.after and self._chance.random() < _MOMENTUM:
            return last.action
        options, _ = options_on(log.now, history.offered, history.grid(log.level), self._chance)
        clicks = sum(option.prior for option in options if option.action.id == CLICK_ID)
        weights = [option.prior * (2 / clicks if option.action.id == CLICK_ID else 1) for option in options]
        return self._chance.choices(options, weights)[0].action if options else None
