"""Holds what the search found to fresh games, and keeps the faults that they bear out."""

from dataclasses import replace
from math import inf

from playproof._audit.entering import Entrance
from playproof._audit.exhibits import Exhibit, differing
from playproof._audit.exploring import Exploration
from playproof._audit.findings import EngineFault, Route
from playproof._audit.hosts import Hosts
from playproof._audit.probing import Leak
from playproof._audit.replaying import Replay, replay
from playproof._record.steps import RESET, Outcome

_MOST_FAULTS_TRIED, _SAMPLES_TRIED = 5, 2


class Referee:
    """`doubts` forbid any claim that no play exists. `seconds` is the CPU for one replay of a random play."""

    def __init__(self, hosts: Hosts, entry: Entrance, seconds: float) -> None:
        self._hosts, self._entry, self._seconds = hosts, entry, seconds
        self._replays: dict[Route, Replay] = {}
        self.faults: dict[str, EngineFault] = {}
        self.doubts: list[str] = []
        self.exhibits: list[Exhibit] = []

    def play(self, route: Route, seconds: float = inf) -> Replay:
        if (played := self._replays.get(route)) is None:
            played = replay(self._hosts, self._entry, route, seconds)
            if seconds == inf or len(played.actions) == len(route):
                self._replays[route] = played
            if played.fault:
                self._keep(played.fault, played)
        return played

    def win(self, route: Route | None) -> Replay | None:
        """A win that the search found, if it is one."""
        if route is None:
            return None
        if (played := self.play(route)).wins and played.actions == route:
            return played if self._repeats(played) else None
        self.doubts.append("a win that the search found did not replay on a fresh game")
        self._repeats(played)
        return None

    def review(self, found: Exploration) -> None:
        self.doubts += found.doubts
        suspects = sorted(found.faults, key=lambda fault: len(fault.actions))
        tried = {fault.message: fault for fault in reversed(suspects)}
        for fault in list(reversed(tried.values()))[:_MOST_FAULTS_TRIED]:
            if not self.play(fault.actions).fault and fault.message in found.blocking:
                self.doubts.append("the search met a fault that a fresh game does not have")
        for route, outcome in found.samples[:_SAMPLES_TRIED]:
            played = self.play(route, self._seconds)
            ended = played.actions == route or played.outcomes[-1:] != (Outcome.PLAYING,)
            agrees = played.fault or not ended or (played.actions, played.outcomes[-1]) == (route, outcome)
            if self._repeats(played) and not agrees:
                self.doubts.append("a random play ended otherwise on a fresh game")
        if not any(fault.kind == "nondeterminism" for fault in self.faults.values()):
            probes = [found.answer.win, *(route for route, _ in found.samples[:_SAMPLES_TRIED])]
            any(self._outlives_reset(leak, [leak.win, *probes]) for leak in found.leaks)

    def _repeats(self, played: Replay) -> bool:
        again = replay(self._hosts, self._entry, played.actions, second=True)
        if (count := played.first_difference(again)) is None:
            return True
        fault = EngineFault("nondeterminism", "two fresh games with one seed differ", played.actions[:count])
        self._keep(fault, played, again.screens[count], "The other game")
        self.doubts.append("play is not deterministic")
        return False

    def _outlives_reset(self, leak: Leak, probes: list[Route | None]) -> bool:
        """Whether a player can tell that RESET from one that follows no play."""
        for probe in dict.fromkeys(((), *filter(None, probes))):
            clean = self.play((RESET, *probe), self._seconds)
            used = self.play((*leak.actions, RESET, *probe), 2 * self._seconds)
            clean = replace(clean, screens=clean.screens[1:], outcomes=clean.outcomes[1:])
            if (count := used.first_difference(clean, len(leak.actions) + 1)) is not None:
                names = ", ".join(f"`{name}`" for name in leak.fields) or "some state"
                message = f"what was played before RESET still shows after it, through {names}"
                fault = EngineFault("reset", message, (*leak.actions, RESET, *probe[:count]))
                self._keep(fault, used, clean.screens[count], "With no play before the RESET")
                return True
        return False

    def _keep(self, fault: EngineFault, played: Replay, other: bytes | None = None, title: str = "") -> None:
        if fault.message in self.faults:
            return
        self.faults[fault.message] = fault
        if screens := played.screens[: len(fault.actions) + 1]:
            self.exhibits.append(Exhibit(f"Fault: {fault.kind}", fault.message, screens, fault.actions))
        if other:
            marked = differing(other, screens[-1])
            caption = (
                "The bright pixels differ." if any(marked) else "The screen is the same, the outcome not."
            )
            self.exhibits.append(Exhibit(title, caption, (other,), marked=marked))
