"""The built-in functions of the model language, each with the forms that it may take."""

import ast

import playproof.model
from playproof._language.refusal import ModelError, refuse

BUILT_INS = {
    "abs": "abs(number)",
    "all": "all(tests)",
    "any": "any(tests)",
    "bool": "bool(test)",
    "enumerate": "enumerate(items)",
    "int": "int(test)",
    "len": "len(items)",
    "max": "max(a, b, ...), max(numbers) or max(items, key=lambda item: number)",
    "min": "min(a, b, ...), min(numbers) or min(items, key=lambda item: number)",
    "next": "next((item for ...), default)",
    "range": "range(stop), range(start, stop) or range(start, stop, step)",
    "reversed": "reversed(items)",
    "sorted": "sorted(numbers) or sorted(items, key=lambda item: number)",
    "sum": "sum(numbers)",
    "tuple": "tuple(items)",
    "zip": "zip(items, others)",
}


def undefined(node: ast.Name) -> ModelError:
    if node.id in playproof.model.__all__:
        return refuse(node, f"`{node.id}` is not defined; import it from playproof.model")
    return refuse(node, f"`{node.id}` is not defined; the built-in functions are {', '.join(BUILT_INS)}")
