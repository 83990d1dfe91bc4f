"""Where jobs run: on this machine, or on a Dask cluster. Both give results as they come."""

import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import suppress

from playproof._child import Child
from playproof._errors import BadInput
from playproof._installation import needing

type Started = Callable[[Child], Child]
"""Hears of each process that a job starts, so that an interrupt can end it."""

_CONNECT_SECONDS = 10
_WORKER_WAIT_SECONDS = 60


def unheard(child: Child) -> Child:
    return child


def on_this_machine[J, R](run: Callable[[J, Started], R], jobs: Sequence[J], at_once: int) -> Generator[R]:
    """The threads only wait: each job has processes of its own."""
    children: list[Child] = []
    stopping = threading.Event()

    def started(child: Child) -> Child:
        children.append(child)
        if stopping.is_set():
            raise CancelledError
        return child

    pool = ThreadPoolExecutor(at_once)
    waiting = {pool.submit(run, job, started) for job in jobs}
    try:
        for future in as_completed(waiting):
            waiting.remove(future)  # Its files would otherwise stay in memory to the end.
            yield future.result()
    finally:
        stopping.set()
        pool.shutdown(wait=False, cancel_futures=True)
        while any(future.running() for future in waiting):
            for child in children:
                with suppress(OSError, ValueError):  # The job's own thread may be closing it too.
                    child.close()
            threading.Event().wait(0.05)


def on_cluster[J, R](
    run: Callable[[J, Started], R], jobs: Sequence[J], scheduler: str, lost: Callable[[J], R]
) -> Generator[R]:
    """Dask gives a dead worker's jobs to another. `lost` gives the result of one that killed them all."""
    with needing("dask"):
        import distributed
    try:
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise BadInput(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
        except TimeoutError:
            raise BadInput(f"the Dask scheduler at {scheduler} has no workers") from None
        waiting = {client.submit(run, job, unheard, pure=False): job for job in jobs}
        for future in distributed.as_completed(list(waiting), loop=client.loop):
            job = waiting.pop(future)
            try:
                yield future.result()
            except distributed.KilledWorker:
                yield lost(job)
            except Exception as error:
                raise BadInput(f"the Dask cluster failed on {job}: {error!r:.300}") from None
            future.release()
