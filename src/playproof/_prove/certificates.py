"""Certificates: data from which the prover writes a proof that there is no win, or no shorter one."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt, TypeAdapter, ValidationError

from playproof._errors import BadInput
from playproof._store.claims import Argument, Json

type Hex = Annotated[str, Field(pattern=r"^[0-9a-f]+$")]


@dataclass(frozen=True)
class Clash:
    """The demands of test number `test` of the goal leave `cell` no value."""

    test: NonNegativeInt
    cell: int
    kind: Literal["clash"] = "clash"


@dataclass(frozen=True)
class Shortage:
    """More cells need one of `values` than there are of them."""

    test: NonNegativeInt
    values: tuple[int, ...]
    kind: Literal["shortage"] = "shortage"


@dataclass(frozen=True)
class Reason:
    """A step of an argument about commuting moves; `Cycles.lean` explains the four kinds.

    `number` is a bound's cap, or the move or cell to take cases on. A term is a cell, a weight and a need.
    """

    kind: Literal["bound", "invariant", "move", "cell"]
    number: NonNegativeInt = 0
    terms: tuple[tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt], ...] = ()
    cases: tuple["Reason", ...] = ()


@dataclass(frozen=True)
class Cycling:
    period: PositiveInt
    phases: tuple[NonNegativeInt, ...]
    moves: tuple[tuple[int, ...], ...]
    demands: tuple[tuple[int, tuple[int, ...]], ...]
    reason: Reason
    kind: Literal["cycling"] = "cycling"


@dataclass(frozen=True)
class Packed:
    """Numbers of `bits` bits each, `per_page` to a page, lowest first."""

    bits: PositiveInt
    per_page: PositiveInt
    pages: tuple[Hex, ...]


@dataclass(frozen=True)
class Table:
    """States, less the fields in `forget`, with their depths and `fanout` successors each.

    `milliseconds` estimates the kernel's work.
    """

    size: PositiveInt
    fanout: PositiveInt
    width: PositiveInt
    forget: tuple[str, ...]
    states: Packed
    depths: Packed
    successors: Packed
    kind: Literal["table"] = "table"
    milliseconds: NonNegativeInt = 0


type Certificate = Annotated[Clash | Shortage | Cycling | Table, Field(discriminator="kind")]

_ADAPTER: TypeAdapter[Certificate] = TypeAdapter(Certificate)


def stored(certificate: Certificate) -> Json:
    return _ADAPTER.dump_python(certificate, mode="json")


def certificate_of(argument: Argument) -> Certificate | None:
    if argument.certificate is None:
        return None
    try:
        return _ADAPTER.validate_python(argument.certificate)
    except ValidationError as error:
        raise BadInput(f"claims.json has a damaged certificate: {error.errors()[0]['msg']}") from None
