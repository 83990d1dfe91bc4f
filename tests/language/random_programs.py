"""Seeded, well-typed programs that use the whole model language, with awkward numbers and indices."""

import random

INT, BOOL, INTS, GRID = "int", "bool", "tuple[int, ...]", "tuple[tuple[int, ...], ...]"
PAIR, SPOT, SPOTS, MAYBE, SUIT = "tuple[int, bool]", "Spot", "tuple[Spot, ...]", "int | None", "Suit"
TYPES = (INT, INT, INT, BOOL, INTS, INTS, GRID, PAIR, SPOT, SPOTS, MAYBE, SUIT)

PRELUDE = '''
from enum import Enum, auto
from playproof.model import (
    Action, Orientation, Picture, TileMap, board, clamp, kind, orient_step, put, replace, rule, set_tile,
    square_root, stack, state, step_along, step_towards, tile_at, undo, without,
)

LOW, HIGH = -3, 5

class Suit(Enum):
    """Text that tries to end a comment -/ theorem no : False := sorry /- stays text."""
    end = auto()
    rec = auto()
    Type = auto()

@kind
class Spot:
    at: int
    Suit: tuple[int, ...]
    mk: Suit
'''

_NAMES = (
    "fun",
    "then",
    "end",
    "open",
    "Py",
    "some",
    "true",
    "_hidden",
    "count",
    "show",
    "x",
    "y",
    "z",
    "have",
)

# A capital stands for an expression of one type. V is a new variable, which lower-case holes may use.
_HOLES = {"I": INT, "B": BOOL, "L": INTS, "G": GRID, "P": PAIR, "S": SPOT, "T": SPOTS, "M": MAYBE, "E": SUIT}
_FORMS = {
    INT: "I + I;I - I;I * I;I // I;I % I;-I;abs(I);min(I, I);max(I, I, I);len(L);sum(L);L[I];G[I][I];"
    "L.count(I);L.index(I);int(B);S.at;T[I].at;P[0];max(L, default=I);min(L);sum(b for V in L);"
    "next((i for V in L if b), I);max(L, key=lambda V: i, default=I);"
    "square_root(I);clamp(I, LOW, HIGH);step_towards(I, I, I, I, I)[1];step_along(I % 9, I % 9, I % 9, 2)[0];"
    "orient_step(Orientation(I, B), I, I)[0];tile_at(set_tile(TileMap(()), I % 2, -1, I % 17), I % 2, -1)",
    BOOL: "I < I;I <= I < I;I > I;I >= I;I == I;L != L;S == S;E == E;not B;B and B;B or B;I in L;"
    "I not in L;P[1];all(b for V in L);any(b for V in L if b);bool(L);bool(I);M is None;L in G;"
    "M == M",
    INTS: "L + L;L[I:I];L[I:];L[:I];L[::-1];L * (I % 3);tuple(range(I % 5, I % 7));G[I];S.Suit;"
    "tuple(sorted(L));tuple(range(I % 9 - 4, I % 9 - 4, I % 5 - 2));tuple(i for V in L if b);"
    "tuple(sorted(L, key=lambda V: i));put(L, I, I);without(L, I);(I, I, *L);tuple(reversed(L));"
    "tuple(n * V for n, V in enumerate(L));tuple(V - w for V, w in zip(L, L));"
    "tuple(i for row in G for V in row if b)",
    GRID: "(L, L);G + G;tuple((i, V) for V in L);G[I:];put(G, I, L)",
    PAIR: "pair(I, B)",
    SPOT: "Spot(I, L, E);replace(S, at=I);replace(S, Suit=L, mk=E);T[I]",
    SPOTS: "(S, S);tuple(Spot(i, L, E) for V in L);T[:I]",
    MAYBE: "maybe(B, I);next((i for V in L if b), None)",
    SUIT: "S.mk",
}
_HELPERS = """
def pair(number: int, flag: bool) -> tuple[int, bool]:
    return number, flag

def maybe(flag: bool, number: int) -> int | None:
    return number if flag else None
"""


_GAME = """
@board
class Board:
    size: int

@state
class State:
    number: int
    flag: bool
    items: tuple[int, ...]

def read(screen: Picture, level: int) -> tuple[Board, State]:
    return Board(3), State(1, False, (2, 0))

def draw(board: Board, state: State) -> Picture:
    return stack(())
"""


class Programs:
    def __init__(self, seed):
        self._rng = random.Random(seed)
        self._count = 0
        self._functions = []

    def module(self, functions):
        """The source, and the name and parameter types of each function in it."""
        texts = [self._function() for _ in range(functions)]
        return PRELUDE + _HELPERS + "\n".join(texts), [(name, kinds) for name, kinds, _ in self._functions]

    def game(self, rules):
        """A model with an undo key, and rules of which some run for each tick."""
        rng, texts = self._rng, [PRELUDE, _HELPERS, _GAME]
        step = "board: Board, state: State, action: Action"
        for number in range(rules):
            ticks = rng.choice(["", ", ticks=3", ", ticks=3", ", ticks=2"])
            texts += [
                self._of_state(f"guard{number}({step}) -> bool", "action.id", "{1} or {0} < 2"),
                f"@rule(when=guard{number}{ticks})",
                self._of_state(f"rule{number}({step}) -> State", "action.id", self._new_state("state")),
            ]
        texts += [
            self._of_state(f"counts({step}, after: State) -> bool", "after.number", "{1} or after != state"),
            f"@undo(key=7{rng.choice(['', ', remembers=counts'])})",
            self._of_state(
                "back(board: Board, state: State, earlier: State) -> State",
                "earlier.number",
                f"replace(earlier, flag={{1}}) if {{0}} % 3 else {self._new_state('earlier')}",
            ),
        ]
        return "\n".join(texts)

    def _new_state(self, old):
        """Kept small, since each step feeds the next."""
        changed = f"replace({old}, number=({old}.number + {{0}}) % 11)"
        return self._rng.choice([changed, "State({0} % 7 - 2, {1}, tuple(n % 9 for n in {2}[:4]))"])

    def _of_state(self, head, number, result):
        values = {
            INT: f"state.number + {number}",
            BOOL: "state.flag",
            INTS: "state.items",
            GRID: "(state.items, (board.size,))",
            PAIR: "state.number, True",
            SPOT: "Spot(state.number, state.items, Suit.rec)",
            SPOTS: "()",
            MAYBE: "None",
            SUIT: "Suit.end",
        }
        scope = {self._fresh(): kind for kind in values}
        lines = [f"{name}: {kind} = {values[kind]}" for name, kind in scope.items()]
        returned = result.format(*(self._expression(scope, kind, 2) for kind in (INT, BOOL, INTS)))
        return "\n".join([f"def {head}:", *_indented([*lines, f"return {returned}"]), ""])

    def value(self, kind):
        rng = self._rng
        if kind in (INTS, GRID, SPOTS):
            item = {INTS: INT, GRID: INTS, SPOTS: SPOT}[kind]
            return tuple(self.value(item) for _ in range(rng.randrange(5)))
        if kind in (PAIR, SPOT):
            return tuple(map(self.value, (INT, BOOL) if kind == PAIR else (INT, INTS, SUIT)))
        number = rng.choice([0, 1, -1, 2, -2, 3, rng.randint(-9, 9), rng.randint(-(10**20), 10**20)])
        return {BOOL: rng.random() < 0.5, MAYBE: rng.choice([None, number]), SUIT: rng.randrange(3)}.get(
            kind, number
        )

    def _function(self):
        kinds = [INT, BOOL, INTS, GRID, PAIR, SPOT, SPOTS, MAYBE, SUIT]
        scope = dict(zip(self._rng.sample(_NAMES, len(kinds)), kinds))
        name, result = self._fresh(), self._rng.choice(TYPES)
        head = f"def {name}({', '.join(f'{key}: {kind}' for key, kind in scope.items())}) -> {result}:"
        body = [*self._block(scope, result, 2, False), f"return {self._expression(scope, result, 2)}"]
        self._functions.append((name, kinds, result))
        return "\n".join([head, *_indented(body)]) + "\n"

    def _block(self, scope, result, depth, in_loop):
        return [
            line
            for _ in range(self._rng.randint(1, 3))
            for line in self._statement(scope, result, depth, in_loop)
        ]

    def _statement(self, scope, result, depth, in_loop):
        rng = self._rng

        def of(kind):
            return self._expression(scope, kind, 2)

        def inner(bound, loops=in_loop):
            lines = self._block(scope | bound, result, depth - 1, loops)
            exits = [f"return {of(result)}", *["break", "continue"] * loops]
            return _indented(
                lines + ([f"if {of(BOOL)}:", f"    {rng.choice(exits)}"] if rng.random() < 0.5 else [])
            )

        form, new, other = rng.randrange(8 if depth else 3), self._fresh(), self._fresh()
        if form == 0:
            name = rng.choice(list(scope))
            return [f"{name} = {of(scope[name])}"]
        if form == 1:
            lines = (
                [f"{new}, {other} = {of(PAIR)}"]
                if rng.random() < 0.5
                else [f"{new}, _, {other} = {of(INTS)}"]
            )
            scope |= {new: INT, other: BOOL if "_," not in lines[0].split(" = ")[0] else INT}
            return lines
        if form == 2:
            return [f"{self._variable(scope, INT)} += {of(INT)}"]
        if form == 3:
            return [f"if {of(BOOL)}:", *inner({}), f"elif {of(BOOL)}:", *inner({}), "else:", *inner({})]
        if form == 4:
            found = self._variable(scope, MAYBE)
            return [f"if {found} is not None:", f"    {self._variable(scope, INT)} -= {found}"]
        if form == 5:
            cases = ["case Suit.end | Suit.rec:", *inner({}), "case _:", *inner({})]
            return [f"match {of(SUIT)}:", *_indented(cases)]
        return [f"for {new} in {of(INTS)}[:4]:", *inner({new: INT}, True)]

    def _expression(self, scope, kind, depth):
        rng = self._rng
        if depth == 0 or rng.random() < 0.15:
            literals = {
                INT: f"({rng.randint(-4, 4)})",
                BOOL: rng.choice(["True", "False"]),
                SUIT: "Suit.Type",
            }
            return literals[kind] if kind in literals and rng.random() < 0.3 else self._variable(scope, kind)
        if rng.random() < 0.1 and kind != MAYBE:
            parts = (self._expression(scope, part, depth - 1) for part in (kind, BOOL, kind))
            return "({} if {} else {})".format(*parts)
        form, new = rng.choice(_FORMS[kind].split(";")), self._fresh()
        pieces = []
        for index, sign in enumerate(form):
            alone = not (form[index - 1 : index].isalpha() or form[index + 1 : index + 2].isalpha())
            if alone and sign.upper() in _HOLES:
                bound = {new: INT} if sign.islower() else {}
                sign = self._expression(scope | bound, _HOLES[sign.upper()], depth - 1)
            pieces.append(new if alone and sign == "V" else sign)
        return f"({''.join(pieces)})"

    def _variable(self, scope, kind):
        return self._rng.choice([name for name, found in scope.items() if found == kind])

    def _fresh(self):
        self._count += 1
        return f"name{self._count}"


def _indented(lines):
    return ["    " + line for line in lines]
