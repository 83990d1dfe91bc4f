"""From a model and a record to claims. These functions run in the model's worker."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, zip_longest

from playproof._check import Report, check
from playproof._child import watchdog
from playproof._errors import BadInput
from playproof._language.model import Level, load
from playproof._language.types import Fields
from playproof._lean.values import screen_digits, stored_start
from playproof._prove.decide import Decider, Win
from playproof._prove.derived import derivable
from playproof._prove.effort import ASKED, UNASKED, Effort
from playproof._prove.game_file import screen_asked
from playproof._prove.scenes import altered
from playproof._prove.theories import MAX_THEORIES, Theory, fitting_theories
from playproof._record.steps import Outcome, Record
from playproof._store.claims import Claims, Clash, Finding, Premise, Question, Replayed

_SCENES_OF_EACH_VERDICT = {"winnable": 1, "unwinnable": 2}
_SCENE_TRIES_PER_LEVEL = 12
_SCENE_EFFORT = Effort(table_edges=400, reason_nodes=30, planning=replace(UNASKED.planning, successors=4_000))
_UNASKED_SECONDS = 20


def claims_of(source: str, record: Record, asked: tuple[Question, ...]) -> tuple[Report, Claims]:
    """All that can be claimed without being asked, and fresh answers to what was asked before."""
    prover = Prover(source, record)
    if not prover.certified.visits:
        return prover.report, Claims()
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
    findings = [f for f in (*prover.unasked(asked), *answers) if f.verdict != "unknown"]
    derived = tuple(derivable(prover.model, record.plays[0].opening.available_actions))
    return prover.report, Claims(visits, derived, tuple(findings))


def answer(source: str, record: Record, question: Question, plain: bool) -> Finding:
    return Prover(source, record).answer(question, plain=plain)


class Prover:
    def __init__(self, source: str, record: Record) -> None:
        self.model, self._record = load(source), record
        self.report = check(self.model, record)
        cleared = {visit.level for _, visit in record.visits() if visit.cleared}
        self.certified = self.report.on_levels(tuple(cleared.intersection(self.report.explained_levels)))

    @cached_property
    def theories(self) -> list[Theory] | None:
        return fitting_theories(self.model, self._record, self.certified.visits)

    def answer(self, question: Question, *, plain: bool = False) -> Finding:
        screen, number = screen_asked(self._record, question), question.level
        if number > max(self._record.plays[0].opening.win_levels, *(v.number for v in self.report.visits)):
            raise BadInput(f"the game has no level {number}")
        if question.screen is None:
            visit = next(visit for visit in self.report.visits if visit.number == number)
            level, start = visit.level, visit.start
        else:
            with watchdog():
                level = self.model.read(screen, number)
            start = level.fresh
        if doubt := self._doubt(question, level, start):
            return Finding(
                question, stored_start(self.model.program, level, start), "unknown", None, (), doubt
            )
        return replace(self._finding(question, level, start, ASKED, plain), asked=True)

    def unasked(self, asked: tuple[Question, ...]) -> Iterator[Finding]:
        deadline = time.process_time() + _UNASKED_SECONDS
        firsts = {visit.number: visit for visit in reversed(self.certified.visits)}
        for number, visit in sorted(firsts.items()):
            if Question(number) not in asked and time.process_time() < deadline:
                finding = self._finding(Question(number), visit.level, visit.start, UNASKED)
                yield from [finding] if finding.minimum is not None or finding.experiment else []
        wanted = Counter(_SCENES_OF_EACH_VERDICT)
        deadline = time.process_time() + _UNASKED_SECONDS / 4
        for number, scene, level in filter(None, chain(*zip_longest(*map(self._scenes, sorted(firsts))))):
            if not +wanted or time.process_time() > deadline:
                return
            finding = self._finding(Question(number, screen_digits(scene)), level, level.fresh, _SCENE_EFFORT)
            if wanted[finding.verdict] > 0 and finding.question not in asked:
                wanted[finding.verdict] -= 1
                yield finding

    def _scenes(self, number: int) -> Iterator[tuple[int, bytes, Level]]:
        opening = screen_asked(self._record, Question(number))
        return ((number, *scene) for scene in altered(self.model, opening, number, _SCENE_TRIES_PER_LEVEL))

    def _doubt(self, question: Question, level: Level, start: Fields) -> str | None:
        """Why a theorem about the model would say nothing about this screen."""
        if wrong := self.report.on_levels((question.level,)).first_wrong:
            return f"The model is wrong on this level, at {wrong}."
        if not self.model.shows(level.board, start, screen_asked(self._record, question)):
            raise BadInput(f"the model cannot draw this screen as a start of level {question.level}")
        if not self.certified.visits:
            return "No level is certified, so the record has never confirmed the model's goal."
        return None

    def _finding(
        self, question: Question, level: Level, start: Fields, effort: Effort, plain: bool = False
    ) -> Finding:
        known = self._recorded_win(question.level) if question.screen is None else None
        decider = Decider(self.theories or [Theory((), self.model)], level, start, effort, known, plain)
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
        return replace(finding, premises=self._premises(finding))

    def _recorded_win(self, number: int) -> Win | None:
        visits = [visit for _, visit in self._record.visits() if visit.level == number and visit.cleared]
        return min(
            (tuple(step.action for step in visit.last_attempt) for visit in visits), key=len, default=None
        )

    def _premises(self, finding: Finding) -> tuple[Premise, ...]:
        program, hits = self.model.program, self.certified.rule_hits
        outcomes = Counter(step.outcome for step in self.certified.each_step())
        goal_only = finding.win is None and all(isinstance(a.certificate, Clash) for a in finding.arguments)
        ruled = not (finding.arguments and goal_only)
        premises = [Premise(r.name, "rule", hits[r.name], r.body.doc) for r in program.written_rules if ruled]
        if program.wins:
            premises.append(Premise(program.wins.name, "goal", outcomes[Outcome.WON], program.wins.doc))
        if program.loses and ruled:
            premises.append(Premise(program.loses.name, "loss", outcomes[Outcome.LOST], program.loses.doc))
        level = self.certified.on_levels((finding.question.level,))
        board = "The board is as `read` gives it, with any facts about the level that no pixel shows."
        if finding.question.screen is not None:
            board += " This arrangement was never played."
        premises.append(Premise("read", "board", 0 if finding.question.screen else level.steps, board))
        fitting = {name for theory in self.theories or () for name in theory.rivals}
        rivals = [rival for rival in program.rivals if rival.name in fitting]
        return (*premises, *(Premise(r.name, "rival", self.certified.steps, r.body.doc) for r in rivals))
