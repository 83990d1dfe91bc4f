"""From a model and a record to claims. These functions run in the model's worker."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, zip_longest

from playproof._check import check
from playproof._child import watchdog
from playproof._errors import BadInput
from playproof._language.model import Level, load
from playproof._language.types import Fields
from playproof._prove.advice import why_no_minimum
from playproof._prove.decide import Decider, Win
from playproof._prove.derived import derivable
from playproof._prove.effort import ASKED, UNASKED, Effort
from playproof._prove.premises import Premises
from playproof._prove.rivals import Theory, fitting_theories
from playproof._prove.scenes import altered
from playproof._prove.table_cost import rationed, room_beside
from playproof._prove.values import screen_digits, stored_start
from playproof._record.steps import Record
from playproof._store.claims import Claims, Finding, Question, Replayed
from playproof._store.grades import LEAST_CHANGED_SHARE
from playproof._verify.of_runs import MAX_THEORIES, screen_asked

_SCENES_OF_EACH_VERDICT = {"winnable": 1, "unwinnable": 2}
_SCENE_TRIES_PER_LEVEL = 12
_SCENE_EFFORT = Effort(table_edges=400, reason_nodes=30, planning=replace(UNASKED.planning, successors=4_000))
_UNASKED_SECONDS = 20


def claims_of(
    source: str, record: Record, asked: tuple[Question, ...], may_forget: bool = True
) -> tuple[list[str], Claims]:
    """Why levels are not certified; then all that can be claimed unasked, with fresh answers to `asked`."""
    prover = Prover(source, record, may_forget)
    remarks = [f"level {level} is cleared, not certified: {why}" for level, why in prover.underdrawn.items()]
    if wrong := prover.report.first_wrong:
        remarks.append(f"level {wrong.level} is not certified, since the model is wrong at {wrong}")
    if not prover.certified.visits:
        return remarks, Claims()
    program = prover.model.program
    visits = tuple(
        Replayed(visit.play, visit.number, stored_start(program, visit.level, visit.start))
        for visit in prover.certified.visits
    )
    answers = []
    for question in asked:
        try:
            answers.append(prover.answer(question))
        except BadInput:  # A new model may no longer read the screen. The theorem is then withdrawn.
            continue
    found = prover.fitted([*prover.minima(asked), *prover.scenes(asked), *answers])
    findings = [f for f in found if f.verdict != "unknown" and _is_worth_stating(f)]
    derived = tuple(derivable(prover.model, record.plays[0].opening.available_actions))
    tried = {f.question.level: f for f in found if f.question == Question(f.question.level)}
    proved = {f.question.level for f in findings if f.question.screen is None and f.minimum is not None}
    still_open = sorted({visit.level for visit in visits} - proved)
    advice = {level: why_no_minimum(program, level, tried.get(level)) for level in still_open}
    return remarks, Claims(visits, derived, tuple(findings), advice)


def _is_worth_stating(finding: Finding) -> bool:
    """The replay already shows that a certified level can be won."""
    unasked_level = not finding.asked and finding.question.screen is None
    return not unasked_level or bool(
        finding.minimum is not None or finding.experiment or finding.shortest_by_search
    )


def answer(source: str, record: Record, question: Question, plain: bool, spent: int = 0) -> Finding:
    """`spent` is the milliseconds that the archive's other tables take."""
    prover = Prover(source, record)
    return prover.fitted([prover.answer(question, plain=plain)], spent)[0]


class Prover:
    def __init__(self, source: str, record: Record, may_forget: bool = True) -> None:
        self.model, self._record, self._may_forget = load(source), record, may_forget
        self.report = check(self.model, record)
        cleared = {visit.level for _, visit in record.visits() if visit.cleared}
        shares = {
            level: self.report.on_levels((level,)).changed_pixels_drawn
            for level in sorted(cleared.intersection(self.report.explained_levels))
        }
        self.underdrawn = {
            level: f"the model draws only {share:.0%} of the pixels that changed on it, and half are needed"
            for level, share in shares.items()
            if share < LEAST_CHANGED_SHARE
        }
        self.certified = self.report.on_levels(tuple(shares.keys() - self.underdrawn.keys()))

    @cached_property
    def theories(self) -> list[Theory] | None:
        return fitting_theories(self.model, self._record, self.certified.visits)

    @cached_property
    def _premises(self) -> Premises:
        fitting = dict.fromkeys(name for theory in self.theories or () for name in theory.rivals)
        return Premises(self.model, self.certified, list(fitting))

    def answer(self, question: Question, *, plain: bool = False) -> Finding:
        number, levels = question.level, self._record.plays[0].opening.win_levels
        reached = {visit.number for visit in self.report.visits}
        if question.screen is None and number not in reached:
            raise BadInput(f"the record never reaches level {number}; the game has {levels}")
        if number > max(levels, *reached):
            raise BadInput(f"the game has no level {number}")
        if question.screen is None:
            visit = next(visit for visit in self.report.visits if visit.number == number)
            level, start = visit.level, visit.start
        else:
            with watchdog():
                level = self.model.read(screen_asked(self._record, question), number)
            start = level.fresh
        if doubt := self._doubt(question, level, start):
            return Finding(
                question, stored_start(self.model.program, level, start), "unknown", None, (), doubt
            )
        return replace(self._finding(question, level, start, ASKED, plain), asked=True)

    def fitted(self, findings: list[Finding], spent: int = 0) -> list[Finding]:
        """Without the tables for which one archive has no room."""
        room = room_beside(sum(len(visit.steps) for visit in self.certified.visits)) - spent
        return [
            new if new is old else replace(new, premises=self._premises.of(new))
            for old, new in zip(findings, rationed(findings, room))
        ]

    def minima(self, asked: tuple[Question, ...]) -> Iterator[Finding]:
        deadline = time.process_time() + _UNASKED_SECONDS
        firsts = {visit.number: visit for visit in reversed(self.certified.visits)}
        for number, visit in sorted(firsts.items()):
            if Question(number) not in asked and time.process_time() < deadline:
                yield self._finding(Question(number), visit.level, visit.start, UNASKED)

    def scenes(self, asked: tuple[Question, ...]) -> Iterator[Finding]:
        levels = sorted({visit.number for visit in self.certified.visits})
        wanted = Counter(_SCENES_OF_EACH_VERDICT)
        deadline = time.process_time() + _UNASKED_SECONDS / 4
        for number, scene, level in filter(None, chain(*zip_longest(*map(self._altered, levels)))):
            if not +wanted or time.process_time() > deadline:
                return
            finding = self._finding(Question(number, screen_digits(scene)), level, level.fresh, _SCENE_EFFORT)
            if wanted[finding.verdict] > 0 and finding.question not in asked:
                wanted[finding.verdict] -= 1
                yield finding

    def _altered(self, number: int) -> Iterator[tuple[int, bytes, Level]]:
        opening = screen_asked(self._record, Question(number))
        return ((number, *scene) for scene in altered(self.model, opening, number, _SCENE_TRIES_PER_LEVEL))

    def _doubt(self, question: Question, level: Level, start: Fields) -> str | None:
        """Why a theorem about the model would say nothing about this screen."""
        if wrong := self.report.on_levels((question.level,)).first_wrong:
            return f"The model is wrong on this level, at {wrong}."
        if why := self.underdrawn.get(question.level):
            return f"This level is cleared, not certified: {why}."
        if not self.model.shows(level.board, start, screen_asked(self._record, question)):
            raise BadInput(f"the model cannot draw this screen as a start of level {question.level}")
        if not self.certified.visits:
            return "No level is certified, so the record has never confirmed the model's goal."
        return None

    def _finding(
        self, question: Question, level: Level, start: Fields, effort: Effort, plain: bool = False
    ) -> Finding:
        known = self._recorded_win(question.level) if question.screen is None else None
        theories = self.theories or [Theory((), self.model)]
        partly_seen = self._is_partly_seen(question.level)
        decider = Decider(theories, level, start, effort, known, plain, self._may_forget, partly_seen)
        finding = decider.decide(question)
        if self.theories is None:
            reason = f"The model's rivals mix into more than {MAX_THEORIES} theories, so no win is ruled out."
            verdict = finding.verdict if finding.win is not None else "unknown"
            arguments = tuple(
                replace(argument, certificate=None)
                for argument in finding.arguments
                if argument.win is not None
            )
            finding = replace(
                finding, verdict=verdict, minimum=None, arguments=arguments, reason=reason, marks=()
            )
        return replace(finding, premises=self._premises.of(finding))

    def _is_partly_seen(self, number: int) -> bool:
        """A level is taken to be all in view if it is certified, and no step on it revealed anything."""
        if not self.model.program.reveal:
            return False
        if not (visits := self.certified.on_levels((number,)).visits):
            return True
        with watchdog():
            opening = self.model.read(screen_asked(self._record, Question(number)), number)
        return any(visit.level.board != opening.board for visit in visits)

    def _recorded_win(self, number: int) -> Win | None:
        visits = [visit for _, visit in self._record.visits() if visit.level == number and visit.cleared]
        return min(
            (tuple(step.action for step in visit.last_attempt) for visit in visits), key=len, default=None
        )
