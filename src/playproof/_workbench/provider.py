"""Requests to a language model: its settings, retries and prices."""

import json
import re
import time
import warnings
from contextlib import suppress
from dataclasses import replace
from typing import cast, get_args

from pydantic_ai import exceptions as failures
from pydantic_ai.direct import model_request_sync
from pydantic_ai.messages import ModelMessage, ModelMessagesTypeAdapter, ModelResponse, ToolCallPart
from pydantic_ai.models import Model, ModelRequestParameters, infer_model
from pydantic_ai.settings import ModelSettings, ThinkingEffort, ThinkingLevel
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.usage import RequestUsage

from playproof._errors import BadInput
from playproof._progress import Progress
from playproof._workbench.keys import json_without_keys, without_keys

ATTEMPTS = 7
FIRST_WAIT_SECONDS = 2.0
REQUEST_SECONDS = 600.0

_LONGEST_WAIT_SECONDS = 120.0
_ANTHROPIC_REPLY_TOKENS = 32_000  # That API wants a figure, and a whole model must fit in it.
_BYTES_A_TOKEN = 3
_EFFORTS: tuple[ThinkingEffort, ...] = get_args(ThinkingEffort)  # From least to most.
_NO_EFFORT = "none"
_LONGEST_ERROR = 400
_FINAL = (failures.ModelRequestRejectedError, failures.ModelQuotaExceededError)


class ProviderFailed(BadInput):
    """The provider gave no answer, and waiting longer would not help."""


class ConversationRejected(ProviderFailed):
    """The provider will not take this conversation. It may take a shorter one."""


class OutOfTime(ProviderFailed):
    """The play's time ran out before an answer came."""


class Provider:
    """Uses pydantic-ai's direct requests. Its agents would also look for new versions over the network."""

    def __init__(
        self, llm: str | Model, progress: Progress, effort: str | None, max_reply_tokens: int | None
    ) -> None:
        if effort not in (None, _NO_EFFORT, *_EFFORTS):
            raise BadInput(f"the reasoning effort is one of {', '.join((_NO_EFFORT, *_EFFORTS))}")
        if max_reply_tokens is not None and max_reply_tokens < 1:
            raise BadInput("a reply needs at least 1 token")
        try:
            self.model = infer_model(llm)
        except (failures.UserError, ImportError, ValueError) as error:
            raise BadInput(f"cannot use the language model {llm!r:.100}: {_said(error)}") from None
        self.name = f"{self.model.system}:{self.model.model_name}"
        self._progress, self._effort = progress, effort
        usual = _ANTHROPIC_REPLY_TOKENS if self.model.system == "anthropic" else None
        self._max_reply_tokens = max_reply_tokens or usual
        self._overthought = 0

    @property
    def is_priced(self) -> bool:
        usage = RequestUsage(input_tokens=1)
        sample = ModelResponse(
            [], usage=usage, model_name=self.model.model_name, provider_name=self.model.system
        )
        return self._priced(sample).usage.cost is not None

    def ask(
        self, messages: list[ModelMessage], tools: list[ToolDefinition], deadline: float
    ) -> ModelResponse:
        """Rate limits, time-outs and broken answers are retried, each time after twice the wait."""
        attempt = 0
        while True:
            attempt += 1
            try:
                response = self._cleaned(self._request(messages, tools, deadline), messages)
            except failures.ContentFilterError:
                return ModelResponse([], finish_reason="content_filter")
            except (failures.AgentRunError, failures.UserError) as error:
                status = getattr(error, "status_code", 500)
                if isinstance(error, (*_FINAL, failures.UserError)) or (
                    status < 500 and status not in (408, 409, 429)
                ):
                    kind = ConversationRejected if status in (400, 413, 422) else ProviderFailed
                    raise kind(f"{self.name} turned the request down: {_said(error)}") from None
                if attempt >= ATTEMPTS:
                    raise ProviderFailed(
                        f"{self.name} failed {attempt} times in a row: {_said(error)}"
                    ) from None
                wait = max(FIRST_WAIT_SECONDS * 2 ** (attempt - 1), getattr(error, "retry_after", None) or 0)
                wait = min(wait, _LONGEST_WAIT_SECONDS)
                if time.monotonic() + wait >= deadline:
                    raise OutOfTime from None
                self._progress(f"Trying again in {wait:g} s: {_said(error)}")
                time.sleep(wait)
            else:
                all_reasoning = not (response.text or response.tool_calls)
                self._overthought = self._overthought + 1 if all_reasoning and was_cut_off(response) else 0
                return response

    def _request(
        self, messages: list[ModelMessage], tools: list[ToolDefinition], deadline: float
    ) -> ModelResponse:
        seconds = max(0.01, min(REQUEST_SECONDS, deadline - time.monotonic()))
        settings = ModelSettings(cache=True, max_retries=0, request_timeout=seconds) | self._reasoning()
        if self._max_reply_tokens:
            settings["max_tokens"] = self._max_reply_tokens
        # Caching and reasoning are asked of every model, and those that lack them need not say so.
        with warnings.catch_warnings(action="ignore"):
            parameters = ModelRequestParameters(function_tools=tools)
            return model_request_sync(
                self.model, messages, model_settings=settings, model_request_parameters=parameters
            )

    def _reasoning(self) -> ModelSettings:
        """The effort drops a level for each reply in a row that was cut off while it was still reasoning."""
        thinking: ThinkingLevel = self._effort != _NO_EFFORT
        if thinking and (self._effort or self._overthought):
            thinking = _EFFORTS[max(0, _EFFORTS.index(self._effort or "medium") - self._overthought)]
        if self._effort and not self.model.profile.get("supports_thinking"):
            # pydantic-ai leaves `thinking` out for a model that it does not know, as on a local server.
            return cast(ModelSettings, {"thinking": thinking, "openai_reasoning_effort": thinking or "none"})
        return ModelSettings(thinking=thinking)

    def _cleaned(self, response: ModelResponse, asked: list[ModelMessage]) -> ModelResponse:
        if not response.usage.total_tokens:  # Some local servers count nothing, and the caps must still bite.
            usage = RequestUsage(input_tokens=_estimate(asked), output_tokens=_estimate([response]))
            response = replace(response, usage=usage)
        parts = [_decoded(part) if isinstance(part, ToolCallPart) else part for part in response.parts]
        response = replace(self._priced(response), parts=parts, provider_url=None)
        plain = json_without_keys(ModelMessagesTypeAdapter.dump_python([response], mode="json"))
        (cleaned,) = ModelMessagesTypeAdapter.validate_json(json.dumps(plain))
        assert isinstance(cleaned, ModelResponse)
        return cleaned

    def _priced(self, response: ModelResponse) -> ModelResponse:
        """By the name that the provider gave the model, or else by the one that we asked for."""
        for name in (response.model_name, self.model.model_name):
            if response.usage.cost is None:
                with suppress(LookupError, ValueError):
                    cost = replace(response, model_name=name).cost().total_price
                    response = replace(response, usage=replace(response.usage, cost=cost))
        return response


def was_cut_off(response: ModelResponse) -> bool:
    """By the limit on its length, or by a stream that ended early."""
    return response.finish_reason == "length" or response.state == "incomplete"


def _decoded(call: ToolCallPart) -> ToolCallPart:
    """JSON's escapes could hide a key in the arguments."""
    with suppress(ValueError, AssertionError):
        return replace(call, args=call.args_as_dict(raise_if_invalid=True))
    return call


def _estimate(messages: list[ModelMessage]) -> int:
    return len(ModelMessagesTypeAdapter.dump_json(messages)) // _BYTES_A_TOKEN


def _said(error: Exception) -> str:
    text = re.sub(r"(?<=://)[^/\s@]+@", "", without_keys(str(error)))
    return " ".join(text.split())[:_LONGEST_ERROR]
