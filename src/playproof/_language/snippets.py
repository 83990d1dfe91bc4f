"""A few lines of the model language, evaluated beside a model."""

import ast
import warnings
from collections.abc import Mapping
from textwrap import dedent

import playproof.model
from playproof._language import calls, tree
from playproof._language.module import Module, library
from playproof._language.refusal import ModelError, refuse
from playproof._language.scope import Meaning, Scope
from playproof._language.statements import snippet_body
from playproof._language.to_python import Runner
from playproof._language.types import RecordType, Type, Value

MAX_SNIPPET_LENGTH = 20_000


class _WithLibrary(Module):
    """The model's names, and then the library's, which a snippet need not import."""

    def meaning(self, name: str, node: ast.AST) -> Meaning | None:
        return super().meaning(name, node) or (library(name) if name in playproof.model.__all__ else None)


def evaluate(snippet: str, source: str, names: Mapping[str, tuple[Type | str, Value]]) -> tuple[Type, Value]:
    """The type and value of the last line. A type given as text is one of the model's records."""
    if len(snippet) > MAX_SNIPPET_LENGTH:
        raise ModelError(f"the snippet is longer than the limit of {MAX_SNIPPET_LENGTH:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            function = _checked(
                snippet, _WithLibrary(source), {name: kind for name, (kind, _) in names.items()}
            )
        return function.result, Runner().function(function)(*(value for _, value in names.values()))
    except ModelError as error:
        raise ModelError(f"the snippet, {error}") from None
    except SyntaxError as error:
        raise ModelError(f"the snippet, line {error.lineno or 1}: this is not Python ({error.msg})") from None
    except RecursionError:
        raise ModelError("the snippet nests too deeply") from None


def _checked(snippet: str, module: Module, names: Mapping[str, Type | str]) -> tree.Function:
    root = ast.parse(dedent(snippet))
    if not root.body or not isinstance(last := root.body[-1], ast.Expr):
        raise refuse(root.body[-1] if root.body else root, "end with an expression, whose value is shown")
    if defined := next((node for node in root.body if isinstance(node, ast.FunctionDef)), None):
        raise refuse(defined, "a snippet cannot define a function: put it in the model")
    if early := next((node for node in ast.walk(root) if isinstance(node, ast.Return)), None):
        raise refuse(early, "leave out `return`: the last line is the value")
    parameters = {
        name: _record(module, kind) if isinstance(kind, str) else kind for name, kind in names.items()
    }
    body, result = snippet_body(Scope(module, calls.call, variables=parameters), root.body[:-1], last.value)
    return tree.Function(module.unused("snippet"), "", snippet, False, (), parameters, result, body)


def _record(module: Module, name: str) -> RecordType:
    kind = module.meaning(name, ast.Pass())
    assert isinstance(kind, RecordType)
    return kind
