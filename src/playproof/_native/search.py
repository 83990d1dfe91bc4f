"""A search that runs as machine code, seen from Python."""

import ctypes
import io
import os
import time
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_size_t, c_uint16, c_uint32, c_void_p
from types import TracebackType
from typing import Self

from playproof._language.to_python import Runner
from playproof._language.types import Fields, components
from playproof._native.compiler import build
from playproof._native.packing import machine_number, pack, unpack
from playproof._native.status import TOO_LARGE, NeedsPython, Status
from playproof._native.task import Task, search_text
from playproof._record.steps import Action

_ORDERS = ("breadth", "best", "novelty", "beam")
_SECONDS_BETWEEN_SIGNALS = 0.1
_FOR_PYTHON = {Status.OVERFLOW: TOO_LARGE, Status.OUT_OF_SCRATCH: "one step builds more than 64 MB of tuples"}


class Counts(ctypes.Structure):
    """`Counts` in search.h. A node of 0 is none."""

    _fields_ = tuple(
        (name, c_int64) for name in ("states", "successors", "depth", "nearest", "nearest_node", "goal_node")
    )


class _NodeHead(ctypes.Structure):
    """The head of `Node` in seen.h."""

    _fields_ = (
        *((name, c_uint32) for name in ("parent", "alike", "depth", "key_size")),
        ("move", c_uint16),
        ("flags", c_uint16),
        ("hash", c_uint32),
    )


_SIGNATURES = {
    "search_new": (c_void_p, c_int, c_int64, c_int, c_size_t, c_double, c_double),
    "search_start": (c_int, c_void_p, c_char_p, POINTER(c_int64)),
    "search_run": (c_int, c_void_p, c_int64, c_double),
    "search_counts": (POINTER(Counts), c_void_p),
    "search_node": (POINTER(_NodeHead), c_void_p, c_uint32),
    "search_sample": (c_int64, c_void_p, POINTER(c_uint32), c_int64),
    "search_free": (None, c_void_p),
}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class NativeSearch:
    """Compiles the task, and holds the seen states until it is closed. Any call may raise `NeedsPython`.

    `deadline` is a reading of `time.monotonic`, and `seconds` are of CPU, on all cores together.
    Compiling puts the deadline off by as long as it takes, up to `slack` seconds.
    """

    def __init__(
        self,
        task: Task,
        runner: Runner,
        order: str,
        *,
        width: int,
        memory: int,
        deadline: float,
        seconds: float,
        slack: float = 0,
    ) -> None:
        self._task, began = task, time.monotonic()
        try:
            self._library = library = build(search_text(task, runner), deadline + slack)
        except RecursionError:
            raise NeedsPython("the model nests too deeply") from None
        for name, (result, *arguments) in _SIGNATURES.items():
            getattr(library, name).restype, getattr(library, name).argtypes = result, arguments
        wait = min(deadline - began, deadline + slack - time.monotonic())
        self._search = library.search_new(_ORDERS.index(order), width, cores(), memory, wait, seconds)
        if not self._search:
            raise MemoryError

    def run(self, start: Fields, successors: int) -> Status:
        """PAUSED means that more than `successors` were made."""
        kinds, key = components(self._task.program.state), self._task.key
        spent = [machine_number(start[at]) ^ -(sign < 0) for at, sign in key.budgets]
        packed = b"".join(pack(kinds[at], start[at]) for at in key.compared)
        status = self._library.search_start(self._search, packed, (c_int64 * len(spent))(*spent))
        while status == Status.PAUSED and self.counts.successors <= successors:
            status = self._library.search_run(self._search, successors, _SECONDS_BETWEEN_SIGNALS)
        if status in _FOR_PYTHON:
            raise NeedsPython(_FOR_PYTHON[status])
        return Status(status)

    @property
    def counts(self) -> Counts:
        return Counts.from_buffer_copy(self._library.search_counts(self._search).contents)

    def route(self, node_id: int) -> tuple[Action, ...]:
        actions = []
        while node_id and (node := self._node(node_id)).parent:
            actions.append(Action(node.move >> 12, node.move >> 6 & 63, node.move & 63))
            node_id = node.parent
        return tuple(reversed(actions))

    def sample(self, count: int) -> list[Fields]:
        """The compared fields of up to `count` of the seen states."""
        ids = (c_uint32 * count)()
        return [self._compared(ids[n]) for n in range(self._library.search_sample(self._search, ids, count))]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self._library.search_free(self._search)

    def _node(self, node_id: int) -> _NodeHead:
        node: _NodeHead = self._library.search_node(self._search, node_id).contents
        return node

    def _compared(self, node_id: int) -> Fields:
        node, key = self._node(node_id), self._task.key
        start = ctypes.addressof(node) + ctypes.sizeof(node) + len(key.budgets) * ctypes.sizeof(c_int64)
        stream = io.BytesIO(ctypes.string_at(start, node.key_size))
        kinds = components(self._task.program.state)
        return tuple(unpack(kinds[at], stream) for at in key.compared)
