"""The loop: see, explain, guess the goal, experiment or plan, and fall back on the explorer."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from playproof._errors import PlayproofError
from playproof._language.refusal import ModelError
from playproof._learn.acting.advice import EXPERIMENTING, PLANNING, TESTING, Adviser, Obstacle
from playproof._learn.acting.pace import Pace
from playproof._learn.exploring.fallbacks import Fallbacks
from playproof._learn.history import History, Transition
from playproof._learn.journal import Journal
from playproof._learn.rules.theories import Theories
from playproof._learn.writing.model_file import BLANK, finished
from playproof._record.book import Book
from playproof._record.steps import RESET, Action, Outcome, Play, Record, Step

_EFFORT = 60_000
_EFFORT_PER_SECOND = 700
_LEAST_EFFORT = 2_000
_EARLY_RESETS = 8
_SHARE_FOR_THINKING = 0.65
_SHARE_FOR_CONCLUDING = 0.2


class Learner:
    """Plays a game that nobody explained, and writes its model. `seconds` is the CPU for the whole game.

    An exception in its own code is a bug, but no reason to stop a play. It is kept in `faults`, by what was
    being done, and the explorer plays the rest of the level.
    """

    def __init__(self, seed: int = 0, seconds: float | None = None) -> None:
        self.status = "looking at the first screen"
        self.stopped_by: Obstacle | None = "perception"
        self.predicted = 0
        self.faults: dict[str, str] = {}
        self._history = History()
        self._theories, self._adviser, self._journal = Theories(self._history), Adviser(seed), Journal()
        self._fallbacks = Fallbacks(self._history, seed)
        self._seconds, self._used = seconds, 0.0
        self._began = 0.0
        self._absorbed: dict[int, int] = {}
        self._latest: Transition | None = None
        self._source: str | None = None
        self._route: deque[Action] = deque()
        self._pace = Pace()
        self._early_resets = 0

    def choose(self, play: Play) -> Action | None:
        """The next action of the first play, or None to give up."""
        self._began = time.process_time()
        self._catch_up(1, play)
        action = self._decide(play)
        self._used += time.process_time() - self._began
        return None if action == RESET and play.reset_would_restart else action

    def study(self, record: Record) -> None:
        """Learn from whatever the record holds that is new."""
        self._began = time.process_time()
        for number, play in enumerate(record.plays, 1):
            self._catch_up(number, play)
        if self._history.logs and self._source is None:
            with self._guarded("fitting the rules"):
                allowed = self._seconds or inf
                spare = max(_SHARE_FOR_CONCLUDING * allowed, _SHARE_FOR_THINKING * allowed - self._used)
                self._theories.conclude(lambda: time.process_time() < self._began + spare)

    def source(self) -> str:
        """The model file, as of the latest revision."""
        if self._source is None:
            self._source = BLANK
            with self._guarded("printing the model"):
                self._source = finished(self._theories.best) if self._theories.best else BLANK
        return self._source

    def book(self) -> Book:
        return self._journal.book(self.source(), self._latest)

    def _catch_up(self, number: int, play: Play) -> None:
        self._history.turn_to(number, play.opening)
        for step in play.steps[self._absorbed.get(number, 0) :]:
            if not self._route:
                self._revise_if_due()
            self._absorb(step)
        self._absorbed[number] = len(play.steps)
        if number == 1 and play.latest.state == "WIN":
            self.status, self.stopped_by = "every level is cleared", None

    def _absorb(self, step: Step) -> None:
        log, theory = self._history.log, self._theories.best
        self._latest, self._source, foreseen = self._history.add(step), None, False
        if theory and log.level in theory.parse and not self._pace.is_broken:
            with self._guarded("predicting a step"):
                foreseen = theory.foresaw(theory.follow(log)[-1])
        self.predicted += foreseen
        if not foreseen:
            self._journal.surprised(self._latest)
            if self._route and TESTING in self.status:
                self._adviser.rehearsal.surprised()
            self._pace.surprised(on_route=bool(self._route))
        on_route = self._route and self._route.popleft() == step.action
        if not on_route or step.outcome != Outcome.PLAYING or (not foreseen and not self._pace.is_dogged):
            self._route.clear()
        self._pace.tick()
        if step.outcome == Outcome.WON:
            self._pace = Pace()
            self._fallbacks.go_by(None, is_exact=True)

    def _decide(self, play: Play) -> Action | None:
        if play.latest.state != "NOT_FINISHED":
            return RESET if play.latest.state == "GAME_OVER" else None
        log = self._history.log
        if self._route and self._route[0] == RESET and log.is_fresh:
            self._route.popleft()
        if not log.is_fresh and self._history.bars.ran_out(log.level, log.now) and self._may_reset_early():
            self._route.clear()
            return RESET
        if not self._route:
            self._revise_if_due()
            if self._pace.may_plan and self._can_think():
                with self._guarded("planning"):
                    self._seek_advice()
        action, doing = None, "wandering"
        with self._guarded("choosing a fallback"):
            if self._route and EXPERIMENTING in self.status and self._fallbacks.outrank(self._route):
                self._route.clear()
                self._pace.advised(False)
            if self._route:
                return self._route[0]
            if not (action := self._fallbacks.wander()):
                action, doing = self._fallbacks.explore(), "exploring"
        self._say(doing if action else "exploring")
        return action or self._fallbacks.explore()

    def _may_reset_early(self) -> bool:
        """An empty bar may cost a life, which no rule can say, and so spoil a level that is understood.

        It may be harmless too, so in time it is tried.
        """
        if self._route and (PLANNING in self.status or TESTING in self.status):
            return TESTING in self.status
        self._early_resets += 1
        theory = self._theories.best
        is_understood = bool(theory and theory.words.roles.player) and self._theories.is_exact
        return is_understood and self._early_resets <= _EARLY_RESETS

    def _seek_advice(self) -> None:
        log, theory = self._history.log, self._theories.best
        if theory is None or log.level not in theory.parse:
            return
        advice = self._adviser.advise(theory, self._effort())
        self.stopped_by = advice.obstacle
        self._pace.advised(bool(advice.actions), teaches=advice.purpose != TESTING)
        too_long = len(advice.actions) > self._history.bars.moves_left(log.level, log.now) + 1
        if too_long and not log.is_fresh and RESET not in advice.actions and self._pace.may_restart():
            self._route.append(RESET)
        else:
            self._route.extend(advice.actions)
        self._say(advice.purpose)

    def _revise_if_due(self) -> None:
        if self._pace.revision_due and self._can_think():
            with self._guarded("fitting the rules"):
                changed = self._theories.revise(self._can_think)
                self._fallbacks.go_by(self._theories.best, is_exact=self._theories.is_exact)
                self._pace.revised(changed=changed, exact=self._theories.is_exact)
                if changed:
                    self._journal.note(self._theories.best, self._latest)

    @contextmanager
    def _guarded(self, doing: str) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise
        except Exception as error:
            if isinstance(error, PlayproofError) and not isinstance(error, ModelError):
                raise
            self.faults.setdefault(doing, f"{type(error).__name__}: {error}")
            self._pace.is_broken = True
            self._fallbacks.go_by(None, is_exact=True)
            self._route.clear()

    def _can_think(self) -> bool:
        """Time is handed out as the play goes on, so that one hard level cannot use it all."""
        logs = self._history.logs
        progress = sum(log.cleared for log in logs) / 6 + sum(len(log.transitions) for log in logs) / 1000
        share = min(0.15 + 0.6 * progress, _SHARE_FOR_THINKING) + 0.1 * (
            len(self._history.log.transitions) < 30
        )
        return self._seconds is None or self._used + time.process_time() - self._began < self._seconds * share

    def _effort(self) -> int:
        effort = _EFFORT if self._seconds is None else min(_EFFORT, int(self._seconds * _EFFORT_PER_SECOND))
        return max(effort >> self._pace.fruitless, _LEAST_EFFORT)

    def _say(self, doing: str) -> None:
        rules = len(self._theories.best.rulebook.rules) if self._theories.best else 0
        doing += ", after a fault in the learner" * self._pace.is_broken
        self.status = f"level {self._history.log.level}: {doing} ({rules} rule{'s' * (rules != 1)} known)"
