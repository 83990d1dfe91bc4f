"""Each mechanism of the vocabulary is learned from a toy game that has it."""

import pytest
import toys
from learning import played, studied

from playproof._learn import Learner


@pytest.mark.parametrize(
    ("toy", "said"),
    [
        (toys.Hazards, "dies on red"),
        (toys.Keys, "turns orange black"),
        (toys.Gate, "orange when no yellow cell is left"),
        (toys.Coins, "No yellow cell is left"),
        (toys.Ice, "slides on cyan"),
        (toys.Portals, "pink portals"),
        (toys.Switch, "Stepping onto purple turns"),
        (toys.Phasing, "orange when action 5"),
        (toys.Crumbling, "Stepping off grey turns it slate"),
        (toys.Pits, "pushed into orange is gone"),
        (toys.Chaser, "steps towards the player"),
        (toys.Mirrored, "left and right are exchanged"),
    ],
)
def test_a_toy_is_cleared_and_its_twist_is_stated(toy, said):
    learner = Learner()
    play = played(learner, toy(), limit=150)
    model, report = studied(play, learner=learner)
    assert play.latest.state == "WIN"
    assert said in " ".join(model.program.source.split())
    assert (report.first_wrong, report.pixels_drawn) == (None, 1)
