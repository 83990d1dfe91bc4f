"""The loop: see, explain, guess the goal, experiment or plan, and fall back on the explorer."""

import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from playproof._language.model import load
from playproof._language.refusal import ModelError
from playproof._learn.blank import Blank
from playproof._learn.canvas.theory import canvas_theories
from playproof._learn.evidence import Evidence, Stay, Trial
from playproof._learn.explorer import Scout
from playproof._learn.journal import Journal
from playproof._learn.pieces.theory import piece_theories
from playproof._learn.printing import finished
from playproof._learn.rehearsal import Rehearsal
from playproof._learn.theory import PLANNING, Advice, Candidates, Obstacle, Theory
from playproof._learn.tiles.theory import tile_theories
from playproof._learn.values import Value
from playproof._learn.walk.theory import walk_theories
from playproof._learn.wanderer import Wanderer
from playproof._record.book import Book
from playproof._record.steps import RESET, Action, Outcome, Play, Record, Step

_FREE_REVISIONS = 16
_EFFORT = 400_000
_EFFORT_PER_SECOND = 2_500
_LEAST_EFFORT = 5_000
_SPELL, _SPELLS = 100, 5
_WANDERING, _UNGUIDED = (1, 4), 3
_SHARE_FOR_THINKING = 0.8


class Learner:
    """Plays a game that nobody explained, and writes its model. `seconds` is the CPU for the whole game.

    A theory that fails on a screen is a bug, but no reason to stop playing: `faults` says why, by its parse.
    """

    def __init__(self, seed: int = 0, seconds: float | None = None) -> None:
        self.status = "looking at the first screen"
        self.stopped_by: Obstacle | None = "perception"
        self.predicted = 0
        self.faults: dict[str, str] = {}
        self._evidence = Evidence()
        self._scout = Scout(self._evidence, seed)
        self._wanderer = Wanderer(self._evidence, seed)
        self._rehearsal = Rehearsal(self._evidence, seed)
        self._journal = Journal()
        self._theory: Theory = Blank(self._evidence)
        self._parse = ""
        self._seconds, self._used = seconds, 0.0
        self._absorbed: dict[int, int] = {}
        self._latest: Trial | None = None
        self._source: str | None = None
        self._route: deque[Action] = deque()
        self._pace = _Pace()

    def choose(self, play: Play) -> Action | None:
        """The next action of the first play, or None to give up."""
        started = time.process_time()
        self._catch_up(1, play)
        action = self._decide(play)
        self._used += time.process_time() - started
        return None if action == RESET and play.reset_would_restart else action

    def study(self, record: Record) -> None:
        """Learn from whatever the record holds that is new."""
        for number, play in enumerate(record.plays, 1):
            self._catch_up(number, play)
        if self._evidence.stays:
            self._revise()

    def source(self) -> str:
        """The model file, as of the latest revision."""
        if self._source is None:
            with self._fallible():
                self._source = finished(self._theory)
            self._source = self._source or finished(self._theory)
        return self._source

    def book(self) -> Book:
        return self._journal.book(load(self.source()).program, self._latest)

    def _catch_up(self, number: int, play: Play) -> None:
        self._evidence.turn_to(number, play.opening)
        for step in play.steps[self._absorbed.get(number, 0) :]:
            if not self._route:
                self._revise_if_due()
            self._absorb(step)
        self._absorbed[number] = len(play.steps)
        if number == 1 and play.latest.state == "WIN":
            self.status, self.stopped_by = "every level is cleared", None

    def _absorb(self, step: Step) -> None:
        stay, foreseen, on_course = self._evidence.stay, None, False
        with self._fallible():
            foreseen = self._theory.foreseen(stay, len(stay.trials), step.action)
        trial = self._latest = self._evidence.add(step)
        self._source = None
        with self._fallible():
            on_course = self._compare(stay, trial, foreseen)
        if trial.outcome == Outcome.WON:
            self._pace = _Pace()
        elif self._route and not on_course:
            self._pace.stumble(explained=not self._theory.cost)
        if (
            not on_course
            or trial.outcome != Outcome.PLAYING
            or (self._route and self._route.popleft() != step.action)
        ):
            self._route.clear()
        self._pace.tick()

    def _compare(self, stay: Stay, trial: Trial, foreseen: Value | None) -> bool:
        """Notes whether the latest trial was a surprise, and says whether a route may go on after it."""
        theory, position = self._theory, len(stay.trials) - 1
        out_of_budget = trial.outcome == Outcome.LOST and self._evidence.gauges.ran_out(
            stay.level, trial.after
        )
        on_course = (
            foreseen is not None
            and (foreseen == theory.seen(stay, position + 1) or trial.outcome != Outcome.PLAYING)
            and (out_of_budget or theory.outcome(stay, foreseen) == trial.outcome)
        )
        if on_course and not theory.misdrawn(stay, foreseen, trial.after):
            self.predicted += 1
        else:
            self._journal.surprised(trial)
            self._pace.stale |= not on_course or theory.misses(stay, position, trial) > 0
        if foreseen and not on_course and (seen := theory.seen(stay, position + 1)):
            return trial.outcome == Outcome.PLAYING and theory.keeps_to_route(foreseen, seen)
        return on_course

    def _decide(self, play: Play) -> Action | None:
        if play.latest.state != "NOT_FINISHED":
            return RESET if play.latest.state == "GAME_OVER" else None
        with self._fallible():
            return self._next_action()
        return self._scout.choose()

    def _next_action(self) -> Action | None:
        # Whatever has gone on for long without a win may be misleading, so the fallbacks take turns.
        spell = len(self._evidence.stay.trials) // _SPELL % _SPELLS
        outings = self._theory.outings() if spell in _WANDERING else {}
        wandering = spell in _WANDERING and bool(outings or self._scout.is_baffled)
        if not self._route:
            self._revise_if_due()
            if self._pace.may_plan and self._can_think():
                self._seek_advice()
            if wandering and RESET in self._route:
                self._route.clear()
        if self._route:
            return self._route[0]
        if wandering and (action := self._wanderer.choose(outings)):
            self._say("wandering")
            # Bumping into a presumed wall is no surprise, but it does settle where outings can go.
            self._pace.stale = True
            return action
        self._say("exploring")
        return self._scout.choose(None if spell == _UNGUIDED else self._theory.guide())

    def _seek_advice(self) -> None:
        stay = self._evidence.stay
        advice = self._theory.advise(self._effort())
        if advice.purpose == PLANNING and (action := self._rehearsal.choose(self._theory)):
            advice = Advice((action,), "testing the rules", advice.obstacle)
        self.stopped_by = advice.obstacle
        self._pace.advised(bool(advice.actions))
        too_long = len(advice.actions) > self._evidence.gauges.moves_left(stay.level, stay.now) + 1
        if too_long and not stay.is_fresh and RESET not in advice.actions and self._pace.may_restart():
            self._route.append(RESET)
        else:
            self._route.extend(advice.actions)
        self._say(advice.purpose)

    def _revise_if_due(self) -> None:
        if self._pace.revision_due and self._can_think():
            self._revise()

    def _revise(self) -> None:
        before = self._theory.draft
        self._theory = self._simplest()
        self._source = None
        self._pace.revised(changed=self._theory.draft != before, exact=not self._theory.cost)
        self._journal.note(self._theory.model.program, self._latest)

    def _simplest(self) -> Theory:
        """The parse in use is fitted first and keeps a tie. Rivals are fitted only if it leaves a cost."""
        candidates: Candidates = {}
        for family in (walk_theories, piece_theories, tile_theories, canvas_theories):
            with self._fallible(family.__name__):
                candidates |= {} if family.__name__ in self.faults else family(self._evidence)
        best: Theory | None = None
        for parse in sorted(candidates, key=lambda parse: parse != self._parse):
            if parse not in self.faults and (best is None or best.cost):
                with self._fallible(parse):
                    if (theory := candidates[parse]()) and theory.cost < (best.cost if best else math.inf):
                        best, self._parse = theory, parse
        blank = Blank(self._evidence)
        return best if best and best.cost < blank.cost else blank

    @contextmanager
    def _fallible(self, parse: str = "") -> Iterator[None]:
        """With no parse named, the one in use at the failure takes the blame."""
        try:
            yield
        except (ModelError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            self.faults[parse or self._parse] = f"{type(error).__name__}: {error}"
            self._theory, self._pace.stale = Blank(self._evidence), True
            self._route.clear()

    def _can_think(self) -> bool:
        """Time is handed out as the play goes on, so that one hard level cannot use it all."""
        stays = self._evidence.stays
        progress = sum(stay.cleared for stay in stays) / 6 + sum(len(stay.trials) for stay in stays) / 1500
        progress += not self._evidence.stay.trials
        return self._seconds is None or self._used < self._seconds * min(
            0.2 + 0.6 * progress, _SHARE_FOR_THINKING
        )

    def _effort(self) -> int:
        effort = _EFFORT if self._seconds is None else min(_EFFORT, int(self._seconds * _EFFORT_PER_SECOND))
        return max(effort >> self._pace.fruitless, _LEAST_EFFORT)

    def _say(self, doing: str) -> None:
        rules = len(self._theory.engine.rules)
        self.status = f"level {self._evidence.stay.level}: {doing} ({rules} rule{'s' * (rules != 1)} known)"


class _Pace:
    """Shares one level's steps between thinking and exploring. What keeps failing is tried less often."""

    def __init__(self) -> None:
        self.stale = True
        self.fruitless = 0
        self._revisions = self._stumbles = 0.0
        self._restarts = 0
        self._until_revision = self._until_planning = 0

    @property
    def revision_due(self) -> bool:
        return self.stale and self._until_revision <= 0

    @property
    def may_plan(self) -> bool:
        return self._until_planning <= 0

    def may_restart(self) -> bool:
        self._restarts += 1
        return self._restarts & (self._restarts - 1) == 0

    def tick(self) -> None:
        self._until_revision -= 1
        self._until_planning -= 1

    def revised(self, *, changed: bool, exact: bool) -> None:
        self.stale = False
        self._revisions += 0.2 if exact else 1
        self._until_revision = int(max(0, self._revisions - _FREE_REVISIONS) ** 2 / 8)
        if changed and self._revisions <= _FREE_REVISIONS:
            self._until_planning = 0

    def advised(self, usefully: bool) -> None:
        if usefully:
            self.stale = True
            self._until_planning = self._until_revision
        else:
            self.fruitless += 1
            self._until_planning = 4 * self.fruitless**2

    def stumble(self, *, explained: bool) -> None:
        self._stumbles += 0.25 if explained else 1
        self._until_planning = max(self._until_planning, int(max(0, self._stumbles - 6) ** 2))
