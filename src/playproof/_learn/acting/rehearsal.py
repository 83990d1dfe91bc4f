"""Tests the rules before a level is won, since a short win shows too little of them."""

import random
from collections import Counter

from playproof._learn.acting.routes import Routes
from playproof._learn.rules.scene import Scene
from playproof._record.screens import SIDE
from playproof._record.steps import CLICK_ID, RESET, Action, Outcome

_AT_FIRST, _EACH_LEVEL, _EACH_SURPRISE = 30, 18, 15
_MOST_A_LEVEL, _MOST_A_GAME = 70, 320
_BURST = 6
_RESETTING = 0.35
_BLIND = 0.35
_EXPERIMENTING = 0.6


class Rehearsal:
    """It earns actions to spend on each level and each surprise, so rules that hold up are soon
    left alone.
    """

    def __init__(self, seed: int) -> None:
        self._chance = random.Random(f"rehearse {seed}")
        self._credit, self._spent = float(_AT_FIRST), Counter[int]()
        self._level = 0

    def surprised(self) -> None:
        self._credit += _EACH_SURPRISE

    def may_spend(self, level: int) -> bool:
        return self._spent[level] < _MOST_A_LEVEL and self._spent.total() < _MOST_A_GAME

    def wants_experiment(self, level: int) -> bool:
        wants = self._credit > 0 and self.may_spend(level) and self._chance.random() < _EXPERIMENTING
        self._credit -= wants * _BURST / 2
        return wants

    def spend(self, level: int, actions: tuple[Action, ...]) -> tuple[Action, ...]:
        self._spent[level] += len(actions)
        return actions

    def burst(
        self, routes: Routes, now: Scene, plan: tuple[Action, ...], *, is_settled: bool
    ) -> tuple[Action, ...]:
        """Part of the plan, and then a few actions at random. Rules that are `is_settled` earn
        nothing new.
        """
        theory, level, chance = routes.theory, now.setting.level, self._chance
        if level > self._level:
            self._level = level
            self._credit = 0 if is_settled and level > 1 else self._credit + _EACH_LEVEL * (level > 1)
        if self._credit <= 0 or not self.may_spend(level) or (is_settled and self._spent.total() > _AT_FIRST):
            return ()
        actions = list(plan[: chance.randrange(len(plan))] if RESET not in plan and not is_settled else ())
        for action in actions:
            now = routes.step(now, action)
        for _ in range(_BURST):
            steps = [(action, routes.step(now, action)) for action in self._choices(routes, now)]
            steps = [(action, after) for action, after in steps if theory.outcome(after) != Outcome.WON]
            changing = [(action, after) for action, after in steps if after.planes != now.planes]
            if not steps or (routes.is_lost(now) and actions):
                break
            action, now = chance.choice(steps if chance.random() < _BLIND else changing or steps)
            actions.append(action)
        self._credit -= _BURST
        resets = bool(actions) and not is_settled and not routes.is_lost(now) and chance.random() < _RESETTING
        return self.spend(level, (*actions, *[RESET] * resets))

    def _choices(self, routes: Routes, now: Scene) -> list[Action]:
        """Clicks land anywhere in their cell, and now and then anywhere at all."""
        chance, clicks = self._chance, routes.clicks(now)
        inset = (now.tiling.side - 1) // 2
        chosen = [
            Action(CLICK_ID, *(at + chance.randint(-inset, inset) for at in click[1:]))
            for click in chance.sample(clicks, min(len(clicks), 8))
        ]
        anywhere = [Action(CLICK_ID, chance.randrange(SIDE), chance.randrange(SIDE))] * bool(clicks)
        return [*routes.keys, *routes.own_clicks, *chosen, *anywhere]
