"""Play every game of the official service on one scorecard.

ARC_API_KEY=... python examples/online.py OUT
"""

import sys
from pathlib import Path

import playproof

with playproof.Scorecard() as scorecard:
    for game in scorecard.games():
        try:
            # Lean can wait, and the scorecard can't: `playproof certify RUN` adds the proof later.
            run = playproof.play(game, Path(sys.argv[1], game), online=scorecard, proof=False)
            print(f"{run.game}: {run.levels_cleared} of {run.levels} levels")
        except playproof.BadInput as error:
            print(f"{game}: {error}")
    final = scorecard.close()

print("Score:", final and final["score"])
