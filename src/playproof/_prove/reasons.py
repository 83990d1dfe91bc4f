"""Certificates in words, with the places on the screen that they are about."""

from collections import Counter
from dataclasses import dataclass

from playproof._language.model import Level, Model
from playproof._language.types import Fields, Many, RecordType, Value, as_ints, as_tuple
from playproof._plan.structure import Wanted, cyclic_of, wanted_of
from playproof._prove.certificates import Certificate, Clash, Cycling, Shortage, Table
from playproof._prove.cycles import leaves
from playproof._prove.demands import demands_of, needing
from playproof._record.screens import SIDE
from playproof._store.claims import Rectangle
from playproof.model._pictures import _nonzero_digits, _unpack

_PLACES_IN_A_SENTENCE = 8
_VALUES_TRIED = 4

type Explanation = tuple[str, tuple[Rectangle, ...]]


@dataclass(frozen=True)
class Explainer:
    """Finds where things are by changing them and seeing what the model draws differently."""

    model: Model
    level: Level
    start: Fields

    def explain(self, certificate: Certificate, limit: int | None) -> Explanation:
        if isinstance(certificate, Table):
            reach = "" if limit is None else f" within {limit} actions"
            ignoring = f", ignoring {' and '.join(certificate.forget)}" if certificate.forget else ""
            return f"Every action was tried in {certificate.size:,} states{ignoring}: none wins{reach}.", ()
        if isinstance(certificate, Cycling):
            return self._cycling(certificate, limit)
        wanted = next(found for found in wanted_of(self.model.program) if found.position == certificate.test)
        return (
            self._clash(wanted, certificate)
            if isinstance(certificate, Clash)
            else self._shortage(wanted, certificate)
        )

    def _clash(self, wanted: Wanted, clash: Clash) -> Explanation:
        cell, marks = self._cells(wanted, [clash.cell])
        authors = self._demanders(wanted, clash.cell)
        marks += tuple(box for _, box in authors)
        named = _listed([f"the {kind.lower()} at ({box[0]}, {box[1]})" for kind, box in authors])
        if (clash.cell, ()) in demands_of(self.model, wanted, self.level):
            return (
                f"The goal makes a demand of {cell} that no value meets{named and f'; see {named}'}.",
                marks,
            )
        who = named if len(authors) > 1 else "the goal's demands"
        return f"{who[0].upper()}{who[1:]} disagree about {cell}: no value suits them all.", marks

    def _shortage(self, wanted: Wanted, shortage: Shortage) -> Explanation:
        needy = sorted(needing(demands_of(self.model, wanted, self.level), shortage.values))
        cells, marks = self._cells(wanted, needy)
        held = as_ints(self.start[self.model.program.state.position(wanted.field)])
        values = " or ".join(map(str, shortage.values))
        there = sum(value in shortage.values for value in held)
        return (
            f"Moves only rearrange {wanted.field}. The goal needs the value {values} in {cells}, "
            f"{len(needy)} in all, and the level has {there}."
        ), marks

    def _cycling(self, cycling: Cycling, limit: int | None) -> Explanation:
        shape = cyclic_of(self.model.program)
        assert shape
        ends, reason = leaves(cycling.reason), cycling.reason
        involved = {term[0] for end in ends for term in end.terms} | {
            e.number for e in ends if e.kind == "cell"
        }
        cells, marks = self._cells(shape.wanted, sorted(involved))
        if reason.kind == "invariant":
            return (
                f"Every move keeps a weighted sum of the phases of {cells}, modulo {cycling.period}, "
                "and the goal needs another sum."
            ), marks
        if reason.kind == "bound":
            total = sum(weight * need for _, weight, need in reason.terms)
            return (
                f"Putting right {cells} takes {total} step{'s' * (total != 1)} of their cycles, "
                f"and no move makes more than {reason.number}.",
                marks,
            )
        if not reason.cases:
            return f"No phase of {cells} meets the goal.", marks
        outcome = "breaks a sum that every move keeps" + (
            "" if limit is None else f" or needs more than {limit}"
        )
        return (
            "The order of moves does not matter. "
            f"Each of {len(ends)} cases of how often they are played {outcome}.",
            marks,
        )

    def _cells(self, wanted: Wanted, cells: list[int]) -> Explanation:
        boxes = {cell: self._cell_box(wanted, cell) for cell in cells}
        places = [f"({box[0]}, {box[1]})" if box else f"number {cell}" for cell, box in boxes.items()]
        marks = tuple(filter(None, boxes.values()))
        if len(cells) > _PLACES_IN_A_SENTENCE:
            return f"{len(cells)} cells", marks
        return f"the cell{'s' * (len(cells) > 1)} at {_listed(places)}", marks

    def _cell_box(self, wanted: Wanted, cell: int) -> Rectangle | None:
        position = self.model.program.state.position(wanted.field)
        values = as_ints(self.start[position])
        for value in (
            [*dict.fromkeys(values), -1][:_VALUES_TRIED] + [0, 1] if cell in range(len(values)) else ()
        ):
            if box := self._difference(
                self.level.board, _with(self.start, position, _with(values, cell, value))
            ):
                return box
        return None

    def _demanders(self, wanted: Wanted, cell: int) -> list[tuple[str, Rectangle]]:
        """The board's objects without which the goal would only lose demands, one of them on this cell."""
        board, found = self.level.board, []
        demands = Counter(demands_of(self.model, wanted, self.level))
        for position, kind in enumerate(self.model.program.board.fields.values()):
            if not (isinstance(kind, Many) and isinstance(kind.item, RecordType)):
                continue
            objects = as_tuple(board[position])
            for index in range(len(objects)):
                without = _with(board, position, objects[:index] + objects[index + 1 :])
                left = Counter(demands_of(self.model, wanted, Level(without, self.level.fresh)))
                blamed = left <= demands and any(lost == cell for lost, _ in demands - left)
                if blamed and (box := self._difference(without, self.start)):
                    found.append((kind.item.name, box))
        return found

    def _difference(self, board: Fields, state: Fields) -> Rectangle | None:
        first, second = self.model.draw(self.level.board, self.start), self.model.draw(board, state)
        digits = _unpack(_nonzero_digits(first[0] ^ second[0] | first[1] ^ second[1]))
        pixels = [divmod(index, SIDE) for index, differs in enumerate(digits) if differs]
        if not pixels:
            return None
        rows, columns = zip(*pixels)
        return min(columns), min(rows), max(columns) - min(columns) + 1, max(rows) - min(rows) + 1


def _with(values: Fields, position: int, value: Value) -> Fields:
    return (*values[:position], value, *values[position + 1 :])


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
