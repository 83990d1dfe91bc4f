"""Which fields a table may leave out, and which ways to lose it can then still see."""

from functools import lru_cache

from playproof._language import flow, tree
from playproof._language.program import Program
from playproof._language.relevance import fields_behind

type Forgotten = tuple[str, ...]


def forgettable(program: Program) -> list[Forgotten]:
    """A hazard is worth keeping, since it prunes the table, and a budget is not. So each is tried."""
    if any(_loops_over_states(program, rule.body) for rule in program.declared_rules):
        return []
    arms, found = arms_of_loss(program), []
    for kept in [*(arms[:n] + arms[n + 1 :] for n in range(len(arms))), (), arms]:
        needed = fields_behind(program.without_undo, filter(None, [program.wins, *kept]))
        if not program.undo or all(flow.keeps(program.undo.rule.body, name, 2) for name in needed):
            found.append(tuple(name for name in program.state.fields if name not in needed))
    return list(dict.fromkeys(filter(None, found)))


@lru_cache(maxsize=64)
def arms_of_loss(program: Program) -> tuple[tree.Function, ...]:
    """Each test of a loss that is `a or b or c`."""
    if not (loses := program.loses):
        return ()
    if (returned := flow.result(loses)) is None:
        return (loses,)
    return tuple(flow.excerpt(loses, arm, f"arm{n}") for n, arm in enumerate(flow.chained(returned, "or"), 1))


def arms_in_view(program: Program, forget: Forgotten) -> list[tree.Function]:
    return [arm for arm in arms_of_loss(program) if not flow.reads(arm, 1) & {flow.WHOLE, *forget}]


def _loops_over_states(program: Program, rule: tree.Function) -> bool:
    """Our lemmas follow a forgotten field through ticks, but not through a `for` that gives a state."""
    bodies = tuple(item.body for item in tree.reach(rule) if isinstance(item, tree.Function))
    for loop in (node for node in tree.walk(bodies) if isinstance(node, tree.For)):
        returned = (node.value for node in tree.walk(loop.body) if isinstance(node, tree.Return))
        if program.state in (*(each.type for each in loop.changed), *(value.type for value in returned)):
            return True
    return False
