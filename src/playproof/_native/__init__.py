"""A model as machine code, by way of C, with the search loop and the seen states there too."""

from playproof._native.search import NativeSearch
from playproof._native.status import NeedsPython, Status
from playproof._native.task import StateKey, Task

__all__ = ["NativeSearch", "NeedsPython", "StateKey", "Status", "Task"]
