"""Rows, sorted into plays."""

from collections.abc import Iterable
from dataclasses import replace

from playproof._record.rows import Row
from playproof._record.steps import RESET, Observation, Outcome, Play, Step
from playproof._record.values import Malformed, located

_MAX_ECHOES = 16


def split_plays(rows: Iterable[Row], name: str) -> tuple[Play, ...]:
    """A restart of the whole game begins a new play. A play without steps counts only if it is alone."""
    plays: list[_Growing] = []
    for row in rows:
        with located(f"{name}, {row.place}"):
            over = not plays or plays[-1].latest.state != "NOT_FINISHED"
            if row.ignored or (row.ended and over):
                continue
            if row.observation is None:
                # The engine gives an empty answer, free of charge, to an action after the game has ended.
                if not over:
                    raise Malformed(f"{row.action} has no frames, although the game was not over")
            elif not plays or plays[-1].is_restarted_by(row, row.observation):
                plays.append(_Growing(row.observation, row.session))
            else:
                plays[-1].add(row, row.observation)
    played = [play for play in plays if play.steps] or plays[:1]
    return tuple(Play(play.opening, tuple(play.steps)) for play in played)


class _Growing:
    """A play under construction: `Play.then` copies the steps, which is slow for a long file."""

    def __init__(self, opening: Observation, session: str) -> None:
        if opening.levels_completed or opening.state != "NOT_FINISHED":
            raise Malformed(
                f"a play must begin with a fresh game, and this one begins "
                f"with {opening.levels_completed} levels completed, in state {opening.state}"
            )
        self.opening = self.latest = opening
        self.session = session
        self.steps: list[Step] = []

    def is_restarted_by(self, row: Row, after: Observation) -> bool:
        if row.action != RESET:
            return False
        if row.full_reset or row.session != self.session or self.latest.state == "WIN":
            return True
        # The REST server never sets full_reset, so the engine's own rule has to decide.
        return after.levels_completed == 0 and (
            self.latest.levels_completed > 0 or Play(self.opening, tuple(self.steps[-1:])).reset_would_restart
        )

    def add(self, row: Row, after: Observation) -> None:
        action, before = row.action, self.latest
        if row.session != self.session:
            raise Malformed(f"{action} has another guid than the row before, but no RESET opened that play")
        if before.state != "NOT_FINISHED" and action != RESET:
            if after.state == before.state:
                return
            raise Malformed(f"{action} follows {before.state} with no RESET between them")
        if row.ended:  # The service may have stopped counting.
            after = replace(after, levels_completed=max(after.levels_completed, before.levels_completed))
        if after.levels_completed < before.levels_completed:
            raise Malformed(
                f"levels completed fall from {before.levels_completed} to {after.levels_completed} "
                "without a restart"
            )
        if self._echoes_level_up(row, after):
            action, after = RESET, replace(after, frames=(after.screen,))
        self.steps.append(Step(len(self.steps) + 1, before, action, after))
        self.latest = after

    def _echoes_level_up(self, row: Row, after: Observation) -> bool:
        """A competition server charges a RESET that would restart the game, and repeats its last answer."""
        earlier = (step for step in reversed(self.steps[-_MAX_ECHOES:]) if step.action != RESET)
        last = next(earlier, None)
        if last is None or last.outcome != Outcome.WON or len(after.frames) < 2:
            return False
        return (last.action, last.after) == (row.action, after)
