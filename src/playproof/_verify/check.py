"""Checks an archive. Each of its fields is recomputed, put before the kernel, or named as unchecked."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from playproof._errors import BadInput, FalseClaim
from playproof._language.program import parse_model
from playproof._lean import LEAN_VERSION
from playproof._lean.prelude import prelude
from playproof._record.steps import Play, Record
from playproof._store import run as names
from playproof._store.run import LeanCheck, Proof, Run, assemble_run, fingerprint, sha256, to_json
from playproof._store.summary import Summary, summarise
from playproof._verify.claiming import GENERATOR, coverage, generator_line, header, state_claims
from playproof._verify.evidence import Evidence
from playproof._verify.kernel import judge
from playproof._verify.recording import read_play
from playproof._verify.unchecked import publishers_word


@dataclass(frozen=True, kw_only=True)
class VerifyResult:
    """`lean_compared` is false for an archive from an older generator, whose claims were proved afresh."""

    summary: Summary
    theorems: tuple[str, ...]
    axioms: tuple[str, ...]
    lean_compared: bool
    replayed_on_game: bool
    cpu_seconds: float
    peak_megabytes: int
    publishers_word: tuple[str, ...]


def check_archive(
    files: Mapping[str, bytes],
    place: str,
    prove: Callable[[Run], Evidence],
    find_lean: Callable[[], Path],
    game: Callable[[Run], None] | None,
    progress: Callable[[str], None],
) -> VerifyResult:
    """A wrong or dishonest `prove` can make this fail, but cannot make it pass.

    `game` holds the run to a real game: see `of_game.py`.
    """
    run = assemble_run(files, place, lambda data, name, game: (read_play(data, name, game),))
    proof, source = run.stored_proof, run.model
    if proof is None or source is None or not proof.claims.visits:
        raise FalseClaim(f"{place} certifies no level, so there is nothing to verify")
    if proof.check.generator > GENERATOR:
        raise BadInput(f"{place} was made by a later playproof; upgrade this one")
    compared = proof.check.generator == GENERATOR
    if proof.check.generator == 1:
        run = replace(run, record=_as_generator_1_saw_it(run.record))

    progress("Writing the statements and their proofs")
    try:
        program, evidence = parse_model(source), prove(run)
        stated = state_claims(program, run.record, proof.claims, evidence.witnesses)
    except BadInput as error:
        raise FalseClaim(f"the archive's claims cannot be stated: {error}") from None
    theorems, statements = stated.statements.theorems, stated.statements.text()
    summary = summarise(run, proof, coverage(stated.certified))

    _compare_header(run, source, proof)
    if compared:
        stating = header(source, run.record, theorems) + prelude() + statements
        _compare_lean(proof.lean, stating + evidence.lemmas + evidence.proofs)
    _compare_files(files, run, proof, summary)
    if game:
        progress("Replaying the actions on the game")
        game(run)

    progress(f"Lean's kernel is checking {len(theorems)} theorems")
    result = judge(
        find_lean(), statements, evidence.lemmas, evidence.proofs, [each.name for each in theorems]
    )
    if compared:
        _compare_check(proof.check.result, result)
    return VerifyResult(
        summary=summary,
        theorems=tuple(f"{theorem.name} : {theorem.statement}" for theorem in theorems),
        axioms=result.axioms,
        lean_compared=compared,
        replayed_on_game=game is not None,
        cpu_seconds=result.cpu_seconds,
        peak_megabytes=result.peak_megabytes,
        publishers_word=tuple(publishers_word(files, program, with_game=bool(game), compared=compared)),
    )


def _as_generator_1_saw_it(record: Record) -> Record:
    plays = (Play(p.opening, tuple(replace(s, of_generator_1=True) for s in p.steps)) for p in record.plays)
    return Record(record.game, tuple(plays))


def _compare_header(run: Run, source: str, proof: Proof) -> None:
    """Every generator writes these lines alike."""
    for line in fingerprint(source, run.record).splitlines():
        if line not in proof.lean:
            what = line.removeprefix("SHA-256 of ").partition(":")[0]
            raise FalseClaim(f"{names.LEAN} was not generated from this archive: {what} changed since")
    if generator_line(proof.check.generator) not in proof.lean:
        raise FalseClaim(f"{names.CHECK} names another generator than {names.LEAN} does")


def _compare_lean(shipped: str, generated: str) -> None:
    for number, (one, other) in enumerate(zip_longest(shipped.split("\n"), generated.split("\n")), 1):
        if one != other:
            raise FalseClaim(
                f"{names.LEAN} is not what the archive's data generates: line {number} is {one!r:.160}, "
                f"and should be {other!r:.160}"
            )


def _compare_files(files: Mapping[str, bytes], run: Run, proof: Proof, summary: Summary) -> None:
    if proof.check.sha256 != sha256(proof.lean.encode()):
        raise FalseClaim(f"{names.CHECK} gives the sha256 of another {names.LEAN}")
    if proof.check.lean_version != LEAN_VERSION:
        claimed = proof.check.lean_version
        raise FalseClaim(f"{names.CHECK} gives lean_version as {claimed!r:.40}, but it is {LEAN_VERSION}")
    if files.get(names.TOOLCHAIN) != names.TOOLCHAIN_TEXT:
        raise FalseClaim(f"{names.TOOLCHAIN} does not name Lean {LEAN_VERSION}")
    parsed = {
        names.ABOUT: run.about,
        names.CLAIMS: proof.claims,
        names.CHECK: proof.check,
        names.BOOK: run.book,
    }
    for name, value in parsed.items():
        _compare_json(name, "", json.loads(files.get(name, b"{}")), json.loads(to_json(value)))
    try:
        shipped = dict(json.loads(files[names.SUMMARY]))
    except (KeyError, ValueError, TypeError, RecursionError):
        raise FalseClaim(f"{names.SUMMARY} is missing or is not a JSON object") from None
    computed = json.loads(to_json(summary))
    required = computed.keys() - ({"grades"} if proof.check.generator == 1 else set())
    _compare_json(names.SUMMARY, "", dict.fromkeys(required, "nothing") | shipped, computed)


def _compare_json(name: str, path: str, shipped: object, computed: object) -> None:
    """A key may be left out, and then has its default. None may be added."""
    match shipped, computed:
        case dict(keyed), dict(known):
            for key, value in keyed.items():
                if key not in known:
                    raise FalseClaim(f"{name} has the key {path + key!r:.100}, which nothing checks")
                _compare_json(name, f"{path}{key}.", value, known[key])
        case list(items), list(known_items) if len(items) == len(known_items):
            for pair in zip(items, known_items):
                _compare_json(name, path, *pair)
        case _ if shipped != computed or isinstance(shipped, bool) != isinstance(computed, bool):
            raise FalseClaim(
                f"{name} gives {path[:-1]} as {shipped!r:.100}, but the run gives {computed!r:.100}"
            )


def _compare_check(claimed: LeanCheck, result: LeanCheck) -> None:
    if claimed.axioms != result.axioms:
        raise FalseClaim(
            f"the archive lists the axioms {list(claimed.axioms)}, but Lean used {list(result.axioms)}"
        )
    if claimed.output != result.output:
        raise FalseClaim(f"{names.CHECK} misquotes Lean's output, which is:\n{result.output}")
