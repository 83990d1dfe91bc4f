"""Keeps a theory for each rival parse, and chooses among them by their score."""

from collections.abc import Callable, Iterator

from playproof._learn.history import History
from playproof._learn.rules.theory import LearnedTheory
from playproof._learn.rules.timetables import KeepTime
from playproof._learn.seeing.settings import Parse, Parser

_MOST_ATTEMPTS = 4
_PLAIN = 3
_FAVOUR = 1.3
_FIRST_FRESH_START = 60


class Theories:
    def __init__(self, history: History) -> None:
        self._history, self._parser = history, Parser(history)
        self._theories: dict[str, LearnedTheory] = {}
        self._name, self._timed = "", frozenset[int]()
        self._doubts = self._level = self._fresh_start = 0
        self.best: LearnedTheory | None = None
        self.is_exact = True

    def revise(self, may_go_on: Callable[[], bool]) -> bool:
        """Says whether the rules or the goal changed. Rivals get a turn each time that the doubts double."""
        before, parses, log = self._essence(), self._parser.parses(self._timed), self._history.log
        self._theories = {name: theory for name, theory in self._theories.items() if name in parses}
        likeliest = next(iter(parses))
        if log.level != self._level:
            self._level, self._doubts, self._fresh_start = log.level, 0, _FIRST_FRESH_START
            self._name = self._name if self._timed else likeliest
        self._name = self._name if self._name in parses else likeliest
        best = self._revised(self._name, parses[self._name], may_go_on)
        is_intricate = len(best.rulebook.rules) > _PLAIN * (1 + len(best.words.roles.things))
        self._doubts += not best.is_exact or self._name != likeliest or is_intricate
        # An early misreading colours every later step, so at longer and longer intervals all start afresh.
        if len(log.transitions) >= self._fresh_start and best.wrong[log.level] > _PLAIN:
            self._fresh_start = 2 * len(log.transitions)
            self._start_afresh(may_go_on)
        elif self._doubts.bit_count() == 1 and (is_intricate or self._name != likeliest or not best.is_exact):
            for name in sorted(parses.keys() - {self._name}):
                self._compare(name, self._revised(name, parses[name], may_go_on), name == likeliest)
        self.best = self._theories[self._name]
        self.is_exact = self.best.is_exact
        return self._essence() != before

    def conclude(self, may_go_on: Callable[[], bool]) -> None:
        """Settles on the theory that explains the most cleared levels, leaving out those that mislead it."""
        cleared = {log.level for log in self._history.logs if log.cleared}
        self._doubts, self._level, self._fresh_start = 0, self._history.log.level, 1 << 30
        self.revise(may_go_on)

        def merit(theory: LearnedTheory) -> tuple[int, int, float]:
            wrong = theory.wrong
            return len(cleared - wrong.keys()), -len(wrong), -theory.cost

        revised = [self._name] if self.is_exact else self._theories
        name = max(revised, key=lambda name: (merit(self._theories[name])[:2], name == self._name))
        best, doubtful = self._theories[name], frozenset(self._history.openings) - cleared
        if best.wrong:
            best = max([best, *self._refits(name, doubtful, may_go_on)], key=merit)
        # A parse that scored worse on all levels together may do better without those that mislead.
        for other in self._parser.parses(self._timed):
            if other != name and cleared & best.wrong.keys():
                best = max([best, *self._refits(other, doubtful, may_go_on)], key=merit)
        self.best = best

    def _refits(
        self, name: str, ignored: frozenset[int], may_go_on: Callable[[], bool]
    ) -> Iterator[LearnedTheory]:
        """Each leaves out one more level: the one that the last got most wrong."""
        for _ in range(_MOST_ATTEMPTS):
            if not (self._history.openings.keys() - ignored and may_go_on()):
                return
            parse = self._parser.parses(self._timed, ignored).get(name, self._theories[self._name].parse)
            yield (theory := self._fresh(parse, may_go_on, ignored))
            if not (wrong := {level: n for level, n in theory.wrong.items() if level not in ignored}):
                return
            ignored |= {max(wrong, key=lambda level: (wrong[level], level))}

    def _start_afresh(self, may_go_on: Callable[[], bool]) -> None:
        """The barest parse first, since it may show that a kind keeps time."""
        done = set[str]()
        while may_go_on() and (left := [n for n in self._parser.parses(self._timed) if n not in done]):
            done.add(name := left[-1])
            theory = self._fresh(self._parser.parses(self._timed)[name], may_go_on)
            if name != self._name or theory.cost < self._theories[name].cost:
                self._theories[name] = theory
                self._compare(name, theory, False)

    def _compare(self, name: str, theory: LearnedTheory, is_likeliest: bool) -> None:
        if theory.cost * (1 / _FAVOUR if is_likeliest else _FAVOUR) < self._theories[self._name].cost:
            self._name = name

    def _fresh(
        self, parse: Parse, may_go_on: Callable[[], bool], ignored: frozenset[int] = frozenset()
    ) -> LearnedTheory:
        theory = LearnedTheory(self._history, self._parser, parse, ignored)
        self._fit(theory, may_go_on)
        if theory.wrong.keys() - ignored:
            self._fit(theory, may_go_on)
        return theory

    def _revised(self, name: str, parse: Parse, may_go_on: Callable[[], bool]) -> LearnedTheory:
        theory = self._theories.get(name) or LearnedTheory(self._history, self._parser, parse)
        self._theories[name] = theory
        theory.adopt(parse)
        self._fit(theory, may_go_on)
        return theory

    def _fit(self, theory: LearnedTheory, may_go_on: Callable[[], bool]) -> None:
        theory.revise(may_go_on)
        effects = (rule.effect for rule in theory.rulebook.rules)
        self._timed |= {effect.late.kind for effect in effects if isinstance(effect, KeepTime)}

    def _essence(self) -> object:
        return self.best and (self.best.rulebook.essence, self.best.goals[:1])
