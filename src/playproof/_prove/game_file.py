"""Generates Game.lean from a model, a record and claims. The same three always give the same bytes."""

from dataclasses import dataclass

from playproof._check import Report
from playproof._language.model import Model, load
from playproof._lean.prelude import prelude
from playproof._prove.derived import write_derived
from playproof._prove.finding_text import write_finding
from playproof._prove.proof_text import ProofText, lemmas
from playproof._prove.replay_text import Verdicts, write_replay
from playproof._prove.rivals import write_refutation
from playproof._prove.tracing import replayed, witnesses_of
from playproof._record.steps import Record
from playproof._store.claims import Claims
from playproof._store.grades import Coverage
from playproof._verify.claiming import Stated, claim_findings, coverage, header, state_claims, state_visits
from playproof._verify.evidence import Evidence, Witnesses
from playproof._verify.of_record import claim_uncertified
from playproof._verify.of_states import claim_derived
from playproof._verify.statements import Owner, Statements, Theorem

EVERYTHING = "everything"
SUMMARY = ("summary", 0)


@dataclass(frozen=True)
class GameFile:
    """The parts of `text` but the prelude and the lemmas.

    `owners` has each section's first line within `proofs`.
    `replayed` and `coverage` are those of the certified levels.
    """

    header: str
    statements: str
    proofs: str
    theorems: tuple[Theorem, ...]
    owners: tuple[tuple[int, Owner], ...]
    witnesses: Witnesses
    replayed: Report
    coverage: Coverage

    @property
    def text(self) -> str:
        return self.header + prelude() + self.statements + lemmas() + self.proofs

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.witnesses, lemmas(), self.proofs)

    def owner(self, proof_line: int) -> Owner:
        return next((owner for first, owner in reversed(self.owners) if first <= proof_line), ("model", 0))


def generate(source: str, record: Record, claims: Claims, verdicts: Verdicts | None = None) -> GameFile:
    """False claims are written out for Lean to reject. `verdicts` saves replaying the record again."""
    model = load(source)
    verdicts = verdicts or replayed(model, record, claims)
    witnesses = witnesses_of(model, record, claims, verdicts)
    stated = state_claims(model.program, record, claims, witnesses)
    return _proved(source, model, record, claims, stated, verdicts, witnesses)


def generate_part(source: str, record: Record, claims: Claims, replay: bool = False) -> GameFile:
    """Only the findings and derived claims, to check them quickly. With `replay`, their levels' steps too."""
    model = load(source)
    verdicts = replayed(model, record, claims) if replay else {}
    witnesses, statements = witnesses_of(model, record, claims, verdicts), Statements(model.program)
    visits = state_visits(statements, record, claims, witnesses) if replay else []
    if visits:
        claim_uncertified(statements, visits)
    for index, derived in enumerate(claims.derived):
        claim_derived(statements, ("derived", index), derived)
    claim_findings(statements, record, claims.findings, witnesses)
    return _proved(source, model, record, claims, Stated(statements, visits, [], []), verdicts, witnesses)


def _proved(
    source: str,
    model: Model,
    record: Record,
    claims: Claims,
    stated: Stated,
    verdicts: Verdicts,
    witnesses: Witnesses,
) -> GameFile:
    text, theorems = ProofText(stated.statements), tuple(stated.statements.theorems)
    certified = tuple(verdicts[each.play, each.visit.level] for each in stated.certified)
    write_replay(text, stated.visits, stated.certified, verdicts)
    for index, derived in enumerate(claims.derived):
        write_derived(text, ("derived", index), model, derived)
    for index, finding in enumerate(claims.findings):
        write_finding(text, ("finding", index), finding)
    for index, mix in enumerate(stated.refuted):
        write_refutation(text, ("rival", index), model, mix, record, certified)
    _write_summary(text, theorems)
    proofs, owners = text.excerpt_text(), []
    for owner, section in text.sections.items():
        owners.append((proofs.count("\n") + 1, owner))
        proofs += "".join(paragraph + "\n\n" for paragraph in section)
    rules = tuple(rule.name for rule in model.program.written_rules)
    return GameFile(
        header=header(source, record, theorems),
        statements=stated.statements.text(),
        proofs=proofs.removesuffix("\n"),
        theorems=theorems,
        owners=tuple(owners),
        witnesses=witnesses,
        replayed=Report(rules, tuple(law.name for law in model.laws), certified),
        coverage=coverage(stated.certified),
    )


def _write_summary(text: ProofText, theorems: tuple[Theorem, ...]) -> None:
    """With this, plain `lean` too holds each proof to its claim."""
    names = [theorem.name for theorem in theorems]
    statement = " ∧\n    ".join([*(f"Claim.{name}" for name in names), "True"])
    proof = f"⟨{', '.join(names)}, trivial⟩" if names else "trivial"
    printed = [
        *(f"#check {name}" for name in names if name.startswith("hits.")),
        f"#print axioms {EVERYTHING}",
    ]
    text.begin(SUMMARY)
    text.write(f"theorem {EVERYTHING} :\n    {statement} :=\n  {proof}", "\n".join(printed))
