"""The built-in learner in a loop of your own, here on the engine itself. The toolkit's `step` works alike.

python examples/own_loop.py GAME.py CLASS
"""

import runpy
import sys

from arcengine import ActionInput, GameAction

import playproof

game = runpy.run_path(sys.argv[1])[sys.argv[2]]()
agent = playproof.Agent(seed=0, max_seconds=180)

frame = game.perform_action(ActionInput(id=GameAction.RESET), raw=True)
for _ in range(2000):
    action = agent.act(frame)
    if action is None:
        break
    sent = ActionInput(id=GameAction.from_id(action.id), data={"x": action.x, "y": action.y})
    frame = game.perform_action(sent, raw=True)

print(agent.model())
print(f"# {frame.levels_completed} of {frame.win_levels} levels cleared")
