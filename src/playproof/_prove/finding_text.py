"""Proofs of the claims about all runs from one start: `Winnable`, `Shortest`, `Unsolvable`, `NoWinWithin`."""

from collections.abc import Sequence
from itertools import batched

from playproof._prove.certificate_text import CertificateWriter
from playproof._prove.proof_text import DECIDE, ProofText
from playproof._store.claims import Argument, Finding
from playproof._verify.of_runs import Mix
from playproof._verify.statements import Owner

_ROUTES_PER_THEOREM = 2


def write_finding(text: ProofText, owner: Owner, finding: Finding) -> None:
    """Whether the verdict is true is for Lean to say."""
    shown, *others = text.begin(owner)
    text.prove(shown, f"by unfold Game.Shows; {DECIDE.removeprefix('by ')}")
    layout, state = text.statements.level(finding.start), text.statements.state(finding.start.state)
    writer = CertificateWriter(text, shown.removesuffix(".shown"), layout, state, _limit(finding))
    names = iter(others)
    routes = _write_routes(text, writer, finding.arguments)
    for argument in finding.arguments:
        verdict, route = next(names), "" if argument.win is None else next(names)
        if route:
            text.prove(route, f"Game.wins_of {routes[argument.rivals]}")
        text.prove(verdict, _proof(finding, argument, route, writer))


def _write_routes(
    text: ProofText, writer: CertificateWriter, arguments: Sequence[Argument]
) -> dict[Mix, str]:
    """Rivals share most of their rules, and within one theorem the kernel runs those once."""
    proofs, statements = {}, text.statements
    wins = [(argument.rivals, argument.win) for argument in arguments if argument.win is not None]
    for number, batch in enumerate(batched(wins, _ROUTES_PER_THEOREM), 1):
        name, facts = f"{writer.name}.played{number}", ""
        for position, (rivals, win) in enumerate(batch):
            game, route = statements.game(rivals), statements.route(win)
            facts += f"{game}.winsBy {writer.layout} {route} 0 {writer.start} = true ∧ "
            proofs[rivals] = f"{name}{'.2' * position}.1"
        text.write(f"theorem {name} : {facts}True := {DECIDE}")
    return proofs


def _limit(finding: Finding) -> int | None:
    """The number of actions that a certificate must rule out, or None for any number."""
    if finding.minimum is not None:
        return finding.minimum - 1
    return finding.question.within if finding.verdict == "none_within" else None


def _proof(finding: Finding, argument: Argument, route: str, writer: CertificateWriter) -> str:
    if finding.verdict != "winnable":
        return f"({writer.exclusion(argument)}).{'unsolvable' if writer.limit is None else 'noWinWithin'}"
    if finding.minimum is None:
        return f"⟨_, {route}⟩"
    return (
        f"({writer.exclusion(argument)}).shortest {route}" if finding.minimum else f"Game.already_won {route}"
    )
