"""`audit`: every level of a game, or of a folder of games."""

import os
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from playproof._audit.entering import Entrance, count_levels
from playproof._audit.expecting import expectations_file, held_to, read_expectations
from playproof._audit.exploring import AuditOptions
from playproof._audit.findings import Audit, GameAudit, LevelAudit
from playproof._audit.hosts import Hosts
from playproof._audit.judging import Judged, judge
from playproof._audit.report import check_folder, write_report
from playproof._audit.sandbox import GameFault
from playproof._audit.saving import save_run
from playproof._audit.wording import headline
from playproof._errors import BadInput
from playproof._games.find import find_game, game_files
from playproof._games.local import LocalSource
from playproof._games.practice import PRACTICE_GAMES
from playproof._inputs import ModelFile, Place, model_source, warn
from playproof._pools import Started, on_cluster, on_this_machine
from playproof._progress import Progress, silent
from playproof._record.steps import CLICK_ID, KEY_IDS
from playproof._store.folder import write_file

MOST_SECONDS, MOST_LEVELS = 86_400, 1000


@dataclass(frozen=True)
class _GameJob:
    source: LocalSource
    options: AuditOptions
    level: int | None
    seed: int
    keeps_exhibits: bool

    def __str__(self) -> str:
        return self.source.id


@dataclass(frozen=True)
class _Done:
    game: GameAudit
    levels: list[Judged] = field(default_factory=list)


def audit(
    game: Place,
    *,
    games: Place | None = None,
    level: int | None = None,
    seconds: float = 60,
    first_win: bool = False,
    without: Iterable[int] = (),
    model: Place | ModelFile | None = None,
    expect: Place | None = None,
    write_expect: Place | None = None,
    out: Place | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Audit:
    """Search the engine of a game, or of each game in a folder, for what is wrong with its levels.

    `seconds` is CPU for each level, and with `first_win` a level's search stops at any win.
    `without` has the ids of actions to try winning without.
    """
    source = None if model is None else model_source(model)
    options = AuditOptions(seconds, first_win, tuple(sorted(set(without))), source)
    _check_options(options, level, jobs)
    expectations = None if expect is None else read_expectations(Path(expect))
    sources, done = _sources(game, games)
    if options.model and len(sources) + len(done) > 1:
        raise BadInput(f"a model is of one game, and {game} holds several")
    if out is not None:
        check_folder(Path(out))
    waiting = [_GameJob(source, options, level, seed, out is not None) for source in sources]
    total = len(waiting) + len(done)
    run = partial(_audit_game, progress=progress if total == 1 else silent)
    with closing(
        on_cluster(_audit_game, waiting, scheduler, _lost)
        if scheduler
        else on_this_machine(run, waiting, jobs or os.cpu_count() or 1)
    ) as pool:
        for one in pool:
            done.append(one)
            if total > 1:
                progress(f"Games: {len(done)} of {total}, {one.game.game} done")
    if total == 1 and done[0].game.error:
        raise BadInput(done[0].game.error)
    done.sort(key=lambda one: one.game.game)
    levels = [judged for one in done for judged in one.levels]
    result = Audit(tuple(judged.audit for judged in levels), tuple(one.game for one in done))
    if expectations:
        result = held_to(result, expectations, level)
    if write_expect is not None:
        write_file(Path(write_expect), expectations_file(result))
    if out is not None:
        write_report(Path(out), result, [judged.exhibits for judged in levels])
        if options.model:
            result = replace(result, run=save_run(Path(out), sources[0], seed, options.model, levels))
    return result


def _check_options(options: AuditOptions, level: int | None, jobs: int | None) -> None:
    if not 0 < options.seconds <= MOST_SECONDS:
        raise BadInput(f"the seconds for each level must be above 0 and at most {MOST_SECONDS:,}")
    if strangers := set(options.without) - {*KEY_IDS, CLICK_ID}:
        raise BadInput(f"there is no action {strangers.pop()!r} to do without: ids go from 1 to 7")
    if level is not None and level < 1:
        raise BadInput("levels count from 1")
    if jobs is not None and jobs < 1:
        raise BadInput("an audit needs at least one job")


def _sources(game: Place, games: Place | None) -> tuple[list[LocalSource], list[_Done]]:
    """The games, and an error for each in a folder that cannot be used."""
    name = game if isinstance(game, str) else Path(game)
    files = game_files(Path(name)) if os.path.isdir(name) and name not in PRACTICE_GAMES else []
    found: dict[str, LocalSource] = {}
    failed = []
    for place in files if len(files) > 1 else [name]:
        try:
            source = find_game(place, None if games is None else Path(games), warn)
            assert isinstance(source, LocalSource)
            if found.setdefault(source.id, source) is not source:
                raise BadInput(f"another game is called {source.id} too")
        except BadInput as error:
            failed.append(_Done(GameAudit(str(place), error=str(error))))
    return list(found.values()), failed


def _lost(job: _GameJob) -> _Done:
    return _Done(GameAudit(job.source.id, error="every Dask worker that took this game died"))


def _audit_game(job: _GameJob, started: Started, progress: Progress = silent) -> _Done:
    name, baselines = job.source.id, dict(enumerate(job.source.baselines or (), 1))
    start, levels = Entrance(job.source.build, job.seed), list[Judged]()
    with Hosts(name, job.options.seconds, started) as hosts:
        try:
            count = hosts.call(count_levels, start)
        except GameFault as error:
            return _Done(GameAudit(name, fault=error.fault))
        except BadInput as error:
            return _Done(GameAudit(name, error=str(error)))
        if count > MOST_LEVELS:
            return _Done(GameAudit(name, count, error=f"{name} has more than {MOST_LEVELS:,} levels"))
        if job.level and job.level > count:
            return _Done(
                GameAudit(name, count, error=f"{name} has no level {job.level}: its last is {count}")
            )
        for number in [job.level] if job.level else range(1, count + 1):
            last = f", level {number - 1} is {headline(levels[-1].audit)}" if levels else ""
            progress(f"Auditing {name}: level {number} of {count}{last}")
            entries = (levels[-1].onward if levels else ()) or (start.direct(number),)
            judged = judge(
                hosts, LevelAudit(name, number, baseline=baselines.get(number)), entries, job.options
            )
            levels.append(judged if job.keeps_exhibits else replace(judged, exhibits=()))
    return _Done(GameAudit(name, count), levels)
