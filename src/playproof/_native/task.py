"""A search problem over a model, and the C that joins its functions to the search loop."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from playproof._language import tree
from playproof._language.program import Program, library_type
from playproof._language.rules import Guarded
from playproof._language.to_python import Runner
from playproof._language.types import Fields, Maybe, components
from playproof._native.compiler import header
from playproof._native.to_c import Translation, makes_no_board
from playproof._record.steps import CLICK_ID, KEY_IDS


@dataclass(frozen=True)
class StateKey:
    """How states are told apart, by the positions of their fields. Fields named in neither part are left out.

    A budget is a position and a sign: 1 for a count of what is spent, and -1 for a count of what is left.
    """

    compared: tuple[int, ...]
    budgets: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Task:
    """`goal`, `estimate` and `candidates` are functions of a board and a state.

    With no `candidates`, the moves are the `offered` keys and a click on each target or, unless `by_target`,
    on each pixel. `fixed_moves` says that they are the same in every state.
    """

    program: Program
    board: Fields
    rules: tuple[Guarded, ...]
    offered: frozenset[int]
    by_target: bool
    fixed_moves: bool
    key: StateKey
    goal: tree.Function
    estimate: tree.Function
    candidates: tree.Function | None = None

    @property
    def functions(self) -> list[tree.Function]:
        program = self.program
        roots = [self.goal, self.estimate, self.candidates, program.wins, program.loses, program.targets]
        return [*filter(None, roots), *(part for rule in self.rules for part in (rule.guard, rule.body))]


@lru_cache(maxsize=4)
def search_text(task: Task, runner: Runner) -> str:
    """The whole C file."""
    board = task.program.board
    translation = Translation(runner, (board, task.board) if makes_no_board(task.functions, board) else None)
    entry_points = "\n".join(_EntryPoints(task, translation))
    before = map(header, ("values.h", "pictures.h"))
    after = map(header, ("moves.h", "seen.h", "frontier.h", "search.h"))
    return "\n".join([*before, translation.text(), entry_points, *after])


class _EntryPoints:
    """What moves.h and search.h expect to be defined."""

    def __init__(self, task: Task, translation: Translation) -> None:
        self._task, self._translation = task, translation
        self._board = translation.constant(task.program.board, task.board)

    def __iter__(self) -> Iterator[str]:
        task, program = self._task, self._task.program
        yield f"typedef {self._translation.types.name(program.state)} State;"
        offered = sum(1 << id for id in (*KEY_IDS, CLICK_ID) if id in task.offered)
        yield f"enum {{ BUDGETS = {len(task.key.budgets)}, OFFERED = {offered} }};"
        yield f"enum {{ BY_TARGET = {task.by_target:d}, FIXED_MOVES = {task.fixed_moves:d} }};"
        yield f"enum {{ STEERED = {task.candidates is not None:d} }};\n#define DEAD_END INT64_MAX"
        wins, loses = self._call(program.wins, "0"), self._call(program.loses, "0")
        estimate = self._call(task.estimate)
        if isinstance(task.estimate.result, Maybe):
            estimate = f"({{ __auto_type maybe = {estimate}; maybe.present ? maybe.value : DEAD_END; }})"
        for result, name, value in (
            ("bool", "goal", f"{self._call(task.goal)} && ({wins} || !{loses})"),
            ("bool", "is_over", f"{loses} || {wins}"),
            ("num", "estimate", estimate),
            ("Boxes", "targets", self._call(program.targets, "(Boxes){}")),
            ("Boxes", "candidates", self._call(task.candidates, "(Boxes){}")),
        ):
            yield f"static {result} model_{name}(Machine *m, const State *state) {{ return {value}; }}"
        yield from self._step()
        yield from self._packing()

    def _call(self, function: tree.Function | None, otherwise: str = "") -> str:
        if function is None:
            return otherwise
        kinds = (self._task.program.board, self._task.program.state, library_type("Action"))
        size = len(function.parameters)
        arguments = ", ".join((f"&{self._board}", "state", "action")[:size])
        return f"{self._translation.function(function, kinds[:size])}(m, {arguments})"

    def _step(self) -> Iterator[str]:
        """It says whether any rule fired."""
        yield "INLINE bool model_step(Machine *m, const State *before, const Box *action, State *after) {"
        yield "State current = *before, *state = &current; bool fired = false;"
        for rule in self._task.rules:
            yield f"if ({self._call(rule.guard)}) current = {self._call(rule.body)}, fired = true;"
        yield "*after = current; return fired; }"

    def _packing(self) -> Iterator[str]:
        key, kinds = self._task.key, components(self._task.program.state)
        compared = [(self._translation.types.name(kinds[at]), f"state->f{at}") for at in key.compared]
        # Flipping the bits reverses the order of numbers, and unlike negation cannot overflow.
        budgets = [
            (f"spent[{n}]", "~" * (sign < 0), f"state->f{at}") for n, (at, sign) in enumerate(key.budgets)
        ]
        yield "INLINE void model_pack(Packer *out, const State *state, num *spent) {"
        yield from (f"{kind}_pack(out, &{field});" for kind, field in compared)
        yield from (f"{spent} = {flip}{field};" for spent, flip, field in budgets)
        yield "}\nstatic void model_unpack(Unpacker *in, State *state, const num *spent) {"
        yield from (f"{kind}_unpack(in, &{field});" for kind, field in compared)
        yield from (f"{field} = {flip}{spent};" for spent, flip, field in budgets)
        yield "}"
