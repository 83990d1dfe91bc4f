"""`simplify`: a shorter model that says as much about the record."""

from dataclasses import dataclass, replace
from pathlib import Path

from playproof._certify.certifying import finish, replace_model
from playproof._errors import BadInput, FalseClaim
from playproof._inputs import ModelFile, Place, model_source, warn
from playproof._language.worker import in_worker, one_worker
from playproof._plan import Limits
from playproof._progress import Progress, silent
from playproof._record.book import Book
from playproof._record.steps import Record
from playproof._simplify.rewrites import Behaviour, booked
from playproof._simplify.trimming import size_of
from playproof._store import run as names
from playproof._store.folder import RunFolder
from playproof._store.run import Run

_LIMITS = Limits(successors=500_000, seconds=30)


@dataclass(frozen=True, kw_only=True)
class SimplifyResult:
    """Sizes count nodes of syntax. `idle_rules` add nothing: they are dropped, or in a rewrite only named.

    `untested_rules` do nothing on the record either, but are kept since they may act on a recorded level.
    """

    changed: bool
    size_before: int
    size_after: int
    idle_rules: tuple[str, ...]
    corrupted_steps: int
    rejected_before: int
    rejected_after: int
    untested_rules: tuple[str, ...] = ()

    def __str__(self) -> str:
        idle = f"Rules that add nothing: {', '.join(self.idle_rules) or 'none'}."
        if self.untested_rules:
            idle += f" Untested rules that are kept, since they may act: {', '.join(self.untested_rules)}."
        return (
            f"{'Accepted' if self.changed else 'Unchanged'}: size {self.size_before:,} before and "
            f"{self.size_after:,} after, with every verdict kept. "
            f"Of {self.corrupted_steps:,} corrupted steps, "
            f"{self.rejected_before:,} were rejected before and {self.rejected_after:,} after. {idle}"
        )


@one_worker()
def simplify(
    run: Place,
    rewrite: Place | ModelFile | None = None,
    *,
    seed: int = 0,
    proof: bool = True,
    progress: Progress = silent,
) -> SimplifyResult:
    """Put a rewrite in the place of a run's model, or with none drop the rules that add nothing.

    Raises `FalseClaim` if the rewrite says less. A run that was published or certified is so again.
    """
    source = None if rewrite is None else model_source(rewrite)
    with RunFolder(Path(run)) as folder:
        before = folder.read(warn)
        progress("Judging the models on the record and on corrupted steps")
        simpler, book, result = simplified(before, source, seed)
        if result.changed:
            after = replace_model(folder, replace(before, book=book), simpler, before.author)
            folder.save_book(book)
            if (folder.path / names.SUMMARY).exists():
                finish(folder, after, proof=proof and before.proof is not None, progress=progress)
        return result


def simplified(run: Run, rewrite: str | None, seed: int) -> tuple[str, Book, SimplifyResult]:
    if run.model is None:
        raise BadInput("the run has no model to simplify")
    source, result = in_worker(_judged, run.model, rewrite, run.record, seed)
    return source, booked(run.book, run.model, source, run.record), result


def _judged(source: str, rewrite: str | None, record: Record, seed: int) -> tuple[str, SimplifyResult]:
    old = Behaviour(source, record, seed)
    if rewrite is None:
        new, idle, untested = old.pruned(_LIMITS)
    else:
        new = Behaviour(rewrite, record, seed)
        if objection := old.objection(new) or old.objection_beyond_record(new, _LIMITS):
            raise FalseClaim(f"the rewrite is refused and the model stays, since {objection}")
        _, idle, untested = new.pruned(_LIMITS)
    before, after = (len({each.corruption for each in model.rejected}) for model in (old, new))
    return new.source, SimplifyResult(
        changed=new.source != source,
        size_before=size_of(source),
        size_after=size_of(new.source),
        idle_rules=idle,
        corrupted_steps=len(old.corrupted),
        rejected_before=before,
        rejected_after=after,
        untested_rules=untested,
    )
