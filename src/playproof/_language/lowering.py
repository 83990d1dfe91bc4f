"""Turns tick rules and undo into plain rules, so that no back end needs to know of them."""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from playproof._language import flow, tree
from playproof._language.rules import Guarded, Undo
from playproof._language.types import BOOL, INT, Many, RecordType, Type, components


def without_history(state: tree.Expression) -> tree.Expression:
    """The state as its author sees it. Any other value is left alone."""
    kind = state.type
    if not isinstance(kind, RecordType) or not kind.history:
        return state
    return tree.Replace(kind, state, ((kind.history, tree.Build(kind.fields[kind.history], ())),))


class Lowering:
    """Writes the generated rules of one model. The same rules always give the same functions."""

    def __init__(
        self, types: tuple[RecordType, RecordType, RecordType], unused: Callable[[str], str]
    ) -> None:
        self._unused = unused
        self._kind = types[1]
        self._board, self._state, self._action = self._parameters = tuple(
            tree.Local(kind, unused(name)) for kind, name in zip(types, ("board", "now", "action"))
        )
        self._functions: dict[str, tree.Function] = {}

    def rules(self, written: tuple[Guarded, ...], undo: Undo | None) -> tuple[Guarded, ...]:
        plain: list[Guarded] = []
        for ticks, group in groupby(written, key=lambda rule: rule.ticks):
            neighbours = tuple(group)
            plain += [self._loop(neighbours, ticks)] if ticks else neighbours
        if undo is None:
            return tuple(plain)
        last = [self._discard(undo, undo.remembers)] if undo.remembers else []
        return (self._undo(undo), self._remember(undo), *map(self._keeping_history, plain), *last)

    def undo_guard(self, key: int) -> tree.Function:
        test = _joined("and", [self._key_is("==", key), tree.Primitive(BOOL, "nonempty", (self._history,))])
        return self._function("can_undo", f"ACTION{key}, when there is a step to take back.", test)

    def _loop(self, rules: tuple[Guarded, ...], ticks: int) -> Guarded:
        state, before = self._state, tree.Local(self._kind, self._unused("before"))
        name, listed = "_then_".join(rule.name for rule in rules), ", ".join(rule.name for rule in rules)
        turns = (
            tree.If(self._call(r.guard), (_assign(state, self._call(r.body)),), (), (state,)) for r in rules
        )
        tick = self._function(f"{name}_tick", f"One tick: {listed}.", state, *turns)
        settled = tree.If(tree.Primitive(BOOL, "==", (state, before)), (tree.Break(),), (), ())
        loop = tree.For(
            tree.Pattern(INT, "_"),
            tree.Primitive(Many(INT), "range", (tree.Literal(INT, 0), tree.Literal(INT, ticks))),
            (_assign(before, state), _assign(state, self._call(tick)), settled),
            (state,),
        )
        doc = f"At most {ticks} ticks of {listed}, until one changes nothing."
        due = _joined("or", [self._call(rule.guard) for rule in rules])
        guard = self._function(f"{name}_due", f"The first tick fires one of {listed}.", due)
        return Guarded(self._function(f"{name}_ticks", doc, state, loop), guard, stands_for=rules)

    def _undo(self, undo: Undo) -> Guarded:
        body = undo.rule.body
        restored = tree.Call(self._kind, body, (self._board, without_history(self._state), self._earlier))
        after = self._with_history(restored, self._older)
        return Guarded(
            self._function(f"{body.name}_from_history", body.doc, after), undo.rule.guard, 0, (undo.rule,)
        )

    def _remember(self, undo: Undo) -> Guarded:
        kind = self._history.type
        (entry,) = components(kind)
        newest = tree.Build(kind, (tree.Build(entry, self._written_fields(self._state)),))
        longer = self._with_history(self._state, tree.Primitive(kind, "concatenate", (newest, self._history)))
        body = self._function("remember_step", "The state before the step joins the undo history.", longer)
        guard = self._function("is_no_undo", "Any action but undo.", self._key_is("!=", undo.key))
        return Guarded(body, guard, stands_for=())

    def _discard(self, undo: Undo, remembers: tree.Function) -> Guarded:
        arguments = (self._board, self._earlier, self._action, without_history(self._state))
        refused = tree.Primitive(BOOL, "not", (tree.Call(BOOL, remembers, arguments),))
        test = _joined("and", [self._key_is("!=", undo.key), refused])
        shorter = self._with_history(self._state, self._older)
        return Guarded(
            self._function("discard_step", "The step leaves the undo history again.", shorter),
            self._function("is_not_remembered", f"{remembers.name} is false of the step.", test),
            stands_for=(),
        )

    def _keeping_history(self, rule: Guarded) -> Guarded:
        """A rule that builds its state afresh would lose the history, so that is put back."""
        if flow.keeps(rule.body, self._kind.history):
            return rule
        after = tree.Call(self._kind, rule.body, (self._board, without_history(self._state), self._action))
        name, kept = f"{rule.body.name}_keeping_history", self._with_history(after, self._history)
        return replace(rule, body=self._function(name, rule.body.doc, kept), stands_for=rule.written)

    @property
    def _history(self) -> tree.Expression:
        """The states that undo can go back to, the newest first."""
        field = self._kind.history
        return tree.Field(self._kind.fields[field], self._state, self._kind.position(field))

    @property
    def _older(self) -> tree.Expression:
        return tree.Primitive(self._history.type, "drop", (self._history, tree.Literal(INT, 1)))

    @property
    def _earlier(self) -> tree.Expression:
        (entry,) = components(self._history.type)
        newest = tree.Primitive(entry, "get", (self._history, tree.Literal(INT, 0)))
        return tree.Build(self._kind, (*self._written_fields(newest), tree.Build(self._history.type, ())))

    def _written_fields(self, record: tree.Expression) -> tuple[tree.Expression, ...]:
        kinds = self._kind.written_fields.values()
        return tuple(tree.Field(kind, record, position) for position, kind in enumerate(kinds))

    def _with_history(self, state: tree.Expression, history: tree.Expression) -> tree.Expression:
        return tree.Replace(self._kind, state, ((self._kind.history, history),))

    def _key_is(self, comparison: str, key: int) -> tree.Expression:
        return tree.Primitive(BOOL, comparison, (tree.Field(INT, self._action, 0), tree.Literal(INT, key)))

    def _call(self, function: tree.Function) -> tree.Expression:
        kind = BOOL if function.result == BOOL else self._kind
        return tree.Call(kind, function, self._parameters)

    def _function(
        self, name: str, doc: str, result: tree.Expression, *first: tree.Statement
    ) -> tree.Function:
        parameters: dict[str, Type] = {local.name: local.type for local in self._parameters}
        body = (*first, tree.Return(result))
        made = tree.Function(self._unused(name), doc, f"# {doc}", False, (), parameters, result.type, body)
        return self._functions.setdefault(name, made)


def _assign(variable: tree.Local, value: tree.Expression) -> tree.Statement:
    return tree.Assign(tree.Pattern(variable.type, variable.name), value)


def _joined(connective: str, tests: list[tree.Expression]) -> tree.Expression:
    first, *rest = tests
    return tree.Primitive(BOOL, connective, (first, _joined(connective, rest))) if rest else first
