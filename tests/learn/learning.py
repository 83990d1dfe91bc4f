"""Lets a player play a game, for the learner's tests."""

from playproof._check import check
from playproof._language.model import load
from playproof._learn import Learner
from playproof._record.steps import Action, Play, Record


def played(player, game, limit=400):
    with game:
        play = Play(game.opening)
        while len(play.steps) < limit and (action := player.choose(play)):
            play = play.then(action, game.act(action))
    assert not getattr(player, "faults", None)
    return play


def scripted(game, *actions):
    """A play of these actions, or of the keys with these ids."""
    play = Play(game.opening)
    for action in actions:
        action = Action(action) if isinstance(action, int) else action
        play = play.then(action, game.act(action))
    return play


def studied(*plays, learner=None):
    """The model that a learner makes of some plays, and the check of it against them."""
    learner, record = learner or Learner(), Record("game", plays)
    learner.study(record)
    model = load(learner.source())
    assert not learner.faults
    return model, check(model, record)
