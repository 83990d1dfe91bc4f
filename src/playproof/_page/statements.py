"""The theorems of Game.lean, sorted as the page shows them."""

import re
from collections import defaultdict
from dataclasses import dataclass

from playproof._lean.prelude import prelude
from playproof._page.starts import scene_numbers
from playproof._prove.game_file import GameFile
from playproof._record.screens import Screen
from playproof._record.steps import Action, Record
from playproof._store.claims import Claims, Derived, Finding
from playproof._verify.of_runs import screen_asked
from playproof._verify.statements import Theorem

_WORDS = "Wins|Winnable|Unsolvable|NoWinWithin|Shortest|Shows|Explains|Accounts|Consistent|Faithful"
_DEFINITION = re.compile(rf"^def (?:{_WORDS}) .*(?:\n .*)*", re.MULTILINE)


@dataclass(frozen=True)
class ShownFinding:
    """The first theorem ties the start to `screen`, and the second is the verdict under the model itself."""

    finding: Finding
    scene: int
    screen: Screen
    win: tuple[Action, ...]
    theorems: tuple[Theorem, ...]


@dataclass(frozen=True)
class ShownTheorems:
    """`vocabulary` is the Lean that defines what they say. Each of `derived` comes with its sentence."""

    vocabulary: str
    of_record: tuple[Theorem, ...]
    winnable: tuple[Theorem, ...]
    derived: tuple[tuple[str, Theorem], ...]
    answers: tuple[ShownFinding, ...]
    last_win: Screen


def statements_of(file: GameFile, claims: Claims, record: Record) -> ShownTheorems:
    owned: dict[tuple[str, int], tuple[Theorem, ...]] = defaultdict(tuple)
    for theorem in file.theorems:
        owned[theorem.owner] += (theorem,)
    scenes = scene_numbers(claims)
    return ShownTheorems(
        vocabulary="\n\n".join(_DEFINITION.findall(prelude())),
        of_record=tuple(t for t in owned["replay", 0] if t.name in ("consistent", "faithful")),
        winnable=tuple(t for t in owned["replay", 0] if t.name.startswith("level")),
        derived=tuple(
            (_with_names_as_code(theorem.doc, derived), theorem)
            for index, derived in enumerate(claims.derived)
            for theorem in owned["derived", index]
        ),
        answers=tuple(
            ShownFinding(
                finding,
                scenes.get(index, 0),
                screen_asked(record, finding.question),
                tuple(Action(*action) for action in finding.win or ()),
                owned["finding", index],
            )
            for index, finding in enumerate(claims.findings)
        ),
        last_win=next(
            visit.steps[-1].settled
            for _, visit in record.visits()
            if visit.cleared and visit.level == claims.levels[-1]
        ),
    )


def _with_names_as_code(text: str, derived: Derived) -> str:
    names = {*derived.fields, *[derived.subject] * (derived.kind == "rule")}
    return re.sub(r"`?(\w+)`?", lambda word: f"`{word[1]}`" if word[1] in names else word[0], text)
