"""From a record and a model to a checked run: `check`, `certify`, `learn` and `prove`."""
