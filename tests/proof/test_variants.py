import pytest
from variants import GAMES, compare


@pytest.mark.parametrize("game", GAMES)
def test_verdicts_agree_with_exhaustive_search_on_the_engine(game, tmp_path):
    # No rival of the crates model bears on these five, and a challenge takes half a minute.
    results = compare(game, 5, 0, tmp_path / "run", refute_rivals=game != "crates")
    assert not [result for result in results if result.wrong or not result.decided]
    assert {result.verdict for result in results} == {"winnable", "unwinnable"}
