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


@pytest.mark.parametrize(
    ("name", "metadata"),
    [
        ("ab12", {"game_id": "ab12"}),
        ("AB12", {"gameId": "ab12-v2"}),
        ("ab12", {"Game ID": "ab12extra"}),
        ("my_game", {"class_name": "MyGame"}),
        ("my_game", {"game_id": "my-game"}),
    ],
)
def test_the_file_that_the_metadata_names_is_the_game(tmp_path, name, metadata):
    file = write_game(tmp_path / "ab" / "0001", name=name, **metadata)
    file.with_name("metadata.json").rename(file.with_name("Metadata.JSON"))
    for other in ("ab.py", "helpers.py"):
        file.with_name(other).touch()
    assert find_game(tmp_path / "ab").build.path == file
    assert find_game(name.swapcase(), tmp_path).build.path == file


def test_side_files_are_passed_over_and_other_files_are_named(tmp_path):
    file = write_game(tmp_path)
    for other in ("test_toy.py", "__init__.py", "._toy.py", "conftest.py"):
        file.with_name(other).touch()
    assert find_game(tmp_path).build.path == file
    file.with_name("rival.py").touch()
    with pytest.raises(BadInput, match=r"name one of .*rival\.py"):
        find_game(tmp_path)


@pytest.mark.parametrize("written", [[9.0, 4.0, 20.0], ["9", " 4", "20.0"], "9, 4, 20", "[9 4 20]"])
def test_baselines_are_read_however_they_are_spelled(tmp_path, written):
    assert find_game(write_game(tmp_path, baseline_actions=written), warn=pytest.fail).baselines == (9, 4, 20)


@pytest.mark.parametrize("written", [[9.5, 4, 20], [9, None, 20], [True, 4, 20], "many"])
def test_baselines_that_are_no_counts_are_warned_of(tmp_path, written):
    warnings = []
    assert find_game(write_game(tmp_path, baseline_actions=written), warn=warnings.append).baselines is None
    assert "not a list of whole numbers" in warnings.pop()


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
