"""A game at the start of a level, which can be stepped quickly and put back."""

import ast
import gc
import hashlib
import random
import sys
from collections.abc import Iterator
from types import FunctionType
from typing import Any, NamedTuple

from arcengine import ActionInput, ARCBaseGame, Camera, GameAction, GameState, Level, Sprite
from arcengine.base_game import MAX_FRAME_PER_ACTION

from playproof._audit import goals
from playproof._audit.containers import GENERATORS, attributes
from playproof._audit.entering import Entrance, act, enter
from playproof._audit.heap import Heap, NameFilter, Saved
from playproof._audit.instrumenting import instrument, patch_engine
from playproof._audit.sandbox import guarded
from playproof._audit.source import GameCode
from playproof._record.steps import CLICK_ID, KEY_IDS, Action, Observation, Outcome

_ACTIONS = {action.value: action for action in GameAction}
_SORT_CACHE = {"_sorted_sprites", "_need_sort"}
_FRAMES_AFTER_LOSS = 40


class Unfinished(Exception):
    """An action lost the level, and went on for longer than it was worth waiting."""


class Fingerprint(NamedTuple):
    """Digests of a level's plain values and of each random generator. Only an unseeded one varies by fork."""

    values: bytes
    generators: frozenset[bytes]


class Engine:
    """A display is an object that draws over the frame. `display_reads` has what the rules read of one."""

    def __init__(self, entry: Entrance) -> None:
        patch_engine()
        earlier = set(sys.modules)
        self.game, self.approach = enter(entry)
        self.code = GameCode(self.game, earlier)
        self.displays = [one for one in self.game.camera._interfaces if id(one) != id(self.game)]
        self.display_reads: set[str] = set()
        self._watching, self._score, self._no_action = False, self.game._score, ActionInput()
        self._watch_displays()
        self.drawing_stores = self.code.stored_by_drawing()
        self.draws_action = bool({"action", "_action"} & self.code.read_by_drawing())
        self.has_own_loop = bool({"perform_action", "_set_action"} & self.code.words)
        self.counts_actions = bool({"_action_count", "handle_reset"} & self.code.words) or self.has_own_loop
        self._action_count = self.game._action_count
        self.tidy()
        self.constants = [*self.code.modules.values(), *self._shared_with_libraries()]
        self.whole = Heap([self.game, *self.constants], self.code.is_foreign)
        self._doubts = list(self.code.doubts())
        tests = goals.WinningTests(self.code)
        self.winning_tests = [f"`{ast.unparse(test)}` (line {test.lineno})" for test in tests.tests]
        holders = (saved.holder for saved in self.whole.first.saved)
        instrument(self.code, tests.sites, (one for one in holders if type(one) is FunctionType))
        gc.freeze()
        gc.set_threshold(50_000, 20, 1000)  # Snapshots are many and live long.

    def restart(self) -> None:
        self.whole.restore(self.whole.first)

    def offered(self) -> list[int]:
        ids = {getattr(action, "value", action) for action in self.game._available_actions}
        return [number for number in (*KEY_IDS, CLICK_ID) if number in ids]

    def step(self, route: bytes, x: Any, y: Any, *, draws: bool, impatient: bool = False) -> Outcome:
        """The last action of `route`, with the coordinates given. Unless it `draws`, it stops at a win."""
        number = route[-len(Action._fields)]
        action = ActionInput(id=_ACTIONS[number], data={"x": x, "y": y} if number == CLICK_ID else {})
        goals.measures.clear()
        self._watching = not draws
        try:
            if draws:
                guarded(route, self.game.perform_action, action, True)
            elif not guarded(route, self._perform_unseen, action, impatient):
                raise Unfinished
        finally:
            self._watching = False
        return self.outcome()

    def play(self, action: Action, route: bytes) -> Observation:
        """As a player would, with every frame drawn and checked."""
        return act(self.game, action, route)

    def outcome(self) -> Outcome:
        if self.game._score > self._score or self.game._state is GameState.WIN:
            return Outcome.WON
        return Outcome.LOST if self.game._state is GameState.GAME_OVER else Outcome.PLAYING

    def tidy(self) -> None:
        """Wipe what the engine notes of the last action, where nothing can read it again."""
        if not self.has_own_loop:
            self.game._action, self.game._full_reset = self._no_action, False
        if not self.counts_actions:
            self.game._action_count = self._action_count

    def filters(self, *, hiding_displays: bool) -> dict[object, NameFilter]:
        """The attributes that make no difference to the rules."""
        filters: dict[object, NameFilter] = {}
        if not self.code.words & {"set_layer", "_layer", "_sprites", *_SORT_CACHE}:
            filters[Level] = lambda name: name not in _SORT_CACHE
        if hiding_displays:
            filters |= dict.fromkeys(map(id, self.displays), frozenset(self.display_reads).__contains__)
        return filters

    def drawing_matters(self) -> bool:
        """Whether drawing a frame may assign something that the rules read."""
        unread = {name for display in self.displays for name in attributes(display)} - self.display_reads
        return self.has_own_loop or "__dict__" in self.display_reads or bool(self.drawing_stores - unread)

    def doubts(self) -> list[str]:
        return list(dict.fromkeys([*self._doubts, *self.code.doubts()]))

    def fingerprint(self) -> Fingerprint:
        current, foreign = self.game.current_level, self.code.is_foreign
        self.tidy()
        heap = Heap(
            [self.game, *self.constants],
            lambda value: foreign(value) or (isinstance(value, Level) and value is not current),
            self.filters(hiding_displays=not self.drawing_matters()),
        )
        texts = (repr(list(_plain_values(heap, one))) for one in heap.first.saved if not is_generator(one))
        generators = frozenset(digest(one.probed) for one in heap.first.saved if is_generator(one))
        return Fingerprint(digest(sorted(texts)), generators)

    def _perform_unseen(self, action: ActionInput, impatient: bool) -> bool:
        """The engine's own loop, without the drawing."""
        game = self.game
        game._set_action(action)
        for frames in range(MAX_FRAME_PER_ACTION + 1):
            if game._next_level:
                game._really_set_next_level()
            else:
                game.step()
            if game._score > self._score or game.is_action_complete():
                return True
            if impatient and frames > _FRAMES_AFTER_LOSS and game._state is GameState.GAME_OVER:
                return False
        raise ValueError("Action took too many frames")

    def _watch_displays(self) -> None:
        for cls in {type(display) for display in self.displays}:
            methods = {name for name in dir(cls) if callable(getattr(cls, name, None))}

            def read(
                display: Any, name: str, inner: Any = cls.__getattribute__, methods: Any = methods
            ) -> Any:
                if self._watching and name not in methods:
                    self.display_reads.add(name)
                return inner(display, name)

            cls.__getattribute__ = read  # type: ignore[method-assign]

    def _shared_with_libraries(self) -> Iterator[object]:
        """State of the game's that lives in a library: default arguments, and the global generators."""
        for cls in (ARCBaseGame, Camera, Level, Sprite):
            yield from (value for value in cls.__init__.__defaults__ or () if isinstance(value, list | dict))
        if "random" in self.code.words:
            yield random.random.__self__  # type: ignore[attr-defined]
            if "numpy" in self.code.words:
                import numpy.random

                yield numpy.random.random.__self__  # type: ignore[attr-defined]


def digest(value: object) -> bytes:
    return hashlib.sha256(repr(value).encode()).digest()


def is_generator(saved: Saved) -> bool:
    return any(saved.kind is kind for kind in GENERATORS.values())


def _plain_values(heap: Heap, saved: Saved) -> Iterator[object]:
    if saved.kind.probe:
        yield (
            sorted(repr(list(_leaves(item))) for item in saved.probed)
            if type(saved.probed) is frozenset
            else saved.probed
        )
    else:
        yield from _leaves(heap.counted(saved))


def _leaves(value: object) -> Iterator[object]:
    if type(value) is tuple:
        for item in value:
            yield from _leaves(item)
    elif type(value) in (int, float, bool, str, bytes) or hasattr(type(value), "_member_map_"):
        yield value
    else:
        yield type(value).__name__
