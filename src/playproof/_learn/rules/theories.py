"""Keeps a theory for each rival parse, and chooses among them by their score."""

from collections.abc import Callable

from playproof._learn.history import History
from playproof._learn.rules.theory import LearnedTheory
from playproof._learn.seeing.settings import Parse, Parser

_MOST_ATTEMPTS = 4
_PLAIN = 3
_FAVOUR = 1.3


class Theories:
    def __init__(self, history: History) -> None:
        self._history, self._parser = history, Parser(history)
        self._theories: dict[str, LearnedTheory] = {}
        self._name = ""
        self._doubts = self._level = 0
        self.best: LearnedTheory | None = None
        self.is_exact = True

    def revise(self, may_go_on: Callable[[], bool]) -> bool:
        """Says whether the rules or the goal changed. Rivals get a turn each time that the doubts double."""
        before, parses = self._essence(), self._parser.parses()
        self._theories = {name: theory for name, theory in self._theories.items() if name in parses}
        likeliest, level = next(iter(parses)), self._history.log.level
        if self._name not in parses or level != self._level:
            self._name, self._level, self._doubts = likeliest, level, 0
        self.best = best = self._revised(self._name, parses[self._name], may_go_on)
        self.is_exact = all(one.is_right for traces in best.traces.values() for one in traces)
        if (
            not self.is_exact
            or self._name != likeliest
            or len(best.rulebook.rules) > _PLAIN * (1 + len(best.words.roles.things))
        ):
            self._doubts += 1
            for name in parses.keys() - {self._name} if self._doubts.bit_count() == 1 else ():
                theory = self._revised(name, parses[name], may_go_on)
                if theory.cost * (1 / _FAVOUR if name == likeliest else _FAVOUR) < best.cost:
                    self.best, self._name = theory, name
        return self._essence() != before

    def conclude(self, may_go_on: Callable[[], bool]) -> None:
        """Settles on the theory that explains the most cleared levels, leaving out those that mislead it."""
        cleared = {log.level for log in self._history.logs if log.cleared}
        self.revise(may_go_on)
        assert self.best
        best, levels = self.best, frozenset(self.best.parse)

        def merit(theory: LearnedTheory) -> tuple[int, int, float]:
            wrong = theory.wrong
            return len(cleared - wrong.keys()), len(levels - wrong.keys()), -theory.cost

        tried = set[frozenset[int]]()
        ignored = frozenset[int]() if not best.wrong else levels - cleared
        while cleared - ignored and ignored not in tried and len(tried) < _MOST_ATTEMPTS and may_go_on():
            tried.add(ignored)
            theory = LearnedTheory(
                self._history, self._parser, self._parser.parses(ignored).get(self._name, best.parse), ignored
            )
            theory.revise(may_go_on)
            if theory.wrong.keys() - ignored:
                theory.revise(may_go_on)
            best = max(best, theory, key=merit)
            wrong = {level: count for level, count in theory.wrong.items() if level not in ignored}
            ignored |= {max(wrong, key=lambda level: (wrong[level], level))} if wrong else set()
        self.best = best

    def _revised(self, name: str, parse: Parse, may_go_on: Callable[[], bool]) -> LearnedTheory:
        theory = self._theories[name] = self._theories.get(name) or LearnedTheory(
            self._history, self._parser, parse
        )
        theory.adopt(parse)
        theory.revise(may_go_on)
        return theory

    def _essence(self) -> object:
        return self.best and (self.best.rulebook.essence, self.best.goals[:1])
