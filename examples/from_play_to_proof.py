"""Each stage by itself: play, check, certify, prove, verify and publish.

python examples/from_play_to_proof.py OUT
"""

import sys
from pathlib import Path

import playproof

out = Path(sys.argv[1])
run = out / "run"

played = playproof.play("lanterns", run, max_actions=24, proof=False)
print(f"Cleared {played.levels_cleared} of {played.levels} levels in {played.actions} actions")

model = playproof.load_model(run / "model.py")
checked = playproof.check(run, model)
print(f"The rules {', '.join(model.rules)} get {checked.steps_right} of {checked.steps} steps right")

print("Lean certified levels", playproof.certify(run).certified_levels)

answer = playproof.prove(run, 1)
print(f"Under this model, level 1 is {answer.verdict} in {answer.minimum} actions at the fewest")

playproof.verify(run / "archive.zip", game="lanterns")
print("The archive is verified")

print("The site:", playproof.publish(run, out=out / "site").index)
