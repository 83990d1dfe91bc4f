"""Why machine code stopped."""

from enum import IntEnum


class Status(IntEnum):
    """In the order of the enum in values.h."""

    PAUSED = 0
    FOUND = 1
    EXHAUSTED = 2
    NARROW = 3
    OUT_OF_TIME = 4
    OUT_OF_MEMORY = 5
    OVERFLOW = 6
    OUT_OF_SCRATCH = 7
    RUNAWAY = 8


class NeedsPython(Exception):
    """Machine code cannot give the right answer here, and the Python runner can. The message says why."""


TOO_LARGE = "a number needs more than 64 bits"
