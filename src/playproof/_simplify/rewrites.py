"""Whether one model may stand in for another on a record."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from playproof._check import Report, VisitVerdict, check
from playproof._check.corruption import Corruption, Rejection, corruptions, rejections
from playproof._child import watchdog
from playproof._language.model import Model, load
from playproof._language.program import parse_model
from playproof._language.refusal import ModelError
from playproof._language.revisions import revisions
from playproof._language.types import Fields
from playproof._language.worker import in_worker
from playproof._plan import Limits
from playproof._record.book import Book, Moment
from playproof._record.steps import Action, Outcome, Record
from playproof._simplify.reachability import RuleSearch, shared
from playproof._simplify.trimming import size_of, without

_LEARNER_LIMITS = Limits(successors=10_000, seconds=2)


class Behaviour:
    """What a model does on a record, which a rewrite has to match. Make one only in the worker."""

    def __init__(self, source: str, record: Record, seed: int) -> None:
        self.source, self.model, self._record, self._seed = source, load(source), record, seed

    @cached_property
    def report(self) -> Report:
        return check(self.model, self._record)

    @cached_property
    def corrupted(self) -> list[Corruption]:
        return corruptions(self._record, self._seed)

    @cached_property
    def rejected(self) -> set[Rejection]:
        return rejections(self.model, self.report, self.corrupted)

    def objection(self, rewrite: "Behaviour") -> str | None:
        return next(self._objections(rewrite), None)

    def pruned(self, limits: Limits) -> "Pruning":
        """The model less the rules that add nothing. Of two equal rules the first stays."""
        rivalled = {rival.of for rival in self.model.program.rivals}
        idle = [name for name in self._idle_rules if name not in rivalled]
        current, dropped, untested = self, list[str](), list[str]()
        for name in reversed(idle):
            if dropped and not current._is_idle(name):
                continue
            if not current._rule_search(shared(limits, len(idle))).may_drop(name):
                untested.insert(0, name)
                continue
            with suppress(ModelError):  # Another function calls it.
                shorter = Behaviour(without(current.source, name), self._record, self._seed)
                if current.objection(shorter) is None:
                    current, dropped = shorter, [name, *dropped]
        return Pruning(current, tuple(dropped), tuple(untested))

    def objection_beyond_record(self, rewrite: "Behaviour", limits: Limits) -> str | None:
        """The record says nothing of an untested rule, so the two models meet on a route where it acts."""
        idle = self._idle_rules
        theirs = {(visit.play, visit.number): visit for visit in rewrite.report.visits}
        for name in idle:
            for visit, route in self._rule_search(shared(limits, len(idle))).routes(name):
                mask, colours, outcome = self._after(visit, route)
                new_mask, new_colours, new_outcome = rewrite._after(theirs[visit.play, visit.number], route)
                if (new_mask & mask, new_colours & mask, new_outcome) != (mask, colours, outcome):
                    return (
                        f"it changes what the untested rule {name} does on level {visit.number}, after "
                        f"{', '.join(map(str, route))}; `write` can do that"
                    )
        return None

    def _after(self, visit: VisitVerdict, route: tuple[Action, ...]) -> tuple[int, int, Outcome]:
        with watchdog():
            board, state = visit.level.board, self.model.run(visit.level, visit.start, route)
            return *self.model.draw(board, state), self.model.outcome(board, state)

    def _rule_search(self, limits: Limits) -> RuleSearch:
        return RuleSearch(self.model, self.report, self._record, limits)

    @cached_property
    def _idle_rules(self) -> list[str]:
        return [rule.name for rule in self.model.program.declared_rules if self._is_idle(rule.name)]

    def _is_idle(self, name: str) -> bool:
        """Without the rule every state is the same, under each rival too. So a hidden counter stays."""
        program = self.model.program
        for theory in (program, *(program.under(rival) for rival in program.rivals)):
            fewer = theory.without_rule(name)
            paths = (self._states(Model(each, self.model.runner)) for each in (theory, fewer))
            if any(first != second for first, second in zip(*paths)):
                return False
        return True

    def _states(self, model: Model) -> Iterator[Fields]:
        for (_, visit), verdict in zip(self._record.visits(), self.report.visits):
            state = verdict.start
            for step in visit.steps:
                with watchdog():
                    state, _ = model.step(verdict.level, state, step.action)
                yield state

    def _objections(self, rewrite: "Behaviour") -> Iterator[str]:
        old, new = self.model.program, rewrite.model.program
        if len(new.rivals) < len(old.rivals) or (old.wins and not new.wins) or (old.loses and not new.loses):
            yield "it drops a goal or a rival, which changes what is claimed; `write` can do that"
        for mine, theirs in zip(self.report.visits, rewrite.report.visits):
            play = f" of play {mine.play}" if mine.play > 1 else ""
            if bool(mine.opening_wrong) != bool(theirs.opening_wrong):
                yield f"it changes the verdict on the opening screen of level {mine.number}{play}"
            for was, now in zip(mine.steps, theirs.steps):
                if bool(was.wrong) != bool(now.wrong):
                    yield f"it changes the verdict on step {was.number}{play}: {now.wrong or 'it is right'}"
                for law in sorted(was.laws.keys() & now.laws.keys()):
                    if was.laws[law] != now.laws[law]:
                        yield f"on step {was.number}{play}, {law} is {now.laws[law]}, not {was.laws[law]}"
        if lost := sorted(self.rejected - rewrite.rejected):
            first = self.corrupted[lost[0].corruption]
            yield (
                f"it lets through {len({each.corruption for each in lost})} of the corrupted steps that the "
                f"model's rules or laws reject, such as step {first.step.number} with {first.how}"
            )
        for was, now in zip(self.report.each_step(), rewrite.report.each_step()):
            if now.drawn < was.drawn:
                yield f"it draws {now.drawn:,} pixels on step {was.number}, down from {was.drawn:,}"


class Pruning(NamedTuple):
    """`untested` rules do nothing on the record either, but were kept since they may act elsewhere."""

    shorter: Behaviour
    dropped: tuple[str, ...]
    untested: tuple[str, ...]


def pruned(source: str, record: Record, book: Book) -> tuple[str, Book]:
    """The model without the rules that add nothing. When there are none, this costs about one check."""
    shorter = in_worker(_pruned, source, record) if parse_model(source).rules else source
    return shorter, booked(book, source, shorter, record)


def _pruned(source: str, record: Record) -> str:
    return Behaviour(source, record, 0).pruned(_LEARNER_LIMITS).shorter.source


def booked(book: Book, old: str, new: str, record: Record) -> Book:
    if new == old:
        return book
    at = Moment(len(record.plays), len(record.plays[-1].steps))
    evidence = (
        f"Simplified from size {size_of(old):,} to {size_of(new):,}: every recorded verdict is kept, "
        "and every corrupted step that was rejected still is."
    )
    return replace(book, entries=book.entries + revisions(parse_model(old), parse_model(new), at, evidence))
