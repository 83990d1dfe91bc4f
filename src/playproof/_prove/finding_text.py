"""The theorems about all runs from one start: `Winnable`, `Shortest`, `Unsolvable` and `NoWinWithin`."""

from playproof._errors import BadInput
from playproof._language.model import Model
from playproof._lean.values import loaded_start
from playproof._prove.certificate_text import CertificateWriter
from playproof._prove.document import DECIDE, Document, input_text, list_text
from playproof._record.screens import Screen
from playproof._store.claims import Argument, Finding


def write_finding(document: Document, model: Model, finding: Finding, screen: Screen, name: str) -> None:
    """The verdict is stated once for each argument. Whether it is true is for Lean to say."""
    level, start = loaded_start(model.program, finding.start)
    number = finding.question.level
    subject = (
        f"level {number}" if finding.question.screen is None else f"this altered screen of level {number}"
    )
    layout, state = document.level(level), document.state(start)
    covered = document.pixels(model.draw(level.board, start)[0])
    document.lemmas.add("Runs")
    document.theorem(
        f"{name}.shown",
        f"game.Shows {layout} {covered} {state} {document.screen(screen)}",
        f"by unfold Game.Shows; {DECIDE.removeprefix('by ')}",
        f"The start of {subject} draws its screen.",
    )
    predicate, sentence, limit = _claim(finding)
    writer = CertificateWriter(document, name, layout, state, limit)
    known = {rival.name for rival in model.program.rivals}
    for argument in finding.arguments:
        if not known.issuperset(argument.rivals):
            raise BadInput(f"a theorem names rivals that the model does not declare: {argument.rivals}")
        game = document.game(argument.rivals)
        under = f"with the rival {' and '.join(argument.rivals)}" if argument.rivals else "under this model"
        document.theorem(
            f"{name}.{predicate[0].lower()}{predicate[1:].split()[0]}"
            + (f"_{game}" if argument.rivals else ""),
            " ".join([f"{game}.{predicate.split()[0]}", layout, state, *predicate.split()[1:]]),
            _proof(finding, argument, writer),
            f"{sentence.format(subject)}, {under}.",
        )


def _claim(finding: Finding) -> tuple[str, str, int | None]:
    """The predicate, its sentence, and the number of actions that a certificate must rule out."""
    minimum, within = finding.minimum, finding.question.within
    if not finding.arguments or finding.arguments[0].rivals:
        raise BadInput("a stored verdict has no argument under the model itself")
    match finding.verdict:
        case "winnable" if minimum is None:
            return "Winnable", "There is a win of {}", None
        case "winnable" if minimum is not None:
            return f"Shortest {minimum}", f"The shortest win of {{}} takes {minimum} actions", minimum - 1
        case "unwinnable" if minimum is None:
            return "Unsolvable", "No sequence of actions wins {}", None
        case "none_within" if within is not None and minimum is None:
            return f"NoWinWithin {within}", f"No {within} actions or fewer win {{}}", within
    raise BadInput(f"a stored verdict, {finding.verdict}, does not match its numbers")


def _proof(finding: Finding, argument: Argument, writer: CertificateWriter) -> str:
    if finding.verdict != "winnable":
        return f"({writer.exclusion(argument)}).{'unsolvable' if writer.limit is None else 'noWinWithin'}"
    win = f"(Game.wins_of (inputs := {list_text(map(input_text, argument.win or ()))}) ({DECIDE}))"
    if finding.minimum is None:
        return f"⟨_, {win}⟩"
    return (
        f"({writer.exclusion(argument)}).shortest\n    {win}"
        if finding.minimum
        else f"Game.already_won {win}"
    )
