"""What a run's publisher says of how it was made. `About.facts` stores these as one JSON object."""

from dataclasses import dataclass, replace
from enum import StrEnum

from pydantic import BaseModel, ConfigDict, ValidationError

from playproof._store.run import About


class StopCause(StrEnum):
    """Why a play ended. `ERROR` includes an interrupt."""

    WON = "won"
    ACTIONS = "actions"
    TIME = "time"
    TOKENS = "tokens"
    COST = "cost"
    GAVE_UP = "gave_up"
    FINISHED = "finished"
    REFUSED = "refused"
    ERROR = "error"


class Facts(BaseModel):
    """Only the fields that were given are stored, so each part of a run can state its own."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    player: str | None = None
    stopped: str | None = None
    """For people. Programs read `stop_cause`, which older runs lack."""
    stop_cause: StopCause | None = None
    cut_short: bool = False
    blank_wins: tuple[int, ...] = ()

    steps_predicted: int | None = None
    obstacle: str | None = None
    faults: dict[str, str] = {}

    service: str | None = None
    scorecard: str | None = None
    scorecard_actions: int | None = None
    scorecard_agrees: bool | None = None
    scorecard_score: float | None = None

    gate: bool = True
    replayed_actions: int = 0
    draft_actions: int = 0

    llm: str | None = None
    requests: int = 0
    tokens: int = 0
    cost: float | None = None

    challenge_actions: int = 0

    @classmethod
    def of(cls, about: About) -> "Facts":
        """A run may store any JSON under any key. What does not fit a field reads as not stated."""
        try:
            return cls.model_validate(about.facts)
        except ValidationError as error:
            unfit = {problem["loc"][0] for problem in error.errors()}
        return cls.model_validate({key: value for key, value in about.facts.items() if key not in unfit})

    def __or__(self, later: "Facts") -> "Facts":
        return self.model_copy(update=later.model_dump(exclude_unset=True))

    def added_to(self, about: About) -> About:
        """Every other stored key stays, known or not."""
        return replace(about, facts=about.facts | self.model_dump(mode="json", exclude_unset=True))


_OF_THE_ENDING = ("stopped", "stop_cause", "cut_short", "steps_predicted", "obstacle", "faults")


def reopened(about: About) -> About:
    """Without what was said when the play ended, for a play that goes on."""
    return replace(
        about, facts={key: value for key, value in about.facts.items() if key not in _OF_THE_ENDING}
    )


_SENTENCES = {
    StopCause.WON: "the game was won",
    StopCause.ACTIONS: "the limit on actions was reached",
    StopCause.TIME: "the limit on time was reached",
    StopCause.TOKENS: "the limit on tokens was reached",
    StopCause.COST: "the limit on cost was reached",
    StopCause.GAVE_UP: "the player gave up",
    StopCause.FINISHED: "the language model finished",
    StopCause.REFUSED: "the language model refused",
    StopCause.ERROR: "interrupted",
}


@dataclass(frozen=True)
class Stop:
    """The end of a play. `detail` takes the place of the cause's usual sentence."""

    cause: StopCause
    detail: str = ""

    def __str__(self) -> str:
        return self.detail or _SENTENCES[self.cause]

    @property
    def facts(self) -> Facts:
        return Facts(stopped=str(self), stop_cause=self.cause)
