"""Lets a player play a game, for the learner's tests."""

import os
from pathlib import Path

import pytest

from playproof._check import check
from playproof._games.find import find_game
from playproof._language.model import load
from playproof._learn import Learner
from playproof._record.reading import read_recording
from playproof._record.steps import Play, Record

SHARED = Path(__file__).parents[3] / "shared"


def played(player, game, limit=400):
    with game:
        play = Play(game.opening)
        while len(play.steps) < limit and (action := player.choose(play)):
            play = play.then(action, game.act(action))
    return play


def studied(*plays, learner=None):
    """The model that a learner makes of some plays, and the check of it against them."""
    learner, record = learner or Learner(), Record("game", plays)
    learner.study(record)
    model = load(learner.source())
    return model, check(model, record)


def official(name):
    if not (folder := os.environ.get("PLAYPROOF_TEST_GAMES")):
        pytest.skip("PLAYPROOF_TEST_GAMES names no folder of official games")
    return find_game(name, Path(folder))


def recorded(name):
    path = SHARED / "recordings" / f"{name}.jsonl.gz"
    if not path.exists():
        pytest.skip("the recordings of official games are absent")
    return read_recording(path, warn=print).plays[0]
