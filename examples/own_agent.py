"""Record an agent of your own, learn a model from its play, and benchmark it.

    python examples/own_agent.py OUT

From the command line, the same agent is `--agent examples/own_agent.py:Wanderer`.
"""

import random
import sys
from pathlib import Path

import playproof
from playproof import Action, Observation


class Wanderer:
    """Presses the keys that the game offers, and never the same one twice in a row."""

    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.last = 0

    def act(self, observation: Observation) -> Action | None:
        if observation.state == "GAME_OVER":
            return Action(0)
        keys = [key for key in observation.available_actions if key not in (0, 6, self.last)]
        if not keys:
            return None
        self.last = self.chance.choice(keys)
        return Action(self.last)


if __name__ == "__main__":
    out = Path(sys.argv[1])
    played = playproof.play("crates", out / "played", agent=Wanderer(seed=0), max_actions=40)
    print(f"Recorded {played.actions} actions: {out / 'played' / 'index.html'}")

    playproof.learn(out / "played", out / "learned", proof=False)
    checked = playproof.check(out / "played", out / "learned" / "model.py")
    print(f"The model learned from them gets {checked.steps_right} of {checked.steps} right")

    result = playproof.bench("crates", out / "bench", agents=[Wanderer, "random"], max_actions=40)
    for totals in result.totals:
        print(f"{totals.agent} cleared {totals.cleared:g} of {totals.levels} levels")
