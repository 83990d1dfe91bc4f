"""With `--game`: the record, the game's name and its human baselines, held to the game itself."""

from playproof._errors import FalseClaim
from playproof._games.comparing import first_difference, same_game
from playproof._games.game import GameSource
from playproof._store.run import Run


def compare_with(game: GameSource, run: Run) -> None:
    for number, play in enumerate(run.record.plays, 1):
        if difference := first_difference(game, run.about.seed, play):
            raise FalseClaim(f"play {number} is not what {game.id} does: {difference}")
    if not same_game(run.about.game, game.id):
        raise FalseClaim(f"the archive names its game {run.about.game!r:.80}, but this game is {game.id}")
    if run.about.baselines not in (None, game.baselines):
        raise FalseClaim(f"the score rests on other human baselines than those of {game.id}")
