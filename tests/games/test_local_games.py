import pickle
import subprocess
import sys
from dataclasses import replace

import pytest
from toy_games import write_game

from playproof._errors import BadInput
from playproof._games.comparing import first_difference
from playproof._games.find import find_game
from playproof._games.game import Refused
from playproof._games.replay import replay
from playproof._record.steps import RESET, Action

WIN, LOSE, WAIT, ODD = map(Action, (1, 2, 3, 4))


def test_a_game_is_never_restarted_and_never_played_past_its_end(tmp_path, monkeypatch):
    def refuses(action, reason):
        with pytest.raises(Refused, match=reason):
            game.act(action)

    monkeypatch.setenv("ONLY_RESET_LEVELS", "true")
    source = pickle.loads(pickle.dumps(find_game(write_game(tmp_path, "self.level_reset(); print('noise')"))))
    with source.start(7) as game:
        assert set(game.opening.screen) == {7}
        refuses(RESET, "would restart")
        refuses(Action(6, 64, 0), "not an action")
        refuses(Action(8), "not an action")
        assert len(game.act(WIN).frames) == 2
        refuses(RESET, "would restart")
        assert game.act(LOSE).state == "GAME_OVER"
        refuses(WAIT, "only RESET goes on")
        assert game.act(RESET).levels_completed == 1
        refuses(RESET, "would restart")
        game.act(ODD)
        assert game.act(RESET).levels_completed == 1
        assert [game.act(WIN).state for _ in range(2)] == ["NOT_FINISHED", "WIN"]
        refuses(RESET, "already won")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["metadata.json", "toy.py"]


def test_a_step_that_both_clears_and_loses_leaves_a_way_on(tmp_path):
    play = replay(find_game(write_game(tmp_path, "self.next_level(); self.lose()")), 0, [ODD, RESET])
    assert (play.latest.state, play.latest.levels_completed) == ("NOT_FINISHED", 1)


@pytest.mark.parametrize(
    ("key_4", "cause"),
    [
        ("1 / 0", "the game toy crashed: ZeroDivisionError"),
        ("import absent.part", f"imports absent, which {sys.executable} does not have.*pip install"),
        ("os._exit(3)", "crashed: its process ended"),
        ("time.sleep(600)", "gave no answer in 2 s"),
        ("self.camera.background = 16", "drew colour 16 at x 0, y 0"),
        ("self.full_reset()", "took back a completed level"),
    ],
)
def test_a_game_that_fails_is_stopped_with_the_cause(tmp_path, key_4, cause):
    with replace(find_game(write_game(tmp_path, key_4)), step_seconds=2).start(0) as game:
        game.act(WIN)
        with pytest.raises(BadInput, match=cause):
            game.act(ODD)
        with pytest.raises(BadInput, match="has been stopped"):
            game.act(WAIT)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("def (", "SyntaxError"),
        ("x = 1", "no subclass of ARCBaseGame"),
        (
            "from arcengine import ARCBaseGame as G\nclass A(G): ...\nclass B(G): ...",
            "defines A, B but no Odd",
        ),
    ],
)
def test_a_file_that_is_no_game_is_refused(tmp_path, text, cause):
    (tmp_path / "odd.py").write_text(text)
    with pytest.raises(BadInput, match=cause):
        find_game(tmp_path / "odd.py").start(0)


def test_a_helper_outside_the_games_folder_is_found_by_following_the_advice(tmp_path, monkeypatch):
    file = write_game(tmp_path / "games" / "toy" / "v1")
    file.write_text("import parts.walls" + file.read_text())
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "walls.py").touch()
    with pytest.raises(BadInput, match=f"Put PYTHONPATH={tmp_path} before the command"):
        find_game(file).start(0)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    assert replay(find_game(file), 0, [WIN]).latest.levels_completed == 1


def test_a_game_that_is_not_deterministic_is_found_out(tmp_path):
    counter = tmp_path / "count"
    source = find_game(write_game(tmp_path, f"self.camera.background = os.path.exists({str(counter)!r}) + 1"))
    play = replay(source, 0, [WAIT, ODD])
    counter.touch()
    difference = first_difference(source, 0, play)
    assert str(difference) == "at step 2, the game's screen differs from the record's in 4096 pixels"


def test_playing_loads_no_engine_into_our_process():
    program = """if True:
        import sys
        from playproof._games.find import find_game
        with find_game("lanterns").start(0) as game:
            print(game.opening.win_levels, {"arcengine", "arc_agi"} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "5 set()\n"
