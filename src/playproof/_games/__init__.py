"""Games to play: finding them, running them, replaying on them and scoring a play."""
