"""A model file as text: its size, and the same file without one function."""

import ast
import textwrap

_LINE_WIDTH = 110


def size_of(source: str) -> int:
    """The nodes of its syntax tree, less imports and docstrings, so layout and names do not count."""
    body = [node for node in ast.parse(source).body if not isinstance(node, ast.ImportFrom)]
    nodes = [inner for node in body for inner in ast.walk(node) if isinstance(inner, ast.stmt | ast.expr)]
    # The only expressions that stand as statements are docstrings, of two nodes each.
    return len(nodes) - 2 * sum(isinstance(node, ast.Expr) for node in nodes)


def without(source: str, name: str) -> str:
    """The helpers, constants and imports that only it used go too. All other text stays as it is."""
    body = ast.parse(source).body
    gone, used_before = [node for node in body if _name_of(node) == name], _used(body)
    while True:
        kept = [node for node in body if node not in gone]
        orphans = used_before - _used(kept) - {"read", "draw", "targets", "enter"}
        more = [node for node in kept if _name_of(node) in orphans and not _is_marked(node)]
        if not more:
            break
        gone += more
    lines = source.split("\n")
    for node in reversed(body):
        first = min(item.lineno for item in [node, *getattr(node, "decorator_list", [])]) - 1
        end = node.end_lineno or node.lineno
        if node in gone:
            while isinstance(node, ast.FunctionDef) and first and not lines[first - 1].strip():
                first -= 1
            del lines[first:end]
        elif isinstance(node, ast.ImportFrom) and orphans & {alias.name for alias in node.names}:
            lines[first:end] = _import(node, orphans)
    return "\n".join(lines)


def _name_of(node: ast.stmt) -> str | None:
    match node:
        case ast.FunctionDef(name) | ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
    return None


def _is_marked(node: ast.stmt) -> bool:
    return bool(getattr(node, "decorator_list", []))


def _used(nodes: list[ast.stmt]) -> set[str]:
    names = (inner for node in nodes for inner in ast.walk(node) if isinstance(inner, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def _import(node: ast.ImportFrom, unused: set[str]) -> list[str]:
    names = " ".join(f"{alias.name}," for alias in node.names if alias.name not in unused)
    wrapped = textwrap.wrap(names, _LINE_WIDTH, initial_indent="    ", subsequent_indent="    ")
    return [f"from {node.module} import (", *wrapped, ")"] if names else []
