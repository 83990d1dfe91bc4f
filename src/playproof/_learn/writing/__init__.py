"""The printer: a theory as a model file."""
