"""Type checking of expressions, apart from calls."""

import ast
from itertools import pairwise

from playproof._language import tree
from playproof._language.built_ins import undefined
from playproof._language.lowering import without_history
from playproof._language.refusal import ModelError, Untyped, refuse, unsupported
from playproof._language.scope import Scope, convert, missing
from playproof._language.types import BOOL, INT, EnumType, Fixed, Many, Maybe, RecordType, Type, as_int

_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%"}
_ORDER = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_LARGEST_LITERAL = 1 << 256


def checked(scope: Scope, node: ast.expr, wanted: Type) -> tree.Expression:
    return convert(node, inferred(scope, node, wanted), wanted)


def inferred(scope: Scope, node: ast.expr, hint: Type | None = None) -> tree.Expression:
    """The typed expression. The hint settles what the text leaves open, such as the type of `()`."""
    match node:
        case ast.Constant(value):
            return _literal(node, value, hint)
        case ast.Name() | ast.Attribute():
            found = _named(scope, node)
            if isinstance(found.type, Maybe) and ast.unparse(node) in scope.present and hint != found.type:
                return tree.Primitive(found.type.item, "unwrap", (found,))
            return found
        case ast.Tuple():
            return _tuple(scope, node, hint.item if isinstance(hint, Maybe) else hint)
        case ast.Subscript():
            return _subscript(scope, node)
        case ast.BinOp():
            return _arithmetic(scope, node, hint)
        case ast.UnaryOp(ast.USub(), operand):
            number = checked(scope, operand, INT)
            if isinstance(number, tree.Literal):
                return tree.Literal(INT, -as_int(number.value))
            return tree.Primitive(INT, "negate", (number,))
        case ast.UnaryOp(ast.Not(), operand):
            return tree.Primitive(BOOL, "not", (condition(scope, operand),))
        case ast.BoolOp():
            return _connective(scope, node, coerce=False)
        case ast.Compare(left, operators, others):
            pairs = zip(operators, pairwise([left, *others]))
            return _joined("and", [_comparison(scope, operator, *pair) for operator, pair in pairs])
        case ast.IfExp(test, then, otherwise):
            sides = [(scope.knowing(test, True), then), (scope.knowing(test, False), otherwise)]
            branches = _unified(sides, hint)
            return tree.Primitive(branches[0].type, "if", (condition(scope, test), *branches))
        case ast.Call():
            return scope.check_call(scope, node, hint)
        case ast.GeneratorExp():
            raise refuse(node, "a generator is not a value; wrap it in `tuple(...)`")
    raise unsupported(node)


def condition(scope: Scope, node: ast.expr) -> tree.Expression:
    """A test. As in Python, zero and the empty tuple are false."""
    if isinstance(node, ast.BoolOp):
        return _connective(scope, node, coerce=True)
    value = inferred(scope, node)
    if isinstance(value.type, Many):
        return tree.Primitive(BOOL, "nonempty", (value,))
    if value.type == INT:
        return tree.Primitive(BOOL, "!=", (value, tree.Literal(INT, 0)))
    if isinstance(value.type, Maybe):
        raise refuse(node, f"{value.type} is not a test; write `is not None`")
    return convert(node, value, BOOL)


def sequence(scope: Scope, node: ast.expr, hint: Type | None = None) -> tuple[tree.Expression, Type]:
    """Something to loop over, and the type of its items. `hint` is about the items."""
    if isinstance(node, ast.GeneratorExp):
        value = comprehension(scope, node, hint)
    else:
        value = inferred(scope, node, hint and Many(hint))
    if isinstance(value.type, Fixed):
        value = convert(node, value, Many(value.type.items[0]))
    if not isinstance(value.type, Many):
        raise refuse(node, f"expected a tuple, found {value.type}")
    return value, value.type.item


def comprehension(
    scope: Scope, node: ast.GeneratorExp, hint: Type | None, test: bool = False
) -> tree.Expression:
    clauses: list[tree.Clause] = []
    bound: set[str] = set()
    for generator in node.generators:
        source, item = sequence(scope, generator.iter)
        pattern = scope.pattern(generator.target, item)
        # Python gives all the clauses one scope, so rebinding there does not nest as it does in Lean.
        if clauses and (clash := pattern.names.keys() & (bound | scope.variables.keys()) - {"_"}):
            raise refuse(generator.target, f"`{min(clash)}` is already in use here; choose another name")
        bound |= pattern.names.keys()
        scope = scope.binding(pattern.names)
        conditions = []
        for guard in generator.ifs:
            conditions.append(condition(scope, guard))
            scope = scope.knowing(guard, True)
        clauses.append(tree.Clause(pattern, source, tuple(conditions)))
    element = condition(scope, node.elt) if test else inferred(scope, node.elt, hint)
    if isinstance(hint, Maybe) and element.type == hint.item:
        element = convert(node, element, hint)
    return tree.Comprehension(Many(element.type), element, tuple(clauses))


def _literal(node: ast.expr, value: object, hint: Type | None) -> tree.Expression:
    if isinstance(value, bool):
        return tree.Literal(BOOL, value)
    if isinstance(value, int):
        if value > _LARGEST_LITERAL:
            raise refuse(node, "a number may have at most 256 bits")
        return tree.Literal(INT, value)
    if value is None:
        if isinstance(hint, Maybe):
            return tree.Literal(hint, None)
        if hint:
            raise refuse(node, f"expected {hint}, found None")
        raise refuse(node, "None needs a type here, as in `found: int | None = None`", Untyped)
    raise refuse(node, f"a {type(value).__name__} is outside the model language; use ints or an enum")


def _named(scope: Scope, node: ast.Name | ast.Attribute) -> tree.Expression:
    if isinstance(node, ast.Attribute):
        enum = scope.global_meaning(node.value)
        if isinstance(enum, EnumType) and node.attr in enum.members:
            return tree.Literal(enum, enum.members.index(node.attr))
        if isinstance(enum, EnumType):
            raise refuse(node, f"{enum} has no member `{node.attr}`; it has {', '.join(enum.members)}")
        base = inferred(scope, node.value)
        if isinstance(base.type, RecordType) and node.attr in base.type.written_fields:
            return tree.Field(base.type.fields[node.attr], base, base.type.position(node.attr))
        hint = "; test it with `is None` first" if isinstance(base.type, Maybe) else ""
        if isinstance(base.type, RecordType):
            hint = f"; it has {', '.join(base.type.written_fields)}"
        raise refuse(node, f"{base.type} has no field `{node.attr}`{hint}")
    if node.id == "_":
        raise refuse(node, "`_` is for values that are not used; give this one a name")
    if node.id in scope.variables:
        return tree.Local(scope.variables[node.id], node.id)
    if node.id in scope.assigned_somewhere:
        raise refuse(node, f"`{node.id}` may have no value here; assign it before the `if` or `for`")
    meaning = scope.global_meaning(node)
    if isinstance(meaning, tree.Constant):
        return tree.Global(meaning.value.type, meaning)
    if meaning is None:
        raise undefined(node)
    raise refuse(node, f"`{node.id}` is not a value; functions and types can only be called")


def _unified(sides: list[tuple[Scope, ast.expr]], hint: Type | None) -> list[tree.Expression]:
    """Several expressions of one type. Those that say their type, unlike `()`, lend it to the rest."""
    if isinstance(hint, Maybe):
        return [checked(scope, node, hint) for scope, node in sides]
    values: dict[int, tree.Expression] = {}
    for index, (scope, node) in sorted(enumerate(sides), key=lambda side: isinstance(side[1][1], ast.Tuple)):
        if not _is_none(node):
            try:
                values[index] = inferred(scope, node, hint)
                hint = hint or values[index].type
            except Untyped:
                continue
    if not values:
        return [inferred(scope, node, hint) for scope, node in sides]
    kinds = [value.type for value in values.values()]
    common = next((kind for kind in kinds if isinstance(kind, Maybe)), kinds[0])
    if any(_is_none(node) for _, node in sides) and not isinstance(common, Maybe):
        common = Maybe(common)
    return [
        convert(node, values[index], common) if index in values else checked(scope, node, common)
        for index, (scope, node) in enumerate(sides)
    ]


def _tuple(scope: Scope, node: ast.Tuple, hint: Type | None) -> tree.Expression:
    if any(isinstance(item, ast.Starred) for item in node.elts):
        return _spliced(scope, node, hint)
    if isinstance(hint, Many):
        return tree.Build(hint, tuple(checked(scope, item, hint.item) for item in node.elts))
    if isinstance(hint, Fixed) and len(hint.items) == len(node.elts):
        return tree.Build(hint, tuple(checked(scope, *pair) for pair in zip(node.elts, hint.items)))
    if not node.elts:
        raise refuse(node, "`()` needs a type here, as in `found: tuple[int, ...] = ()`", Untyped)
    try:
        items = tuple(_unified([(scope, item) for item in node.elts], None))
        return tree.Build(Many(items[0].type), items)
    except ModelError:
        return fixed_tuple(scope, node)


def fixed_tuple(scope: Scope, node: ast.Tuple) -> tree.Expression:
    items = tuple(inferred(scope, item) for item in node.elts)
    return tree.Build(Fixed(tuple(item.type for item in items)), items)


def _spliced(scope: Scope, node: ast.Tuple, hint: Type | None) -> tree.Expression:
    first = next(item for item in node.elts if isinstance(item, ast.Starred))
    kind = hint if isinstance(hint, Many) else Many(sequence(scope, first.value)[1])
    pieces = [
        convert(item, sequence(scope, item.value, kind.item)[0], kind)
        if isinstance(item, ast.Starred)
        else tree.Build(kind, (checked(scope, item, kind.item),))
        for item in node.elts
    ]
    return _joined("concatenate", pieces)


def _subscript(scope: Scope, node: ast.Subscript) -> tree.Expression:
    base = inferred(scope, node.value)
    if isinstance(base.type, Fixed):
        position = None if isinstance(node.slice, ast.Slice) else checked(scope, node.slice, INT)
        size = len(base.type.items)
        if isinstance(position, tree.Literal) and -size <= (index := as_int(position.value)) < size:
            return tree.Field(base.type.items[index], base, index % size)
        base = convert(node, base, Many(base.type.items[0]))
    if not isinstance(base.type, Many):
        raise refuse(node, f"only tuples can be indexed, and this is {base.type}")
    match node.slice:
        case ast.Slice(lower, upper, None):
            if lower and upper:
                return tree.Primitive(
                    base.type, "slice", (base, *(checked(scope, end, INT) for end in (lower, upper)))
                )
            if end := lower or upper:
                return tree.Primitive(
                    base.type, "drop" if lower else "take", (base, checked(scope, end, INT))
                )
            return base
        case ast.Slice(None, None, ast.UnaryOp(ast.USub(), ast.Constant(1))):
            return tree.Primitive(base.type, "reversed", (base,))
        case ast.Slice():
            raise refuse(node, "a slice may have no step but `[::-1]`; use a comprehension over `range`")
    missing(node, base.type.item)
    return tree.Primitive(base.type.item, "get", (base, checked(scope, node.slice, INT)))


def _arithmetic(scope: Scope, node: ast.BinOp, hint: Type | None) -> tree.Expression:
    if type(node.op) not in _ARITHMETIC:
        raise unsupported(node, node.op)
    name = _ARITHMETIC[type(node.op)]
    hint = hint.item if isinstance(hint, Maybe) else hint
    if name == "+":
        left, right = _unified([(scope, node.left), (scope, node.right)], hint)
        if isinstance(left.type, Many):
            return tree.Primitive(left.type, "concatenate", (left, right))
    else:
        left, right = inferred(scope, node.left, hint), inferred(scope, node.right)
        if name == "*" and isinstance(left.type, Many):
            return tree.Primitive(left.type, "repeat", (left, convert(node.right, right, INT)))
    return tree.Primitive(INT, name, (convert(node.left, left, INT), convert(node.right, right, INT)))


def _comparison(scope: Scope, operator: ast.cmpop, left: ast.expr, right: ast.expr) -> tree.Expression:
    if type(operator) in _ORDER:
        return tree.Primitive(
            BOOL, _ORDER[type(operator)], (checked(scope, left, INT), checked(scope, right, INT))
        )
    if isinstance(operator, ast.Eq | ast.NotEq):
        name = "==" if isinstance(operator, ast.Eq) else "!="
        sides = _unified([(scope, left), (scope, right)], None)
        return tree.Primitive(BOOL, name, tuple(map(without_history, sides)))
    if isinstance(operator, ast.In | ast.NotIn):
        hint = (
            inferred(scope, left).type
            if isinstance(right, ast.Tuple) and not isinstance(left, ast.Tuple)
            else None
        )
        items, item = sequence(scope, right, hint)
        test = tree.Primitive(BOOL, "in", (checked(scope, left, item), items))
    else:
        value = _named(scope, left) if isinstance(left, ast.Name | ast.Attribute) else inferred(scope, left)
        if not _is_none(right):
            raise refuse(left, "`is` only tests for None; compare with `==`")
        if not isinstance(value.type, Maybe):
            raise refuse(left, f"{value.type} is never None")
        test = tree.Primitive(BOOL, "absent", (value,))
    return tree.Primitive(BOOL, "not", (test,)) if isinstance(operator, ast.NotIn | ast.IsNot) else test


def _connective(scope: Scope, node: ast.BoolOp, *, coerce: bool) -> tree.Expression:
    is_and = isinstance(node.op, ast.And)
    tests = []
    for value in node.values:
        tests.append(condition(scope, value) if coerce else checked(scope, value, BOOL))
        scope = scope.knowing(value, is_and)
    return _joined("and" if is_and else "or", tests)


def _joined(name: str, operands: list[tree.Expression]) -> tree.Expression:
    if len(operands) == 1:
        return operands[0]
    return tree.Primitive(operands[0].type, name, (operands[0], _joined(name, operands[1:])))


def _is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None
