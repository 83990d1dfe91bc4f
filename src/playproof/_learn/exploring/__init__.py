"""What to do when the theory has nothing to offer."""
