"""A model file's parts by role: its board, state, rules, laws, goals and rivals."""

import ast
import warnings
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, reduce

from playproof._language import calls, tree
from playproof._language.expressions import checked
from playproof._language.lowering import Lowering
from playproof._language.module import Module, library
from playproof._language.refusal import ModelError, refuse
from playproof._language.rules import Guarded, Undo
from playproof._language.scope import Scope, Special
from playproof._language.types import (
    BOOL,
    INT,
    PICTURE,
    Declared,
    Fixed,
    Many,
    RecordType,
    Type,
    Variable,
    as_int,
    bind,
    substitute,
)
from playproof._record.steps import KEY_IDS

MAX_MODEL_BYTES = 1 << 20
_MOST_TICKS = 1000


@dataclass(frozen=True)
class Rival:
    """Another version of the rule or goal named `of`. `guard` is None for a goal's."""

    body: tree.Function
    of: str
    guard: tree.Function | None

    @property
    def name(self) -> str:
        return self.body.name


@dataclass(frozen=True, eq=False)
class Program:
    """A checked model. What the file leaves out is None.

    `rules` is what every back end runs, in order: there, each group of tick rules is one rule that loops,
    and undo is rules on a hidden field of the state. `written_rules` is what a reader is shown.
    """

    source: str
    doc: str
    declared: tuple[Declared, ...]
    board: RecordType
    state: RecordType
    read: tree.Function
    reveal: tree.Function | None
    draw: tree.Function
    enter: tree.Function | None
    targets: tree.Function | None
    wins: tree.Function | None
    loses: tree.Function | None
    declared_rules: tuple[Guarded, ...]
    """Those under `@rule`."""
    undo: Undo | None
    laws: tuple[Guarded, ...]
    rivals: tuple[Rival, ...]
    lowering: Lowering

    @cached_property
    def rules(self) -> tuple[Guarded, ...]:
        return self.lowering.rules(self.declared_rules, self.undo)

    @property
    def written_rules(self) -> tuple[Guarded, ...]:
        return tuple(written for rule in self.rules for written in rule.written)

    @cached_property
    def without_undo(self) -> "Program":
        """For search. Its rules keep no history, and are the model's on every action but `undo.key`."""
        return replace(self, undo=None) if self.undo else self

    def without_rule(self, name: str) -> "Program":
        if self.undo and self.undo.rule.name == name:
            return self.without_undo
        return replace(self, declared_rules=tuple(rule for rule in self.declared_rules if rule.name != name))

    @property
    def compiled_laws(self) -> tuple[Guarded, ...]:
        return tuple(law for law in self.laws if not (law.body.python_only or law.guard.python_only))

    @property
    def compiled_roots(self) -> list[tree.Function]:
        """The functions that Lean gets, less those that they call."""
        guarded = [
            function for item in self.rules + self.compiled_laws for function in (item.guard, item.body)
        ]
        rivals = [function for rival in self.rivals for function in (rival.guard, rival.body)]
        roots = [self.draw, self.targets, self.enter, self.wins, self.loses, *guarded, *rivals]
        return [function for function in roots if function]

    def theory(self, names: Iterable[str]) -> "Program":
        """The model under these of its rivals at once."""
        rivals = {rival.name: rival for rival in self.rivals}
        return reduce(Program.under, (rivals[name] for name in names), self)

    def under(self, rival: Rival) -> "Program":
        """The model with the rival in the place of what it rivals."""
        return replace(
            self,
            declared_rules=tuple(
                Guarded(rival.body, rival.guard, rule.ticks)
                if rival.guard and rule.name == rival.of
                else rule
                for rule in self.declared_rules
            ),
            wins=rival.body if self.wins and self.wins.name == rival.of else self.wins,
            loses=rival.body if self.loses and self.loses.name == rival.of else self.loses,
            rivals=(),
        )


def parse_model(source: str, name: str = "model") -> Program:
    """Validate a model file and check its types. Nothing in it is run."""
    return checked_file(source, name, lambda text: _Roles(Module(text)).program(text))


def checked_file[Checked](source: str, name: str, check: Callable[[str], Checked]) -> Checked:
    """What `check` makes of a file in the model language. Any fault is a `ModelError` that names the file."""
    if len(source.encode(errors="replace")) > MAX_MODEL_BYTES:
        raise ModelError(f"{name} is larger than the limit of {MAX_MODEL_BYTES >> 20} MB")
    source = source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    try:
        with warnings.catch_warnings(action="ignore"):
            return check(source)
    except ModelError as error:
        raise ModelError(f"{name}, {error}") from None
    except SyntaxError as error:
        raise ModelError(f"{name}, line {error.lineno or 1}: this is not Python ({error.msg})") from None
    except ValueError as error:
        raise ModelError(f"{name} is not Python ({error})") from None
    except (RecursionError, MemoryError):
        raise ModelError(f"{name} nests too deeply; split long expressions and chains of calls") from None


def library_type(name: str) -> RecordType:
    found = library(name)
    assert isinstance(found, RecordType)
    return found


class _Roles:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._scope = Scope(module, calls.call)
        self._meanings = {name: module.meaning(name, node) for name, node in module.declarations.items()}
        self._marked: dict[str, list[tuple[str, ast.expr]]] = {}
        for name, node in module.declarations.items():
            for decorator in getattr(node, "decorator_list", []):
                self._mark(name, node, decorator)
        self._board, self._state = self._record("board"), self._record("state")
        self._situation = (self._board, self._state)
        self._action = library_type("Action")

    def program(self, source: str) -> Program:
        board, state = self._situation
        read = self._hook("read", (PICTURE, INT), Fixed(self._situation), compiled=False)
        draw = self._hook("draw", self._situation, PICTURE)
        if not read or not draw:
            raise refuse(
                ast.Pass(),
                f"a model needs `def read(screen: Picture, level: int) -> tuple[{board}, {state}]` "
                f"and `def draw(board: {board}, state: {state}) -> Picture`",
            )
        rules = tuple(self._rule(*item) for item in self._marked.get("rule", []))
        lowering = Lowering((board, state, self._action), self._module.unused)
        wins, loses = self._goal("wins"), self._goal("loses")
        return Program(
            source=source,
            doc=self._module.doc,
            declared=tuple(
                item
                for name, item in self._meanings.items()
                if isinstance(item, Declared) and item.name == name
            ),
            board=board,
            state=state,
            read=read,
            reveal=self._reveal(),
            draw=draw,
            enter=self._hook("enter", (board, state, state), state),
            targets=self._hook("targets", self._situation, Many(library_type("Box"))),
            wins=wins,
            loses=loses,
            declared_rules=rules,
            undo=self._undo(lowering),
            laws=tuple(self._law(*item) for item in self._marked.get("law", [])),
            lowering=lowering,
            rivals=tuple(self._rival(*item, rules, (wins, loses)) for item in self._marked.get("rival", [])),
        )

    def _mark(self, name: str, node: ast.stmt, decorator: ast.expr) -> None:
        called = isinstance(decorator, ast.Call)
        mark = self._scope.global_meaning(decorator.func if isinstance(decorator, ast.Call) else decorator)
        if isinstance(node, ast.ClassDef):
            allowed = ["kind", "board", "state"]
        else:
            allowed = ["rule", "undo", "law", "rival"] if called else ["wins", "loses", "reveals"]
        if (
            not isinstance(mark, Special)
            or mark.name not in allowed
            or len(getattr(node, "decorator_list", [])) > 1
        ):
            raise refuse(
                decorator,
                "a function takes one of `@rule(when=guard)`, `@undo(key=7)`, `@law(when=scope)`, "
                "`@rival(of=name)`, `@wins`, `@loses` and `@reveals`, imported from playproof.model",
            )
        self._marked.setdefault(mark.name, []).append((name, decorator))

    def _record(self, role: str) -> RecordType:
        marked = self._marked.get(role, [])
        record = self._meanings[marked[0][0]] if len(marked) == 1 else None
        if not isinstance(record, RecordType):
            raise refuse(
                marked[-1][1] if marked else ast.Pass(), f"a model needs exactly one `@{role}` class"
            )
        return record

    def _signed(
        self,
        node: ast.AST,
        function: object,
        parameters: tuple[Type, ...],
        result: Type,
        compiled: bool = True,
    ) -> tree.Function:
        wanted = f"a function ({', '.join(map(str, parameters))}) -> {result}"
        if not isinstance(function, tree.Function):
            raise refuse(node, f"expected the name of {wanted}, defined or imported here")
        bound: dict[Variable, Type] = {}
        for pattern, actual in zip(function.parameters.values(), parameters):
            bind(pattern, actual, bound)
        signature = tuple(
            substitute(kind, bound) for kind in (*function.parameters.values(), function.result)
        )
        if signature != (*parameters, result) or len(bound) < len(function.type_parameters):
            raise refuse(node, f"`{function.name}` must be {wanted}")
        if compiled and function.python_only:
            raise self._perception_error(function)
        return function

    def _perception_error(self, function: tree.Function) -> ModelError:
        """It names the line that calls the perception helper."""
        caller, helper = next(
            (item, used)
            for item in tree.reach(function)
            for used in item.uses
            if not item.in_library
            and used.in_library
            and isinstance(used, tree.Function)
            and used.python_only
        )
        uses = ast.walk(self._module.declarations[caller.name])
        through = "" if caller is function else f", even through `{caller}`"
        return refuse(
            next(node for node in uses if isinstance(node, ast.Name) and node.id == helper.name),
            f"`{function}` goes to Lean, so it cannot use `{helper}`{through}; call that in `read`",
        )

    def _hook(
        self, name: str, parameters: tuple[Type, ...], result: Type, compiled: bool = True
    ) -> tree.Function | None:
        if name not in self._meanings:
            return None
        return self._signed(
            self._module.declarations[name], self._meanings[name], parameters, result, compiled
        )

    def _goal(self, role: str) -> tree.Function | None:
        marked = self._marked.get(role, [])
        if len(marked) > 1:
            raise refuse(marked[1][1], f"a model has one `@{role}`; join the conditions with `and` or `or`")
        return self._hook(marked[0][0], self._situation, BOOL) if marked else None

    def _guard(self, node: ast.expr, compiled: bool = True) -> tree.Function:
        return self._signed(
            node, self._scope.global_meaning(node), (*self._situation, self._action), BOOL, compiled
        )

    def _reveal(self) -> tree.Function | None:
        if len(marked := self._marked.get("reveals", [])) > 1:
            raise refuse(marked[1][1], "a model has one `@reveals`")
        board, state = self._situation
        parameters = (board, state, Many(PICTURE), state)
        return self._hook(marked[0][0], parameters, board, compiled=False) if marked else None

    def _rule(self, name: str, decorator: ast.expr) -> Guarded:
        options = _options(decorator)
        if options.keys() - {"ticks"} != {"when"}:
            raise refuse(decorator, "write `@rule(when=name_of_a_function)`, perhaps with `ticks=number`")
        body = self._signed(decorator, self._meanings[name], (*self._situation, self._action), self._state)
        allowed, wanted = range(1, _MOST_TICKS + 1), f"`ticks` is a number from 1 to {_MOST_TICKS}"
        ticks = self._number(options["ticks"], allowed, wanted) if "ticks" in options else 0
        return Guarded(body, self._guard(options["when"]), ticks)

    def _undo(self, lowering: Lowering) -> Undo | None:
        if not (marked := self._marked.get("undo")):
            return None
        (name, decorator), options = marked[-1], _options(marked[-1][1])
        if len(marked) > 1 or options.keys() - {"remembers"} != {"key"}:
            raise refuse(
                decorator, "a model has one `@undo(key=7)`, perhaps with `remembers=name_of_a_function`"
            )
        key = self._number(options["key"], KEY_IDS, f"`key` is one of {', '.join(map(str, KEY_IDS))}")
        body = self._signed(decorator, self._meanings[name], (*self._situation, self._state), self._state)
        remembers = None
        if node := options.get("remembers"):
            step = (*self._situation, self._action, self._state)
            remembers = self._signed(node, self._scope.global_meaning(node), step, BOOL)
        return Undo(Guarded(body, lowering.undo_guard(key)), key, remembers)

    def _number(self, node: ast.expr, allowed: Container[int], wanted: str) -> int:
        value = checked(self._scope, node, INT)
        while isinstance(value, tree.Global):
            value = value.constant.value
        if not isinstance(value, tree.Literal) or as_int(value.value) not in allowed:
            raise refuse(node, f"{wanted}, written out here or in a constant")
        return as_int(value.value)

    def _law(self, name: str, decorator: ast.expr) -> Guarded:
        options = _options(decorator)
        if options.keys() != {"when"}:
            raise refuse(decorator, "write `@law(when=name_of_a_function)`")
        step = (*self._situation, self._action, self._state)
        body = self._signed(decorator, self._meanings[name], step, BOOL, compiled=False)
        return Guarded(body, self._guard(options["when"], compiled=False))

    def _rival(
        self,
        name: str,
        decorator: ast.expr,
        rules: tuple[Guarded, ...],
        goals: tuple[tree.Function | None, ...],
    ) -> Rival:
        options = _options(decorator)
        original = self._scope.global_meaning(options["of"]) if "of" in options else None
        if isinstance(original, tree.Function) and original in goals and len(options) == 1:
            return Rival(
                self._signed(decorator, self._meanings[name], self._situation, BOOL), original.name, None
            )
        rule = next((rule for rule in rules if rule.body is original), None)
        if rule is None or options.keys() - {"of", "when"}:
            raise refuse(
                decorator, "write `@rival(of=a_goal)`, `@rival(of=a_rule)` or `@rival(of=a_rule, when=guard)`"
            )
        body = self._signed(decorator, self._meanings[name], (*self._situation, self._action), self._state)
        return Rival(body, rule.name, self._guard(options["when"]) if "when" in options else rule.guard)


def _options(decorator: ast.expr) -> dict[str | None, ast.expr]:
    assert isinstance(decorator, ast.Call)
    return {} if decorator.args else {keyword.arg: keyword.value for keyword in decorator.keywords}
