"""Archives that were changed after they were made."""

import json
from dataclasses import replace

from playproof._prove.game_file import generate
from playproof._store import archive, packing
from playproof._store.folder import read_run
from playproof._store.run import sha256, to_json
from playproof._store.summary import summarise


def forged(run_folder, tmp_path, edits):
    """The run's archive with each named file put through its edit, and with sums to match."""
    files = archive.unpack(run_folder / "archive.zip")
    files |= {name: edit(files.get(name)) for name, edit in edits.items()}
    (tmp_path / "forged.zip").write_bytes(packing.pack(files))
    return tmp_path / "forged.zip"


def json_edit(change):
    def edit(data):
        value = json.loads(data)
        change(value)
        return json.dumps(value).encode()

    return edit


def regenerated(run_folder, tmp_path, claims):
    """What a careful forger makes of other claims: every file that follows from them is made again."""
    run = read_run(run_folder, print)
    file = generate(run.model, run.record, claims)
    proof = replace(
        run.proof, claims=claims, check=replace(run.proof.check, sha256=sha256(file.text.encode()))
    )
    made = {
        "claims.json": to_json(claims),
        "Game.lean": file.text.encode(),
        "check.json": to_json(proof.check),
        "summary.json": to_json(summarise(run, proof, file.coverage)),
    }
    return forged(run_folder, tmp_path, {name: lambda _, data=data: data for name, data in made.items()})
