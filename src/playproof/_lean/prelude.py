"""The Lean that comes before every model: the runtime, and the library functions that lemmas speak of."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from playproof._language.module import library
from playproof._language.types import Declared
from playproof._lean.to_lean import Compiled

_RUNTIME = ("Options", "Py", "Picture", "Game")
_WITH_LEMMAS = ("meets", "advance", "permute")


@cache
def prelude() -> str:
    return "\n".join([*map(runtime_file, _RUNTIME), _shared_library().library(), "", ""])


def runtime_file(name: str) -> str:
    return files("playproof._lean").joinpath("runtime", f"{name}.lean").read_text(encoding="utf-8")


def compiled(roots: Iterable[Declared]) -> Compiled:
    """The roots as Lean that follows the prelude."""
    return Compiled(roots, _shared_library())


def after_import(*modules: str) -> str:
    """The head of a file that goes on where the modules stop. Options do not carry over by themselves."""
    return "".join(f"import {module}\n" for module in modules) + f"{runtime_file('Options')}open Py (Value)\n"


@cache
def _shared_library() -> Compiled:
    return Compiled(item for item in map(library, _WITH_LEMMAS) if isinstance(item, Declared))
