"""A run folder of an audit's witnesses and model, from which `certify` and `prove` go on."""

from collections.abc import Sequence
from contextlib import closing
from itertools import takewhile
from pathlib import Path
from shutil import rmtree

from playproof._audit.grading import trial_of
from playproof._audit.judging import Judged
from playproof._games.local import LocalSource
from playproof._record.steps import Play
from playproof._store.folder import RunFolder
from playproof._store.run import ABOUT, GIVEN, About

RUN = "run"


def save_run(out: Path, game: LocalSource, seed: int, model: str, levels: Sequence[Judged]) -> Path | None:
    """A run folder of the witnesses, from level 1 for as long as one leads to the next."""
    path = out / RUN
    if (path / ABOUT).is_file():
        rmtree(path)
    won = list(takewhile(lambda judged: judged.onward and judged.onward[0].first == 1, levels))
    if not won:
        return None
    route = won[-1].onward[0].lead_in
    with closing(game.start(seed)) as playing:
        play = Play(playing.opening)
        for action in route:
            play = play.then(action, playing.act(action))
    trials = tuple(
        trial_of(judged.audit.level, model, comparison)
        for judged in won
        if (comparison := judged.audit.model)
        and comparison.verdict == "exhaustive"
        and route[: len(lead_in := judged.onward[0].lead_in)] == lead_in  # Else it started otherwise.
    )
    with RunFolder.create(path, About(game.id, GIVEN, seed, game.baselines, trials=trials)) as folder:
        folder.save_play(1, game.id, play)
        folder.save_model(model)
    return path
