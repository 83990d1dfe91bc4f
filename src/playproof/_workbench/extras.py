"""A clear error when an optional package is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from playproof._errors import BadInput


@contextmanager
def needing(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise BadInput(f"this needs the extra `{extra}` ({error}): pip install -e '.[{extra}]'") from None
