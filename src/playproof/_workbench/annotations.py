"""What each tool may change, so that an MCP client knows which calls need its user's consent."""

from mcp.types import ToolAnnotations

_READS = ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)
_ADDS = ToolAnnotations(
    read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)
_REPLACES_OR_SPENDS = ToolAnnotations(
    read_only_hint=False, destructive_hint=True, idempotent_hint=False, open_world_hint=False
)


def _open_world(annotations: ToolAnnotations) -> ToolAnnotations:
    return annotations.model_copy(update={"open_world_hint": True})


ANNOTATIONS = {
    "guide": _READS,
    "start": _open_world(_REPLACES_OR_SPENDS),  # It runs a game's code, and may send actions.
    "look": _READS,
    "act": _REPLACES_OR_SPENDS,
    "predict": _READS,
    "eval": _READS,
    "write": _REPLACES_OR_SPENDS,
    "plan": _ADDS,  # It saves the plan for `act`.
    "simplify": _REPLACES_OR_SPENDS,
    "prove": _open_world(_ADDS),  # The first proof may download Lean.
    "finish": _open_world(_ADDS),
}
