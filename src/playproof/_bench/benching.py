"""`bench`: every agent on every game and seed, with each finished play kept in the benchmark's folder."""

import os
import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from shutil import rmtree

from playproof._bench.job import Job, JobOutput, lost, run_job
from playproof._bench.plot import as_svg
from playproof._bench.results import BenchResult, PlayResult, Settings, grouped, totals_of
from playproof._bench.table import as_text
from playproof._errors import BadInput
from playproof._games.find import find_games
from playproof._games.game import GameSource
from playproof._games.practice import PRACTICE_GAMES
from playproof._inputs import Place
from playproof._lean.toolchain import ensure_toolchain
from playproof._play.players import BUILT_IN, LEARNER, Factory, load_factory
from playproof._play.session import Budget
from playproof._pools import on_cluster, on_this_machine
from playproof._progress import Progress, silent
from playproof._record.lines import read_file
from playproof._store.folder import RunFolder, refuse_if_used
from playproof._store.run import from_json, to_json

SETTINGS, PLAY, RESULTS, TABLE, PLOT = "settings.json", "bench.json", "results.json", "results.md", "plot.svg"

_LEAST_MEGABYTES = 512
_MOST_PLAYS = 100_000
_BAR_WIDTH = 20


def bench(
    game: Place | Iterable[Place],
    out: Place,
    *,
    games: Place | None = None,
    agents: Iterable[str | Factory] = BUILT_IN,
    seeds: Iterable[int] = (0,),
    max_actions: int = 2000,
    max_seconds: float = 180,
    max_megabytes: int = 2048,
    proof: bool = True,
    disguise: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    resume: bool = False,
    progress: Progress = silent,
) -> BenchResult:
    """Benchmark agents on games, or on folders of them. With no game named, on the practice games.

    An agent is "learner", "explorer", "random", "module:factory", or a top-level function or class
    that makes an agent from a seed. With `resume`, the plays already in `out` are kept.
    """
    Budget(max_actions, max_seconds)
    if max_megabytes < _LEAST_MEGABYTES or (jobs is not None and jobs < 1):
        raise BadInput(f"a benchmark needs at least one job at a time, and {_LEAST_MEGABYTES} MB for each")
    settings = Settings(
        max_actions=max_actions,
        max_seconds=max_seconds,
        max_megabytes=max_megabytes,
        proof=proof,
        disguise=disguise,
    )
    names = list(dict.fromkeys(map(_agent_name, [agents] if isinstance(agents, str) else agents)))
    planned = _planned(_sources(game, games), names, list(dict.fromkeys(seeds)), settings)
    if proof and LEARNER in names and scheduler is None:
        ensure_toolchain()
    with _opened(Path(out), settings, resume) as folder:
        results = {job.run: kept for job in planned if (kept := _kept(folder, job))}
        waiting = [job for job in planned if job.run not in results]
        progress(_bar(len(results), len(planned)))
        at_once = jobs or os.cpu_count() or 1
        with closing(
            on_cluster(run_job, waiting, scheduler, lost)
            if scheduler
            else on_this_machine(run_job, waiting, at_once)
        ) as pool:
            for done in pool:
                play = results[done.result.run] = _keep(folder, done)
                outcome = (
                    f"cleared {len(play.cleared)} of {play.levels}{', with an error' * bool(play.error)}"
                )
                progress(f"{_bar(len(results), len(planned))}, {play.run} {outcome}")
        plays = tuple(results[job.run] for job in planned)
        totals = tuple(map(totals_of, grouped(plays, lambda play: play.agent).values()))
        result = BenchResult(settings=settings, totals=totals, plays=plays)
        folder.write(RESULTS, to_json(result))
        folder.write(TABLE, f"{as_text(result)}\n".encode())
        folder.write(PLOT, as_svg(result).encode())
    return result


def _sources(game: Place | Iterable[Place], games: Place | None) -> list[GameSource]:
    names = [game] if isinstance(game, str | os.PathLike) else list(game)
    folder = None if games is None else Path(games)
    names = names or ([folder] if folder else list(PRACTICE_GAMES))
    found = (find_games(name if isinstance(name, str) else Path(name), folder) for name in names)
    sources = list(dict.fromkeys(source for some in found for source in some))
    if twins := [name for name, count in Counter(source.id for source in sources).items() if count > 1]:
        raise BadInput(f"two different games are called {twins[0]}")
    return sources


def _agent_name(agent: str | Factory) -> str:
    """How another process finds it. A mistake shows here, before any play."""
    if not isinstance(agent, str):
        home, name = getattr(agent, "__module__", None), getattr(agent, "__qualname__", "<")
        script = getattr(sys.modules["__main__"], "__file__", None)
        if "<" in name or (home == "__main__" and script is None):
            raise BadInput(
                f"{agent!r} can't be made in another process: define it at the top level of a file"
            )
        return f"{script if home == '__main__' else home}:{name}"
    if agent not in BUILT_IN:
        load_factory(agent)
    return agent


def _planned(
    sources: Sequence[GameSource], agents: Sequence[str], seeds: Sequence[int], settings: Settings
) -> list[Job]:
    if not 0 < len(sources) * len(agents) * len(seeds) <= _MOST_PLAYS:
        raise BadInput(f"a benchmark needs an agent and a seed, and has at most {_MOST_PLAYS:,} plays")
    search_path = tuple(map(os.path.abspath, sys.path))
    return [
        Job(
            agent,
            source,
            seed,
            settings,
            f"{_tidy(agent)}/{_tidy(source.id)}/seed-{seed}",
            () if agent in BUILT_IN else search_path,
        )
        for source in sources
        for agent in agents
        for seed in seeds
    ]


def _tidy(name: str) -> str:
    """A folder's name, which differs for different names."""
    tidy = re.sub(r"[^\w-]+", "-", name, flags=re.ASCII)[-60:].strip("-")
    return name if tidy == name else f"{tidy}-{zlib.crc32(name.encode(errors='replace')):08x}"


def _opened(path: Path, settings: Settings, resume: bool) -> RunFolder:
    if resume and (path / SETTINGS).is_file():
        earlier = asdict(from_json(Settings, read_file(path / SETTINGS), str(path / SETTINGS)))
        for name, value in asdict(settings).items():
            if earlier[name] != value:
                raise BadInput(f"{path} cannot be resumed: its {name} is {earlier[name]}, not {value}")
    else:
        refuse_if_used(path)
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"cannot create {path}: {error.strerror}") from None
    folder = RunFolder(path)
    try:
        folder.write(SETTINGS, to_json(settings))
    except BaseException:
        folder.close()
        raise
    return folder


def _kept(folder: RunFolder, job: Job) -> PlayResult | None:
    file = folder.path / job.run / PLAY
    return from_json(PlayResult, read_file(file), str(file)) if file.is_file() else None


def _keep(folder: RunFolder, done: JobOutput) -> PlayResult:
    """The result goes last. A folder without one was cut short, and its play is made again from the start."""
    rmtree(folder.path / done.result.run, ignore_errors=True)
    for name, data in (*done.files.items(), (PLAY, to_json(done.result))):
        folder.write(f"{done.result.run}/{name}", data)
    return done.result


def _bar(done: int, planned: int) -> str:
    return f"Plays: [{'#' * (_BAR_WIDTH * done // planned):.<{_BAR_WIDTH}}] {done} of {planned}"
