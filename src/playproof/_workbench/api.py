"""The workbench for a script, a notebook or a REPL."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import Any, Self, cast

import numpy as np

from playproof._errors import BadInput
from playproof._games.game import is_action
from playproof._inputs import ModelFile, Place, model_source, read_source
from playproof._plan import Order
from playproof._progress import Progress, silent
from playproof._record.steps import Action
from playproof._workbench import starting
from playproof._workbench.guide import guide
from playproof._workbench.kept_run import KeptRun
from playproof._workbench.moments import find_moment
from playproof._workbench.reply import Pixels, Reply
from playproof._workbench.spelling import as_pixels, batch_text, pixel_rows

type Actions = str | Iterable[Action | int]
type Source = str | PathLike[str] | ModelFile
"""A string of several lines is the text itself. Any other names a file."""


class Workbench:
    """The verbs of the command line, on one run folder. Only a call locks it, so the two can take turns.

    Screens are arrays of colours, indexed `[y, x]`.
    """

    def __init__(self, run: Place, *, progress: Progress = silent) -> None:
        self._run = KeptRun(Path(run), progress)
        with self._run.locked():
            pass  # What is not a run is refused now.

    @classmethod
    def start(
        cls,
        game: Place,
        out: Place,
        *,
        games: Place | None = None,
        resume: bool = False,
        gate: bool = True,
        author: str | None = None,
        seed: int = 0,
        replay: Place | None = None,
        to_step: int | None = None,
        to_level: int | None = None,
        draft: int | None = None,
        progress: Progress = silent,
    ) -> Self:
        options = starting.StartOptions(
            games=games,
            resume=resume,
            gate=gate,
            author=author,
            seed=seed,
            replay=replay,
            to_step=to_step,
            to_level=to_level,
            draft=draft,
        )
        bench, path = cls.__new__(cls), Path(out).absolute()
        bench._run = KeptRun(path, progress, starting.start(game, path, options, progress))
        return bench

    @staticmethod
    def guide() -> Reply:
        return Reply(guide())

    def status(self) -> Reply:
        with self._run.locked() as tools:
            return tools.status()

    def screen(self, *, step: int | None = None, level: int | None = None) -> Pixels:
        """Now, after a `step`, or at the opening of a `level`."""
        with self._run.locked() as tools:
            return as_pixels(find_moment(tools.live.run.record, step, level).screen).copy()

    def frames(self, *, step: int | None = None) -> Pixels:
        """A step's animation, indexed `[frame, y, x]`. The default is the last step."""
        with self._run.locked() as tools:
            frames = find_moment(tools.live.run.record, step).play.latest.frames
        return np.stack([as_pixels(frame) for frame in frames])

    def actions(self) -> tuple[Action, ...]:
        """All that were sent. That of step 1 comes first."""
        with self._run.locked() as tools:
            return tuple(step.action for step in tools.live.play.steps)

    def look(
        self,
        *show: str,
        step: int | None = None,
        level: int | None = None,
        frame: int | None = None,
        region: str | Sequence[int] | None = None,
        tile: str | int | Sequence[int] | None = None,
    ) -> Reply:
        with self._run.locked() as tools:
            return tools.look(
                cast(Any, show or ("screen",)), step, level, frame, _commas(region), _commas(tile)
            )

    def act(self, actions: Actions) -> Reply:
        with self._run.locked() as tools:
            return tools.act(_written(actions))

    def predict(
        self, actions: Actions, *show: str, step: int | None = None, level: int | None = None
    ) -> Reply:
        with self._run.locked() as tools:
            return tools.predict(_written(actions), cast(Any, show), step, level)

    def eval(
        self, code: str, *, step: int | None = None, level: int | None = None, frame: int | None = None
    ) -> Reply:
        with self._run.locked() as tools:
            return tools.eval(code, step, level, frame)

    def write(self, model: Source, why: str = "") -> Reply:
        with self._run.locked() as tools:
            return tools.write(_text(model), why)

    def plan(
        self,
        seconds: float = 30,
        *,
        steer: Source | None = None,
        only: Iterable[int] | None = None,
        order: Order | None = None,
    ) -> Reply:
        with self._run.locked() as tools:
            steering = None if steer is None else _text(steer)
            return tools.plan(seconds, steering, None if only is None else tuple(only), order)

    def simplify(self, model: Source | None = None) -> Reply:
        with self._run.locked() as tools:
            return tools.simplify(None if model is None else _text(model))

    def prove(
        self,
        level: int,
        *,
        within: int | None = None,
        screen: Pixels | None = None,
        alter: str | Sequence[str] = (),
        proof: bool = True,
    ) -> Reply:
        digits = None if screen is None else _digits(screen)
        alterations = [alter] if isinstance(alter, str) else alter
        with self._run.locked() as tools:
            return tools.proved(level, within, digits, alterations, proof=proof)

    def finish(self, *, proof: bool = True) -> Reply:
        with self._run.locked() as tools:
            return tools.finished(proof=proof)

    def close(self) -> None:
        """Stop the game's process and the model's. A later call starts them again."""
        self._run.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()


def _written(actions: Actions) -> str:
    if isinstance(actions, str):
        return actions
    if isinstance(
        actions, Action | int | np.integer
    ):  # An action is a tuple, and would be taken for three keys.
        actions = [actions]
    batch = [action if isinstance(action, Action) else Action(action) for action in actions]
    if stray := next((action for action in batch if not is_action(action)), None):
        raise BadInput(f"{stray!r:.60} is not an action: give a key's number, or Action(6, x, y) for a click")
    return batch_text(batch)


def _commas(numbers: str | int | Sequence[int] | None) -> str | None:
    if numbers is None or isinstance(numbers, str):
        return numbers
    return ",".join(map(str, np.ravel(numbers)))


def _digits(screen: Pixels) -> str:
    grid = np.asarray(screen)
    if grid.ndim != 2 or not np.isin(grid, range(16)).all():
        raise BadInput("a screen is an array of 64 by 64 colours, from 0 to 15")
    return "\n".join(pixel_rows(grid.astype(np.int8)))


def _text(source: Source) -> str:
    if isinstance(source, ModelFile):
        return model_source(source)
    return source if isinstance(source, str) and "\n" in source else read_source(source)
