"""The guide to the model language, with a reference made from the library itself."""

import inspect
import re
import sys
from enum import Enum
from importlib.resources import files

import playproof.model


def guide() -> str:
    pages = "\n".join(files(__package__).joinpath(name).read_text() for name in ("guide.md", "steering.md"))
    return f"{pages}\n## The library\n{library_reference()}\n"


def library_reference() -> str:
    """Every function, record and enum that a model may import, module by module."""
    modules: dict[str, list[str]] = {}
    for name in playproof.model.__all__:
        item = getattr(playproof.model, name)
        if inspect.isclass(item) or inspect.isfunction(inspect.unwrap(item)):
            doc = " ".join((inspect.getdoc(item) or "").split())
            modules.setdefault(item.__module__, []).append(f"- `{_signature(name, item)}` {doc}")
    return "\n".join("\n".join(["", f"### {_topic(module)}", *lines]) for module, lines in modules.items())


def _topic(module: str) -> str:
    return (sys.modules[module].__doc__ or "").splitlines()[0]


def _signature(name: str, item: type) -> str:
    if inspect.isclass(item) and issubclass(item, Enum):
        return f"{name}.{'|'.join(item.__members__)}"
    signature = inspect.signature(item)
    if inspect.isclass(item):
        signature = signature.replace(return_annotation=inspect.Signature.empty)
    return name + re.sub(r"(?:\w+\.)+(?=\w)", "", str(signature))
