"""What a release promises, as lines of text. `python tests/stored/released.py` adds to the record."""

import dataclasses
import hashlib
import inspect
from enum import Enum
from pathlib import Path

import typer

import playproof
import playproof.kaggle
import playproof.model
from playproof._cli.commands import app
from playproof._language import tree
from playproof._language.module import library
from playproof._lean.prelude import compiled, prelude
from playproof._verify.claiming import GENERATOR

SURFACE = Path(__file__).with_name("surface.txt")
LEAN_SUMS = Path(__file__).with_name("lean-sums.txt")


def surface():
    """Each public name, parameter, field, command and flag. Positions count where a caller can use them."""
    for module in (playproof, playproof.model, playproof.kaggle):
        for name in module.__all__:
            yield from _members(f"{module.__name__}.{name}", getattr(module, name))
    for name, command in typer.main.get_command(app).commands.items():
        flags = (flag for option in command.params for flag in option.opts if flag.startswith("-"))
        yield from (f"playproof {name} {flag}".strip() for flag in ("", *flags))


def _members(name, item):
    yield name
    if inspect.isclass(item) and issubclass(item, Enum):
        yield from (f"{name}.{member}" for member in item.__members__)
    elif callable(item) and getattr(item, "__module__", "").startswith("playproof"):
        if inspect.isclass(item):
            yield from (f"{name}.{member}" for member in vars(item) if not member.startswith("_"))
        if not (inspect.isclass(item) and issubclass(item, Exception)):
            signature = inspect.signature(item)
            for position, parameter in enumerate(signature.parameters.values()):
                yield f"{name}({parameter.name})" + f" at {position}" * (
                    parameter.kind != parameter.KEYWORD_ONLY
                )
            result = signature.return_annotation
            if dataclasses.is_dataclass(result):
                yield from (f"{name}().{field.name}" for field in dataclasses.fields(result))


def lean_sums():
    """A sum of the runtime's Lean, and of each library function's."""
    texts = {"runtime": prelude()}
    for item in map(library, playproof.model.__all__):
        if isinstance(item, tree.Function) and not item.python_only:
            texts[item.name] = compiled([item]).library()
    for name, text in texts.items():
        yield f"generator {GENERATOR} {name} {hashlib.sha256(text.encode()).hexdigest()[:16]}"


def promise(path, lines):
    """Add the lines to those already promised. None is ever taken out."""
    promised = path.read_text().splitlines() if path.exists() else []
    path.write_text("".join(f"{line}\n" for line in sorted({*promised, *lines})))


def main():
    promise(SURFACE, surface())
    promise(LEAN_SUMS, lean_sums())


if __name__ == "__main__":
    main()
