"""The process that runs models, so that one that runs away costs an error and nothing more."""

from collections.abc import Callable

from playproof._child import Child

_MEMORY_BYTES = 4 << 30
_JOB_SECONDS = 900


def new_worker() -> Child:
    return Child("the model", memory_bytes=_MEMORY_BYTES)


def in_worker[R](function: Callable[..., R], *arguments: object, seconds: float = _JOB_SECONDS) -> R:
    """One job in a worker of its own. The function is given the model as text, and loads it there."""
    with new_worker() as worker:
        return worker.call(function, *arguments, seconds=seconds)
