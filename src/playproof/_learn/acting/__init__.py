"""What to do next under a theory: plans and experiments."""
