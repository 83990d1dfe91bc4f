"""Fills the templates. Everything is inlined, so a page is one file that asks the network for nothing."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from playproof._games.practice import PRACTICE_GAMES
from playproof._page import wording
from playproof._page.analysis import ModelAnalysis
from playproof._page.images import png_url
from playproof._page.levels import level_rows
from playproof._page.page_data import page_data
from playproof._page.positions import positions_of
from playproof._page.statements import statements_of
from playproof._prove.game_file import GameFile
from playproof._record.book import Entry
from playproof._record.screens import Screen
from playproof._store.run import LEARNER, Run, sha256
from playproof._store.summary import Summary
from playproof._verify.claiming import GENERATOR

SIGNATURE = '<meta name="generator" content="playproof">'

_SCRIPTS = ("pictures.js", "replay_view.js", "replay.js")


@dataclass(frozen=True)
class PreparedRun:
    """A run, ready to show. `failure` says why a run with a model has no `analysis`."""

    run: Run
    summary: Summary
    archive: bytes
    archived_files: int
    analysis: ModelAnalysis | None
    file: GameFile | None
    failure: str


@dataclass(frozen=True)
class IndexRow:
    """One game in the gallery. `cost` is Lean's CPU seconds and megabytes."""

    folder: str
    summary: Summary
    screen: Screen
    kinds: int | None
    rules: int | None
    cost: tuple[float, int] | None
    archive_bytes: int
    has_gif: bool


def listing_of(prepared: PreparedRun, folder: str, has_gif: bool) -> IndexRow:
    roles = [part.role for part in prepared.analysis.parts] if prepared.analysis else None
    check = prepared.run.proof.check.result if prepared.run.proof else None
    return IndexRow(
        folder=folder,
        summary=prepared.summary,
        screen=prepared.run.record.plays[0].opening.screen,
        kinds=None if roles is None else roles.count("kind"),
        rules=None if roles is None else roles.count("rule"),
        cost=(check.cpu_seconds, check.peak_megabytes) if check else None,
        archive_bytes=len(prepared.archive),
        has_gif=has_gif,
    )


def run_page(prepared: PreparedRun, *, in_gallery: bool = False) -> bytes:
    run, analysis, file = prepared.run, prepared.analysis, prepared.file
    proof = run.proof if file else None
    history: dict[str, list[Entry]] = defaultdict(list)
    for entry in run.book.entries:
        history[entry.concept].append(entry)
    script = "\n".join(map(_asset, _SCRIPTS))
    return _rendered(
        "run.html",
        prepared=prepared,
        run=run,
        summary=prepared.summary,
        analysis=analysis,
        parts={part.name: part for part in analysis.parts} if analysis else {},
        proof=proof,
        regenerates=not (proof and file) or proof.check.generator != GENERATOR or proof.lean == file.text,
        levels=list(level_rows(run, prepared.summary, analysis.first_wrong if analysis else {})),
        history=dict(history),
        proved=statements_of(file, proof.claims, run.record) if file and proof else None,
        is_practice=run.about.game in PRACTICE_GAMES,
        learned=run.about.author == LEARNER,
        archive_sha256=sha256(prepared.archive),
        data=page_data(list(positions_of(run.record)), run.book, analysis),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        icon=run.record.plays[0].opening.screen,
        in_gallery=in_gallery,
    )


def gallery_page(listings: Sequence[IndexRow]) -> bytes:
    return _rendered("gallery.html", listings=listings, icon=listings[0].screen, script_hash="")


def _rendered(template: str, **values: object) -> bytes:
    page = _environment().get_template(template).render(values, signature=SIGNATURE, style=_asset("page.css"))
    return page.encode(errors="replace")


def _asset(name: str) -> str:
    return files("playproof._page").joinpath("assets", name).read_text(encoding="utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("playproof._page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {
        "anchor": wording.anchor,
        "counted": wording.count,
        "highlighted": wording.highlighted,
        "png": png_url,
        "sentence": wording.sentence,
        "share": wording.share,
        "size": wording.size,
        "stated": wording.stated,
    }
    return environment
