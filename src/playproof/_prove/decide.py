"""Answers one question under every theory that fits the record."""

from dataclasses import dataclass, replace

from playproof._language.model import Level
from playproof._language.types import Fields
from playproof._plan import Found, plan, shortest_win
from playproof._plan.moves import EVERY_ID
from playproof._plan.structure import cyclic_of
from playproof._prove.certificates import Certificate, stored
from playproof._prove.cycles import find_cycling
from playproof._prove.demands import find_clash, find_shortage
from playproof._prove.effort import Effort
from playproof._prove.reasons import Explainer
from playproof._prove.rivals import Theory
from playproof._prove.tables import find_table
from playproof._prove.values import stored_start
from playproof._record.steps import Action
from playproof._store.claims import Argument, Finding, Question

type Win = tuple[Action, ...]

PARTLY_SEEN = "The model's board grows with play, and a win may lead through what is still unseen."
_BY_SEARCH = "shortest by search (under this model, with no reset or undo), but not proved the fewest"


@dataclass(frozen=True)
class Decider:
    """`known` is a win that the record shows. `plain` keeps to tables that need no lemma about the rules.

    On a board that is `partly_seen`, a win may lead through what play has not revealed yet.
    """

    theories: list[Theory]
    level: Level
    start: Fields
    effort: Effort
    known: Win | None = None
    plain: bool = False
    may_forget: bool = True
    partly_seen: bool = False

    def decide(self, question: Question) -> Finding:
        main, within = self.theories[0], question.within
        blank = Finding(
            question, stored_start(main.model.program, self.level, self.start), "unknown", None, (), ""
        )
        evident = find_clash(main.model, self.level) or find_shortage(main.model, self.level, self.start)
        found = None if evident else self._found(main)
        win = None if found is None else found.actions
        if found is not None and (within is None or len(found.actions) <= within):
            won = replace(blank, verdict="winnable", arguments=(Argument((), win, None),))
            searched = found.shortest and not self.partly_seen
            return self._shortest(replace(won, shortest_by_search=searched), found.actions)
        finding = blank if win is not None else self._excluded(replace(blank, verdict="unwinnable"), None)
        if finding.verdict == "unknown" and within is not None:
            return self._excluded(replace(blank, verdict="none_within"), within)
        return finding

    def _shortest(self, finding: Finding, win: Win) -> Finding:
        wins = [win if self._wins(theory, win) else self._win(theory) for theory in self.theories]
        for theory, other in zip(self.theories, wins):
            if other is None or len(other) > len(win):
                experiment = (
                    f"Play these {len(win)} actions: the model says that they win, and {theory} does not."
                )
                return replace(finding, reason=f"A win takes {len(win)} actions.", experiment=experiment)
        if not win:
            arguments = tuple(Argument(theory.rivals, (), None) for theory in self.theories)
            return replace(finding, minimum=0, arguments=arguments, reason="The start is already a win.")
        bounded = self._excluded(finding, len(win) - 1)
        if bounded.verdict == "unknown":
            status = _BY_SEARCH if finding.shortest_by_search else "not proved the fewest"
            reason = f"A win takes {len(win)} actions, which is {status}. {bounded.reason}"
            return replace(finding, reason=reason, experiment=bounded.experiment)
        arguments = tuple(replace(argument, win=other) for argument, other in zip(bounded.arguments, wins))
        return replace(bounded, minimum=len(win), arguments=arguments)

    def _excluded(self, finding: Finding, limit: int | None) -> Finding:
        """The finding with a certificate under each theory, or `unknown` with what stood in the way."""
        if self.partly_seen:
            return replace(finding, verdict="unknown", arguments=(), reason=PARTLY_SEEN)
        certificates = []
        for theory in self.theories:
            if (certificate := self._certificate(theory, limit)) is None:
                reason, experiment = self._obstacle(theory, limit)
                return replace(finding, verdict="unknown", arguments=(), reason=reason, experiment=experiment)
            certificates.append(certificate)
        arguments = [Argument(t.rivals, None, stored(c)) for t, c in zip(self.theories, certificates)]
        explainer = Explainer(self.theories[0].model, self.level, self.start)
        reason, marks = explainer.explain(certificates[0], limit)
        return replace(finding, arguments=tuple(arguments), reason=reason, marks=marks)

    def _obstacle(self, theory: Theory, limit: int | None) -> tuple[str, str | None]:
        for rival in self.theories[max(1, self.theories.index(theory)) :]:
            win = self._win(rival)
            if win is not None and (limit is None or len(win) <= limit):
                route = ", ".join(map(str, win))
                return (
                    f"Under {rival}, which fits the record too, {len(win)} actions win.",
                    f"Play {route}. That wins under {rival}, and not under the model.",
                )
        size = f"pass {self.effort.table_edges:,} pairs of a state and an action, or take Lean too long"
        return f"No certificate was found under {theory}: a table would {size}.", None

    def _certificate(self, theory: Theory, limit: int | None) -> Certificate | None:
        model, level, start = theory.model, self.level, self.start
        algebra = None
        if not self.plain:
            algebra = (
                find_clash(model, level)
                or find_shortage(model, level, start)
                or find_cycling(model, level, start, limit, self.effort.reason_nodes)
            )
        # The kernel goes through one table for each theory.
        edges = self.effort.table_edges // min(len(self.theories), 2)
        return algebra or find_table(
            model, level, start, limit, edges, may_forget=self.may_forget and not self.plain
        )

    def _wins(self, theory: Theory, actions: Win) -> bool:
        return bool(theory.model.wins(self.level.board, theory.model.run(self.level, self.start, actions)))

    def _win(self, theory: Theory) -> Win | None:
        found = self._found(theory)
        return None if found is None else found.actions

    def _found(self, theory: Theory) -> Found | None:
        """The shortest win that can be found."""
        search = plan if cyclic_of(theory.model.program) else shortest_win
        found = search(theory.model, self.level, self.start, EVERY_ID, self.effort.planning)
        candidates = [found] if isinstance(found, Found) else []
        candidates += [Found(self.known)] if self.known is not None and self._wins(theory, self.known) else []
        return min(candidates, key=lambda candidate: len(candidate.actions), default=None)
