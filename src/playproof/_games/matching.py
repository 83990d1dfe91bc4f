"""A record against the game that is given for it, so that no play is made up or scored as another game's."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace

from playproof._errors import BadInput
from playproof._games.comparing import contrast, first_difference, same_game
from playproof._games.game import GameSource
from playproof._games.replay import replay
from playproof._record.reading import Warn
from playproof._record.rows import UNNAMED, Row
from playproof._record.steps import RESET, Observation, Outcome, Play, Record, Step


def lacks_won_boards(record: Record) -> bool:
    """Some logs keep only each action's last frame, which after a level-up shows the next level."""
    steps = (step for play in record.plays for step in play.steps if step.after.state != "WIN")
    return any(step.outcome == Outcome.WON and len(step.after.frames) == 1 for step in steps)


def is_partial(record: Record) -> bool:
    """Whether it lacks something that only its game can supply."""
    return not record.plays[0].opening.win_levels or lacks_won_boards(record)


def departure(seen: Observation, recorded: Observation) -> str | None:
    """As `contrast`, for a record that may not say how many levels there are."""
    return contrast(seen, replace(recorded, win_levels=recorded.win_levels or seen.win_levels))


def confirm(source: GameSource, seed: int, record: Record, name: str, warn: Warn) -> None:
    """Refuse a record whose first play the game does not repeat, unless the game has its id and is random."""
    play = _as_sent(record.plays[0])
    if is_partial(record):
        rows = [Row(f"step {step.number}", step.action, record.game, step.after) for step in play.steps]
        rebuild(source, seed, [Row("the opening", RESET, record.game, play.opening), *rows], name)
        return
    if (difference := first_difference(source, seed, play)) is None:
        return
    if not (same_game(record.game, source.id) and _is_random(source, seed, play)):
        raise _not_of(source, record.game, name, str(difference))
    warn(
        f"{source.id} plays differently each time or for each seed, so {name} is taken for it by its id alone"
    )


def rebuild(source: GameSource, seed: int, rows: Sequence[Row], name: str) -> Record:
    """The plays that the toolkit would make of the rows' actions. What the rows say must hold of them."""
    named = next((row.game for row in rows if row.game), UNNAMED)
    plays: list[tuple[Observation, list[Step]]] = []
    for row, answer in _answers(source, seed, rows):
        if isinstance(answer, Step):
            plays[-1][1].append(answer)
        else:
            plays.append((answer, []))
        if row and (what := _row_departure(row, answer.after if isinstance(answer, Step) else answer)):
            raise _not_of(source, named, name, f"at {row.place}, {what}")
    played = [Play(opening, tuple(steps)) for opening, steps in plays if steps]
    # A file may have been renamed, so equal screens or a cleared level count for more than the id.
    borne_out = any(row.observation for row in rows) or any(play.latest.levels_completed for play in played)
    if not (borne_out or named == UNNAMED or _stem(named) == _stem(source.id)):
        raise BadInput(f"{name} is a record of {named}, and its actions clear no level of {source.id}")
    return Record(source.id, tuple(played) or (replay(source, seed, ()),))


def _answers(
    source: GameSource, seed: int, rows: Sequence[Row]
) -> Iterator[tuple[Row | None, Observation | Step]]:
    """Each opening and step, with the row that asked for it.

    A RESET that restarts the game opens a new play, and other actions are dropped while the game is over.
    """
    with ExitStack() as running:
        game = running.enter_context(source.start(seed))
        tail = Play(game.opening)
        yield None, game.opening
        for row in rows:
            if row.action == RESET and (row.full_reset or tail.reset_would_restart):
                if tail.steps:
                    running.close()
                    game = running.enter_context(source.start(seed))
                    tail = Play(game.opening)
                yield row, game.opening
            elif row.action == RESET or (tail.latest.state == "NOT_FINISHED" and not row.ignored):
                number = tail.steps[-1].number + 1 if tail.steps else 1
                step = Step(number, tail.latest, row.action, game.act(row.action))
                tail = Play(game.opening, (step,))
                yield row, step


def _row_departure(row: Row, seen: Observation) -> str | None:
    """Only what the row records is compared."""
    recorded = row.observation or seen
    completed = recorded.levels_completed if row.observation and not row.ended else row.levels_completed
    completed = seen.levels_completed if completed is None else completed
    return departure(seen, replace(recorded, levels_completed=completed))


def _as_sent(play: Play) -> Play:
    """Without the RESETs that a competition server charged and did not carry out."""
    kept: list[Step] = []
    for step in play.steps:
        idle = step.before.state == "NOT_FINISHED" and Play(play.opening, (*kept[-1:],)).reset_would_restart
        if not (idle and step.action == RESET):
            kept.append(step)
    return Play(play.opening, tuple(kept))


def _is_random(source: GameSource, seed: int, play: Play) -> bool:
    rows = [Row("", step.action) for step in play.steps]
    again = rebuild(source, seed, rows, "").plays[0]
    return again.opening.win_levels == play.opening.win_levels and bool(
        first_difference(source, seed + 1, again)
    )


def _stem(game_id: str) -> str:
    return game_id.casefold().partition("-")[0]


def _not_of(source: GameSource, named: str, name: str, where: str) -> BadInput:
    other = "" if named in (UNNAMED, source.id) else f", a record of {named},"
    return BadInput(
        f"the frames of {name}{other} differ from a replay on {source.id}: {where}. "
        "Give the game and version that it was made on; a record must begin at level 1"
    )
