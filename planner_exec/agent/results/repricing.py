"""What a run would have cost with another model, or with full history. Nothing is spent on it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from planner_exec.agent.prompts import tool_loop_opening
from planner_exec.core.environment import Action, Image, View
from planner_exec.core.messages import Message, ToolCall, compact_json
from planner_exec.core.notation import listed, observation
from planner_exec.core.scene.news import labelled
from planner_exec.core.usage import Usage
from planner_exec.models import tokens
from planner_exec.models.prices import Listing, Pricing
from planner_exec.models.prompt_cache import breakpoints, cache_rule
from planner_exec.trace.encoding import as_json
from planner_exec.trace.events import Event, Reply, Request, Spend, Step


@dataclass(frozen=True)
class Turn:
    usage: Usage
    repeated: int
    """How many tokens at the start of the prompt the provider has seen before."""
    unmarked: int = 0
    """Those of them that come after the last breakpoint that the prompts share."""


def recorded_turns(events: Iterable[Event]) -> Iterator[Turn]:
    latest: dict[tuple[str, str], Request] = {}
    for event in events:
        if isinstance(event, Request):
            request = event
        elif isinstance(event, Reply):
            earlier = (before for before in latest.values() if before.model == request.model)
            shared, marked = max((shared_tokens(b, request) for b in earlier), default=(0, 0))
            # Providers count in their own ways, so the share carries over and not the number.
            scale = event.usage.input_tokens / tokens.count_request(request.messages, request.tools)
            yield Turn(event.usage, round(shared * scale), round((shared - marked) * scale))
            latest[request.model, request.role] = request
        elif isinstance(event, Spend):  # its prompt was not seen, so the provider's count stands
            yield Turn(event.usage, event.usage.cached_tokens)


def shadow_turns(view: View, steps: Sequence[Step], sent: Iterable[Image] = ()) -> Iterator[Turn]:
    """The same actions in the same batches, as the `full-history` strategy would send them."""
    prompt, repeated = tokens.count_request(tool_loop_opening(view), view.callable_tools), 0
    unsent = {*sent}
    for _, batch in groupby(steps, key=lambda step: step.turn):
        calls = [[*parts] for _, parts in groupby(batch, key=lambda s: s.macro or s.number)]
        actions = (parts[0].macro or parts[0].action for parts in calls)
        reply = Message("assistant", "", tuple(_as_call(action, view) for action in actions))
        output = tokens.count_output(reply)
        yield Turn(Usage(prompt, output_tokens=output, counted_by=tokens.counter()), repeated)
        results = (Message("tool", "\n".join(map(_as_result, parts))) for parts in calls)
        repeated = prompt
        prompt += sum(map(tokens.count_message, (reply, *results)))
        shown = unsent & {i for parts in calls for step in parts for i in step.outcome.images}
        prompt += sum(tokens.count_image(i) - tokens.count(i.in_words) for i in shown)
        unsent -= shown


def priced(
    turns: Iterable[Turn], pricing: Pricing | None, *, cache: bool, reasoning: int | None = None
) -> Usage:
    total, rule = Usage(), cache_rule(pricing.name if isinstance(pricing, Listing) else "")
    for turn in turns:
        usage = turn.usage
        cacheable = cache and usage.input_tokens >= rule.shortest
        read = turn.repeated - (turn.unmarked if rule.marker else 0)
        read = read // rule.step * rule.step if cacheable and read >= rule.shortest else 0
        thought = usage.reasoning_tokens if reasoning is None else reasoning
        usage = replace(
            usage,
            cached_tokens=read,
            cache_write_tokens=usage.input_tokens - read if cacheable else 0,
            output_tokens=usage.output_tokens - usage.reasoning_tokens + thought,
            reasoning_tokens=thought,
        )
        total += replace(usage, cost=pricing(usage) if pricing else None)
    return total


def shared_tokens(earlier: Request, later: Request) -> tuple[int, int]:
    """In all, and up to a breakpoint that the earlier request wrote."""
    if earlier.tools != later.tools:
        return 0, 0
    shared, marked, marks = tokens.count_tools(later.tools), 0, breakpoints(earlier.messages)
    for at, (old, new) in enumerate(zip(earlier.messages, later.messages, strict=False)):
        if old.images != new.images:  # they come ahead of the text
            break
        if old != new:
            shared += sum(map(tokens.count_image, new.images))
            same = takewhile(lambda pair: pair[0] == pair[1], zip(old.text, new.text, strict=False))
            return shared + tokens.count("".join(character for character, _ in same)), marked
        shared += tokens.count_message(new)
        marked = shared if at in marks else marked
    return shared, marked


def _as_call(action: Action, view: View) -> ToolCall:
    tool = next((tool for tool in view.callable_tools if tool.name == action.tool), None)
    names = [parameter.name for parameter in tool.parameters] if tool else []
    args = [*map(as_json, action.args)]
    arguments = dict(zip(names, args, strict=False)) or args or {}
    return ToolCall("", action.tool, compact_json(arguments))


def _as_result(step: Step) -> str:
    name = listed(step.action.args[-1:]) if step.macro else ""
    return labelled(name, observation(step.outcome))
