"""Failures that a user can act on. Each carries the exit code of the command line."""


class PlayproofError(Exception):
    """A failure whose message names its cause, so it needs no traceback."""

    exit_code = 2


class FalseClaim(PlayproofError):
    """A claim or a check turned out false."""

    exit_code = 1


class BadInput(PlayproofError):
    """A game, model, record, archive or folder cannot be used."""

    exit_code = 2


class Undecided(PlayproofError):
    """The limits ran out before there was an answer."""

    exit_code = 3


class LeanUnavailable(PlayproofError):
    """No matching Lean was found, and none could be installed."""

    exit_code = 4
