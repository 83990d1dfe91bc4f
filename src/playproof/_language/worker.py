"""The process that runs models, so that one that runs away costs an error and nothing more."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from playproof._child import Child

_MEMORY_BYTES = 4 << 30
_JOB_SECONDS = 1800

_shared: ContextVar[Child | None] = ContextVar("worker", default=None)


def new_worker() -> Child:
    return Child("the model", memory_bytes=_MEMORY_BYTES)


@contextmanager
def one_worker() -> Iterator[Child]:
    """Within this block all jobs share a worker, which saves starting it and loading the model each time."""
    if worker := _shared.get():
        yield worker
        return
    with new_worker() as worker, this_worker(worker):
        yield worker


@contextmanager
def this_worker(worker: Child) -> Iterator[None]:
    """Within this block all jobs go to a worker that outlives it."""
    token = _shared.set(worker)
    try:
        yield
    finally:
        _shared.reset(token)


def in_worker[R](function: Callable[..., R], *arguments: object, seconds: float = _JOB_SECONDS) -> R:
    """One job. The function is given the model as text, and loads it there."""
    with one_worker() as worker:
        return worker.call(function, *arguments, seconds=seconds)
