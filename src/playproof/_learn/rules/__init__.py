"""The one form of a rule, and the searches for guards and goals."""
