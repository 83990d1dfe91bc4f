"""Type checking of calls: functions, record constructors and the built-ins."""

import ast
from collections.abc import Iterable

import playproof.model
from playproof._language import expressions, tree
from playproof._language.built_ins import BUILT_INS, undefined
from playproof._language.refusal import refuse
from playproof._language.scope import Scope, Special, convert, missing
from playproof._language.types import (
    BOOL,
    INT,
    PICTURE,
    Fixed,
    Many,
    Maybe,
    RecordType,
    Type,
    Variable,
    bind,
    is_generic,
    substitute,
)


def call(scope: Scope, node: ast.Call, hint: Type | None) -> tree.Expression:
    if isinstance(node.func, ast.Attribute):
        return _method(scope, node, node.func)
    meaning = scope.global_meaning(node.func)
    if isinstance(meaning, tree.Function):
        return _function(scope, node, meaning)
    if isinstance(meaning, RecordType):
        return _record(scope, node, meaning)
    if meaning == Special("replace"):
        return _replace(scope, node)
    if meaning == Special("sprite"):
        return _sprite(node)
    if meaning is None and isinstance(node.func, ast.Name) and node.func.id not in scope.variables:
        if node.func.id not in BUILT_INS:
            raise undefined(node.func)
        if found := _built_in(scope, node, node.func.id, hint.item if isinstance(hint, Many) else None, hint):
            return found
        raise refuse(node, f"the model language has only {BUILT_INS[node.func.id]}")
    raise refuse(node, f"`{ast.unparse(node.func)}` cannot be called")


def _by_name(node: ast.Call, callee: str, parameters: Iterable[str]) -> dict[str, ast.expr]:
    names = list(parameters)
    given = [*zip(names, node.args), *((keyword.arg or "", keyword.value) for keyword in node.keywords)]
    if len(node.args) > len(names) or sorted(name for name, _ in given) != sorted(names):
        raise refuse(node, f"`{callee}` takes exactly ({', '.join(names)})")
    return dict(given)


def _function(scope: Scope, node: ast.Call, function: tree.Function) -> tree.Expression:
    given = _by_name(node, function.name, function.parameters)
    bound: dict[Variable, Type] = {}
    arguments = []
    for name, kind in function.parameters.items():
        still_open = is_generic(substitute(kind, dict.fromkeys(bound, INT)))
        value = expressions.inferred(scope, given[name], None if still_open else substitute(kind, bound))
        bind(kind, value.type, bound)
        arguments.append(convert(given[name], value, substitute(kind, bound)))
    if len(bound) < len(function.type_parameters):
        raise refuse(node, f"the arguments do not say which types `{function.name}` is used at")
    return tree.Call(substitute(function.result, bound), function, tuple(arguments))


def _record(scope: Scope, node: ast.Call, record: RecordType) -> tree.Expression:
    given = _by_name(node, record.name, record.written_fields)
    items = (
        expressions.checked(scope, given[name], kind) if name in given else tree.Build(kind, ())
        for name, kind in record.fields.items()
    )
    return tree.Build(record, tuple(items))


def _replace(scope: Scope, node: ast.Call) -> tree.Expression:
    base = expressions.inferred(scope, node.args[0]) if len(node.args) == 1 else None
    if base is None or not isinstance(base.type, RecordType) or not node.keywords:
        raise refuse(node, "write `replace(record, field=value, ...)`")
    changes, fields = {}, base.type.written_fields
    for keyword in node.keywords:
        if keyword.arg is None or keyword.arg not in fields:
            raise refuse(node, f"{base.type} has no field `{keyword.arg}`; it has {', '.join(fields)}")
        changes[keyword.arg] = expressions.checked(scope, keyword.value, fields[keyword.arg])
    return tree.Replace(base.type, base, tuple(changes.items()))


def _sprite(node: ast.Call) -> tree.Expression:
    rows = [row.value for row in node.args if isinstance(row, ast.Constant) and isinstance(row.value, str)]
    if len(rows) < len(node.args) or node.keywords:
        raise refuse(node, 'write `sprite("0a.", ".a0")`, with one string literal for each row')
    try:
        return tree.Literal(PICTURE, tuple(playproof.model.sprite(*rows)))
    except ValueError as error:
        raise refuse(node, str(error)) from None


def _method(scope: Scope, node: ast.Call, method: ast.Attribute) -> tree.Expression:
    if method.attr not in ("count", "index") or len(node.args) != 1 or node.keywords:
        raise refuse(node, "the only methods are a tuple's `count(item)` and `index(item)`; write a function")
    items, item = expressions.sequence(scope, method.value)
    return tree.Primitive(INT, method.attr, (items, expressions.checked(scope, node.args[0], item)))


def _built_in(
    scope: Scope, node: ast.Call, name: str, item_hint: Type | None, hint: Type | None
) -> tree.Expression | None:
    if name in ("min", "max", "sorted"):
        return _ordering(scope, node, name)
    if node.keywords:
        return None
    match name, node.args:
        case "abs", [number]:
            return tree.Primitive(INT, name, (expressions.checked(scope, number, INT),))
        case "bool", [test]:
            return expressions.condition(scope, test)
        case "int", [test]:
            value = expressions.inferred(scope, test)
            return value if value.type == INT else tree.Primitive(INT, name, (convert(test, value, BOOL),))
        case "all" | "any", [ast.GeneratorExp() as tests]:
            return tree.Primitive(BOOL, name, (expressions.comprehension(scope, tests, None, test=True),))
        case "all" | "any", [tests]:
            return tree.Primitive(BOOL, name, (expressions.checked(scope, tests, Many(BOOL)),))
        case "sum", [numbers]:
            items, item = expressions.sequence(scope, numbers)
            if item == BOOL:
                return tree.Primitive(INT, "count", (items, tree.Literal(BOOL, True)))
            return tree.Primitive(INT, name, (convert(numbers, items, Many(INT)),))
        case "len", [source]:
            return tree.Primitive(INT, name, (expressions.sequence(scope, source)[0],))
        case "tuple", [source]:
            return expressions.sequence(scope, source, item_hint)[0]
        case "reversed", [source]:
            items, _ = expressions.sequence(scope, source, item_hint)
            return tree.Primitive(items.type, name, (items,))
        case "enumerate", [source]:
            items, item = expressions.sequence(scope, source)
            return tree.Primitive(Many(Fixed((INT, item))), name, (items,))
        case "zip", [left, right]:
            (firsts, first), (seconds, second) = (expressions.sequence(scope, side) for side in (left, right))
            return tree.Primitive(Many(Fixed((first, second))), name, (firsts, seconds))
        case "range", [_] | [_, _] | [_, _, _]:
            bounds = [expressions.checked(scope, bound, INT) for bound in node.args]
            bounds = [tree.Literal(INT, 0), *bounds] if len(bounds) == 1 else bounds
            return tree.Primitive(Many(INT), "range" if len(bounds) == 2 else "stride", tuple(bounds))
        case "next", [ast.GeneratorExp() as source, default]:
            items, item = expressions.sequence(scope, source, hint.item if isinstance(hint, Maybe) else hint)
            if isinstance(default, ast.Constant) and default.value is None and not isinstance(item, Maybe):
                return tree.Primitive(Maybe(item), "first", (items,))
            return tree.Primitive(item, name, (items, expressions.checked(scope, default, item)))
    return None


def _ordering(scope: Scope, node: ast.Call, name: str) -> tree.Expression | None:
    """All of these go through one stable sort by key, so that ties fall as they do in Python."""
    if len(node.args) > 1 and name != "sorted" and not node.keywords:
        result, *others = (expressions.checked(scope, number, INT) for number in node.args)
        for other in others:
            result = tree.Primitive(INT, name, (result, other))
        return result
    options = {keyword.arg: keyword.value for keyword in node.keywords}
    default = options.pop("default", None) if name != "sorted" else None
    key = options.pop("key", ast.parse("lambda item: item", mode="eval").body)
    if len(node.args) != 1 or options or not isinstance(key, ast.Lambda) or len(key.args.args) != 1:
        return None
    ast.increment_lineno(key, node.lineno - key.lineno)
    items, item = expressions.sequence(scope, node.args[0])
    element = tree.Local(item, key.args.args[0].arg)
    rank = expressions.checked(scope.binding({element.name: item}), key.body, INT)
    rank = tree.Primitive(INT, "negate", (rank,)) if name == "max" else rank
    pair = tree.Build(Fixed((INT, item)), (rank, element))
    ranked = tree.Comprehension(
        Many(pair.type), pair, (tree.Clause(tree.Pattern(item, element.name), items, ()),)
    )
    ordered = tree.Primitive(items.type, "sorted", (ranked,))
    if name == "sorted":
        return ordered
    fallback = (
        expressions.checked(scope, default, item) if default else tree.Literal(item, missing(node, item))
    )
    return tree.Primitive(item, "next", (ordered, fallback))
