"""Proofs that a table may leave some fields out. `Views.lean` has their lemmas."""

from collections.abc import Sequence

from playproof._errors import BadInput
from playproof._language import flow
from playproof._language.program import Program
from playproof._language.rules import Guarded
from playproof._language.types import components
from playproof._lean.names import qualified, safe
from playproof._plan.moves import ignores_coordinates
from playproof._prove.derived import by_unfolding
from playproof._prove.proof_text import ProofText, every
from playproof._prove.views import Forgotten, arms_in_view, arms_of_loss

_RFL = "(fun _ => rfl)"
# A tie that does not hold must fail, and not unfold the model's loops for an hour.
_PATIENCE = "set_option maxHeartbeats 100000 in\n"


class ViewWriter:
    """Writes a view of one theory, and the actions that stand for every input to it."""

    def __init__(self, text: ProofText, game: str, program: Program, forget: Forgotten) -> None:
        if set(forget) - program.state.fields.keys():
            raise BadInput(f"a stored table forgets fields that the model does not have: {forget}")
        self._text, self._game, self._program, self._forget = text, game, program, forget
        self._view = "forgets" + "_".join(str(program.state.position(name)) for name in forget)
        self._history = program.state.history if program.state.history in forget else ""
        # Undo and the rule that remembers come first.
        self._rules = program.rules[2:] if self._history else program.rules

    def arguments(self, layout: str) -> str:
        """The view and the choices, for one level."""
        view = self._tie("view", f"{self._game}.View level", self._definition())
        blind = every("fun _ _ _ _ _ => rfl" for _ in self._busy(self._rules))
        proof = f".byTarget {blind}" if ignores_coordinates(self._program) else ".byPixel"
        choices = self._tie("choices", f"{self._game}.Choices level ({view} level).rules", f":=\n  {proof}")
        return f"({view} {layout}) ({choices} {layout})"

    def _tie(self, role: str, kind: str, text: str) -> str:
        name = f"{self._game}_{self._view}_{role}"
        return self._text.tie(name, f"(level : Level {self._text.types}) : {kind} {text}", _PATIENCE)

    def _definition(self) -> str:
        if not self._forget:
            return f":= .whole {self._game} level"
        program, kind = self._program, self._text.state_type
        fields = (
            "Py.blank" if name in self._forget else f"state.{safe(name)}" for name in program.state.fields
        )
        self._text.tie(self._view, f"(state : {kind}) : {kind} := ⟨{', '.join(fields)}⟩")
        entering = by_unfolding(program, *filter(None, [program.enter]), also=(self._view, self._game))
        lines = [
            f"view := {self._view}",
            *self._losses(),
            f"rules := {_listed(self._busy(self._rules))}",
            "wins _ := rfl",
            f"enter _ := {entering}",
            *(self._undoing() if self._history else self._forward()),
        ]
        return "\n  ".join(["where", *lines])

    def _losses(self) -> list[str]:
        arms, stops, proofs = arms_of_loss(self._program), "", ""
        for arm in arms_in_view(self._program, self._forget):
            proof = "alive"
            for _ in range(arms.index(arm)):
                proof = f"(Py.neither {proof}).2"
            name = qualified(arm) if arm is self._program.loses else self._text.use(arm)
            stops += f"Py.or ({name} level.board state) <| "
            proofs += f"Py.nor {proof if arm is arms[-1] else f'(Py.neither {proof}).1'} <| "
        return [f"stops state := {stops}false", f"stops_loses _ alive := {proofs}rfl"]

    def _forward(self) -> list[str]:
        return [
            "past _ := []",
            "enter_past _ := List.Subset.refl []",
            f"steps := .forward {self._named} {_RFL} {_RFL} (by exact {self._thins(self._rules)})",
        ]

    def _undoing(self) -> list[str]:
        program, history, terms = self._program, safe(self._history), self._text.statements.terms
        assert program.undo
        (entry,) = components(program.state.fields[self._history])
        fields = "".join(f"entry.{safe(name)}, " for name in program.state.written_fields)
        seen = f"(fun entry : {terms.type(entry)} => {self._view} ⟨{fields}[]⟩)"
        shrinks = every(
            f"fun state action => .inl (show {self._effect(rule)}.{history} = state.{history} from "
            f"{by_unfolding(program, rule.body)})"
            if rule.written
            else "fun _ _ => .inr rfl"
            for rule in self._rules
        )
        undo = program.rules[0]
        restored = f"{seen} (Py.get state.{history} (.ofNat 0))"
        return [
            f"past state := Py.map state.{history} {seen}",
            "enter_past _ := by first | exact List.Subset.refl _ | exact List.nil_subset _",
            f"steps := .undoing {self._named} {_RFL} {_RFL}",
            f"  (·.{history}) {seen} (all := {_listed(self._rules)}) rfl",
            f"  (by exact {self._thins(self._rules)})",
            f"  (by exact {shrinks})",
            f"  (fun state action => show {self._view} {self._effect(undo)} = {restored} from "
            f"{by_unfolding(program, undo.body, also=(self._view,))})",
            f"  {program.undo.key} (fun _ _ => rfl)",
        ]

    def _thins(self, rules: Sequence[Guarded]) -> str:
        """In brackets, within which Lean does not mind the indentation."""
        return "(" + "".join(f"{self._thinned(rule)} <|\n      " for rule in rules) + ".done)"

    def _thinned(self, rule: Guarded) -> str:
        program, view = self._program, self._view
        if self._is_idle(rule):
            proof = by_unfolding(program, rule.body, also=(view,))
            return f".drop (fun state action => show {view} {self._effect(rule)} = {view} state from {proof})"
        if rule.stands_for and (count := rule.written[0].ticks):
            loop = next(plain for plain in program.without_undo.rules if plain.guard is rule.guard)
            history = program.state.history
            prepared = "state" if loop.body is rule.body else f"{{ state with {safe(history)} := [] }}"
            # Lean unfolds the whole loop if it compares the sides before it knows every argument.
            later = " (by exact fun _ _ => rfl)" * 3 + " (by exact fun _ => rfl)" * 2
            return (
                f".keep (Game.ticks_blind (view := {view}) (board := level.board) "
                f"(rule := {_rule_text(rule)}) (all := {_listed(rule.written)}) "
                f"(some := {_listed(self._busy(rule.written))})\n"
                f"        (by exact {self._thins(rule.written)}) {count} {qualified(loop.body)} "
                f"(fun state => {prepared}){later})"
            )
        return f".keep (fun _ _ => {by_unfolding(program, rule.guard, rule.body, also=(view, 'Game.fire'))})"

    @property
    def _named(self) -> str:
        """Left to infer these from the proofs, Lean would take the view that forgets nothing."""
        kept = _listed(self._busy(self._rules))
        return f"(game := {self._game}) (level := level) (view := {self._view}) (some := {kept})"

    def _busy(self, rules: Sequence[Guarded]) -> list[Guarded]:
        return [rule for rule in rules if not self._is_idle(rule)]

    def _is_idle(self, rule: Guarded) -> bool:
        shown = (name for name in self._program.state.fields if name not in self._forget)
        return bool(self._forget) and all(flow.keeps(rule.body, name) for name in shown)

    def _effect(self, rule: Guarded) -> str:
        return f"({qualified(rule.body)} level.board state action)"


def _rule_text(rule: Guarded) -> str:
    return f"⟨{qualified(rule.guard)}, {qualified(rule.body)}⟩"


def _listed(rules: Sequence[Guarded]) -> str:
    return f"[{', '.join(map(_rule_text, rules))}]"
