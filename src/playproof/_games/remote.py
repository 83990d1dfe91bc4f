"""Games that the official service runs, and the scorecard that it counts them on."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from playproof._errors import BadInput
from playproof._games.frames import ended_observation, field_of, observation_of
from playproof._games.game import Game, refuse_if_barred
from playproof._games.metadata import counts_of
from playproof._games.score import usable_baselines
from playproof._games.service import Declined, Service, Unanswered, game_was_not_found
from playproof._record.rows import ENDED, state_word
from playproof._record.steps import CLICK_ID, RESET, Action, Observation, Play, Step

SETTLE_SECONDS = 10.0
"""How long a request that got no answer is given to arrive, before the scorecard is believed."""
FINDING_PAUSES = (0.5, 2.0, 8.0, 20.0)

_SENDINGS = 3
_PASSING = (400, 404, 409, 425)
_NAME = re.compile(r"\w[\w.-]{0,199}", re.ASCII)


@dataclass(frozen=True)
class Listed:
    """A game as the service describes it. The id has the version that is really served."""

    id: str
    baselines: tuple[int, ...] | None


def served_games(service: Service) -> tuple[Listed, ...]:
    listed = service.get("games")
    if not isinstance(listed, list):
        raise BadInput(f"{service.url} did not answer with a list of games")
    return tuple(sorted(map(_listed, listed), key=lambda game: game.id))


def served_game(service: Service, name: str) -> Listed:
    """That version if it is served, and otherwise the one that is."""
    for candidate in dict.fromkeys((name, name.split("-")[0])) if _NAME.fullmatch(name) else ():
        try:
            return _listed(service.get(f"games/{candidate}"))
        except Declined as error:
            if error.status != 404:
                raise
    raise BadInput(f"{service.url} has no game {name!r:.80}; `playproof games --online` lists them")


class Card:
    """An open scorecard. In competition mode, it can be read only by closing it."""

    def __init__(self, service: Service, *, competition: bool) -> None:
        # The service takes any value of competition_mode, even false, as a yes.
        body: dict[str, object] = {
            "tags": ["playproof"],
            **({"competition_mode": True} if competition else {}),
        }
        self.service = service
        self.id = _name(service.post("scorecard/open", body), "card_id")
        self.closed = False
        self.final: dict[str, Any] | None = None

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            final = self.service.post("scorecard/close", {"card_id": self.id}, repeatable=True)
            self.final = final if isinstance(final, dict) else None

    def entry(self, guid: str) -> dict[str, Any] | None:
        """What the service has counted for one play, or None if it won't say."""
        with suppress(BadInput, KeyError, TypeError):
            card: Any = self.final if self.closed else self.service.get(f"scorecard/{self.id}")
            runs = [
                run for game in card["environments"] for run in game["runs"] if field_of(run, "guid") == guid
            ]
            if runs:  # A restart opens a second run under the same guid.
                return {"actions": sum(run["actions"] for run in runs), "score": float(runs[0]["score"])}
        return None


class RemoteSource:
    """A game on a scorecard. It is played once, as the service would count each fresh play."""

    def __init__(self, card: Card, listed: Listed) -> None:
        self.card, self.id, self.baselines = card, listed.id, listed.baselines
        self.game: RemoteGame | None = None

    def start(self, seed: int) -> Game:
        if self.game is not None:
            raise BadInput(f"{self.id} is played on the service, which would count a second play")
        self.game = RemoteGame(self.card, self.id)
        return self.game


class RemoteGame(Game):
    """`answered` counts the actions whose answers were passed on."""

    def __init__(self, card: Card, game_id: str) -> None:
        self._card, self._name = card, f"the service's {game_id}"
        self._address: dict[str, object] = {"card_id": card.id, "game_id": game_id}
        answer = self._posted("cmd/RESET", self._address)
        self.guid = self._address["guid"] = _name(answer, "guid")
        self.opening = self._observation(answer, RESET)
        self.answered = 0
        self._tail: Play | None = Play(self.opening)

    def act(self, action: Action) -> Observation:
        if self._tail is None:
            raise BadInput(f"{self._name} is in an unknown state, so it cannot take {action}")
        refuse_if_barred(action, self._tail, self._name)
        before, self._tail = self._tail.latest, None
        answer = self._sent(action)
        if state_word(field_of(answer, "state")) == ENDED:
            after = ended_observation(answer, self._name, before)
        else:
            after = self._observation(answer, action)
        if after.levels_completed < before.levels_completed:
            raise BadInput(f"{self._name} took back a completed level after {action}")
        if action == RESET and field_of(field_of(answer, "action_input"), "id") not in (None, 0, "RESET"):
            after = replace(after, frames=(after.screen,))  # Competition mode repeats its last answer.
        self._tail = Play(self.opening, (Step(1, before, action, after),))
        self.answered += 1
        return after

    def close(self) -> None:
        """A game ends with its scorecard."""

    def _sent(self, action: Action) -> object:
        """An unanswered action is sent again only once the scorecard shows that it was not carried out."""
        path = "cmd/RESET" if action == RESET else f"cmd/ACTION{action.id}"
        body = self._address | ({"x": int(action.x), "y": int(action.y)} if action.id == CLICK_ID else {})
        for _ in range(_SENDINGS):
            try:
                return self._posted(path, body)
            except Unanswered as error:
                problem: BadInput = error
            except Declined as error:
                # A game that crashed in mid-step is "not started": it may have changed, uncounted.
                if error.status not in _PASSING or "started" in str(error) or game_was_not_found(str(error)):
                    raise
                problem = error
            time.sleep(SETTLE_SECONDS)
            if (entry := self._card.entry(self.guid)) is None:
                raise BadInput(
                    f"{problem}. The scorecard can't be read to find out, so {action} was not repeated"
                )
            if entry["actions"] != self.answered:
                raise BadInput(
                    f"{problem}. The scorecard counted {action}, but the screen that it led to is lost"
                )
        raise BadInput(f"{problem}, {_SENDINGS} times over")

    def _posted(self, path: str, body: dict[str, object]) -> object:
        """Sent again while the server cannot find the game. It took no action, so no scorecard is read."""
        for pause in FINDING_PAUSES:
            try:
                return self._card.service.post(path, body)
            except Declined as error:
                if not game_was_not_found(str(error)):
                    raise
            time.sleep(pause)
        return self._card.service.post(path, body)

    def _observation(self, answer: object, action: Action) -> Observation:
        if (seen := observation_of(answer, f"the answer of {self._name} to {action}")) is None:
            raise BadInput(f"{self._name} gave no frame for {action}")
        return seen


def _listed(entry: object) -> Listed:
    return Listed(_name(entry, "game_id"), usable_baselines(counts_of(field_of(entry, "baseline_actions"))))


def _name(answer: object, key: str) -> str:
    """It goes into addresses and paths, so it must be plain."""
    value = field_of(answer, key)
    if not isinstance(value, str) or not _NAME.fullmatch(value):
        raise BadInput(f"the service's answer has no usable {key}: {value!r:.80}")
    return value
