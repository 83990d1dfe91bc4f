"""After a wrong step: the state to go on from, and the parts of the model that own the wrong pixels."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from playproof._check.fields import FieldPath, field_paths
from playproof._check.judge import differing
from playproof._check.report import StepVerdict
from playproof._language import flow
from playproof._language.model import Level, Model
from playproof._language.types import BOOL, INT, Fields, Value, as_int
from playproof._record.steps import RESET, Step


class Blame(NamedTuple):
    """`part` is a rule, a law, a goal, a hook or a field of the state. `why` completes a sentence on it."""

    part: str
    why: str


class Recovery(NamedTuple):
    """`certain` if the state shows the screen and holds nothing that the screen cannot confirm."""

    level: Level
    state: Fields
    certain: bool


@dataclass(frozen=True)
class Misprediction:
    """A step that the model, from the state `before` on `level`, drew or ended wrongly."""

    model: Model
    step: Step
    level: Level
    before: Fields
    verdict: StepVerdict

    @cached_property
    def recovery(self) -> Recovery:
        """The prediction, changed no more than the screen demands. So hidden state outlives the slip."""
        level, seen = self.verdict.now
        if self._wrong(seen, level):
            return Recovery(self.level, self._mended, False)
        predicted, earlier = self.verdict.state, self.model.read(self.step.before.screen, self.step.level)
        state = (*seen[:-1], predicted[-1]) if self.model.program.state.history else seen
        for path in self._paths:
            kept = path.replaced(state, path.of(predicted))
            missed = path.of(predicted) == path.of(self.before) == path.of(earlier.fresh)
            if not missed and kept != state and self._fits_as_well(level, kept, state):
                state = kept
        return Recovery(level, state, all(path.of(state) == path.of(seen) for path in self._paths))

    def blames(self) -> list[Blame]:
        """For the wrong pixels. They are traced to the fields that draw them, and those to the rules."""
        if self.step.action == RESET:
            part = "enter" if self.model.program.enter else "read"
            return [Blame(part, "gives the state after a reset; `enter` can carry part of the old one over")]
        found: dict[str, Blame] = {}
        for path in self._owning_fields():
            for blame in list(self._writers(path)) or [self._idle_writer(path)]:
                found.setdefault(blame.part, blame)
        unowned = "paints these pixels, and no field of the state was found to decide them"
        return list(found.values()) or [
            Blame("draw", f"{unowned}: the state or the board may lack something")
        ]

    @cached_property
    def _paths(self) -> list[FieldPath]:
        return list(field_paths(self.model.program.state))

    def _wrong(self, state: Fields, level: Level | None = None) -> int:
        """A bit for each pixel that this state would draw wrongly."""
        return differing(self.model.draw((level or self.level).board, state), self.step.settled)

    def _fits_as_well(self, level: Level, state: Fields, other: Fields) -> bool:
        ends_right = [self.model.outcome(level.board, each) == self.step.outcome for each in (state, other)]
        return ends_right[0] >= ends_right[1] and not self._wrong(state, level)

    @cached_property
    def _mended(self) -> Fields:
        """The prediction with fields changed, one at a time, for as long as that puts pixels right."""
        state, wrong = self.verdict.state, self._wrong(self.verdict.state).bit_count()
        for _ in self._paths:
            guesses = {
                path.replaced(state, value): 0 for path in self._paths for value in self._guesses(path)
            }
            counts = {guess: self._wrong(guess).bit_count() for guess in guesses if guess != state}
            best = min(counts, key=counts.__getitem__, default=state)
            if counts.get(best, wrong) >= wrong:
                break
            state, wrong = best, counts[best]
        return state

    def _guesses(self, path: FieldPath) -> Iterator[Value]:
        yield from (path.of(self.before), path.of(self.verdict.now[1]))
        predicted = path.of(self.verdict.state)
        if path.type == INT:
            yield from (as_int(predicted) - 1, as_int(predicted) + 1)
        elif path.type == BOOL:
            yield not predicted

    def _owning_fields(self) -> list[FieldPath]:
        """Those that must change to put the pixels right, or else those whose change painted them."""
        predicted, board = self.verdict.state, self.level.board
        wrong, (level, right, _) = self._wrong(predicted), self.recovery
        right = right if level == self.level else self._mended
        mended = [
            path
            for path in self._paths
            if path.of(right) != path.of(predicted)
            and self._wrong(path.replaced(right, path.of(predicted))) != self._wrong(right)
        ]
        return mended or [
            path
            for path in self._paths
            if wrong & self._repainted(board, predicted, path.replaced(predicted, path.of(self.before)))
        ]

    def _repainted(self, board: Fields, first: Fields, second: Fields) -> int:
        """The lowest bit of each pixel that the two states draw differently."""
        (old_mask, old), (new_mask, new) = (self.model.draw(board, state) for state in (first, second))
        bits = old ^ new | old_mask ^ new_mask
        return bits | bits >> 1 | bits >> 2 | bits >> 3

    @cached_property
    def _trace(self) -> list[tuple[int, Fields, Fields]]:
        """Each rule that fired, by position, with the state that it took and the one that it gave."""
        board, state, trace = self.level.board, self.before, []
        aimed = self.model.aim(board, state, self.step.action)
        for position in self.verdict.positions:
            trace.append((position, state, state := self.model.rules[position].body(board, state, aimed)))
        return trace

    def _writers(self, path: FieldPath) -> Iterator[Blame]:
        """The rules that changed the field. Of several, those that painted the wrong pixels, if any did."""
        wrong, board = self._wrong(self.verdict.state), self.level.board
        writers = [(position, old, new) for position, old, new in self._trace if path.of(old) != path.of(new)]
        painters = [writer for writer in writers if wrong & self._repainted(board, *writer[1:])]
        for position, _, _ in painters or writers:
            for name in self._written(position, path):
                if name in self.verdict.fired:
                    yield Blame(name, f"changed `{path}`, from which these pixels are drawn")

    def _idle_writer(self, path: FieldPath) -> Blame:
        """The field should have changed. A rule that would have done it has too strict a guard."""
        board, predicted = self.level.board, self.verdict.state
        aimed, wrong = self.model.aim(board, self.before, self.step.action), self._wrong(predicted)
        for position, rule in enumerate(self.model.rules):
            if position not in self.verdict.positions and (names := self._written(position, path)):
                forced = path.replaced(predicted, path.of(rule.body(board, predicted, aimed)))
                if (left := self._wrong(forced)) != wrong and not left & ~wrong:
                    return Blame(names[0], f"did not fire, and would have put `{path}` right: see its guard")
        fired = [name for position in self.verdict.positions for name in self._written(position, path)]
        hint = f"{', '.join(fired)} fired and left it as it was" if fired else "a rule may be missing"
        where = f" at `{path}`" * (len(path.names) > 1)
        return Blame(f"{self.model.program.state}.{path.names[0]}", f"should have changed{where}: {hint}")

    def _written(self, position: int, path: FieldPath) -> list[str]:
        """The written rules behind a position that can change the field."""
        rules = self.model.program.rules[position].written
        undo = self.model.program.undo
        return [
            rule.name
            for rule in rules
            if (undo and rule is undo.rule) or not flow.keeps(rule.body, path.names[0])
        ]
