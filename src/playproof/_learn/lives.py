"""Lives: an empty bar that starts the level again, until it has done so too often."""

from playproof._learn import spelling
from playproof._learn.draft import LIVES, Draft, Field, guard, rule
from playproof._learn.evidence import Evidence
from playproof._record.steps import Outcome


def lives_of(evidence: Evidence) -> int:
    """One more than the most that were lost in a row, so the next is presumed to be the last."""
    most = 0
    for stay in evidence.stays:
        lost = 0
        for trial in stay.trials:
            lost = lost + 1 if trial.fatal else 0 if trial.is_reset else lost
            most = max(most, lost * (trial.outcome == Outcome.PLAYING))
    return most + 1


def lives_draft(lives: int, draft: Draft, spent: str) -> Draft:
    """`spent` is the test that the budget has run out, and `draft` has all that a new life puts back."""
    if lives < 2:
        return Draft()
    fields = [field for field in draft.state if field.name != LIVES]
    tests = [spent, f"state.{LIVES} > 1", *(f"not {goal.name}(board, state)" for goal in draft.goals[:1])]
    changes = [f"{name}=board.first_{name}" for name, *_ in fields]
    body = spelling.call("return replace", ["state", *changes, f"{LIVES}=state.{LIVES} - 1"])
    return Draft(
        board=tuple(Field(f"first_{name}", kind, value) for name, kind, value in fields),
        state=(Field(LIVES, "int", str(lives)),) * (fields == list(draft.state)),
        rules=(
            guard(
                "has_spare_life", "The budget has run out, but not the lives.", spelling.joined("and", tests)
            ),
            rule(
                "life_is_lost",
                "has_spare_life",
                f"Running out costs one of {lives} lives, and starts the level again.",
                body,
            ),
        ),
    )
