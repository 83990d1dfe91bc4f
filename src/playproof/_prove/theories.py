"""The versions of a model that the record cannot tell apart."""

from dataclasses import dataclass
from itertools import product
from math import prod

from playproof._check import VisitVerdict, check_visit
from playproof._language.model import Model
from playproof._record.steps import Record

MAX_THEORIES = 32


@dataclass(frozen=True)
class Theory:
    rivals: tuple[str, ...]
    model: Model

    def __str__(self) -> str:
        return f"the rival {' with '.join(self.rivals)}" if self.rivals else "the model"


def fitting_theories(
    model: Model, record: Record, certified: tuple[VisitVerdict, ...]
) -> list[Theory] | None:
    """The model, then each mix of its rivals that explains the certified visits too. None if too many."""
    options: dict[str, list[str]] = {}
    for rival in model.program.rivals:
        options.setdefault(rival.of, [""]).append(rival.name)
    if prod(map(len, options.values())) > MAX_THEORIES:
        return None
    visits = {(play, visit.level): visit for play, visit in record.visits()}
    theories = [Theory((), model)]
    for mix in sorted((tuple(filter(None, mix)) for mix in product(*options.values())), key=len)[1:]:
        other = Model(model.program.theory(mix), model.runner)
        if not any(
            check_visit(other, v.play, visits[v.play, v.number], v.level, v.start, reread=False).first_wrong
            for v in certified
        ):
            theories.append(Theory(mix, other))
    return theories
