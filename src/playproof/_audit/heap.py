"""Snapshots of everything that some objects refer to, taken and put back in place.

An action changes few objects, so a snapshot shares with its parent what it saved of all the others.
Objects keep their identity, which leaves closures, bound methods and aliases right with no copying.
Two snapshots have the same key just if their graphs of objects have the same shape and the same values.
"""

import types
from array import array
from bisect import bisect_right
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, compress, count
from operator import attrgetter, call, is_not, ne
from typing import Any, NamedTuple

from playproof._audit import containers
from playproof._audit.containers import Kind, is_value, kind_of
from playproof._audit.symbolic import Symbolic

type NameFilter = Callable[[str], bool]

_NO_CONTENTS = Kind()
_NAMESPACES = (type, types.ModuleType)


class Saved:
    """One object's contents at one time. `token` numbers its values, with a blank for each of `children`."""

    __slots__ = ("children", "holder", "kind", "parts", "probed", "token")

    holder: Any
    kind: Kind
    parts: tuple[tuple[Any, ...], ...]
    probed: Any
    token: int
    children: list[Any]

    def write(self) -> None:
        self.kind.write(self.holder, self.probed if self.kind.probe else self.parts)


class Layout:
    """Which objects there are and which refers to which. Most actions leave it as it is."""

    def __init__(self, saved: Sequence[Saved], places: dict[int, int], shape: int) -> None:
        self._saved, self.places, self.shape = saved, places, shape

    @cached_property
    def views(self) -> tuple[list[Collection[Any]], list[int]]:
        """Every live view, and the place of the object that each belongs to."""
        pairs = [(view, n) for n, one in enumerate(self._saved) for view in one.kind.views(one.holder)]
        return [view for view, _ in pairs], [place for _, place in pairs]

    @cached_property
    def probes(self) -> tuple[list[Callable[[], Any]], list[int]]:
        pairs = [(one.kind.probe(one.holder), n) for n, one in enumerate(self._saved) if one.kind.probe]
        return [probe for probe, _ in pairs], [place for _, place in pairs]


class HeapState(NamedTuple):
    layout: Layout
    saved: list[Saved]
    tokens: bytes

    @property
    def key(self) -> tuple[int, bytes]:
        return self.layout.shape, self.tokens


class Heap:
    """Follows the objects under `roots`.

    `is_apart` says which objects to leave to someone else and know only by identity. `filters` has, for an
    object's id or its type, which of its attributes count: the others are put back, and no more.
    """

    def __init__(
        self,
        roots: Iterable[object],
        is_apart: Callable[[object], bool],
        filters: Mapping[object, NameFilter] | None = None,
    ) -> None:
        self._roots = list({id(root): root for root in roots}.values())
        self._is_apart, self._filters = is_apart, filters or {}
        self._tokens: dict[Hashable, int] = {}
        self._shapes: dict[tuple[int, ...], int] = {}
        self._plans: dict[tuple[type, ...], tuple[int, list[int]]] = {}
        self._plain_members: set[Hashable] = set()
        self._known_apart: dict[int, object] = {}
        self._changed: Collection[int] | None = None
        self.descriptions: list[Any] = []
        self.unreadable: set[str] = set()
        self.symbolic: list[Symbolic] = []
        self.first = self._walk({}, [])
        self._rest_on(self.first)

    def changed(self) -> Collection[int]:
        """The places of the objects that differ from the snapshot last restored. The loops all run in C."""
        layout = self._base.layout
        (views, owners), (probes, probed_places) = layout.views, layout.probes
        places = set()
        if (sizes := list(map(len, views))) != self._sizes:
            views = views.copy()
            for index in compress(count(), map(ne, sizes, self._sizes)):
                places.add(owners[index])
                views[index] = self._parts[index]
        for index in compress(count(), map(is_not, chain.from_iterable(views), self._items)):
            places.add(owners[bisect_right(self._ends, index)])
        if (probed := list(map(call, probes))) != self._probed:
            places.update(compress(probed_places, map(ne, probed, self._probed)))
        return places

    def snapshot(self) -> HeapState:
        """The objects as they are now. `symbolic` is left with the symbolic numbers found among them."""
        base, self.symbolic = self._base, []
        self._changed = self.changed()
        if not self._changed:
            return base
        saved, tokens, same_layout = base.saved.copy(), array("I", base.tokens), True
        for place in self._changed:
            old = saved[place]
            new = saved[place] = self._save(old.holder)
            tokens[place] = new.token
            if len(old.children) != len(new.children) or any(map(is_not, old.children, new.children)):
                same_layout = False
        if same_layout:
            return HeapState(base.layout, saved, tokens.tobytes())
        return self._walk(base.layout.places, saved)

    def restore(self, snapshot: HeapState) -> None:
        """Make the objects as they were. The caller may then change them, before or after one `snapshot`."""
        for place in self.changed() if self._changed is None else self._changed:
            self._base.saved[place].write()
        if snapshot is not self._base:
            for saved in set(snapshot.saved).difference(self._base.saved):
                saved.write()
            self._rest_on(snapshot)
        self._changed = None

    def forget_changes(self) -> None:
        """Say that the objects were changed after the last `snapshot`."""
        self._changed = None

    def counted(self, saved: Saved) -> tuple[tuple[Any, ...], ...]:
        """The parts of an object that go into the key."""
        if not saved.kind.named:
            return saved.parts
        (values, names), cls = saved.parts, type(saved.holder)
        if issubclass(cls, _NAMESPACES):
            kept = list(map(_is_authors, names, values))
        elif counts := self._filters.get(id(saved.holder)) or self._filters.get(cls):
            kept = list(map(counts, names))
        else:
            return saved.parts
        return tuple(compress(values, kept)), tuple(compress(names, kept))

    def _rest_on(self, snapshot: HeapState) -> None:
        self._base = snapshot
        self._changed = None
        self._parts = list(chain.from_iterable(map(attrgetter("parts"), snapshot.saved)))
        self._sizes = list(map(len, self._parts))
        self._ends = list(accumulate(self._sizes))
        self._items = list(chain.from_iterable(self._parts))
        self._probed = [snapshot.saved[place].probed for place in snapshot.layout.probes[1]]

    def _walk(self, old_places: dict[int, int], old: list[Saved]) -> HeapState:
        objects = self._roots.copy()
        places = {id(root): place for place, root in enumerate(objects)}
        saved, links = [], []
        for holder in objects:
            place = old_places.get(id(holder))
            one = self._save(holder) if place is None else old[place]
            saved.append(one)
            for child in one.children:
                links.append(place := places.setdefault(id(child), len(objects)))
                if place == len(objects):
                    objects.append(child)
        shape = self._shapes.setdefault(tuple(links), len(self._shapes))
        tokens = array("I", map(attrgetter("token"), saved)).tobytes()
        return HeapState(Layout(saved, places, shape), saved, tokens)

    def _save(self, holder: Any) -> Saved:
        cls: type = type(holder)
        saved = Saved()
        if (kind := kind_of(cls)) is None:
            self.unreadable.add(cls.__name__)
            kind = _NO_CONTENTS
        elif kind is containers.ARRAY and holder.dtype.hasobject:
            kind = containers.OBJECT_ARRAY
        children: list[Any] = []
        saved.holder, saved.kind, saved.children = holder, kind, children
        if kind.probe:
            saved.parts, saved.probed = (), kind.probe(holder)()
            contents = self._encode_set(saved.probed, children) if kind is containers.SET else saved.probed
        else:
            saved.parts = tuple(map(tuple, kind.views(holder)))
            contents = tuple([self._encode(part, children) for part in self.counted(saved)])
        fixed = kind.fixed(holder)
        description = (cls, contents, fixed and self._encode(fixed, children))
        saved.token = self._tokens.setdefault(description, len(self.descriptions))
        if saved.token == len(self.descriptions):
            self.descriptions.append(description)
        return saved

    def _encode(self, items: tuple[Any, ...], children: list[Any]) -> Hashable:
        """The types count too, since 1, 1.0 and True are equal."""
        classes = tuple(map(type, items))
        if (plan := self._plans.get(classes)) is None:
            plan = self._plans[classes] = (
                len(self._plans),
                [n for n, c in enumerate(classes) if not is_value(c)],
            )
        number, references = plan
        if not references:
            return number, items
        codes = list(items)
        for index in references:
            codes[index] = self._reference(items[index], classes[index], children)
        return number, tuple(codes)

    def _reference(self, value: Any, cls: type, children: list[Any]) -> Hashable:
        if cls is tuple or (issubclass(cls, tuple) and not cls.__dictoffset__):
            return self._encode(tuple(value), children)
        if cls is frozenset:
            return self._encode_set(value, children)
        if cls is Symbolic:
            self.symbolic.append(value)
        elif self._is_apart(value):
            self._known_apart[id(value)] = value  # Its id must not be used again.
            return id(value)
        else:
            children.append(value)
        return None

    def _encode_set(self, items: frozenset[Any], children: list[Any]) -> Hashable:
        if items <= self._plain_members:
            return items
        before = len(children), len(self.symbolic)
        code = self._encode(tuple(items), children)
        if before != (len(children), len(self.symbolic)):
            return code
        self._plain_members |= items
        return items


def _is_authors(name: str, value: object) -> bool:
    """Python keeps notes of its own on classes and modules."""
    return type(value) is types.FunctionType or not (name[:2] == name[-2:] == "__" or name == "_abc_impl")
