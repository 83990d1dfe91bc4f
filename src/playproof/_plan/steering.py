"""An author's hints to the search. They are in the model language, and are no part of the model."""

import ast
from dataclasses import dataclass
from functools import cache

import playproof.model
from playproof._language import tree
from playproof._language.module import Declaration, Module, library
from playproof._language.program import Program, checked_file, library_type
from playproof._language.refusal import refuse
from playproof._language.scope import Meaning
from playproof._language.types import BOOL, INT, Many, Maybe, Type

_HIDING = "__steering"
_HELPERS = """
from playproof.model import Action, Box

def press(key: int) -> Action:
    return Action(key, 0, 0, -1)

def click_at(x: int, y: int) -> Action:
    return Action(6, x, y, -1)

def click_on(box: Box) -> Action:
    return click_at(box.x + box.width // 2, box.y + box.height // 2)
"""


@dataclass(frozen=True)
class Steering:
    """Each is a function of a board and a state. The subgoals are to be reached in order."""

    moves: tree.Function | None = None
    distance: tree.Function | None = None
    subgoals: tuple[tree.Function, ...] = ()

    @property
    def narrows(self) -> bool:
        """It keeps the search from some states, where a plain distance only orders them."""
        has_dead_ends = self.distance is not None and isinstance(self.distance.result, Maybe)
        return bool(self.moves or self.subgoals or has_dead_ends)


def parse_steering(source: str, program: Program, name: str = "the steering") -> Steering:
    """Check a steering file's types. Nothing in it is run."""
    outer: dict[str, Meaning] = {item.name: item for item in program.declared}  # type: ignore[misc]
    return checked_file(
        source, name, lambda text: _steering(_SteeringModule(text, outer | _helpers()), program)
    )


def written_name(function: tree.Function) -> str:
    return function.name.removesuffix(_HIDING)


class _SteeringModule(Module):
    """What it does not define itself, it finds in `outer` or else in the library."""

    def __init__(self, source: str, outer: dict[str, Meaning]) -> None:
        self._outer = outer
        super().__init__(source)

    def meaning(self, name: str, node: ast.AST) -> Meaning | None:
        found = super().meaning(name, node) or self._outer.get(name)
        return found or (library(name) if name in playproof.model.__all__ else None)

    def _checked(self, name: str, node: Declaration) -> Meaning:
        # The runner knows functions by name, so one that hides another must not have the same.
        is_named = isinstance(node, ast.ClassDef) or name not in self._outer
        return super()._checked(name if is_named else name + _HIDING, node)


@cache
def _helpers() -> dict[str, Meaning]:
    module = _SteeringModule(_HELPERS, dict.fromkeys(("press", "click_at", "click_on"), INT))
    meanings = {name: module.meaning(name, node) for name, node in module.declarations.items()}
    return {name: meaning for name, meaning in meanings.items() if meaning}


def _steering(module: Module, program: Program) -> Steering:
    for name, node in module.declarations.items():
        if isinstance(node, ast.FunctionDef) and node.decorator_list:
            raise refuse(node, "steering has no rules, laws or goals; they belong in the model")
        module.meaning(name, node)

    def hook(name: str, *results: Type) -> tree.Function:
        node, function = module.declarations[name], module.meaning(name, ast.Pass())
        if (
            not isinstance(function, tree.Function)
            or tuple(function.parameters.values()) != (program.board, program.state)
            or function.result not in results
        ):
            wanted = " or ".join(map(str, results))
            raise refuse(
                node, f"write `def {name}(board: {program.board}, state: {program.state}) -> {wanted}`"
            )
        if function.python_only:
            raise refuse(node, f"`{name}` cannot use a perception helper; keep what it needs in the board")
        return function

    names = module.declarations
    steering = Steering(
        hook("moves", Many(library_type("Action"))) if "moves" in names else None,
        hook("distance", INT, Maybe(INT)) if "distance" in names else None,
        tuple(hook(name, BOOL) for name in names if name.partition("_")[0] == "subgoal"),
    )
    if steering == Steering():
        raise refuse(ast.Pass(), "it defines none of `moves`, `distance` and `subgoal`")
    return steering
