"""The official games and recordings of them. A test that needs one skips when it is absent."""

import os
from pathlib import Path

import pytest

from playproof._games.find import find_game
from playproof._record.reading import read_recording

SHARED = Path(__file__).parents[2] / "shared"


def official_folder():
    if not (folder := os.environ.get("PLAYPROOF_TEST_GAMES")):
        pytest.skip("PLAYPROOF_TEST_GAMES names no folder of official games")
    return Path(folder)


def official(name):
    return find_game(name, official_folder())


def recording(name):
    path = SHARED / "recordings" / f"{name}.jsonl.gz"
    if not path.exists():
        pytest.skip("the recordings of official games are absent")
    return path


def recorded(name):
    return read_recording(recording(name), warn=print).plays[0]
