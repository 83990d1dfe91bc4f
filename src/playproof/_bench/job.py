"""One play of a benchmark. It is played in one capped process and judged in another, on any machine."""

import resource
import signal
import sys
import tempfile
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from playproof._bench.judging import judged
from playproof._bench.results import PlayResult, Settings
from playproof._child import Child
from playproof._errors import BadInput, PlayproofError
from playproof._games.disguise import disguised
from playproof._games.game import GameSource
from playproof._play.players import LEARNER, described, named_player
from playproof._play.session import Budget, Session
from playproof._pools import Started, unheard

_GRACE_SECONDS = 5
_WALL_SECONDS_TO_START = 60
_WALL_SECONDS_PER_CPU_SECOND = 10
_WALL_SECONDS_PER_ACTION = 0.5
_SAVING_SECONDS = 15
_JUDGING_SECONDS = 7200


@dataclass(frozen=True)
class Job:
    """`run` is the play's folder within the benchmark's. `search_path` finds a user's agent."""

    agent: str
    game: GameSource
    seed: int
    settings: Settings
    run: str
    search_path: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.run

    @property
    def source(self) -> GameSource:
        """The game as the agent meets it."""
        if not self.settings.disguise:
            return self.game
        return disguised(self.game, zlib.crc32(f"{self.game.id} {self.seed}".encode()))

    def failed(self, error: str | None = None) -> PlayResult:
        """The result of a play that achieved nothing."""
        baselines = self.game.baselines
        return PlayResult(
            agent=self.agent,
            game=self.game.id,
            seed=self.seed,
            run=self.run,
            levels=len(baselines or ()),
            score=0.0 if baselines else None,
            error=error,
        )


@dataclass(frozen=True)
class JobOutput:
    """The run folder travels as its files, so the machines of a cluster need share no place to write."""

    result: PlayResult
    files: dict[str, bytes]


def lost(job: Job) -> JobOutput:
    return JobOutput(job.failed("every Dask worker that took this play died"), {})


def run_job(job: Job, started: Started = unheard) -> JobOutput:
    """Never fails for what the game or the agent does. `started` hears of each process."""
    settings, result = job.settings, job.failed()
    wall_seconds = (
        _WALL_SECONDS_PER_CPU_SECOND * settings.max_seconds
        + _WALL_SECONDS_PER_ACTION * settings.max_actions
        + _WALL_SECONDS_TO_START
    )
    with tempfile.TemporaryDirectory(prefix="playproof-", ignore_cleanup_errors=True) as name:
        path = Path(name, "run")
        try:
            with started(Child("the play", memory_bytes=settings.max_megabytes << 20)) as child:
                result = child.call(_played, job, path, seconds=wall_seconds)
        except PlayproofError as error:
            result = job.failed(str(error))
        try:
            # Lean reserves far more address space than it uses, so it can't inherit the cap.
            with started(Child("the judging", memory_bytes=resource.RLIM_INFINITY)) as child:
                result = child.call(
                    judged, result, job.source, path, settings.proof, seconds=_JUDGING_SECONDS
                )
        except PlayproofError as error:
            result = replace(result, error=result.error or str(error))
        files = {str(file.relative_to(path)): file.read_bytes() for file in path.rglob("*") if file.is_file()}
    return JobOutput(result, files)


def _played(job: Job, path: Path) -> PlayResult:
    sys.path += [folder for folder in job.search_path if folder not in sys.path]
    settings, started, error = job.settings, time.process_time(), None
    _cut_off_after(2 * settings.max_seconds + _GRACE_SECONDS)
    try:
        player = named_player(job.agent, job.seed, settings.max_seconds)
        budget = Budget(settings.max_actions, settings.max_seconds, time.process_time)
        session = Session(job.source, job.seed, player, job.agent, budget, replayed=job.agent == LEARNER)
        with session.played(path):
            pass
    except PlayproofError as failure:
        error = str(failure).split("\n")[0]
    except MemoryError:
        error = f"the play needed more than {settings.max_megabytes} MB of memory"
    except Exception as failure:
        error = f"the play crashed: {described(failure)}"
    signal.setitimer(signal.ITIMER_REAL, 0)
    cpu_seconds = round(time.process_time() - started, 2)
    return replace(job.failed(error), cpu_seconds=cpu_seconds, peak_megabytes=_peak_megabytes())


def _cut_off_after(seconds: float) -> None:
    """The budget is looked at between actions. This stops a player that never comes back with one."""
    deadline = time.process_time() + seconds

    def look(*_: object) -> None:
        nonlocal deadline
        if time.process_time() > deadline:
            deadline += _SAVING_SECONDS
            raise BadInput(f"the player ran far past its time, and was stopped after {seconds:g} s of CPU")

    # The system's limit on CPU would pass to the game's process, whose time isn't the player's.
    signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, 1, 1)


def _peak_megabytes() -> int:
    # On Linux, the peak that getrusage gives starts from the parent's.
    with suppress(OSError, IndexError):
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) >> 10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
