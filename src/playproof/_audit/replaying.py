"""Plays on a fresh game with nothing changed or copied. Whatever an audit reports was seen this way."""

import time
from dataclasses import dataclass
from math import inf

from playproof._audit.entering import Entrance, act, enter
from playproof._audit.findings import EngineFault, Route
from playproof._audit.hosts import Hosts
from playproof._audit.sandbox import GameFault, pack
from playproof._record.screens import Screen
from playproof._record.steps import RESET, Outcome, Step


@dataclass(frozen=True)
class Replay:
    """`screens` are the level's opening and what each action led to. `outcomes` go with them."""

    actions: Route
    screens: tuple[Screen, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    fault: EngineFault | None = None

    @property
    def wins(self) -> bool:
        return Outcome.WON in self.outcomes

    def first_difference(self, other: "Replay", skipped: int = 0) -> int | None:
        """After how many actions the two part, leaving out our first `skipped`."""
        pairs = zip(zip(self.screens[skipped:], self.outcomes[skipped:]), zip(other.screens, other.outcomes))
        return next((count for count, (ours, theirs) in enumerate(pairs) if ours != theirs), None)


def replay(
    hosts: Hosts, entry: Entrance, route: Route, seconds: float = inf, *, second: bool = False
) -> Replay:
    """It stops at a win, a fault, a loss that no RESET follows, or after `seconds` of CPU."""
    try:
        return hosts.call(_played, entry, route, seconds, second=second)
    except GameFault as error:  # It took the process down, so play again up to there.
        if not (actions := error.fault.actions) or len(actions) > len(route):
            return Replay((), fault=error.fault)
        before = replay(hosts, entry, actions[:-1], second=second)
        return Replay(actions, before.screens, before.outcomes, error.fault)


def _played(entry: Entrance, route: Route, seconds: float) -> Replay:
    game, approach = enter(entry)
    before, deadline, packed = approach[-1], time.process_time() + seconds, b""
    screens, outcomes = [before.screen], [Outcome.PLAYING]
    for action in route:
        is_over = outcomes[-1] == Outcome.WON or (outcomes[-1] == Outcome.LOST and action != RESET)
        if is_over or time.process_time() > deadline:
            break
        packed += pack([action])
        try:
            step = Step(len(screens), before, action, act(game, action, packed))
        except GameFault as error:
            return Replay(error.fault.actions, tuple(screens), tuple(outcomes), error.fault)
        screens.append(step.settled)
        outcomes.append(step.outcome)
        before = step.after
    return Replay(route[: len(screens) - 1], tuple(screens), tuple(outcomes))
