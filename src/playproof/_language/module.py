"""The top level of a model file or library module: imports, records, enums, constants and functions."""

import ast
import importlib
import inspect
from collections.abc import Container
from functools import cache

import playproof.model
from playproof._language import calls, tree
from playproof._language.expressions import checked, inferred
from playproof._language.refusal import refuse, unsupported
from playproof._language.scope import Meaning, Scope, Special
from playproof._language.statements import function_body
from playproof._language.types import (
    BOOL,
    INT,
    PICTURE,
    Basic,
    EnumType,
    Fixed,
    Many,
    Maybe,
    RecordType,
    Type,
    Variable,
)

_SPECIAL = (
    "kind",
    "board",
    "state",
    "rule",
    "undo",
    "law",
    "rival",
    "wins",
    "loses",
    "reveals",
    "replace",
    "sprite",
)
_FIXED_MEANINGS: dict[str, Meaning] = {"Colour": INT, "Picture": PICTURE} | {
    name: Special(name) for name in _SPECIAL
}
_DRAWING = "playproof.model._pictures"
_PERCEPTION = ("playproof.model._perception", "playproof.model._hints", "playproof.model._tile_reading")

type Declaration = ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign | ast.TypeAlias


@cache
def library(name: str) -> Meaning:
    """What a name from `playproof.model` means."""
    if name in _FIXED_MEANINGS:
        return _FIXED_MEANINGS[name]
    meaning = _library_module(getattr(playproof.model, name).__module__).meaning(name, ast.Pass())
    assert meaning is not None
    return meaning


@cache
def _library_module(name: str) -> "Module":
    return Module(inspect.getsource(importlib.import_module(name)), library_module=name)


class Module:
    """Checks each declaration when it is first needed, so their order in the file is free."""

    def __init__(self, source: str, library_module: str = "") -> None:
        self._lines = source.split("\n")
        self._library_module = library_module
        self._imports: dict[str, Meaning] = {}
        self._meanings: dict[str, Meaning] = {}
        self._under_way: list[str] = []
        self.declarations: dict[str, Declaration] = {}
        root = ast.parse(source)
        self.doc = ast.get_docstring(root) or ""
        if not library_module:
            _check_names(root)
        for node in root.body[ast.get_docstring(root) is not None :]:
            for single in _single_assignments(node):
                self._declare(single)

    def unused(self, name: str) -> str:
        """The name, changed until nothing at the top level has it."""
        return _unused(name, self.declarations.keys() | self._imports.keys())

    def meaning(self, name: str, node: ast.AST) -> Meaning | None:
        if self._library_module and name in _FIXED_MEANINGS:
            return _FIXED_MEANINGS[name]
        if name not in self.declarations:
            if self._library_module and name in playproof.model.__all__:
                return library(name)
            return self._imports.get(name) or (
                Special(name) if self._library_module and name == "Enum" else None
            )
        if name not in self._meanings:
            if name in self._under_way:
                cycle = " -> ".join([*self._under_way[self._under_way.index(name) :], name])
                raise refuse(node, f"recursion is outside the model language ({cycle}); use a bounded `for`")
            self._under_way.append(name)
            try:
                self._meanings[name] = self._checked(name, self.declarations[name])
            finally:
                self._under_way.pop()
        return self._meanings[name]

    def annotation(self, node: ast.expr, parameters: tuple[Variable, ...] = ()) -> Type:
        match node:
            case ast.Name("int" | "bool" as name):
                return INT if name == "int" else BOOL
            case ast.Name(name) if Variable(name) in parameters:
                return Variable(name)
            case ast.Name(name):
                meaning = self.meaning(name, node)
                if isinstance(meaning, Basic | Many | Fixed | Maybe | RecordType | EnumType):
                    return meaning
                if name in playproof.model.__all__:
                    raise refuse(node, f"`{name}` is not defined; import it from playproof.model")
            case ast.Subscript(ast.Name("tuple"), ast.Tuple([item, ast.Constant(value)])) if value is ...:
                return Many(self.annotation(item, parameters))
            case ast.Subscript(ast.Name("tuple"), ast.Tuple([_, _, *_] as items)):
                return Fixed(tuple(self.annotation(item, parameters) for item in items))
            case ast.BinOp(item, ast.BitOr(), ast.Constant(None)):
                inner = self.annotation(item, parameters)
                # With T = int | None, Python could not tell the two Nones of `T | None` apart.
                if not isinstance(inner, Maybe | Variable):
                    return Maybe(inner)
        raise refuse(
            node,
            f"`{ast.unparse(node)}` is not a type of the model language; use int, bool, a record, an enum, "
            "`tuple[T, ...]`, `tuple[A, B]` or `T | None`",
        )

    def _declare(self, node: ast.stmt) -> None:
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.TypeAlias(ast.Name(name)):
                pass
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name), _, ast.expr()):
                pass
            case ast.ImportFrom() | ast.Import() if self._library_module:
                return
            case ast.ImportFrom("playproof.model" | "enum" | "__future__" as origin, aliases, 0):
                for alias in aliases:
                    self._import(node, origin, alias)
                return
            case _:
                raise unsupported(node)
        if name in self.declarations or name in self._imports:
            raise refuse(node, f"`{name}` is defined twice")
        self.declarations[name] = node

    def _import(self, node: ast.stmt, origin: str, alias: ast.alias) -> None:
        offered = {"enum": ["Enum", "auto"], "__future__": ["annotations"]}.get(
            origin, playproof.model.__all__
        )
        if alias.name == "*" or alias.asname:
            raise refuse(node, "import each name as itself, without `*` or `as`")
        if alias.name not in offered:
            raise refuse(
                node, f"a model cannot import `{alias.name}` from {origin}; it has {', '.join(offered)}"
            )
        if alias.name in self.declarations:
            raise refuse(node, f"`{alias.name}` is defined twice")
        self._imports[alias.name] = (
            library(alias.name) if origin == "playproof.model" else Special(alias.name)
        )

    def _checked(self, name: str, node: Declaration) -> Meaning:
        if isinstance(node, ast.TypeAlias):
            return self.annotation(node.value)
        first = min(item.lineno for item in [node, *getattr(node, "decorator_list", [])])
        source = "\n".join(self._lines[first - 1 : node.end_lineno])
        doc = ast.get_docstring(node) or "" if isinstance(node, ast.FunctionDef | ast.ClassDef) else ""
        header = (name, doc, source, bool(self._library_module))
        if isinstance(node, ast.FunctionDef):
            return self._function(header, node)
        if isinstance(node, ast.ClassDef):
            return self._class(header, node)
        assert node.value
        scope = Scope(self, calls.call)
        if isinstance(node, ast.AnnAssign):
            return tree.Constant(*header, checked(scope, node.value, self.annotation(node.annotation)))
        return tree.Constant(*header, inferred(scope, node.value))

    def _function(self, header: tuple[str, str, str, bool], node: ast.FunctionDef) -> tree.Function:
        signature = node.args
        if (
            signature.posonlyargs
            or signature.kwonlyargs
            or signature.vararg
            or signature.kwarg
            or signature.defaults
        ):
            raise refuse(node, "a function takes plain parameters, with no defaults, `*` or `/`")
        if node.returns is None or any(parameter.annotation is None for parameter in signature.args):
            raise refuse(node, f"`{node.name}` needs a type for each parameter and for its result")
        variables = tuple(Variable(getattr(parameter, "name", "")) for parameter in node.type_params)
        if any(
            variable.name in self.declarations or variable.name in self._imports for variable in variables
        ):
            raise refuse(node, "a type parameter needs a name of its own")
        parameters = {
            item.arg: self.annotation(item.annotation, variables)
            for item in signature.args
            if item.annotation
        }
        if len(parameters) < len(signature.args):
            raise refuse(node, "two parameters have the same name")
        result = self.annotation(node.returns, variables)
        if self._library_module in (_DRAWING, *_PERCEPTION):
            native = getattr(playproof.model, node.name)
            return tree.Function(
                *header, (), parameters, result, (), native, self._library_module in _PERCEPTION
            )
        scope = Scope(self, calls.call, variables, variables=parameters)
        return tree.Function(*header, variables, parameters, result, function_body(scope, node, result))

    def _class(self, header: tuple[str, str, str, bool], node: ast.ClassDef) -> RecordType | EnumType:
        body = [
            item
            for item in node.body[ast.get_docstring(node) is not None :]
            if not isinstance(item, ast.Pass)
        ]
        scope = Scope(self, calls.call)
        if [scope.global_meaning(base) for base in node.bases] == [Special("Enum")]:
            return EnumType(*header, _members(node, body))
        marks = [scope.global_meaning(decorator) for decorator in node.decorator_list]
        is_record = marks in ([Special("kind")], [Special("board")], [Special("state")]) and not node.bases
        if not (is_record or self._library_module) or node.type_params or node.keywords:
            raise refuse(
                node,
                f"`{node.name}` must be an `Enum`, or a plain class under `@kind`, `@board` or `@state`, "
                "and that name must be imported",
            )
        fields: dict[str, Type] = {}
        for item in body:
            match item:
                case ast.AnnAssign(ast.Name(name), annotation, None) if name not in fields:
                    fields[name] = self.annotation(annotation)
                case ast.FunctionDef():
                    raise unsupported(item)
                case _:
                    raise refuse(
                        item, "a record holds only `name: type` lines, each name once, with no defaults"
                    )
        if marks == [Special("state")] and self._has_undo():
            doc = "A state that undo can go back to."
            entry = RecordType(self.unused("Earlier"), doc, f"# {doc}", False, fields)
            history = _unused("undo_history", fields)
            return RecordType(*header, fields | {history: Many(entry)}, history)
        return RecordType(*header, fields)

    def _has_undo(self) -> bool:
        return self._imports.get("undo") == Special("undo") and any(
            isinstance(decorator, ast.Call) and ast.unparse(decorator.func) == "undo"
            for node in self.declarations.values()
            for decorator in getattr(node, "decorator_list", [])
        )


def _unused(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name


def _single_assignments(node: ast.stmt) -> list[ast.stmt]:
    """`A, B = 0, 1` and `A, B = range(2)` as one assignment for each name. Anything else stays as it is."""
    match node:
        case ast.Assign([ast.Tuple(names)], ast.Tuple(values)):
            count = len(values)
        case ast.Assign([ast.Tuple(names)], ast.Call(ast.Name("range"), [ast.Constant(int(count))], [])):
            values = [ast.copy_location(ast.Constant(number), node) for number in range(len(names))]
        case _:
            return [node]
    if count != len(names):
        raise refuse(node, f"{len(names)} names cannot take {count} values")
    return [ast.copy_location(ast.Assign([name], value), node) for name, value in zip(names, values)]


def _members(node: ast.ClassDef, body: list[ast.stmt]) -> tuple[str, ...]:
    members: dict[str, str] = {}
    for item in body:
        match item:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("auto"), []) | ast.Constant(int()) as value):
                members[name] = ast.unparse(value) if isinstance(value, ast.Constant) else name
            case _:
                raise refuse(item, "an enum holds only `NAME = auto()` lines")
    if not body or len(set(members.values())) < len(body):
        raise refuse(node, "an enum needs members, with names and values that differ")
    return tuple(members)


def _check_names(root: ast.Module) -> None:
    for node in ast.walk(root):
        for attribute in ("id", "name", "arg", "attr"):
            name = getattr(node, attribute, None)
            if isinstance(name, str) and not name.isascii():
                raise refuse(node, f"`{name}` is not an ASCII name")
