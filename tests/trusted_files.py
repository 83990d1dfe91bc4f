"""What `verify` rests on, from the imports. `python tests/trusted_files.py` prints the table for the docs."""

from pathlib import Path

import grimp

import playproof

SOURCE = Path(playproof.__file__).parent

# `_verifying` hands the archive, the prover, Lean and the game to the check, so only its own text counts.
_CHECK = ("playproof._verify.check", "playproof._store.archive")
_GLUE = ("_verifying.py", "_verify/Judge.lean")
_GAME_HOST = ("playproof._verify.of_game", "playproof._games.local")

REST, TYPES, COMPILER, RUNTIME = "The check", "The type checker", "The compiler to Lean", "The Lean runtime"
GAME = "Only with `--game`: running the game and comparing"


def trusted_files():
    """Each part's files, by their paths under src/playproof."""
    graph = grimp.build_graph("playproof", exclude_type_checking_imports=True, cache_dir=None)
    check = _imported(graph, _CHECK)
    parts = {part: [] for part in (REST, TYPES, COMPILER, RUNTIME)}
    for name in sorted({*check, *_GLUE}):
        package = name.split("/")[0]
        parts[{"_language": TYPES, "model": TYPES, "_lean": COMPILER}.get(package, REST)].append(name)
    parts[RUNTIME] = sorted(_name(path) for path in SOURCE.glob("_lean/runtime/*.lean"))
    return parts | {GAME: sorted(_imported(graph, _GAME_HOST) - check)}


def lines_in(names):
    return sum(len((SOURCE / name).read_text().splitlines()) for name in names)


def table():
    rows = ["| Part | Lines | Files, under `src/playproof/` |", "|---|--:|---|"]
    for part, names in trusted_files().items():
        rows.append(f"| {part} | {lines_in(names):,} | {', '.join(f'`{name}`' for name in names)} |")
    return "\n".join(rows)


def _imported(graph, roots):
    """Importing a module also runs the `__init__` of each package above it."""
    found, waiting = set(), list(roots)
    while waiting:
        if (module := waiting.pop()) and module not in found:
            found.add(module)
            waiting += [*graph.find_modules_directly_imported_by(module), module.rpartition(".")[0]]
    paths = (SOURCE.joinpath(*module.split(".")[1:]) for module in found)
    return {_name(path / "__init__.py" if path.is_dir() else path.with_suffix(".py")) for path in paths}


def _name(path):
    return path.relative_to(SOURCE).as_posix()


if __name__ == "__main__":
    print(table())
