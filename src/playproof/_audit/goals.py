"""Finds the comparisons that decide a win, and measures how near each comes to holding.

The measures only choose which state a search tries next. No verdict rests on them.
"""

import ast
import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from playproof._audit.source import GameCode, words

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
    "In": lambda item, items: item in items,
    "NotIn": lambda item, items: item not in items,
    "Not": lambda value, _: not value,
}

_WINNING = {"next_level", "win"}
_SETTING_UP = {"__init__", "on_set_level"}
_SLICE_DEPTH = 3
_NUMBERS, _SETS, _SEQUENCES = (int, float, np.int64, np.int8), (set, frozenset), (list, tuple)
_MOST_PLACES = 64


class Measure(NamedTuple):
    """Of one comparison during one action: how often it was made, and its least and its last distance."""

    times: int
    least: float
    last: float


measures: dict[int, Measure] = {}
"""For the action in progress, in the order that the comparisons were last made."""


def compare(site: int, name: str, left: Any, right: Any) -> Any:
    distance = _distance(name, left, right)
    times, least, _ = measures.pop(site, (0, distance, 0))
    measures[site] = Measure(times + 1, min(least, distance), distance)
    return OPERATORS[name](left, right)


def _distance(name: str, left: Any, right: Any) -> float:
    """Only built-in types are looked at, so measuring runs none of the game's code."""
    one, other = type(left), type(right)
    if one in _NUMBERS and other in _NUMBERS:
        return abs(float(left) - float(right))
    if one in _SETS and other in _SETS:
        return len(left - right if name[:2] == "Lt" else right - left if name[:2] == "Gt" else left ^ right)
    if name == "Not":
        return len(left) if one in (*_SETS, *_SEQUENCES, dict) else 0
    if name.endswith("In"):
        if one is tuple and other in (*_SETS, *_SEQUENCES) and len(right) <= _MOST_PLACES:
            return min((_distance("Eq", left, item) for item in right), default=0)
        return 0
    if one in _SEQUENCES and other in _SEQUENCES:
        apart = [_distance("Eq", *pair) for pair in zip(left, right)]
        return (sum(apart) if one is tuple else sum(map(_at_most_one, apart))) + abs(len(left) - len(right))
    if (
        one is other is np.ndarray
        and left.shape == right.shape
        and left.dtype.kind == right.dtype.kind != "O"
    ):
        return int(np.count_nonzero(left != right))
    return float(one is other is str and left != right)


def _at_most_one(distance: float) -> float:
    return distance if distance > len(_SEQUENCES) else min(distance, 1)


class WinningTests:
    """`tests` guard the calls that win a level. `sites` are the comparisons that feed them."""

    def __init__(self, code: GameCode) -> None:
        self._code = code
        self._parents = {
            child: node
            for tree in code.trees.values()
            for node in ast.walk(tree)
            for child in ast.iter_child_nodes(node)
        }
        self.tests = list(dict.fromkeys(self._guards_of_calls(_WINNING, _SLICE_DEPTH)))
        self.sites: dict[ast.AST, int] = {}
        layer: list[ast.AST] = list(self.tests)
        for _ in range(_SLICE_DEPTH):
            nodes = [node for root in layer for node in ast.walk(root)]
            for node in filter(is_measurable, nodes):
                self.sites.setdefault(node, len(self.sites))
            layer = list(dict.fromkeys(source for root in layer for source in self._sources(root)))

    def _guards_of_calls(self, names: set[str], depth: int) -> Iterator[ast.expr]:
        for function in self._code.functions:
            for node in ast.walk(function):
                if isinstance(node, ast.Call) and names.intersection(words([node.func])):
                    guards = self._guards(node)
                    if not guards and depth and function.name not in names:
                        guards = list(self._guards_of_calls({function.name}, depth - 1))
                    yield from guards

    def _guards(self, node: ast.AST) -> list[ast.expr]:
        """The nearest test round a statement, or else those of the early returns before it."""
        while not isinstance(parent := self._parents[node], ast.FunctionDef | ast.Module):
            if isinstance(parent, ast.If) and node is not parent.test:
                return [parent.test]
            node = parent
        before = parent.body[: parent.body.index(node)] if node in parent.body else []
        branches = (
            inner for statement in before for inner in ast.walk(statement) if isinstance(inner, ast.If)
        )
        return [branch.test for branch in branches if isinstance(branch.body[-1], ast.Return)]

    def _sources(self, root: ast.AST) -> Iterator[ast.AST]:
        """The functions that `root` calls, and the assignments to its flags and local names."""
        names = set(words(ast.walk(root)))
        own = self._function_of(root)
        flags = {node.attr for node in ast.walk(root) if isinstance(node, ast.Attribute)}
        for function in self._code.functions:
            if function.name in _SETTING_UP:
                continue
            if function.name in names and function is not own:
                yield function
            for node in ast.walk(function):
                match node:
                    case ast.Assign(targets=[ast.Name(id=name)]) if function is own and name in names:
                        yield node.value
                        if isinstance(node.value, ast.Constant):
                            yield from self._guards(node)
                    case ast.Assign(targets=[ast.Attribute(attr=name)]) if name in flags and not isinstance(
                        root, ast.FunctionDef
                    ):
                        if isinstance(node.value, ast.Constant | ast.Name):
                            yield from self._guards(node)

    def _function_of(self, node: ast.AST) -> ast.AST:
        while not isinstance(node, ast.FunctionDef | ast.Module):
            node = self._parents[node]
        return node


def is_measurable(node: ast.AST) -> bool:
    if isinstance(node, ast.Compare):
        return len(node.ops) == 1 and type(node.ops[0]).__name__ in OPERATORS
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
