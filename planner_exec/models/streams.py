"""Some gateways stream whatever is asked. This gives the one body that they should have sent."""

import json
from typing import Any

from openai.lib.streaming.chat import ChatCompletionStreamState
from openai.types.chat import ChatCompletionChunk


def joined(stream: str) -> dict[str, Any] | None:
    """None if it broke off, since half a plan must not run."""
    data = (line[5:].strip() for line in stream.split("\n") if line.startswith("data:"))
    events = [json.loads(each) for each in data if each and each != "[DONE]"]
    if events and events[-1].get("type") in ("response.completed", "response.incomplete"):
        return dict(events[-1]["response"])
    state, usage = ChatCompletionStreamState(), None
    for event in events:
        choices = event.get("choices") or []
        # Counts are running totals. Groq and Moonshot have places of their own for them.
        holders = (event, event.get("x_groq") or {}, *choices)
        usage = next((holder["usage"] for holder in holders if holder.get("usage")), usage)
        if choices:
            state.handle_chunk(ChatCompletionChunk.construct(**event | {"usage": None}))
    if not any(c.get("finish_reason") for event in events for c in event.get("choices") or []):
        return None
    return state.current_completion_snapshot.to_dict(warnings=False) | {"usage": usage}
