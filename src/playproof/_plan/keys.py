"""Which fields tell a search's states apart: not those that bear on nothing, nor budgets."""

from collections.abc import Iterable, Iterator
from dataclasses import fields

from playproof._language import flow, tree
from playproof._language.program import Program
from playproof._language.rules import Guarded
from playproof._language.types import INT
from playproof._native import StateKey
from playproof._plan.influence import Leaf, Signs, either, given_state, mixed, signs_of, trace

_ORDERINGS = ("<", "<=", ">", ">=")


def rules_for(program: Program, offered: frozenset[int]) -> tuple[Guarded, ...]:
    """The rules, less those whose guard asks for an action that is not on offer."""

    def is_barred(guard: tree.Function) -> bool:
        action, returned = list(guard.parameters)[2], flow.result(guard)
        for test in flow.chained(returned) if returned else ():
            match test:
                case tree.Primitive(
                    _, "==", (tree.Field(_, tree.Local(_, name), 0), tree.Literal(_, wanted))
                ):
                    if name == action and wanted not in offered:
                        return True
        return False

    return tuple(rule for rule in program.rules if not is_barred(rule.guard))


class FieldRoles:
    """What each field of the state is to a search.

    `tests` are the functions that say where it may go and when it is done. `guides` only order the states.
    """

    def __init__(
        self,
        program: Program,
        rules: tuple[Guarded, ...],
        tests: Iterable[tree.Function],
        guides: Iterable[tree.Function],
    ) -> None:
        self._program, self._rules = program, rules
        self._tested = {position for test in tests for position, _ in self._signs(test)}
        self._loss = self._signs(program.loses) if program.loses else frozenset()
        self._next = self._after_a_step()
        guiding = {position for guide in guides for position, _ in self._signs(guide)}
        self._relevant = self._bearing_on(self._tested | guiding | {position for position, _ in self._loss})

    def exact_key(self) -> StateKey:
        """It loses no way to a goal, and makes none longer."""
        return self._key(self._sure_budgets())

    def guessed_key(self) -> StateKey:
        """It also takes for a budget whatever looks like one, so it may miss a goal."""
        return self._key(dict(self._likely_budgets()) | self._sure_budgets())

    def _key(self, budgets: dict[int, int]) -> StateKey:
        return StateKey(tuple(sorted(self._relevant - budgets.keys())), tuple(sorted(budgets.items())))

    def _signs(self, function: tree.Function) -> Signs:
        state = self._program.state
        return signs_of(trace(function, (Leaf(), given_state(state)), state))

    def _after_a_step(self) -> list[Signs]:
        kind = self._program.state
        state = given_state(kind)
        for rule in self._rules:
            guard, after = (trace(part, (Leaf(), state, Leaf()), kind) for part in (rule.guard, rule.body))
            merged = either(mixed([guard]), [state, after])
            assert isinstance(merged, tuple)
            state = merged
        return [part.signs for part in state]

    def _bearing_on(self, positions: set[int]) -> set[int]:
        while more := {source for field in positions for source, _ in self._next[field]} - positions:
            positions = positions | more
        return positions

    def _sure_budgets(self) -> dict[int, int]:
        """Numbers that bear only on losing and on each other, where less spent never brings a loss nearer."""
        free = self._relevant - self._bearing_on(self._tested)
        needed = {pair for pair in self._loss if pair[0] in free}
        while (
            more := {
                (source, sign * way)
                for field, sign in needed
                for source, way in self._next[field]
                if source in free
            }
            - needed
        ):
            needed |= more
        kinds = list(self._program.state.fields.values())
        # A field that has to be compared whole needs all that bears on it to be compared too.
        whole = self._bearing_on({at for at, sign in needed if (at, -sign) in needed or kinds[at] != INT})
        return {position: sign for position, sign in needed if position not in whole}

    def _likely_budgets(self) -> Iterator[tuple[int, int]]:
        """Numbers that bear on losing, that are only counted up or down and held against a bound."""
        program = self._program
        roots = [program.loses, *(part for rule in self._rules for part in (rule.guard, rule.body))]
        bodies = tuple(
            item.body for item in tree.reach(*filter(None, roots)) if isinstance(item, tree.Function)
        )
        uses = list(self._uses(bodies))
        for position in self._bearing_on({position for position, _ in self._loss}) - self._tested:
            ways = {way for field, way in uses if field == position}
            losing = [sign for field, sign in self._loss if field == position]
            counting = [sign for sign, way in ((1, "+"), (-1, "-")) if way in ways]
            signs = losing if len(losing) == 1 else counting
            if ways <= {"+", "-", "is zero", *_ORDERINGS} and counting and len(signs) == 1:
                yield position, signs[0]

    def _uses(self, root: object, way: str = "") -> Iterator[tuple[int, str]]:
        """Each read of a field of the state, with the operator that takes it. A plain copy is no use."""
        state = self._program.state
        match root:
            case tree.Field(kind, base, position) if base.type is state:
                yield position, way if kind == INT else ""
            case tree.Build(kind, items) if kind is state:
                changed = (item for at, item in enumerate(items) if getattr(item, "position", None) != at)
                yield from self._uses(tuple(changed))
            case tree.Primitive(_, name, arguments):
                is_zero = name in ("==", "!=") and arguments[1] == tree.Literal(INT, 0)
                yield from self._uses(arguments, "is zero" if is_zero else name)
            case tree.Node() if not isinstance(root, tree.Literal):
                yield from self._uses(tuple(getattr(root, field.name) for field in fields(root)))
            case tuple():
                for item in root:
                    yield from self._uses(item, way)
