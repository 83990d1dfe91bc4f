"""`play --llm`: a language model plays through the workbench, and the run is published however it ends."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from playproof._errors import BadInput, PlayproofError
from playproof._games.game import GameSource
from playproof._inputs import Place
from playproof._installation import needing
from playproof._language.worker import one_worker
from playproof._progress import Progress, silent
from playproof._record.limits import MAX_STEPS
from playproof._store import run as names
from playproof._store.facts import Facts, Stop, StopCause
from playproof._store.summary import Summary
from playproof._workbench.live_run import LiveRun
from playproof._workbench.starting import StartOptions, start

if TYPE_CHECKING:
    from pydantic_ai.models import Model

    from playproof._workbench.transcript import Transcript


@one_worker()
def play_with_llm(
    game: Place | GameSource,
    out: Place,
    llm: "str | Model",
    *,
    games: Place | None = None,
    max_actions: int = 2000,
    max_seconds: float = 3600,
    max_tokens: int = 5_000_000,
    max_cost: float | None = None,
    reasoning_effort: str | None = None,
    max_reply_tokens: int | None = None,
    seed: int = 0,
    gate: bool = True,
    resume: bool = False,
    proof: bool = True,
    progress: Progress = silent,
) -> Summary:
    """`llm` is PROVIDER:MODEL as pydantic-ai names it. `max_cost` is in US dollars."""
    with needing("llm"):
        from playproof._workbench.conversation import Caps, Conversation
        from playproof._workbench.provider import Provider
    if not (0 <= max_actions <= MAX_STEPS and max_seconds > 0 and max_tokens >= 0 and (max_cost or 0) >= 0):
        raise BadInput(
            f"a play needs limits that are not negative: up to {MAX_STEPS:,} actions, and some time"
        )
    provider = Provider(llm, progress, reasoning_effort, max_reply_tokens)
    if max_cost is not None and not provider.is_priced:
        raise BadInput(
            f"no price is known for {provider.name}, so its cost cannot be capped; use --max-tokens"
        )
    begun = resume and (Path(out) / names.RECORDING).exists()
    options = StartOptions(
        games=games, resume=begun, gate=gate, author=f"the language model {provider.name}", seed=seed
    )
    with start(game, out, options, progress) as bench:
        caps = Caps(max_actions, max_seconds, max_tokens, max_cost)
        conversation = Conversation(bench, provider, caps, proof=proof, progress=progress)
        try:
            _state(bench.live, conversation.run(), provider.name, conversation.transcript)
        except (PlayproofError, KeyboardInterrupt) as error:
            stop = Stop(StopCause.ERROR, str(error))
            with suppress(PlayproofError):  # The disk may be the cause.
                _state(bench.live, stop, provider.name, conversation.transcript)
                bench.publish(proof=False)
            raise BadInput(f"{stop}\nThe run is saved in {out}, and --resume goes on with it") from None
        return bench.publish(proof=proof)


def _state(live: LiveRun, stop: Stop, llm: str, spent: "Transcript") -> None:
    cost = None if spent.cost is None else round(spent.cost, 4)
    live.state_facts(stop.facts | Facts(llm=llm, requests=spent.requests, tokens=spent.tokens, cost=cost))
