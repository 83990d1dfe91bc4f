"""Errors for code outside the subset: the line, the cause, and how to say it inside."""

import ast

from playproof._errors import BadInput

_COMPREHENSION = "use a tuple: `(a, b)` or `tuple(x for x in xs)`"
_TABLE = "use a tuple of records, and look one up with `next((r for r in rs if ...), default)`"
_INSTEAD: dict[type[ast.AST], tuple[str, str]] = {
    ast.While: ("`while`", "use `for _ in range(limit):` with `break`"),
    ast.List: ("a list", _COMPREHENSION),
    ast.ListComp: ("a list", _COMPREHENSION),
    ast.Set: ("a set", _COMPREHENSION),
    ast.SetComp: ("a set", _COMPREHENSION),
    ast.Dict: ("a dict", _TABLE),
    ast.DictComp: ("a dict", _TABLE),
    ast.Lambda: ("`lambda`, except as a `key=`", "define a function at the top level"),
    ast.FunctionDef: ("a nested function or method", "define a function at the top level"),
    ast.ClassDef: ("a nested class", "define it at the top level"),
    ast.Try: ("`try`", "nothing raises, so test with `if`"),
    ast.Raise: ("`raise`", "return a value, or None from a function whose type allows it"),
    ast.Assert: ("`assert`", "state it as a `@law`"),
    ast.Import: ("this import", "import names from `playproof.model` or `enum`, at the top level"),
    ast.ImportFrom: ("this import", "import names from `playproof.model` or `enum`, at the top level"),
    ast.Assign: ("this assignment", "write `A = 0`, `A, B = 0, 1` or, at the top level, `A, B = range(2)`"),
    ast.Global: ("`global`", "keep what changes in the `@state` record"),
    ast.NamedExpr: ("`:=`", "assign on a line of its own, or add `for name in (value,)`"),
    ast.JoinedStr: ("a string", "use an enum"),
    ast.Expr: ("an expression whose value is unused", "values never change, so assign the result"),
    ast.Div: ("`/`", "use `//`, or `divide` to choose the rounding"),
    ast.Pow: ("`**`", "multiply"),
    ast.Starred: ("`*` here", "pass the items one by one"),
}


class ModelError(BadInput):
    """A model file is not in the model language."""


class Untyped(ModelError):
    """A value such as `()` or `None` stands where nothing says which type it has."""


def refuse(node: ast.AST, message: str, error: type[ModelError] = ModelError) -> ModelError:
    return error(f"line {getattr(node, 'lineno', 1)}: {message}")


def unsupported(node: ast.AST, construct: ast.AST | None = None) -> ModelError:
    fallback = (f"`{ast.unparse(node).splitlines()[0][:60]}`", "use records, tuples, `if` and `for`")
    what, instead = _INSTEAD.get(type(construct or node), fallback)
    return refuse(node, f"{what} is outside the model language; {instead}")
