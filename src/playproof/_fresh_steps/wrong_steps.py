"""Keeps the fresh plays that the model gets wrong, in a recording beside the run and outside its record."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

from playproof._errors import BadInput
from playproof._fresh_steps.sampling import JudgedPlay
from playproof._inputs import warn
from playproof._record.reading import read_recording
from playproof._record.steps import Play, Record
from playproof._record.writing import encode_play
from playproof._store.folder import RunFolder

WRONG_STEPS = "wrong-steps.jsonl.gz"

_PLAYS_PER_LEVEL = 3


@dataclass(frozen=True, kw_only=True)
class Counterexample:
    """A step that the model of the time got wrong, and its place in a record."""

    play: int
    step: int
    level: int
    message: str


def saved_plays(folder: RunFolder, record: Record) -> list[Play]:
    file = folder.path / WRONG_STEPS
    try:
        plays = read_recording(file, warn=warn).plays if file.is_file() else ()
    except BadInput as error:
        warn(f"the wrong steps of earlier challenges are not checked again: {error}")
        return []
    return [play for play in plays if not any(map(partial(_begins, play), record.plays))]


def save_wrong_steps(
    folder: RunFolder, record: Record, judged: Iterable[JudgedPlay]
) -> tuple[Counterexample, ...]:
    """The run's own plays come first, so that `check` judges a mended model on old and new together."""
    plays, levels, found = list(record.plays), list[int](), []
    for play in judged:
        if not play.wrong or levels.count(play.level) == _PLAYS_PER_LEVEL:
            continue
        levels.append(play.level)
        plays.append(replace(play.tried.play, steps=play.tried.play.steps[: play.wrong[-1].step]))
        # A play without steps is not read back, so it takes no number.
        number = sum(bool(kept.steps) for kept in plays)
        for wrong in (replace(wrong, play=number) for wrong in play.wrong):
            found.append(Counterexample(play=number, step=wrong.step, level=wrong.level, message=str(wrong)))
    if found:
        folder.write(WRONG_STEPS, b"".join(encode_play(record.game, play) for play in plays if play.steps))
    else:
        folder.remove(WRONG_STEPS)
    return tuple(found)


def _begins(play: Play, whole: Play) -> bool:
    """The run's first play may have gone on since the file was written."""
    return play.steps == whole.steps[: len(play.steps)]
