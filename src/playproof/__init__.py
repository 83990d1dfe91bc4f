"""Learn the rules of a game by playing it, win by planning, and have Lean certify the run."""
