"""The claims about all runs from one start, and about the rivals that they leave out."""

from collections.abc import Sequence
from itertools import product
from math import prod

from playproof._errors import FalseClaim
from playproof._language.program import Program
from playproof._record.screens import Screen
from playproof._record.steps import CLICK_ID, Record
from playproof._store.claims import Argument, Finding, Question
from playproof._verify.statements import Owner, Statements

MAX_THEORIES = 32

type Mix = tuple[str, ...]


def mixes(program: Program) -> list[Mix] | None:
    """Each way to put rivals in the model's place, fewest first, from none. None if there are too many."""
    options: dict[str, list[str]] = {}
    for rival in program.rivals:
        options.setdefault(rival.of, [""]).append(rival.name)
    if prod(map(len, options.values())) > MAX_THEORIES:
        return None
    return sorted((tuple(filter(None, mix)) for mix in product(*options.values())), key=len)


def screen_asked(record: Record, question: Question) -> Screen:
    if question.screen is not None:
        return bytes(int(digit, 16) for digit in question.screen)
    return next(visit.opening for _, visit in record.visits() if visit.level == question.level)


def claim_finding(
    statements: Statements, owner: Owner, name: str, finding: Finding, screen: Screen, drawn: int
) -> None:
    """The start draws its screen; the verdict holds under each of the theories; and each win wins."""
    question = finding.question
    subject = "this altered screen of " * (question.screen is not None) + f"level {question.level}"
    level, state = statements.level(finding.start), statements.state(finding.start.state)
    shows = f"game.Shows {level} {statements.pixels(drawn)} {state} {statements.screen(screen)}"
    statements.claim(owner, f"{name}.shown", shows, f"The start of {subject} draws its screen.")
    predicate, number, sentence = _verdict(finding)
    rivals = [argument.rivals for argument in finding.arguments]
    known = mixes(statements.program) or [()]
    if rivals[:1] != [()] or len(set(rivals)) < len(rivals) or not set(rivals) <= set(known):
        raise FalseClaim(f"this claim is not made under the model and its own rivals: {finding.statement}")
    for argument in finding.arguments:
        game = statements.game(argument.rivals)
        suffix = f"_{game}" * bool(argument.rivals)
        under = f"with the rival {' and '.join(argument.rivals)}" if argument.rivals else "under this model"
        statement = f"{game}.{predicate} {level} {state} {number}".rstrip()
        doc = f"{sentence.format(subject)}, {under}."
        statements.claim(owner, f"{name}.{predicate[0].lower()}{predicate[1:]}{suffix}", statement, doc)
        if not _has_fitting_win(finding, argument):
            raise FalseClaim(f"the stored win does not fit this claim: {finding.statement}")
        if argument.win is not None:
            statement = f"{game}.Wins {level} {state} {statements.route(argument.win)}"
            doc = f"These {len(argument.win)} actions win {subject}, {under}."
            statements.claim(owner, f"{name}.route{suffix}", statement, doc)


def claim_refuted(statements: Statements, findings: Sequence[Finding]) -> list[Mix]:
    """A claim that rules out wins may leave out a mix of rivals only if the record refutes that mix."""
    covered = [{argument.rivals for argument in f.arguments} for f in findings if f.rules_out_wins]
    every = mixes(statements.program) if covered else []
    if every is None:
        raise FalseClaim("wins are ruled out, but the model has too many rivals for that to be checked")
    left_out = [mix for mix in every if any(mix not in rivals for rivals in covered)]
    for index, mix in enumerate(left_out):
        game, doc = statements.game(mix), f"The rival {' with '.join(mix)} gets a certified step wrong."
        statements.claim(("rival", index), f"refuted.{game}", f"{game}.Refuted record", doc)
    return left_out


def _verdict(finding: Finding) -> tuple[str, int | str, str]:
    """The predicate, its number and its sentence."""
    match finding.verdict, finding.minimum, finding.question.within:
        case "winnable", None, _:
            return "Winnable", "", "There is a win of {}"
        case "winnable", int(minimum), _:
            return "Shortest", minimum, f"The shortest win of {{}} takes {minimum} actions"
        case "unwinnable", None, _:
            return "Unsolvable", "", "No sequence of actions wins {}"
        case "none_within", None, int(within):
            return "NoWinWithin", within, f"No {within} actions or fewer win {{}}"
    raise FalseClaim(f"a stored verdict, {finding.verdict}, does not match its numbers")


def _has_fitting_win(finding: Finding, argument: Argument) -> bool:
    win, within = argument.win, finding.question.within
    if win is None:
        return finding.verdict != "winnable"
    plain_keys = all(number == CLICK_ID or x == y == 0 for number, x, y in win)
    in_time = within is None or len(win) <= within
    return finding.verdict == "winnable" and plain_keys and in_time and finding.minimum in (None, len(win))
