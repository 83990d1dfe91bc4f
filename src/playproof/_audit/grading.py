"""The grade Exhaustive, as `challenge` earns it and `verify` repeats it."""

from collections.abc import Iterable, Iterator, Sequence

from playproof._audit.findings import ModelComparison
from playproof._audit.wording import spelled
from playproof._errors import FalseClaim, Undecided
from playproof._games.game import GameSource
from playproof._games.local import LocalSource
from playproof._progress import Progress
from playproof._store.grades import Grade, ModelTrial
from playproof._store.run import Run, sha256

_SECONDS_TO_REPEAT = 600


def trial_of(level: int, model: str, comparison: ModelComparison) -> ModelTrial:
    ids = ", ".join(map(str, comparison.action_ids))
    chosen = f"actions {ids} in every state that they reach"
    return ModelTrial(level, sha256(model.encode()), comparison.steps, chosen, exhaustive=True)


def compare_levels(
    game: GameSource, run: Run, levels: Sequence[int], seconds: float, progress: Progress
) -> Iterator[tuple[int, ModelComparison]]:
    """Each level as the first play that reached it found it. The levels share `seconds` of CPU."""
    if not levels or not isinstance(game, LocalSource):
        return
    # These load the engine, which most commands never need.
    from playproof._audit.comparing import compare_at
    from playproof._audit.entering import Entrance
    from playproof._audit.hosts import Hosts

    assert run.model
    with Hosts(game.id, seconds) as hosts:
        for done, level in enumerate(levels):
            progress(f"Comparing the model with the engine on level {level}")
            play = next(play for play in run.record.plays if play.visits[-1].level >= level)
            lead_in = tuple(step.action for step in play.steps if step.level < level)
            entry = Entrance(game.build, run.about.seed, level, 1, lead_in)
            share = (seconds - hosts.seconds) / (len(levels) - done)
            yield level, compare_at(hosts, entry, run.model, share).comparison


def repeat_exhaustive(game: GameSource, run: Run, grades: Iterable[Grade], progress: Progress) -> None:
    """Raises unless each level that is graded Exhaustive earns the grade again."""
    levels = [grade.level for grade in grades if grade.name == "exhaustive"]
    found = dict(compare_levels(game, run, levels, _SECONDS_TO_REPEAT * len(levels), progress))
    for level, comparison in found.items():
        if comparison.actions is not None:
            raise FalseClaim(
                f"level {level} is graded exhaustive, but the model differs from {game.id} after "
                f"{spelled(comparison.actions)}: {comparison.reason}"
            )
    for level in levels:
        if level not in found or found[level].verdict != "exhaustive":
            reason = found[level].reason if level in found else "the game has no local engine"
            raise Undecided(f"level {level} is graded exhaustive, which could not be repeated: {reason}")
