"""The fields of an archive that `verify` neither recomputes nor puts before the kernel."""

from collections.abc import Collection, Iterator

from playproof._language.program import Program
from playproof._store import run as names

RECORDINGS = "recordings"

_ALWAYS = {
    names.ABOUT: ("author", "seed", "facts", "trials", "learned_sha256"),
    names.BOOK: ("entries", "surprises"),
    names.MODEL: ("comments and docstrings", "the choice of rivals"),
    names.CLAIMS: (
        *(f"findings.{key}" for key in ("reason", "marks", "premises", "experiment", "asked")),
        "findings.shortest_by_search",
        "findings.question.level (of an altered screen)",
        "findings.question.within (where there is no win at all)",
        "findings.arguments.certificate (only a hint for the prover)",
        "open_minima",
    ),
    names.CHECK: ("result.cpu_seconds", "result.peak_megabytes", "later"),
    RECORDINGS: (
        "timestamp",
        "data.guid",
        "data.action_input.reasoning",
        "data.available_actions",
        "data.frame (those within an animation)",
    ),
}


def publishers_word(
    files: Collection[str], program: Program, *, with_game: bool, compared: bool
) -> Iterator[str]:
    """Each is a file's name and a field. summary.json repeats some of them."""
    for name, fields in _ALWAYS.items():
        yield from (f"{name}: {field}" for field in fields)
    if program.enter:
        yield f"{names.CLAIMS}: start.state (what `enter` carries over from a level that is not certified)"
    if not with_game:
        yield from (f"{names.ABOUT}: game", f"{names.ABOUT}: baselines")
        yield f"{RECORDINGS}: data (that a real game gave these answers)"
    if not compared:
        yield f"{names.LEAN}: the whole file (an older playproof wrote it)"
        yield from (f"{names.CHECK}: result.output", f"{names.CHECK}: result.axioms")
    yield from (f"{name}: the whole file" for name in sorted(files) if not names.is_run_file(name))
