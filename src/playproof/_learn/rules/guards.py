"""The one search for guards: the cheapest conjunction that holds at some examples and at no others."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playproof._learn.rules.scene import Scene
from playproof._learn.rules.terms import Condition, Guard, Term
from playproof._learn.seeing.cells import Cells

type Bits = NDArray[np.uint64]

_WIDTH = 4
_LONGEST = 5
_ENDINGS = 3
_MISTAKE = 9.0
_SPARSE = 8
_MARGIN = 1.5


class Atom(NamedTuple):
    """A term, and what it costs a guard to say that it holds, or that it does not."""

    term: Term
    price: float
    negated_price: float


class Candidate(NamedTuple):
    """`cost` is the guard's `price`, and a guess at what it will take to explain what it leaves."""

    cost: float
    price: float
    guard: Guard
    covered: Bits


class _Partial(NamedTuple):
    cost: float
    price: float
    literals: tuple[int, ...]
    yes: Bits
    no: Bits


def packed(sets: Iterable[Cells], words: int) -> Bits:
    """A column for each set."""
    data = b"".join([cells.to_bytes(8 * words, "little") for cells in sets])
    return np.frombuffer(data, dtype=np.uint64).reshape(-1, words).T


def count(bits: Bits) -> int:
    return int(np.bitwise_count(bits).sum())


def left_over(share: float, missing: float) -> float:
    return (missing > 0) * (2.5 + 8 * (1 - share) + 0.5 * log2(1 + missing))


class Examples:
    """Each atom's value at some cells of some scenes. `rows` has each scene's values, a column for
    each atom.
    """

    def __init__(
        self, atoms: Sequence[Atom], scenes: Sequence[Scene], rows: Sequence[Bits], cells: Iterable[Cells]
    ):
        self._atoms, self._scenes, self._sizes = list(atoms), scenes, [8 * len(row) for row in rows]
        self._values = np.concatenate(rows)
        places = np.flatnonzero(self._unpacked(cells))
        # Things are few, so their bits are gathered into few words.
        self._places = places if len(places) < _SPARSE * len(self._values) else None
        if self._places is not None:
            word, bit = np.divmod(places, 64)
            self._values = _words((self._values[word] >> bit[:, None].astype(np.uint64)).astype(np.uint8) & 1)

    def bits(self, sets: Iterable[Cells]) -> Bits:
        """From one set of cells for each scene."""
        if self._places is None:
            return np.frombuffer(self._joined(sets), dtype=np.uint64)
        return _words(self._unpacked(sets)[self._places, None])[:, 0]

    def sets(self, bits: Bits) -> list[Cells]:
        data = bits.tobytes()
        if self._places is not None:
            flags = np.zeros(8 * sum(self._sizes), dtype=np.uint8)
            flags[self._places] = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")[
                : len(self._places)
            ]
            data = np.packbits(flags, bitorder="little").tobytes()
        ends = accumulate(self._sizes)
        return [int.from_bytes(data[end - size : end], "little") for end, size in zip(ends, self._sizes)]

    def _joined(self, sets: Iterable[Cells]) -> bytes:
        return b"".join([cells.to_bytes(size, "little") for cells, size in zip(sets, self._sizes)])

    def _unpacked(self, sets: Iterable[Cells]) -> NDArray[np.uint8]:
        return np.unpackbits(np.frombuffer(self._joined(sets), np.uint8), bitorder="little")

    def guards(
        self, yes: Bits, no: Bits, more: Sequence[Atom] = (), *, whole: bool = False
    ) -> list[Candidate]:
        """The best first. A `whole` guard covers every example in `yes`, and makes no mistake."""
        rows = np.flatnonzero(yes | no)
        masks = [(1 << 8 * size) - 1 for size in self._sizes]
        columns = [
            self.bits(a.term.cells(s) & mask for s, mask in zip(self._scenes, masks))[rows] for a in more
        ]
        values, judged = np.column_stack([self._values[rows], *columns]), (yes | no)[rows, None]
        values &= judged
        useful = np.flatnonzero(values.any(axis=0) & (values != judged).any(axis=0)).tolist()
        offered = [*self._atoms, *more]
        values, atoms = values[:, useful], [offered[n] for n in useful]
        prices = np.array([atom.price for atom in atoms] + [atom.negated_price for atom in atoms])
        found = []
        for cost, price, literals, covered, _ in _beam(values, prices, yes[rows], no[rows], whole):
            everywhere = np.zeros_like(yes)
            everywhere[rows] = covered
            guard = tuple(Condition(atoms[n % len(atoms)].term, n < len(atoms)) for n in literals)
            found.append(Candidate(cost, price, guard, everywhere))
        return found


def _words(flags: NDArray[np.uint8]) -> Bits:
    """Each column's flags, 64 to a word."""
    padded = np.zeros((flags.shape[1], (len(flags) + 63) // 64 * 64), dtype=np.uint8)
    padded[:, : len(flags)] = flags.T
    return np.packbits(padded, axis=1, bitorder="little").view(np.uint64).T


def _beam(values: Bits, prices: NDArray[np.float64], yes: Bits, no: Bits, whole: bool) -> list[_Partial]:
    wanted, beam = count(yes), [_Partial(0, 0, (), yes, no)]
    done = {frozenset[int](): beam[0]} if not count(no) else {}
    tried, best = set[frozenset[int]](), np.inf
    for _ in range(0 if done else _LONGEST):
        longer: list[_Partial] = []
        for partial in beam:
            (right, _), (wrong, all_wrong) = _kept(values, partial.yes), _kept(values, partial.no)
            left = (right < wanted) * (2.5 + 8 * (1 - right / wanted) + 0.5 * np.log2(1 + wanted - right))
            costs = partial.price + prices + left
            costs[(right < (wanted if whole else 1)) | (wrong == all_wrong)] = np.inf
            ending = np.where(wrong < (1 if whole else right / 2), costs + _MISTAKE * wrong, np.inf)
            going_on = np.where(wrong > 0, costs + 1 + 0.6 * np.log2(1 + wrong), np.inf)
            for ranked, most, is_done in ((ending, _ENDINGS * (1 + whole), True), (going_on, _WIDTH, False)):
                for literal in np.argsort(ranked, kind="stable")[:most].tolist():
                    literals = (*partial.literals, literal)
                    if ranked[literal] >= best + _MARGIN:
                        break
                    if not is_done and frozenset(literals) in tried:
                        continue
                    column = _column(values, literal)
                    price = partial.price + prices[literal]
                    one = _Partial(
                        ranked[literal], price, literals, partial.yes & column, partial.no & column
                    )
                    if is_done:
                        done[frozenset(literals)], best = one, min(best, one.cost)
                    else:
                        tried.add(frozenset(literals))
                        longer.append(one)
        distinct = {
            (one.yes.tobytes(), one.no.tobytes()): one for one in sorted(longer, key=lambda one: -one.cost)
        }
        beam = sorted(distinct.values(), key=lambda one: one.cost)[:_WIDTH]
        beam = [one for one in beam if one.cost < best + _MARGIN]
    shortened = {
        frozenset(one.literals): one
        for one in (
            _shortened(values, prices, one, no) for one in sorted(done.values(), key=lambda one: one.cost)[:6]
        )
    }
    return sorted(shortened.values(), key=lambda one: one.cost)


def _shortened(values: Bits, prices: NDArray[np.float64], partial: _Partial, no: Bits) -> _Partial:
    """Less the literals that later ones made needless."""
    for literal in partial.literals[:-1]:
        rest = tuple(other for other in partial.literals if other != literal)
        if count(np.bitwise_and.reduce([no, *(_column(values, other) for other in rest)])) <= count(
            partial.no
        ):
            saved = prices[literal]
            partial = partial._replace(cost=partial.cost - saved, price=partial.price - saved, literals=rest)
    return partial


def _column(values: Bits, literal: int) -> Bits:
    atoms = values.shape[1]
    return values[:, literal] if literal < atoms else ~values[:, literal - atoms]


def _kept(values: Bits, examples: Bits) -> tuple[NDArray[np.int64], int]:
    """How many of the examples each atom keeps, and then each atom's negation; and how many there are."""
    rows = np.flatnonzero(examples)
    holds = np.bitwise_count(values[rows] & examples[rows, None]).sum(axis=0, dtype=np.int64)
    total = count(examples)
    return np.concatenate([holds, total - holds]), total
