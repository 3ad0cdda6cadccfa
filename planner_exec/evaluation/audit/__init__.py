"""What an existing history cost and where, and what other strategies might have. No model runs."""

from collections.abc import Mapping
from typing import Any

from planner_exec.core.errors import InputError
from planner_exec.evaluation.audit.conversations import joined
from planner_exec.evaluation.audit.figures import figures
from planner_exec.evaluation.audit.reading import read_records, read_tools
from planner_exec.evaluation.audit.report import Audit
from planner_exec.models.prices import Price


def audit(
    messages: Any,
    tools: Any = None,
    model: str | None = None,
    *,
    prices: Mapping[str, Price] | None = None,
) -> Audit:
    """Account for a history that any agent has made.

    Args:
        messages: LangChain or OpenAI messages, a graph's state, a request body, a list of any of
            these, or the path of a JSON or JSON Lines file of them.
        tools: Functions, LangChain tools, schemas, or a file of schemas. Left out, those logged.
        model: Whose prices apply. Left out, the model that the history names.
        prices: Your own prices, by model name.
    """
    if not isinstance(model, str | None):
        raise InputError(f"the model is a name, such as gpt-6.2-sol, not a {type(model).__name__}")
    records, prices = read_records(messages), prices or {}
    if tools is not None:
        given = read_tools(tools)
        for record in records:
            record.tools = given
    conversations = joined(records)
    replies = [reply for conversation in conversations for reply in conversation.replies]
    only_priced = next(iter(prices)) if len(prices) == 1 else ""
    latest = next((reply.model for reply in replies if reply.model), only_priced)
    for reply in replies:
        latest = reply.model = model or reply.model or latest
    return Audit(figures(conversations, prices))
