"""How to read each type of mutable object, and how to write its contents back in place."""

import array
import enum
import functools
import logging
import numbers
import pickle
import random
import re
import types
from collections import OrderedDict, deque
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np
from arcengine import Sprite

type Views = tuple[Collection[Any], ...]


class _Absence(enum.Enum):
    MISSING = enum.auto()


MISSING = _Absence.MISSING

_VALUES = (int, float, bool, complex, str, bytes, range, types.NoneType, types.EllipsisType, types.CodeType)
_INERT = (np.generic, np.dtype, np.ufunc, re.Pattern, PurePath, logging.Logger, _Absence)
_DESCRIPTORS = (
    types.MemberDescriptorType,
    types.GetSetDescriptorType,
    types.WrapperDescriptorType,
    types.MethodDescriptorType,
    types.ClassMethodDescriptorType,
)
_INERT_HOMES = ("typing", "__future__", "arcengine.enums", "decimal", "fractions", "_struct", "operator")
_INERT_NAMES = ("GenericAlias", "UnionType", "_tuplegetter", "_ArrayFunctionDispatcher")
_WORD = 8


class Unnamed(str):
    """The name that the engine makes up for a sprite. Only which sprites share it matters."""

    __slots__ = ()


def _nothing(*_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True, slots=True)
class Kind:
    """An object's contents are either live `views` of what it refers to, or the value that a `probe` gives.

    `fixed` is what it refers to for good. With `named`, the views are its values and then their names.
    """

    views: Callable[[Any], Views] = _nothing
    write: Callable[[Any, Any], object] = _nothing
    fixed: Callable[[Any], tuple[Any, ...]] = _nothing
    probe: Callable[[Any], Callable[[], Any]] | None = None
    named: bool = False


def is_value(cls: type) -> bool:
    """Whether objects of this type hold no state that a rule could change and read back."""
    if cls.__module__ in _INERT_HOMES or cls.__name__ in _INERT_NAMES:
        return cls.__module__ != "arcengine.enums" or issubclass(cls, enum.Enum)
    return cls in _VALUES or issubclass(cls, _INERT + _DESCRIPTORS)


def attributes(holder: object) -> dict[str, Any]:
    """Read past any `__getattribute__`."""
    found: dict[str, Any] = object.__getattribute__(holder, "__dict__")
    return found


class _LiveView(Collection[Any]):
    def __init__(self, holder: Any) -> None:
        self._holder = holder

    def __contains__(self, item: object) -> bool:
        return item in iter(self)


class _Slots(_LiveView):
    """Of the values of some descriptors."""

    def __init__(self, holder: object, descriptors: tuple[Any, ...]) -> None:
        super().__init__(holder)
        self._descriptors = descriptors

    def __len__(self) -> int:
        return len(self._descriptors)

    def __iter__(self) -> Iterator[Any]:
        for descriptor in self._descriptors:
            try:
                yield descriptor.__get__(self._holder)
            except (AttributeError, ValueError):
                yield MISSING

    def write(self, values: tuple[Any, ...]) -> None:
        for descriptor, value in zip(self._descriptors, values):
            if value is MISSING:
                with suppress(AttributeError, ValueError):
                    descriptor.__delete__(self._holder)
            else:
                descriptor.__set__(self._holder, value)


def _with_slots(descriptors: tuple[Any, ...], fixed: Callable[[Any], tuple[Any, ...]] = _nothing) -> Kind:
    return Kind(
        lambda holder: (_Slots(holder, descriptors),),
        lambda holder, saved: _Slots(holder, descriptors).write(saved[0]),
        fixed,
    )


def _extras(holder: object) -> tuple[Any, ...]:
    """What a container has beside its items."""
    cls = type(holder)
    if cls in (list, dict, set):
        return ()
    settings = (getattr(holder, name) for name in ("maxlen", "default_factory") if hasattr(cls, name))
    return (cls, *settings, attributes(holder) if cls.__dictoffset__ else None)


def _dict_views(mapping: Any) -> Views:
    return mapping.values(), mapping.keys()


def _write_dict(mapping: dict[Any, Any], saved: Views) -> None:
    base: Any = OrderedDict if isinstance(mapping, OrderedDict) else dict
    base.clear(mapping)
    base.update(mapping, zip(saved[1], saved[0]))


def _write_class(cls: type, saved: Views) -> None:
    wanted = dict(zip(saved[1], saved[0]))
    for name in vars(cls).keys() - wanted.keys():
        type.__delattr__(cls, name)
    for name, value in wanted.items():
        if vars(cls).get(name, MISSING) is not value:
            type.__setattr__(cls, name, value)


def _refill(base: Any, add: Callable[[Any, Any], None], holder: object, items: object) -> None:
    base.clear(holder)
    add(holder, items)


def _write_array(grid: Any, saved: bytes) -> None:
    if grid.flags.writeable and grid.size:
        grid[...] = np.frombuffer(saved, grid.dtype).reshape(grid.shape)


def _array_layout(grid: Any) -> tuple[Any, ...]:
    if not isinstance(base := grid.base, np.ndarray):
        return grid.dtype, grid.shape
    return grid.dtype, grid.shape, base, grid.strides, grid.ctypes.data - base.ctypes.data


class _Cells(_LiveView):
    """Of an array of objects."""

    def __len__(self) -> int:
        return int(self._holder.size)

    def __iter__(self) -> Iterator[Any]:
        yield from self._holder.flat


def _write_cells(grid: Any, saved: Views) -> None:
    for place, item in zip(np.ndindex(grid.shape), saved[0]):
        grid[place] = item


def _function_parts(function: types.FunctionType) -> tuple[Any, ...]:
    place = function.__module__, function.__qualname__, function.__code__.co_firstlineno
    return (*place, function.__closure__, function.__defaults__, function.__kwdefaults__, function.__dict__)


def _refers_to(*names: str) -> Kind:
    return Kind(fixed=lambda holder: tuple(getattr(holder, name) for name in names))


def _instance_parts(holder: Any) -> tuple[Any, ...]:
    for base in (int, float, str, tuple):
        if isinstance(holder, base):
            return type(holder), vars(base)["__getnewargs__"](holder)
    return (type(holder),)


def _instance(fixed: Callable[[Any], tuple[Any, ...]]) -> Kind:
    return Kind(
        lambda holder: _dict_views(attributes(holder)),
        lambda holder, saved: _write_dict(attributes(holder), saved),
        fixed,
        named=True,
    )


INSTANCE, SPRITE = _instance(_instance_parts), _instance(_nothing)
CLASS = Kind(lambda cls: _dict_views(vars(cls)), _write_class, lambda cls: cls.__bases__, named=True)
DICT = Kind(_dict_views, _write_dict, _extras, named=True)
SET = Kind(
    write=functools.partial(_refill, set, set.update),
    fixed=_extras,
    probe=lambda items: functools.partial(frozenset, items),
)
ARRAY = Kind(write=_write_array, fixed=_array_layout, probe=lambda grid: grid.tobytes)
OBJECT_ARRAY = Kind(lambda grid: (_Cells(grid),), _write_cells, _array_layout)
GENERATORS = {
    "Random": Kind(write=random.Random.setstate, fixed=_extras, probe=lambda source: source.getstate),
    "RandomState": Kind(
        write=lambda source, saved: source.set_state(pickle.loads(saved)),
        probe=lambda source: lambda: pickle.dumps(source.get_state(legacy=False)),
    ),
    "BitGenerator": Kind(
        write=lambda source, saved: setattr(source, "state", pickle.loads(saved)),
        probe=lambda source: lambda: pickle.dumps(source.state),
    ),
}
_BY_BASE: dict[type, Kind] = {
    Unnamed: Kind(),
    random.SystemRandom: Kind(),
    random.Random: GENERATORS["Random"],
    type: CLASS,
    dict: DICT,
    set: SET,
    np.ndarray: ARRAY,
    list: Kind(
        lambda items: (items,), lambda items, saved: _refill(list, list.extend, items, *saved), _extras
    ),
    deque: Kind(
        lambda items: (items,), lambda items, saved: _refill(deque, deque.extend, items, *saved), _extras
    ),
    bytearray: Kind(
        write=functools.partial(_refill, bytearray, bytearray.extend),
        probe=lambda data: functools.partial(bytes, data),
    ),
    array.array: Kind(
        write=lambda data, saved: data.__setitem__(slice(None), array.array(data.typecode, saved)),
        fixed=lambda data: (data.typecode,),
        probe=lambda data: data.tobytes,
    ),
    types.ModuleType: SPRITE,
    types.SimpleNamespace: INSTANCE,
    types.CellType: _with_slots((vars(types.CellType)["cell_contents"],)),
    types.FunctionType: Kind(fixed=_function_parts),
    types.MethodType: _refers_to("__func__", "__self__"),
    types.BuiltinMethodType: _refers_to("__qualname__", "__self__"),
    functools.partial: _refers_to("func", "args", "keywords"),
    property: _refers_to("fget", "fset"),
    staticmethod: _refers_to("__func__"),
    classmethod: _refers_to("__func__"),
    slice: _refers_to("start", "stop", "step"),
}


@functools.cache
def kind_of(cls: type) -> Kind | None:
    """None if objects of this type keep state where Python cannot read it, as a generator does."""
    if cls is Sprite:
        return SPRITE
    for base in cls.__mro__:
        if base in _BY_BASE:
            return _BY_BASE[base]
        if base.__module__.startswith("numpy.random") and base.__name__ in (*GENERATORS, "Generator"):
            return GENERATORS.get(base.__name__) or _refers_to("bit_generator")
    slots = tuple(
        value
        for base in cls.__mro__
        for value in vars(base).values()
        if type(value) is types.MemberDescriptorType
    )
    if issubclass(cls, numbers.Real | str | tuple):
        return INSTANCE if cls.__dictoffset__ else Kind(fixed=_instance_parts)
    written_in_python = all("__slots__" in vars(slot.__objclass__) for slot in slots)
    if not written_in_python or cls.__basicsize__ > object.__basicsize__ + _WORD * len(slots):
        return None
    return INSTANCE if cls.__dictoffset__ and not slots else _with_slots(slots, _extras)
