"""What the type checker knows at one point of a function, and how it converts between types."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Protocol

from playproof._language import tree
from playproof._language.refusal import refuse
from playproof._language.types import Fixed, Many, Maybe, Type, Value, Variable, blank


@dataclass(frozen=True)
class Special:
    """An imported name that the checker handles itself, such as `replace` or `rule`."""

    name: str


type Meaning = Type | tree.Function | tree.Constant | Special


class TopLevel(Protocol):
    """The top level of a file."""

    def meaning(self, name: str, node: ast.AST) -> Meaning | None: ...

    def annotation(self, node: ast.expr, parameters: tuple[Variable, ...] = ()) -> Type: ...


@dataclass(frozen=True)
class Scope:
    """`present` holds the names and `name.field` paths that are known not to be None."""

    names: TopLevel
    check_call: Callable[["Scope", ast.Call, Type | None], tree.Expression]
    """Calls are built from expressions and may stand in them, so expressions reach their checker here."""
    type_parameters: tuple[Variable, ...] = ()
    assigned_somewhere: frozenset[str] = frozenset()
    variables: dict[str, Type] = field(default_factory=dict)
    present: frozenset[str] = frozenset()

    def binding(self, variables: dict[str, Type]) -> "Scope":
        kept = frozenset(path for path in self.present if path.split(".")[0] not in variables)
        return replace(self, variables=self.variables | variables, present=kept)

    def knowing(self, test: ast.expr, holds: bool) -> "Scope":
        return replace(self, present=self.present | _present_if(test, holds))

    def global_meaning(self, node: ast.expr) -> Meaning | None:
        if isinstance(node, ast.Name) and node.id not in self.assigned_somewhere | self.variables.keys():
            return self.names.meaning(node.id, node)
        return None

    def pattern(self, node: ast.expr, kind: Type) -> tree.Pattern:
        if isinstance(node, ast.Name):
            if not isinstance(self.names.meaning(node.id, node), Special | tree.Function | None):
                raise refuse(node, f"`{node.id}` already names a type or constant; choose another name")
            return tree.Pattern(kind, node.id)
        if not isinstance(node, ast.Tuple) or not node.elts:
            raise refuse(node, "only names can be assigned; make a changed copy with `replace` or `put`")
        if isinstance(kind, Many):
            missing(node, kind.item)
            kinds = (kind.item,) * len(node.elts)
        elif isinstance(kind, Fixed) and len(kind.items) == len(node.elts):
            kinds = kind.items
        else:
            raise refuse(node, f"cannot unpack {kind} into {len(node.elts)} names")
        return tree.Pattern(kind, items=tuple(map(self.pattern, node.elts, kinds)))


def convert(node: ast.AST, value: tree.Expression, wanted: Type) -> tree.Expression:
    """The value as the wanted type, or a refusal."""
    if value.type == wanted:
        return value
    if isinstance(wanted, Maybe) and not isinstance(value.type, Maybe):
        return tree.Primitive(wanted, "some", (convert(node, value, wanted.item),))
    if isinstance(wanted, Many) and isinstance(value.type, Fixed) and set(value.type.items) == {wanted.item}:
        items = (tree.Field(wanted.item, value, position) for position in range(len(value.type.items)))
        return tree.Build(wanted, tuple(items))
    # A constant such as `UP = (0, -1)` is a pair wherever one is wanted.
    written = value.constant.value if isinstance(value, tree.Global) else None
    if isinstance(wanted, Fixed) and isinstance(written, tree.Build) and isinstance(value.type, Many):
        kinds = tuple(item.type for item in written.items)
        if kinds == wanted.items:
            return tree.Build(wanted, written.items)
    hint = ""
    if value.type == Maybe(wanted):
        hint = "; test it with `is None` first"
    elif isinstance(wanted, Fixed) and isinstance(value.type, Many):
        hint = f"; annotate it as {wanted} where it is made"
    raise refuse(node, f"expected {wanted}, found {value.type}{hint}")


def missing(node: ast.AST, kind: Type) -> Value:
    try:
        return blank(kind)
    except LookupError:
        raise refuse(node, f"a missing {kind} would have no value; loop or slice instead") from None


def _present_if(test: ast.expr, holds: bool) -> frozenset[str]:
    match test:
        case ast.Compare(left, [ast.Is() | ast.IsNot() as operator], [ast.Constant(None)]):
            if isinstance(operator, ast.IsNot) == holds and _is_path(left):
                return frozenset({ast.unparse(left)})
        case ast.UnaryOp(ast.Not(), operand):
            return _present_if(operand, not holds)
        case ast.BoolOp(connective, values) if isinstance(connective, ast.And) == holds:
            return frozenset().union(*(_present_if(value, holds) for value in values))
    return frozenset()


def _is_path(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) or (isinstance(node, ast.Attribute) and _is_path(node.value))
