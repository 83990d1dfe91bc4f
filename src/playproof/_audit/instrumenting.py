"""Changes, in the searching process only, that let us watch a game without changing what it does."""

import ast
import builtins
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any

from arcengine import Camera, sprites

from playproof._audit import goals
from playproof._audit.containers import Unnamed
from playproof._audit.source import GameCode
from playproof._audit.symbolic import Symbolic

_CONVERT, _COMPARE = "__playproof_convert__", "__playproof_compare__"


def patch_engine() -> None:
    """Before the game is built."""
    numbers, display_to_grid = itertools.count(), Camera.display_to_grid

    class Name:
        def __str__(self) -> str:
            return Unnamed(f"{next(numbers):08x}-0000-4000-8000-000000000000")

    def by_cell(camera: Camera, display_x: Any, display_y: Any) -> Any:
        """All that the engine's function can tell of a click is its cell."""
        scale, *margins = camera._calculate_scale_and_offset()
        point = []
        for value, margin, cells in zip((display_x, display_y), margins, (camera.width, camera.height)):
            if type(value) is Symbolic:
                if value.observe(_cell, margin, scale, cells) is None:
                    return None
                value = value.table.values[value.variable.position]
            point.append(value)
        return display_to_grid(camera, *point)

    vars(sprites)["uuid"] = SimpleNamespace(uuid4=Name)
    Camera.display_to_grid = by_cell  # type: ignore[assignment,method-assign]


def _cell(pixel: float, margin: int, scale: int, cells: int) -> float | None:
    return cell if 0 <= (cell := (pixel - margin) // scale) < cells else None


def _convert(function: Any, value: Any) -> Any:
    """Python would make `int(x)` a plain number, and would let `type(x)` give a symbolic one away."""
    if type(value) is Symbolic and function in (int, float, type):
        return value.__class__ if function is type else value.apply(function)
    return function(value)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, sites: dict[ast.AST, int]) -> None:
        self._sites = sites

    def visit(self, node: ast.AST) -> Any:
        self.generic_visit(node)
        site = self._sites.get(node)
        match node:
            case ast.Call(ast.Name("int" | "float" | "type"), [value], []) if type(value) is not ast.Starred:
                return _call(node, _CONVERT, node.func, value)
            case ast.Compare(left, [operator], [right]) if site is not None:
                return _call(
                    node, _COMPARE, ast.Constant(site), ast.Constant(type(operator).__name__), left, right
                )
            case ast.UnaryOp(_, value) if site is not None:
                return _call(
                    node, _COMPARE, ast.Constant(site), ast.Constant("Not"), value, ast.Constant(None)
                )
        return node


def _call(place: ast.AST, name: str, *arguments: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), list(arguments), []), place)


def instrument(code: GameCode, sites: dict[ast.AST, int], functions: Iterable[FunctionType]) -> None:
    """Give the game's functions code that is compiled from its rewritten trees."""
    vars(builtins).update({_CONVERT: _convert, _COMPARE: goals.compare})
    compiled = [
        inner
        for file, tree in code.trees.items()
        for inner in _nested(
            compile(ast.fix_missing_locations(_Rewriter(sites).visit(tree)), file, "exec", dont_inherit=True)
        )
    ]
    counts = Counter(map(_place, compiled))
    by_place = {_place(inner): inner for inner in compiled if counts[_place(inner)] == 1}
    for function in functions:
        function.__code__ = by_place.get(_place(function.__code__), function.__code__)


def _place(code: CodeType) -> tuple[object, ...]:
    return code.co_filename, code.co_qualname, code.co_firstlineno, code.co_freevars


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
