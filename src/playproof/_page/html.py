"""Fills the templates. Everything is inlined, so a page is one file that asks the network for nothing."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import get_args

from jinja2 import Environment, PackageLoader, StrictUndefined

from playproof._games.practice import PRACTICE_GAMES
from playproof._page import wording
from playproof._page.behaviour import offered_actions
from playproof._page.declarations import Role
from playproof._page.images import png_url
from playproof._page.index_rows import IndexRow
from playproof._page.levels import against, level_rows
from playproof._page.page_data import page_data
from playproof._page.preparing import PreparedRun
from playproof._page.statements import statements_of
from playproof._record.book import Entry
from playproof._store.run import LEARNER, sha256
from playproof._verify.claiming import GENERATOR

SIGNATURE = '<meta name="generator" content="playproof">'

_ENGINE = ("runtime.js", "model.js", "search.js")
_INTERFACE = (
    "pictures.js",
    "elements.js",
    "replay_view.js",
    "replay.js",
    "hints.js",
    "controls.js",
    "play.js",
    "page.js",
)


def run_page(prepared: PreparedRun, *, in_site: bool = False, note: str = "", credit: str = "") -> bytes:
    run, analysis, file = prepared.run, prepared.analysis, prepared.file
    proof = run.proof if file else None
    history: dict[str, list[Entry]] = defaultdict(list)
    for entry in run.book.entries:
        history[entry.concept].append(entry)
    parts = analysis.parts if analysis else ()
    levels = level_rows(run, prepared.summary, analysis.first_wrong if analysis else {})
    return _rendered(
        "run.html",
        {
            "engine": engine_script(analysis.playable.script if analysis else ""),
            "interface": _joined(_INTERFACE),
        },
        prepared=prepared,
        run=run,
        summary=prepared.summary,
        analysis=analysis,
        parts={part.name: part for part in parts},
        by_role={role: [p for p in parts if p.role == role] for role in get_args(Role.__value__)},
        proof=proof,
        regenerates=not (proof and file) or proof.check.generator != GENERATOR or proof.lean == file.text,
        levels=levels,
        offered=offered_actions(run.record),
        grades={level.number: level.grade for level in levels},
        against_humans=against(levels, "human"),
        history=dict(history),
        proved=statements_of(file, proof.claims, run.record) if file and proof else None,
        is_practice=run.about.game in PRACTICE_GAMES,
        learned=prepared.summary.author == LEARNER,
        archive_sha256=sha256(prepared.archive),
        data=page_data(run, analysis, levels),
        icon=png_url(run.record.plays[0].opening.screen),
        in_site=in_site,
        note=note,
        credits=[credit] if credit else [],
    )


def index_page(rows: Sequence[IndexRow]) -> bytes:
    """A note that all rows share is shown once, beside the mean score."""
    return _rendered(
        "index.html",
        {"sorting": _asset("sorting.js")},
        rows=rows,
        icon=rows[0].image,
        shared_note=rows[0].note if len({row.note for row in rows}) == 1 else "",
        credits=list(dict.fromkeys(row.credit for row in rows if row.credit)),
    )


def engine_script(model: str) -> str:
    """All that runs a model. It touches no document, so the worker that searches for hints runs it too."""
    return f"{_joined(_ENGINE)}\n{model}"


def _rendered(template: str, scripts: dict[str, str], **values: object) -> bytes:
    """The page's policy lets only these scripts run."""
    hashes = [base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in scripts.values()]
    values |= {
        "scripts": scripts,
        "script_hashes": hashes,
        "signature": SIGNATURE,
        "style": _asset("page.css"),
    }
    return _environment().get_template(template).render(values).encode(errors="replace")


def _joined(assets: Sequence[str]) -> str:
    return "\n".join(map(_asset, assets))


def _asset(name: str) -> str:
    return files("playproof._page").joinpath("assets", name).read_text(encoding="utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("playproof._page"),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {
        "anchor": wording.anchor,
        "counted": wording.count,
        "first_sentence": wording.first_sentence,
        "game_title": wording.game_title,
        "highlighted": wording.highlighted,
        "level_list": wording.level_list,
        "png": png_url,
        "sentence": wording.sentence,
        "share": wording.share,
        "size": wording.size,
        "stated": wording.stated,
    }
    return environment
