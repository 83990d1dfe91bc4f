"""What a game's metadata.json says."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from playproof._errors import BadInput
from playproof._record.values import whole_number, with_plain_keys

METADATA = "metadata.json"

_MAX_BYTES = 1 << 20
_MAX_ID_LENGTH = 200


@dataclass(frozen=True)
class Metadata:
    """A name that is not given is empty. `baselines` is as written."""

    game_id: str = ""
    class_name: str = ""
    baselines: object = None


def read_metadata(folder: Path) -> Metadata:
    path = next(
        (path for path in sorted(folder.glob(METADATA, case_sensitive=False)) if path.is_file()), None
    )
    if path is None:
        return Metadata()
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise BadInput(f"{path} is larger than the limit of {_MAX_BYTES >> 20} MB")
        written = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise BadInput(f"cannot read {path}: {error}") from None
    if not isinstance(written, dict):
        raise BadInput(f"{path} is not a JSON object")
    fields = with_plain_keys(written)
    game_id = fields.get("game_id") or ""
    if not isinstance(game_id, str) or not game_id.isprintable() or len(game_id) > _MAX_ID_LENGTH:
        raise BadInput(f"the id in {path} is not printable text of up to {_MAX_ID_LENGTH} characters")
    return Metadata(
        game_id.strip(), str(fields.get("class_name") or "").strip(), fields.get("baseline_actions")
    )


def counts_of(written: object) -> tuple[int, ...] | None:
    """Whole numbers, spelled 43, 43.0 or "43", in a list or in one text. None if any is something else."""
    values = re.findall(r"[^\s,;\[\]]+", written) if isinstance(written, str) else written
    if not isinstance(values, list):
        return None
    counts = tuple(count for value in values if (count := whole_number(value)) is not None)
    return counts if len(counts) == len(values) else None
