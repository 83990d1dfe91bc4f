import pytest
from variants import compare


# Twelve lanterns variants take in palettes other than that of the level which they replace.
@pytest.mark.parametrize(("game", "count"), [("lanterns", 12), ("carousel", 5), ("crates", 5)])
def test_verdicts_agree_with_exhaustive_search_on_the_engine(game, count, tmp_path):
    # No rival of the crates model bears on these five, and a challenge takes half a minute.
    results = compare(game, count, 0, tmp_path / "run", refute_rivals=game != "crates")
    assert not [result for result in results if result.wrong or not result.decided]
    assert {result.verdict for result in results} == {"winnable", "unwinnable"}
