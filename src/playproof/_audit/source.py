"""Which modules are the game's own, and what their text tells about it."""

import ast
import sys
import sysconfig
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, ModuleType

type Definition = ast.FunctionDef

_LIBRARIES = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})
_CACHED_FUNCTION = type(cache(len))
_CLOCKS = {"time", "datetime", "secrets", "uuid", "threading"}
_SEEDED = {"Random", "RandomState", "default_rng", "seed"}
_DRAWING = ("render_interface", "render", "_raw_render")
_ENTROPY = {"SystemRandom", "urandom", "getrandom"}


def own_modules(game: object, earlier: Collection[str]) -> dict[str, ModuleType]:
    """Those of the game's classes, and those that it imported from outside the installed libraries."""
    homes = {cls.__module__ for cls in type(game).__mro__} - {*sys.stdlib_module_names, "arcengine.base_game"}
    packages = {home.split(".")[0] for home in homes}
    return {
        name: module
        for name, module in list(sys.modules.items())
        if (file := getattr(module, "__dict__", {}).get("__file__"))
        and (
            name in homes
            or (name not in earlier and (name.split(".")[0] in packages or not file.startswith(_LIBRARIES)))
        )
    }


class GameCode:
    """`earlier` names the modules that were loaded before the game was."""

    def __init__(self, game: object, earlier: Collection[str]) -> None:
        self._game, self._earlier = game, earlier
        self.modules = own_modules(game, earlier)
        files = {str(module.__file__) for module in self.modules.values()}
        self.trees = {
            file: ast.parse(Path(file).read_bytes()) for file in sorted(files) if file.endswith(".py")
        }
        self._nodes = [node for tree in self.trees.values() for node in ast.walk(tree)]
        self.functions = [node for node in self._nodes if isinstance(node, ast.FunctionDef)]
        self.words = set(words(self._nodes))

    def is_foreign(self, value: object) -> bool:
        """A library's module, class or function, which is taken to keep none of the game's state."""
        cls = type(value)
        if cls is FunctionType:
            assert isinstance(value, FunctionType)
            is_ours = str(value.__module__).startswith(str(__package__))
            return is_ours or (value.__module__ not in self.modules and not value.__closure__)
        if cls is _CACHED_FUNCTION:
            return value.__module__ not in self.modules
        if cls is BuiltinFunctionType:
            return isinstance(getattr(value, "__self__", None), ModuleType | None)
        if issubclass(cls, ModuleType):
            return value not in self.modules.values()
        return issubclass(cls, type) and value.__module__ not in self.modules

    def called(self, names: Iterable[str]) -> list[Definition]:
        """The functions with these names, and all that they may call."""
        found, waiting = [], list(names)
        known = set(waiting)
        while waiting:
            name = waiting.pop()
            for function in (function for function in self.functions if function.name == name):
                found.append(function)
                waiting += (new := set(words(ast.walk(function))) - known)
                known |= new
        return found

    def stored_by_drawing(self) -> set[str]:
        """The attributes that may be assigned while a frame is drawn."""
        return {name for function in self.called(_DRAWING) for name in _stored(ast.walk(function))}

    def read_by_drawing(self) -> set[str]:
        return {name for function in self.called(_DRAWING) for name in words(ast.walk(function))}

    def doubts(self) -> Iterator[str]:
        """Reasons why a snapshot may not hold all that decides the game's next step."""
        if own_modules(self._game, self._earlier).keys() != self.modules.keys():
            yield "it imports a module of its own during play"
        if swapped := {"__class__", "__dict__"}.intersection(_stored(self._nodes)):
            yield f"it assigns to {min(swapped)}"
        used = {node.id for node in self._nodes if isinstance(node, ast.Name)}
        for node in self._nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    home = getattr(node, "module", None) or alias.name
                    if home in _CLOCKS and (alias.asname or alias.name) in used:
                        yield f"it uses the module {home}"
        for node in (node for function in self.functions for node in ast.walk(function)):
            if isinstance(node, ast.Call):
                name = next(words([node.func]), "")
                if name in _ENTROPY or (name in _SEEDED and not node.args and not node.keywords):
                    yield f"it calls {name}() with no seed"


def words(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Every name, attribute and string, since `getattr` can make an attribute of a string."""
    for node in nodes:
        match node:
            case ast.Name(id=word) | ast.Attribute(attr=word) | ast.Constant(value=str(word)):
                yield word
            case ast.alias(name=word) | ast.FunctionDef(name=word):
                yield word


def _stored(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            target: ast.expr = node
            while isinstance(target, ast.Subscript):
                target = target.value
            if isinstance(target, ast.Attribute):
                yield target.attr
