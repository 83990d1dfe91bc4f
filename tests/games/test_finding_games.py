import pytest
from toy_games import write_game

from playproof._errors import BadInput
from playproof._games.find import find_game, list_games


@pytest.fixture
def games(tmp_path):
    root = tmp_path / "environment_files"
    write_game(root / "toy" / "v1", game_id="toy-v1", baseline_actions=[9, 4, 20])
    for version in ("a", "b"):
        write_game(root / "twin" / version, name="twin", game_id=f"twin-{version}")
    return root


def test_every_way_to_name_a_game_finds_it(games, monkeypatch):
    source = find_game(games / "toy" / "v1" / "toy.py")
    assert (source.id, source.baselines) == ("toy-v1", (9, 4, 20))
    assert find_game(games / "toy" / "v1") == find_game(str(games / "toy")) == source
    assert find_game("toy", games) == find_game("toy-v1", games.parent) == source
    monkeypatch.chdir(games / "toy" / "v1")
    assert find_game(".") == find_game("toy.py") == source


def test_a_game_needs_no_metadata(tmp_path):
    write_game(tmp_path).with_name("metadata.json").unlink()
    assert (find_game(tmp_path).id, find_game(tmp_path).baselines) == ("toy", None)


def test_listing(games):
    assert [source.id for source in list_games(games)] == ["toy-v1", "twin-a", "twin-b"]
    with pytest.raises(BadInput, match="is not a folder"):
        list_games(games / "missing")


def test_an_unclear_name_is_refused(games):
    (games / "empty").mkdir()
    for name, cause in (
        ("twin", "several versions of twin"),
        (games, "holds several games"),
        (games / "empty", "holds no game"),
        (games / "toy" / "v1" / "metadata.json", "expected a .py file"),
        ("nothing", "no game 'nothing'.*lanterns, carousel, crates"),
        ("", "no game ''"),
        ("x" * 5000, "there is no game"),
    ):
        with pytest.raises(BadInput, match=cause):
            find_game(name, games)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{", "cannot read"), ("[]", "not a JSON object"), ('{"game_id": 3}', "not printable")],
)
def test_broken_metadata_spoils_only_its_own_game(games, text, cause):
    (games / "toy" / "v1" / "metadata.json").write_text(text)
    with pytest.raises(BadInput, match=cause):
        find_game("toy", games)
    assert find_game("twin-b", games).id == "twin-b"
