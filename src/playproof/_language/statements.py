"""Type checking of a function's body."""

import ast
from dataclasses import dataclass, replace

from playproof._language import tree
from playproof._language.expressions import checked, condition, fixed_tuple, inferred, sequence
from playproof._language.refusal import refuse, unsupported
from playproof._language.scope import Scope, convert
from playproof._language.types import BOOL, EnumType, Fixed, Maybe, Type


def function_body(scope: Scope, node: ast.FunctionDef, result: Type) -> tree.Block:
    body = node.body[1:] if ast.get_docstring(node) is not None else node.body
    scope = replace(scope, assigned_somewhere=frozenset(_assigned(body)))
    block, _ = _Enclosing(result).block(scope, body)
    if tree.falls_through(block):
        raise refuse(node, f"`{node.name}` can end without a `return`")
    return block


def snippet_body(scope: Scope, nodes: list[ast.stmt], last: ast.expr) -> tuple[tree.Block, Type]:
    """Statements with no `return`, and then an expression, as the body of a function that gives its value."""
    block, scope = _Enclosing(BOOL).block(
        replace(scope, assigned_somewhere=frozenset(_assigned(nodes))), nodes
    )
    value = inferred(scope, last)
    return (*block, tree.Return(value)), value.type


@dataclass(frozen=True)
class _Enclosing:
    result: Type
    in_loop: bool = False

    def block(self, scope: Scope, nodes: list[ast.stmt]) -> tuple[tree.Block, Scope]:
        block: tree.Block = ()
        for node in nodes:
            if not tree.falls_through(block):
                raise refuse(node, "this line can never run")
            statements, scope = self._statement(scope, node)
            block += statements
        return block, scope

    def _statement(self, scope: Scope, node: ast.stmt) -> tuple[tree.Block, Scope]:
        match node:
            case ast.Assign([target], value):
                return _assignment(scope, target, value, None)
            case ast.AnnAssign(target, annotation, ast.expr() as value):
                return _assignment(
                    scope, target, value, scope.names.annotation(annotation, scope.type_parameters)
                )
            case ast.AugAssign(target, operator, value):
                return _assignment(
                    scope, target, ast.copy_location(ast.BinOp(target, operator, value), node), None
                )
            case ast.Return(value):
                returned = value or ast.copy_location(ast.Constant(None), node)
                return (tree.Return(checked(scope, returned, self.result)),), scope
            case ast.If():
                return self._if(scope, node)
            case ast.Match():
                return self.block(scope, _as_ifs(scope, node))
            case ast.For(orelse=[]):
                return self._for(scope, node)
            case ast.Break() | ast.Continue() if self.in_loop:
                return (tree.Break() if isinstance(node, ast.Break) else tree.Continue(),), scope
            case ast.Pass():
                return (), scope
        raise unsupported(node)

    def _if(self, scope: Scope, node: ast.If) -> tuple[tree.Block, Scope]:
        test = condition(scope, node.test)
        branches = [self.block(scope.knowing(node.test, True), node.body)]
        branches.append(self.block(scope.knowing(node.test, False), node.orelse))
        ends = [end for block, end in branches if tree.falls_through(block)] or [scope]
        variables = {
            name: kind for name, kind in ends[0].variables.items() if ends[-1].variables.get(name) == kind
        }
        after = replace(scope, variables=variables, present=ends[0].present & ends[-1].present)
        return (tree.If(test, branches[0][0], branches[1][0], _changed(after, [node])),), after

    def _for(self, scope: Scope, node: ast.For) -> tuple[tree.Block, Scope]:
        source, item = sequence(scope, node.iter)
        pattern = scope.pattern(node.target, item)
        if clash := pattern.names.keys() & scope.variables.keys() - {"_"}:
            raise refuse(node, f"`{min(clash)}` is already in use; give the loop variable another name")
        changed = _changed(scope, node.body)
        scope = scope.binding({variable.name: variable.type for variable in changed})
        body, _ = replace(self, in_loop=True).block(scope.binding(pattern.names), node.body)
        return (tree.For(pattern, source, body, changed),), scope


def _assignment(
    scope: Scope, target: ast.expr, node: ast.expr, kind: Type | None
) -> tuple[tree.Block, Scope]:
    known = scope.variables | {"_": None}
    kind = kind or (known.get(target.id) if isinstance(target, ast.Name) else None)
    if (
        isinstance(target, ast.Tuple)
        and isinstance(node, ast.Tuple)
        and len(target.elts) == len(node.elts) > 1
        and not any(isinstance(item, ast.Starred) for item in node.elts)
    ):
        kinds = [known.get(item.id) if isinstance(item, ast.Name) else None for item in target.elts]
        wanted = tuple(found for found in kinds if found)
        found = checked(scope, node, Fixed(wanted)) if len(wanted) == len(kinds) else fixed_tuple(scope, node)
    else:
        found = inferred(scope, node, kind)
    value = convert(node, found, kind) if kind else found
    pattern = scope.pattern(target, value.type)
    for name, new in pattern.names.items():
        if (old := known.get(name)) and old != new:
            raise refuse(target, f"`{name}` is {old} and cannot become {new}; use another name")
    scope = scope.binding(pattern.names)
    if isinstance(value.type, Maybe) and not isinstance(found.type, Maybe):
        scope = replace(scope, present=scope.present | {pattern.name})
    return (tree.Assign(pattern, value),), scope


def _as_ifs(scope: Scope, node: ast.Match) -> list[ast.stmt]:
    kind = inferred(scope, node.subject).type
    unseen = set(kind.members) if isinstance(kind, EnumType) else {"..."}
    chain: list[ast.stmt] = []
    tail = chain
    for case in node.cases:
        values = _case_values(case.pattern)
        tests: list[ast.expr] = [ast.Compare(node.subject, [ast.Eq()], [value]) for value in values]
        test = ast.BoolOp(ast.Or(), tests) if tests else ast.Constant(True)
        if not case.guard:
            unseen -= {
                value.attr for value in values if isinstance(value, ast.Attribute) and _of(scope, value, kind)
            }
            if not tests or not unseen:
                tail += case.body
                break
        branch = ast.If(ast.BoolOp(ast.And(), [test, case.guard]) if case.guard else test, case.body, [])
        tail.append(ast.fix_missing_locations(ast.copy_location(branch, case.pattern)))
        tail = branch.orelse
    return chain


def _of(scope: Scope, member: ast.Attribute, kind: Type) -> bool:
    return scope.global_meaning(member.value) is kind


def _case_values(pattern: ast.pattern) -> list[ast.expr]:
    match pattern:
        case ast.MatchValue(value):
            return [value]
        case ast.MatchSingleton(constant):
            return [ast.copy_location(ast.Constant(constant), pattern)]
        case ast.MatchOr(options) if all(map(_case_values, options)):
            return [value for option in options for value in _case_values(option)]
        case ast.MatchAs(None, None):
            return []
    raise refuse(
        pattern, "a `case` takes numbers, enum members, True, False, None or `_`; otherwise use `if`"
    )


def _changed(scope: Scope, nodes: list[ast.stmt]) -> tuple[tree.Local, ...]:
    names = _assigned(nodes) - {"_"}
    return tuple(tree.Local(kind, name) for name, kind in scope.variables.items() if name in names)


def _assigned(nodes: list[ast.stmt]) -> set[str]:
    targets: list[ast.expr] = []
    for node in (inner for outer in nodes for inner in ast.walk(outer)):
        if isinstance(node, ast.Assign):
            targets += node.targets
        elif isinstance(node, ast.AnnAssign | ast.AugAssign | ast.For):
            targets.append(node.target)
    return {node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)}
