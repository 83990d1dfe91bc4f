"""The loop of a language model at the workbench: ask it, run its calls, and give it the results."""

import time
import warnings
from dataclasses import dataclass

from pydantic import ValidationError
from pydantic_ai import Tool
from pydantic_ai.messages import (
    BinaryContent,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    SystemPromptPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)

from playproof._errors import PlayproofError
from playproof._progress import Progress
from playproof._store.facts import Stop, StopCause
from playproof._workbench.instructions import system_prompt
from playproof._workbench.provider import ConversationRejected, OutOfTime, Provider, was_cut_off
from playproof._workbench.tools import TOOLS, Tools
from playproof._workbench.transcript import Transcript

_MOST_USELESS_REPLIES = 4
_CUT_OFFS_BEFORE_COMPACTING = 2
_CONTEXT_TOKENS = 120_000
_SHARE_OF_WINDOW = 0.7
_LONGEST_RECAP = 12_000
_CALL_A_TOOL = "Call a tool. To stop, call `finish`."
_CUT_OFF = (
    "Your reply was cut off before its end. Go on with less reasoning and shorter calls. "
    "To `write` a long model, save a small one and add to it with `replacing`."
)
_NOT_RUN = "This call may be incomplete, so it was not run."


@dataclass(frozen=True)
class Caps:
    """`seconds` are for this sitting, and the rest for the whole run."""

    actions: int
    seconds: float
    tokens: int
    cost: float | None


class Conversation:
    def __init__(
        self, bench: Tools, provider: Provider, caps: Caps, *, proof: bool, progress: Progress
    ) -> None:
        self.transcript = Transcript(bench.live.folder.path)
        self._bench, self._provider, self._caps, self._progress = bench, provider, caps, progress
        self._deadline = time.monotonic() + caps.seconds
        with warnings.catch_warnings():  # A reply goes back as text, and needs no schema.
            warnings.filterwarnings("ignore", "Could not generate return schema")
            self._tools = {
                method.__name__: Tool[None](getattr(bench, method.__name__), takes_ctx=False)
                for method in TOOLS
                if proof or method is not Tools.prove
            }
        window = provider.model.context_window
        self._longest = min(_CONTEXT_TOKENS, window * _SHARE_OF_WINDOW) if window else _CONTEXT_TOKENS
        self._images, self._finished = True, False
        bench.max_actions = caps.actions

    def run(self) -> Stop:
        self._open()
        useless = 0
        while not (cap := self._cap_reached()):
            try:
                response = self._ask()
            except OutOfTime:
                return Stop(StopCause.TIME)
            if response.finish_reason == "content_filter":
                return Stop(StopCause.REFUSED)
            useless = 0 if self._respond(response) else useless + 1
            if self._finished:
                return Stop(StopCause.FINISHED)
            if useless >= _MOST_USELESS_REPLIES:
                advice = "; the last was cut off, so raise --max-reply-tokens" * was_cut_off(response)
                return Stop(
                    StopCause.GAVE_UP,
                    f"the language model made no usable tool call in {useless} replies{advice}",
                )
            if was_cut_off(response) and useless == _CUT_OFFS_BEFORE_COMPACTING:
                self._compact(_CUT_OFF)  # A full window cuts replies off too.
        return cap

    def _respond(self, response: ModelResponse) -> bool:
        """Whether any call was usable. One that was cut off may still parse, and mean something else."""
        cut_off = was_cut_off(response)
        results = [
            _retry(call, _NOT_RUN) if cut_off and call is response.parts[-1] else self._answer(call)
            for call in response.tool_calls
        ]
        if cut_off:
            self._progress("A reply was cut off, so the next is asked to be shorter")
        reminders = [_CUT_OFF] if cut_off else [] if results else [_CALL_A_TOOL]
        self.transcript.add(ModelRequest([*results, *map(UserPromptPart, reminders)]))
        return any(result.outcome == "success" for result in results)

    def _open(self) -> None:
        """A call that a kill left unanswered is never run again, since it may have sent its actions."""
        if not self.transcript.context:
            return self._compact()
        last = self.transcript.context[-1]
        calls = last.tool_calls if isinstance(last, ModelResponse) else []
        lost = "The run was interrupted, so this may or may not have been done."
        parts: list[ModelRequestPart] = [
            ToolReturnPart(call.tool_name, lost, call.tool_call_id) for call in calls
        ]
        resumed = UserPromptPart(f"The run goes on after a break.\n{self._situation()}")
        return self.transcript.add(ModelRequest([*parts, resumed]))

    def _cap_reached(self) -> Stop | None:
        caps, spent, play = self._caps, self.transcript, self._bench.live.play
        if len(play.steps) >= caps.actions and play.latest.state != "WIN":
            return Stop(StopCause.ACTIONS)
        # The next request sends the whole context again.
        if spent.tokens + spent.context_tokens >= caps.tokens:
            return Stop(StopCause.TOKENS)
        if caps.cost is not None and (spent.cost or 0) >= caps.cost:
            return Stop(StopCause.COST)
        return Stop(StopCause.TIME) if time.monotonic() >= self._deadline else None

    def _ask(self) -> ModelResponse:
        spent, play = self.transcript, self._bench.live.play
        if spent.context_tokens > self._longest:
            self._compact()
        self._progress(
            f"Level {play.visits[-1].level} of {play.latest.win_levels}: {len(play.steps):,} actions, "
            f"{spent.tokens:,} tokens; asking {self._provider.name}"
        )
        tools = [tool.tool_def for tool in self._tools.values()]
        try:
            response = self._provider.ask(spent.context, tools, self._deadline)
        except ConversationRejected:
            if len(spent.context) == 1:
                raise
            # It is too long, or holds an image or a broken call that this provider cannot take.
            self._images &= not any(
                isinstance(part, ToolReturnPart) and part.files for part in spent.context[-1].parts
            )
            self._compact()
            response = self._provider.ask(spent.context, tools, self._deadline)
        spent.add(response)
        return response

    def _answer(self, call: ToolCallPart) -> ToolReturnPart:
        name = call.tool_name
        if name not in self._tools:
            return _retry(call, f"There is no such tool. The tools are {', '.join(self._tools)}.")
        try:
            given = call.args_as_dict(raise_if_invalid=True)
            arguments = self._tools[name].function_schema.validator.validate_python(given)
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:3])
            return _retry(call, f"The arguments do not fit the tool: {'; '.join(problems)}")
        except (ValueError, AssertionError) as error:
            return _retry(call, f"The arguments are not a JSON object: {error}")
        if name == Tools.finish.__name__:  # The driver does that, however the conversation ends.
            self._finished = True
            return ToolReturnPart(name, "Finished.", call.tool_call_id)
        try:
            reply = getattr(self._bench, name)(**arguments)
        except PlayproofError as error:
            return ToolReturnPart(name, f"Refused: {error}", call.tool_call_id)
        if reply.png and self._images:
            image = BinaryContent(reply.png, media_type="image/png")
            return ToolReturnPart(name, [reply.text, image], call.tool_call_id)
        return ToolReturnPart(
            name, reply.text + "\nThis model takes no images." * bool(reply.png), call.tool_call_id
        )

    def _compact(self, *reminders: str) -> None:
        """Begin a context from the run, which holds all that was learned, and from the last exchange."""
        texts = [self._situation()]
        if self._bench.live.play.steps or self._bench.live.run.model:
            texts.append(self._bench.look(("source", "book", "history")).text)
        if recap := "\n".join(self._last_exchange()):
            texts.append(f"The conversation was cut to save room. It ended:\n{recap[-_LONGEST_RECAP:]}")
        parts: list[ModelRequestPart] = [
            SystemPromptPart(system_prompt()),
            UserPromptPart("\n\n".join([*texts, *reminders])),
        ]
        self.transcript.add(ModelRequest(parts))

    def _last_exchange(self) -> list[str]:
        said = []
        for message in self.transcript.context[-2:]:
            if isinstance(message, ModelResponse) and message.text:
                said.append(f"You: {message.text}")
            said += [
                f"{part.tool_name}: {part.model_response_str()}"
                for part in message.parts
                if isinstance(part, ToolReturnPart)
            ]
        return said

    def _situation(self) -> str:
        left = max(0, self._caps.actions - len(self._bench.live.play.steps))
        return f"{self._bench.status().text}\nYou may send {left:,} more actions.\n{self._bench.look().text}"


def _retry(call: ToolCallPart, problem: str) -> ToolReturnPart:
    return ToolReturnPart(call.tool_name, problem, call.tool_call_id, outcome="retried")
