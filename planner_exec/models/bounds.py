"""The most that a request can cost, known before any provider has counted it.

Tokenisers differ, but none makes more than one token of a byte. So bytes are the bound, except
for the part of a prompt that the provider has counted before. Pictures are counted by their
pixels, not their bytes.
"""

import math
from dataclasses import replace
from functools import lru_cache

from planner_exec.core.environment import Image
from planner_exec.core.messages import Message, compact_json, tool_schema
from planner_exec.core.pictures import dimensions
from planner_exec.core.usage import Usage
from planner_exec.models import tokens
from planner_exec.models.base import Answer, Model, Prompt
from planner_exec.models.prices import Pricing

_PER_MESSAGE = 16  # the role and the delimiters, in any chat template
_PER_CALL = 32
_PER_IMAGE = 4096  # some models charge a flat rate, however small it is
_FINEST_PATCH = 16  # pixels a side
_MOST_PATCHES = 16_384
_DEAREST_IMAGE = {"gpt-4o-mini": 48_169}  # it counts 33 times what gpt-4o does


class Bounds:
    """For one model in one run."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._counted: tuple[Prompt, int] | None = None
        self._unseen = 0
        """Tokens that the server has been found to add, such as a system prompt of its own."""
        self._reasons = model.may_reason

    def prompt_tokens(self, prompt: Prompt) -> int:
        if self._model.free:  # our own count is the only one there will be
            return tokens.count_request(prompt.messages, prompt.tools)
        if self._counted:
            before, count = self._counted
            if replace(prompt, messages=prompt.messages[: len(before.messages)]) == before:
                return count + sum(map(self._size, prompt.messages[len(before.messages) :]))
        return self._unseen + self._whole_size(prompt)

    def worst_case(self, prompt_tokens: int, output: int) -> Usage:
        usage = Usage(prompt_tokens, output_tokens=output, counted_by=tokens.counter())
        pricing = self._model.pricing
        if pricing is None:
            return replace(usage, cost=None)
        written = prompt_tokens if _charges_for_caching(pricing) else 0
        return replace(usage, cost=pricing(replace(usage, cache_write_tokens=written)))

    def learn(self, prompt: Prompt, usage: Usage) -> None:
        if usage.counted_by == "provider":
            self._unseen = max(self._unseen, usage.input_tokens - self._whole_size(prompt))
            # Reasoning may be sent back with the history, and then counts as input.
            self._counted = (prompt, usage.input_tokens + usage.reasoning_tokens)
            self._reasons |= usage.reasoning_tokens > 0

    def unconfirmed(self, reserved: Usage, answer: Answer, counted: Usage) -> Usage | None:
        """For a reply that came without usage: by how much the bill may pass our own count."""
        if answer.usage or not self._model.may_bill:
            return None
        output = reserved.output_tokens
        is_shown_whole = not (self._reasons or answer.cut_off or answer.is_blank_or_refused)
        if is_shown_whole:
            output = min(output, self._size(answer.message))
        most = self.worst_case(reserved.input_tokens, output)
        return Usage(
            max(0, most.input_tokens - counted.input_tokens),
            output_tokens=max(0, output - counted.output_tokens),
            cost=None if most.cost is None else max(0, most.cost - (counted.cost or 0)),
            counted_by="estimate",
        )

    def _whole_size(self, prompt: Prompt) -> int:
        declared = compact_json([*map(tool_schema, prompt.tools), prompt.schema])
        reasoning = sum(_bytes(message.signed) for message in prompt.messages)
        return _PER_MESSAGE + _bytes(declared) + sum(map(self._size, prompt.messages)) + reasoning

    def _size(self, message: Message) -> int:
        calls = sum(_PER_CALL + _bytes(c.id + c.name + c.arguments) for c in message.calls)
        images = sum(_image_size(image, self._model.name) for image in message.images)
        return _PER_MESSAGE + _bytes(message.text + (message.answers or "")) + calls + images


@lru_cache(maxsize=64)
def _charges_for_caching(pricing: Pricing) -> bool:
    """Some providers charge extra for writing a prompt to their cache."""
    return pricing(Usage(10_000, cache_write_tokens=10_000)) > pricing(Usage(10_000))


def _image_size(image: Image, model: str) -> int:
    patches = math.prod(math.ceil(side / _FINEST_PATCH) for side in dimensions(image.url))
    usual = _PER_IMAGE + min(patches, _MOST_PATCHES)
    return next((most for name, most in _DEAREST_IMAGE.items() if name in model), usual)


def _bytes(text: str) -> int:
    return len(text.encode(errors="backslashreplace"))
