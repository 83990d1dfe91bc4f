"""Keeps keys out of what a provider sends back, which may echo one, as in an error that says it is wrong."""

import json
import os
import re
from functools import cache

from pydantic import JsonValue

from playproof._workbench.instructions import system_prompt

_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$|BEARER_TOKEN", re.IGNORECASE)
_SHORTEST_SECRET = 8
# A list, and no guess from a value's look: a passphrase of plain words is a real key.
# Words may run together, as in "anything".
_PLACEHOLDER_WORD = (
    "a|any|thing|api|blank|changeme|cpp|default|dummy|empty|example|fake|here|ignored|irrelevant|key|"
    "llama|lm|local|host|needed|no|none|not|null|ollama|openai|optional|placeholder|required|"
    "set|sk|some|string|studio|test|testing|token|unset|unused|used|value|vllm|whatever|x|your"
)
_PLACEHOLDER = re.compile(rf"(?:{_PLACEHOLDER_WORD}|[-_ .<>/])+", re.IGNORECASE)


def without_keys(text: str) -> str:
    for name, key in _keys():
        text = text.replace(key, f"[{name}]").replace(json.dumps(key)[1:-1], f"[{name}]")
    return text


def json_without_keys(value: JsonValue) -> JsonValue:
    """Only strings change, so a key of digits cannot spoil a number."""
    if isinstance(value, dict):
        return {without_keys(name): json_without_keys(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(json_without_keys, value))
    return without_keys(value) if isinstance(value, str) else value


def _keys() -> list[tuple[str, str]]:
    """Longest first, since one key may hold another."""
    named = [(name, value.strip()) for name, value in os.environ.items() if _SECRET_NAME.search(name)]
    return sorted((each for each in named if _is_secret(each[1])), key=lambda each: -len(each[1]))


@cache
def _is_secret(value: str) -> bool:
    """A word of the prompt is no secret either: it is in every transcript, and models must write it."""
    return (
        len(value) >= _SHORTEST_SECRET and not _PLACEHOLDER.fullmatch(value) and value not in system_prompt()
    )
