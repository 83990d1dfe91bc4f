"""Certificates as Lean, with the proofs that tie each to the model's own rules and goal."""

from dataclasses import dataclass, field

from playproof._errors import BadInput
from playproof._language.program import Program
from playproof._lean.names import qualified, safe
from playproof._plan.structure import Wanted, cyclic_of, wanted_of
from playproof._prove.certificates import Clash, Cycling, Packed, Reason, Shortage, Table, certificate_of
from playproof._prove.derived import by_unfolding, conservation_proof
from playproof._prove.proof_text import DECIDE, ProofText
from playproof._prove.view_text import ViewWriter
from playproof._store.claims import Argument
from playproof._verify.statements import list_text

# The kernel frees its memory after each theorem.
_EDGES_PER_THEOREM, _MILLISECONDS_PER_THEOREM = 250, 3_000


@dataclass
class CertificateWriter:
    """Writes what one finding needs. The ties hold for every level, so Lean never evaluates data for them."""

    text: ProofText
    name: str
    layout: str
    start: str
    limit: int | None
    _puzzles: dict[Cycling, str] = field(default_factory=dict)

    def exclusion(self, argument: Argument) -> str:
        """The name of a proof of `Game.Excludes`."""
        game, program = self.text.statements.game(argument.rivals), self.text.program.theory(argument.rivals)
        match certificate_of(argument):
            case Clash(test, cell):
                goal = self._goal(game, _wanted(program, test))
                proof = f".weaken (({goal} {self.layout}).clash ({cell}) ({DECIDE}))"
            case Shortage(test, values):
                proof = f".weaken ({self._shortage(game, program, _wanted(program, test), values)})"
            case Cycling() as cycling:
                proof = (
                    f"({self._link(game, program)} {self.layout}).excludes {self._puzzle(cycling)} ({DECIDE})"
                )
            case Table() as table:
                proof = self._table(game, program, table)
            case None:
                raise BadInput("a stored verdict lacks its certificate")
        name = f"{self.name}.{game}_excludes"
        self.text.write(
            f"theorem {name} : {game}.Excludes {self.layout} {self.start} {self._limit} :=\n  {proof}"
        )
        return name

    @property
    def _limit(self) -> str:
        return "none" if self.limit is None else f"(some {self.limit})"

    def _tie(self, game: str, role: str, kind: str, text: str) -> str:
        return self.text.tie(f"{game}_{role}", f"(level : Level {self.text.types}) : {kind} {text}")

    def _goal(self, game: str, wanted: Wanted) -> str:
        proof = "won"
        for _ in range(wanted.position):
            proof = f"(Py.both {proof}).2"
        proof = proof if wanted.position == wanted.length - 1 else f"(Py.both {proof}).1"
        parts = f"(·.{safe(wanted.field)}), {self.text.use(wanted.demands)} level.board level.fresh"
        return self._tie(
            game,
            f"goal{wanted.position}",
            f"{game}.Demanding level",
            f":=\n  ⟨{parts}, fun _ won => {proof}⟩",
        )

    def _shortage(self, game: str, program: Program, wanted: Wanted, values: tuple[int, ...]) -> str:
        goal = self._goal(game, wanted)
        applied = f"Game.apply {game}.rules level.board state action"
        conserved = self._tie(
            game,
            f"conserves{wanted.position}",
            f"∀ state action, tally ({applied}).{safe(wanted.field)} = tally state.{safe(wanted.field)}",
            f":=\n  {conservation_proof(self.text, program, wanted.field, 'level.board')}",
        )
        return (
            f"({goal} {self.layout}).shortage {list_text(values)} ({conserved} _) (fun _ => rfl) ({DECIDE})"
        )

    def _link(self, game: str, program: Program) -> str:
        if (shape := cyclic_of(program)) is None:
            raise BadInput("a stored certificate is about cycling cells, which the model does not have")
        use, field_name = self.text.use, safe(shape.wanted.field)
        effects = [
            f".advances {use(found.cells)} (fun _ _ => rfl) (fun _ _ => rfl) <|"
            if found
            else f".keeps (fun board state action => "
            f"show ({qualified(rule.body)} board state action).{field_name} "
            f"= state.{field_name} from {by_unfolding(program, rule.body)}) <|"
            for rule, found in zip(program.rules, shape.rules)
        ]
        period = use(next(found.period for found in shape.rules if found))
        fields = [
            f"toDemanding := {self._goal(game, shape.wanted)} level",
            f"period := {period} level.board level.fresh (Game.key 0)",
            "\n    ".join(["effect :=", *effects, ".done"]),
            *(f"{obligation} _ := rfl" for obligation in ("blind", "targets", "reset")),
        ]
        return self._tie(game, "cycles", f"Cycles.Link {game} level", "\n  ".join(["where", *fields]))

    def _puzzle(self, cycling: Cycling) -> str:
        if cycling not in self._puzzles:
            name = f"{self.name}.puzzle{len(self._puzzles) + 1}"
            demands = list_text(f"⟨{cell}, {list_text(allowed)}⟩" for cell, allowed in cycling.demands)
            self.text.write(
                f"noncomputable def {name} : Cycles.Puzzle :=\n"
                f"  ⟨{cycling.period}, {list_text(cycling.phases)},\n"
                f"   {list_text(map(list_text, cycling.moves))},\n   {demands}⟩\n"
                f"theorem {name}.accepted : {name}.accepts {self._limit}\n"
                f"    {_reason_text(cycling.reason, cycling.moves)} = true := {DECIDE}"
            )
            self._puzzles[cycling] = f"{name}.accepted"
        return self._puzzles[cycling]

    def _table(self, game: str, program: Program, table: Table) -> str:
        self.text.coded(program.state)
        name = f"{self.name}.{game}_table"
        view = ViewWriter(self.text, game, program, table.forget)
        given = f"{name} {view.arguments(self.layout)} {self._limit}"
        columns = {"states": table.states, "depths": table.depths, "successors": table.successors}
        lines = [
            f"def {name}.{column} : Nat → Nat := {_packed_text(packed)}" for column, packed in columns.items()
        ]
        lines.append(
            f"def {name} : Table :=\n"
            f"  ⟨nat_lit {table.size}, nat_lit {table.width}, {name}.states, {name}.depths,\n"
            f"   fun row column => {name}.successors (Nat.add (Nat.mul row (nat_lit {table.fanout})) column)⟩"
        )
        if table.size > table.states.per_page * len(table.states.pages):
            raise BadInput("a stored table has fewer states than it says")
        affordable = table.size * _MILLISECONDS_PER_THEOREM // max(1, table.milliseconds)
        rows, before = max(1, min(_EDGES_PER_THEOREM // table.fanout, affordable)), "Table.none_yet"
        for first in range(0, table.size, rows):
            end = min(first + rows, table.size)
            lines.append(
                f"theorem {name}.below{end} : Table.HoldsBelow {given} {end} :=\n"
                f"  Table.HoldsBelow.more {before} {end - first} ({DECIDE})"
            )
            before = f"{name}.below{end}"
        self.text.write("\n".join(lines))
        return f"Table.excludes {before} ({DECIDE})"


def _wanted(program: Program, test: int) -> Wanted:
    for wanted in wanted_of(program):
        if wanted.position == test:
            return wanted
    raise BadInput("a stored certificate is about demands that the model's goal does not make")


def _packed_text(packed: Packed) -> str:
    pages = ",\n  ".join(f"nat_lit 0x{page}" for page in packed.pages)
    return f"Table.item (nat_lit {packed.bits}) (nat_lit {packed.per_page}) [\n  {pages}]"


def _reason_text(reason: Reason, moves: tuple[tuple[int, ...], ...]) -> str:
    terms = list_text(f"⟨{cell}, {weight}, {need}⟩" for cell, weight, need in reason.terms)
    cases = f"(Cycles.cases {list_text(_reason_text(case, moves) for case in reason.cases)})"
    match reason.kind:
        case "bound":
            return f"(.bound {reason.number} {terms})"
        case "invariant":
            return f"(.invariant {terms})"
        case "move":
            return (
                f"(.onMove {list_text(moves[reason.number] if reason.number < len(moves) else ())} {cases})"
            )
        case "cell":
            return f"(.onCell {reason.number} {cases})"
