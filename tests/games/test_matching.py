"""A record that is opened with a game must be a record of that game."""

import gzip
import json
from dataclasses import dataclass, replace

import pytest
from practice_routes import winning_actions
from toy_games import InProcess

from playproof._errors import BadInput
from playproof._games.disguise import disguised
from playproof._games.replay import replay
from playproof._inputs import open_record
from playproof._record.steps import RESET, Play
from playproof._record.writing import encode_play
from playproof._store.folder import RunFolder
from playproof._store.run import About

CRATES, CAROUSEL = InProcess("crates"), InProcess("carousel")
WHOLE = replay(CRATES, 0, winning_actions("crates"))
FIRST = len(WHOLE.visits[0].steps)
PLAY = Play(WHOLE.opening, WHOLE.steps[: FIRST + 3])


@dataclass(frozen=True)
class Recoloured:
    """Crates in colours that its seed picks."""

    id = "crates-v1"
    baselines = None

    def start(self, seed):
        return replace(disguised(CRATES, seed, turns=0), keys=(1, 2, 3, 4)).start(0)


def rows_of(play, game="crates", without=()):
    rows = [json.loads(line)["data"] for line in gzip.decompress(encode_play(game, play)).splitlines()]
    return [{key: value for key, value in row.items() if key not in without} for row in rows]


@pytest.fixture
def opened(tmp_path):
    def open_rows(rows, source=CRATES):
        (tmp_path / "rows").write_text("\n".join(map(json.dumps, rows)))
        return open_record(tmp_path / "rows", source).record

    return open_rows


@pytest.mark.parametrize(
    "rows",
    [
        rows_of(PLAY),
        rows_of(PLAY, "renamed"),
        rows_of(PLAY)[1:],
        rows_of(PLAY, "renamed", without=["frame"]),
        rows_of(PLAY, without=["win_levels"]),
        [row | {"frame": row["frame"][-1]} for row in rows_of(PLAY)],
        [{"timestamp": 0, "action": step.action.id} for step in PLAY.steps],
    ],
    ids=["whole", "renamed", "no opening", "no frames", "no level count", "last frames", "timed actions"],
)
def test_the_game_supplies_what_a_record_of_it_lacks(opened, rows, capsys):
    assert opened(rows).plays == (PLAY,)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("rows", "source", "cause"),
    [
        (rows_of(PLAY), CAROUSEL, "a record of crates, differ from a replay on carousel: at the opening"),
        (rows_of(PLAY, "carousel"), CAROUSEL, "differ from a replay on carousel: at the opening"),
        (rows_of(PLAY)[FIRST + 1 :], CRATES, "at line 1, the game's screen differs"),
        (rows_of(PLAY, without=["frame"])[FIRST + 1 :], CRATES, "is 0 and the record's is 1"),
        ([*rows_of(PLAY)[:-1], rows_of(PLAY)[-1] | {"frame": rows_of(PLAY)[0]["frame"]}], CRATES, "at step"),
        ([{"game_id": "other-v1", "actions": [1]}], CRATES, "of other-v1, and its actions clear no level"),
        (rows_of(replay(Recoloured(), 7, []), "crates-v2"), Recoloured(), "a record of crates-v2"),
    ],
    ids=["other game", "relabelled", "level 2", "level 2, no frames", "edited", "list", "other version"],
)
def test_a_record_of_something_else_is_refused(opened, rows, source, cause):
    with pytest.raises(BadInput, match=cause):
        opened(rows, source)


def test_a_record_made_with_another_seed_is_taken_with_a_warning(opened, capsys):
    play = replay(Recoloured(), 7, [step.action for step in PLAY.steps])
    assert opened(rows_of(play), Recoloured()).plays == (play,)
    assert "taken for it by its id alone" in capsys.readouterr().err


def test_a_reset_that_a_competition_server_only_charged_is_no_difference(opened):
    won = Play(PLAY.opening, PLAY.steps[:FIRST])
    play = won.then(RESET, replace(won.latest, frames=(won.latest.screen,)))
    play = play.then(PLAY.steps[FIRST].action, PLAY.steps[FIRST].after)
    assert opened(rows_of(play)).plays == (play,)


def test_missing_won_boards_are_warned_of(opened, capsys):
    opened([row | {"frame": row["frame"][-1:]} for row in rows_of(PLAY)], None)
    assert "give the game to get the won board" in capsys.readouterr().err


@pytest.mark.parametrize(
    "rows",
    [rows_of(PLAY, without=["win_levels"]), [row | {"frame": row["frame"][-1]} for row in rows_of(PLAY)]],
    ids=["no level count", "last frames"],
)
def test_a_run_made_from_a_partial_log_still_matches_its_game_alone(opened, tmp_path, rows):
    record = opened(rows, None)
    with RunFolder.create(tmp_path / "run", About(record.game, "nobody")) as folder:
        folder.save_play(1, record.game, record.plays[0])
    assert open_record(tmp_path / "run", CRATES).record == record
    with pytest.raises(BadInput, match="at the opening, the game's screen differs"):
        open_record(tmp_path / "run", CAROUSEL)


def test_a_missing_level_count_is_warned_of(opened, capsys):
    opened(rows_of(PLAY, without=["win_levels"]), None)
    assert "does not say how many levels" in capsys.readouterr().err


def test_a_null_in_the_first_pixel_of_a_lone_screen_is_named(opened):
    rows = [row | {"frame": row["frame"][-1]} for row in rows_of(PLAY)]
    rows[0]["frame"][0][0] = None
    with pytest.raises(BadInput, match="line 1: a frame has None at x 0, y 0"):
        opened(rows)
