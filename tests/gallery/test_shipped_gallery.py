"""Each shipped model is right on its record, and still gives the Lean that was checked."""

import pytest

from playproof._check import check
from playproof._gallery.building import SHIPPED, build_site, entries_of, verify_site
from playproof._gallery.entries import restore
from playproof._language.model import load
from playproof._language.worker import one_worker
from playproof._progress import silent


@pytest.fixture(scope="module", autouse=True)
def shared_worker():
    with one_worker():
        yield


@pytest.mark.parametrize("folder", entries_of(SHIPPED), ids=lambda folder: folder.name)
def test_the_model_is_right_on_every_level_and_its_proof_is_current(folder):
    run, _ = restore(folder)
    report = check(load(run.model), run.record)
    assert report.first_wrong is None
    assert run.record.plays[0].latest.state == "WIN"
    assert run.proof.claims.levels == tuple(range(1, run.record.plays[0].opening.win_levels + 1))
    assert min(report.pixels_drawn, report.changed_pixels_drawn) >= 0.95


@pytest.mark.parametrize("game, minima", [("ft09", (4, 7, 14, 16, 21, 13)), ("sb26", (None,) * 8)])
def test_lean_verifies_the_archive_that_the_site_offers(game, minima, tmp_path):
    (result,) = verify_site(build_site(SHIPPED, [game], tmp_path / "site", silent), None, silent)
    assert result.lean_compared and result.summary.minima == minima
    assert result.summary.levels_certified == len(minima)


def test_the_gallery_is_small():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*") if path.is_file()) < 15_000_000
