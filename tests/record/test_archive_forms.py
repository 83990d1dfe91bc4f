"""An archive is read alike wherever a record is, whatever its user has done with the zip."""

import shutil
import zipfile

import pytest
from commands import run_command

import playproof
from playproof._inputs import open_record
from playproof._store.archive import unpack


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forms")
    (folder / "keys.txt").write_text("1\n4\n2\n")
    playproof.learn(folder / "keys.txt", folder / "run", game="crates", proof=False)
    return folder / "run"


def handled(run, place, form):
    """Unzipped into place/outer/inner, or zipped again from there."""
    shutil.unpack_archive(run / "archive.zip", place / "outer" / "inner")
    (place / "outer" / "inner" / ".DS_Store").write_bytes(b"\0")
    if form == "again.Zip":
        return shutil.move(shutil.make_archive(place / "new", "zip", place / "outer"), place / form)
    if form == "site":
        (place / form).mkdir()
        shutil.copy(run / "archive.zip", place / form)
    elif not form.startswith("outer"):
        shutil.copy(run / "archive.zip", place / form)
    return place / form


@pytest.mark.parametrize(
    "form", ["RUN.ZIP", "run.zip.download", "run", "again.Zip", "outer", "outer/inner", "site"]
)
def test_each_form_gives_the_same_run(run, tmp_path, form):
    given = handled(run, tmp_path, form)
    assert open_record(given) == open_record(run)
    assert unpack(given) == unpack(run)


@pytest.mark.parametrize("form", ["RUN.ZIP", "outer"])
def test_a_site_keeps_the_model_of_each_form(run, tmp_path, form):
    (page,) = playproof.publish(handled(run, tmp_path, form), out=tmp_path / "out").pages
    assert open_record(page.parent).model == (run / "model.py").read_text()


def test_an_unzipped_archive_that_is_worked_in_is_not_held_to_its_old_sums(run, tmp_path):
    folder = handled(run, tmp_path, "outer/inner")
    edited = (run / "model.py").read_bytes() + b"# Edited.\n"
    (folder / "model.py").write_bytes(edited)
    with pytest.raises(playproof.FalseClaim, match=r"SHA-256 of model\.py"):
        unpack(folder)
    playproof.publish(folder)
    assert unpack(folder)["model.py"] == edited


def test_a_zip_that_is_no_whole_archive_is_named_as_a_zip(run, tmp_path):
    (tmp_path / "run.part").write_bytes((run / "archive.zip").read_bytes()[:200])
    with pytest.raises(playproof.BadInput, match="cut short, damaged or not a zip"):
        open_record(tmp_path / "run.part")
    with zipfile.ZipFile(tmp_path / "wrapped", "w") as wrapped:
        wrapped.write(run / "archive.zip", "archive.zip")
    with pytest.raises(playproof.BadInput, match="Unzip it"):
        open_record(tmp_path / "wrapped")


def test_look_takes_the_game_that_a_list_of_actions_needs(run):
    keys = run.with_name("keys.txt")
    assert "give the game" in run_command("look", keys).stderr
    assert run_command("look", keys, "--game", "crates").stdout == run_command("look", run).stdout != ""
