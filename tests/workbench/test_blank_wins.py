"""A win that blanks the screen is pointed out wherever a model is judged on it."""

import json
from dataclasses import replace

from bench_models import EXAMPLE, LEVEL_ONE, Crates

import playproof
from playproof._workbench.starting import StartOptions, start

NOTE = "the winning screen of level 1 is blank, so it shows nothing about the goal"


class Blanking(Crates):
    def start(self, seed):
        game = super().start(seed)
        act = game.act

        def blanking(action):
            after = act(action)
            return replace(after, frames=(bytes(4096), after.screen)) if after.levels_completed else after

        game.act = blanking
        return game


def test_a_blank_win_is_told_in_the_workbench_the_terminal_and_json(tmp_path, capsys):
    run = tmp_path / "run"
    with start(Blanking(), run, StartOptions()) as bench:
        assert NOTE in bench.act(LEVEL_ONE).text
        written = bench.write(EXAMPLE)
    assert NOTE in written.text and written.data["blank_wins"] == [1]
    assert playproof.check(run, run / "model.py").blank_wins == (1,)
    assert NOTE in capsys.readouterr().err
    playproof.learn(run, tmp_path / "learned", proof=False)
    assert NOTE in capsys.readouterr().err
    assert json.loads((tmp_path / "learned" / "summary.json").read_text())["facts"]["blank_wins"] == [1]
