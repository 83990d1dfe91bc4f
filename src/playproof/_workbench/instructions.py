"""What an agent is told. It says nothing of any one game."""

METHOD = """\
You are playing a turn-based game on a 64 x 64 screen. Nobody has told you its rules or its goal. Find them \
out, write them as a model, and clear every level in as few actions as you can. Only actions are charged, \
failed attempts and resets included. Looking, writing and planning are free.

1. Look at the screen and its objects. Try a few actions, each chosen to answer a question, and look at \
what changed.
2. Write the smallest model that explains every step so far. Leave undrawn what you cannot explain yet, and \
state partial knowledge as laws. Prefer general rules to tables.
3. Plan with the model and act on the plan. At a surprise, look at that step, revise the model, and say why.
4. Where two rules or goals fit the record, declare one a rival and try an action that tells them apart.
5. When the game is won, or you can get no further, make the model draw every pixel that you can explain, \
simplify it and finish. A level is certified only if the model gets all its steps right.
"""
