"""A stage's rules act at once, and a model's act in turn. So rules that read each other's work are merged."""

from collections.abc import Sequence
from graphlib import TopologicalSorter

import numpy as np

from playproof._learn.rules.effects import Become, CopyBeside, CopyFrom, OnPalette
from playproof._learn.rules.hints import Misfit
from playproof._learn.rules.permuting import OnButton
from playproof._learn.rules.registers import Register
from playproof._learn.rules.rulebook import Rule, Stage
from playproof._learn.rules.terms import Kinds, Open, parts_of
from playproof._learn.rules.timetables import OffSchedule
from playproof._learn.seeing.roles import KindRoles


def kinds_read(whole: object, roles: KindRoles) -> set[int]:
    found = set[int]()
    for part in parts_of(whole):
        match part:
            case Kinds(kinds):
                found.update(kinds)
            case Open(is_vacant):
                found.update(roles.walls, roles.mobile * is_vacant)
            case OnPalette() | Misfit() | CopyBeside() | CopyFrom() | OnButton() | OffSchedule():
                found.update(roles.ground)
            case Register():
                found.update(roles.player)
    return found


def source_kind(rule: Rule) -> int | None:
    """The one kind of ground that the rule's guard lets it change, if there is one."""
    kinds = [term.kinds for term, holds in rule.guard if holds and isinstance(term, Kinds)]
    own = [kind for (kind, *others) in kinds if not others and kind in rule.subject.layer]
    return own[0] if own and rule.subject.stage == Stage.CHANGE else None


def kinds_written(rule: Rule, roles: KindRoles) -> set[int]:
    source = source_kind(rule)
    if isinstance(rule.effect, Become) and source is not None and rule.effect.kind is not None:
        return {source, rule.effect.kind}
    return set(rule.subject.layer)


def groups(rules: Sequence[Rule], roles: KindRoles) -> list[list[Rule]]:
    """One stage's rules, in groups that can act in turn: each comes before those that change what
    it reads.
    """
    from scipy.sparse.csgraph import connected_components

    writes = [kinds_written(rule, roles) for rule in rules]
    reads = [
        kinds_read((rule.effect, rule.effect.needs, rule.guard, rule.rivals), roles)
        | (set(rule.subject.layer) if source_kind(rule) is None else set())
        for rule in rules
    ]
    precedes = np.array([[bool(read & written) for written in writes] for read in reads])
    labels = connected_components(precedes, connection="strong")[1].tolist()
    earlier = {label: set[int]() for label in labels}
    for first, second in np.argwhere(precedes).tolist():
        earlier[labels[second]] |= {labels[first]} - {labels[second]}
    order = TopologicalSorter(earlier).static_order()
    return [[rule for rule, own in zip(rules, labels) if own == label] for label in order]
