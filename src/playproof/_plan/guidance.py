"""All that an author may tell the search. None of it reaches the model or a theorem."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import get_args

from playproof._errors import BadInput
from playproof._language.program import Program
from playproof._plan.loop import Order
from playproof._plan.steering import Steering, parse_steering

ORDERS: tuple[Order, ...] = get_args(Order.__value__)


@dataclass(frozen=True)
class Guidance:
    """The text of a steering file, the action ids to keep to, and the one order to search in."""

    steering: str | None = None
    only: tuple[int, ...] | None = None
    order: Order | None = None

    def __post_init__(self) -> None:
        if self.order is not None and self.order not in ORDERS:
            raise BadInput(f"there is no order {self.order!r}; there are {', '.join(ORDERS)}")

    def check(self, program: Program, offered: Collection[int]) -> None:
        self.steering_for(program)
        if self.only is not None and not (self.only and set(self.only) <= set(offered)):
            raise BadInput(f"`only` takes some of the action ids on offer: {', '.join(map(str, offered))}")

    def steering_for(self, program: Program) -> Steering:
        return Steering() if self.steering is None else parse_steering(self.steering, program)

    def allowed(self, offered: Collection[int]) -> frozenset[int]:
        return frozenset(id for id in offered if self.only is None or id in self.only)
