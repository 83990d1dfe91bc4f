"""Whether a rule that does nothing on the record could do something on a recorded level."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from playproof._check import Report, VisitVerdict
from playproof._child import watchdog
from playproof._language import flow, tree
from playproof._language.model import Model
from playproof._language.program import Program
from playproof._language.relevance import fields_behind
from playproof._language.types import Fields, Type, components, is_generic
from playproof._plan import Exhausted, Found, Limits, Result, Search, Space
from playproof._plan.moves import Moves, as_action
from playproof._record.steps import RESET, Action, Record

_COMPARISONS = ("==", "!=", "in", "count", "index")


class _SearchState(NamedTuple):
    state: Fields
    rule_acted: bool = False


@dataclass(frozen=True)
class RuleSearch:
    """Looks for a step where a rule acts, from each recorded start. The searches for a rule share `limits`.

    A rule that never fired acts when its guard holds. Any other acts when it makes a difference to the state.
    """

    model: Model
    report: Report
    record: Record
    limits: Limits

    def may_drop(self, name: str) -> bool:
        """A rule that never fired stays unless every search is exhausted. Another stays if one finds it."""
        program = self.model.program
        theories = (program, *map(program.under, program.rivals))
        # Play may have revealed more of a board than its opening screen shows.
        revealed = [replace(visit, level=visit.now[0]) for visit in self.report.visits if program.reveal]
        visits = _distinct([*self.report.visits, *revealed])
        limits = shared(self.limits, len(theories) * len(visits))
        results = (self._result(theory, name, visit, limits) for theory in theories for visit in visits)
        if self.report.rule_hits[name]:
            return not any(isinstance(result, Found) for result in results)
        return all(isinstance(result, Exhausted) for result in results)

    def routes(self, name: str) -> Iterator[tuple[VisitVerdict, tuple[Action, ...]]]:
        """For each start from which one is found, the fewest actions that end with the rule acting."""
        program, visits = self.model.program, _distinct(self.report.visits)
        every_field, limits = frozenset(program.state.fields), shared(self.limits, len(visits))
        for visit in visits:
            if isinstance(found := self._search(program, name, visit, every_field, limits), Found):
                yield visit, found.actions

    def _result(self, program: Program, name: str, visit: VisitVerdict, limits: Limits) -> Result:
        """Most fields cannot bear on one rule, and without them the states are often few enough to exhaust.

        That search may go on past a win or a loss, so a step that it finds is looked for again in full.
        """
        rule = next(rule for rule in program.declared_rules if rule.name == name)
        every_field = frozenset(program.state.fields)
        written = [field for field in every_field if not flow.keeps(rule.body, field)]
        fields = fields_behind(program, [rule.guard], written if self.report.rule_hits[name] else [])
        if fields != every_field and not _compares_states(program):
            endless = replace(
                program,
                wins=_if_decided(program, program.wins, fields),
                loses=_if_decided(program, program.loses, fields),
            )
            if not isinstance(result := self._search(endless, name, visit, fields, limits), Found):
                return result
        return self._search(program, name, visit, every_field, limits)

    def _search(
        self, program: Program, name: str, visit: VisitVerdict, fields: frozenset[str], limits: Limits
    ) -> Result:
        """States that agree on `fields` count as one."""
        model = Model(program, self.model.runner)
        fewer = Model(program.without_rule(name), self.model.runner)
        moves = Moves(model, visit.level.board, _offered(self.record))
        kept, has_fired = sorted(map(program.state.position, fields)), self.report.rule_hits[name]

        def key(state: Fields) -> Fields:
            return tuple(state[index] for index in kept)

        def successors(node: _SearchState) -> Iterator[tuple[Action, _SearchState]]:
            for action in (RESET, *map(as_action, moves(node.state))):
                with watchdog():
                    after, fired = model.step(visit.level, node.state, action)
                    acted = name in model.firings(visit.level.board, node.state, action, fired) and (
                        not has_fired or key(after) != key(fewer.step(visit.level, node.state, action)[0])
                    )
                yield action, _SearchState(after, acted)

        space = Space(
            _SearchState(visit.start),
            successors,
            goal=lambda node: node.rule_acted,
            key=lambda node: (key(node.state), node.rule_acted),
        )
        return Search(space).run(limits)


def shared(limits: Limits, among: int) -> Limits:
    return Limits(limits.successors // max(among, 1), limits.seconds / max(among, 1))


def _distinct(visits: Sequence[VisitVerdict]) -> list[VisitVerdict]:
    return list({(visit.level, visit.start): visit for visit in visits}.values())


def _offered(record: Record) -> set[int]:
    seen = (each for play in record.plays for each in (play.opening, *(step.after for step in play.steps)))
    sent = {step.action.id for play in record.plays for step in play.steps}
    return sent.union(*(observation.available_actions for observation in seen))


def _if_decided(program: Program, test: tree.Function | None, fields: frozenset[str]) -> tree.Function | None:
    """A goal or loss, if these fields are enough to tell whether it holds."""
    return test if test and fields_behind(program, [test]) <= fields else None


def _compares_states(program: Program) -> bool:
    """Comparing whole states reads every field while naming none. A generic function may do it too."""

    def holds_state(kind: Type) -> bool:
        return kind is program.state or any(map(holds_state, components(kind)))

    roots = [function for rule in program.rules for function in (rule.guard, rule.body)]
    roots += filter(None, (program.wins, program.loses, program.targets, program.enter))
    given_states = [
        node.function
        for node in _nodes(roots)
        if isinstance(node, tree.Call) and any(holds_state(argument.type) for argument in node.arguments)
    ]
    generic = [function for function in given_states if function.type_parameters]
    return any(map(holds_state, _compared(roots))) or any(map(is_generic, _compared(generic)))


def _compared(roots: list[tree.Function]) -> Iterator[Type]:
    for node in _nodes(roots):
        if isinstance(node, tree.Primitive) and node.name in _COMPARISONS:
            yield node.arguments[0].type


def _nodes(roots: list[tree.Function]) -> Iterator[tree.Node]:
    return tree.walk(tuple(item.body for item in tree.reach(*roots) if isinstance(item, tree.Function)))
