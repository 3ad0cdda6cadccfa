"""`create_agent`, with the arguments of LangChain's function of that name."""

from collections.abc import Collection, Iterable
from math import inf
from os import PathLike
from typing import Any, get_type_hints

from langchain_core.messages import BaseMessage
from langgraph.graph import StateGraph
from langgraph.graph.state import CompiledStateGraph
from typing_extensions import TypedDict

from planner_exec.agent.agent import setup_for
from planner_exec.agent.chat.blueprint import Blueprint
from planner_exec.agent.chat.graph import add_strategy
from planner_exec.agent.chat.reviewing import Approve, Rules
from planner_exec.agent.chat.state import Input, Output, Shown, State
from planner_exec.core.budget import Budget
from planner_exec.core.errors import InputError
from planner_exec.models.naming import ModelChoice
from planner_exec.models.providers import with_provider
from planner_exec.worlds.tools.chat import Chat

_LANGCHAIN_ONLY = ("jump_to",)


def create_agent(
    model: ModelChoice,
    tools: Iterable[Any] | None = None,
    *,
    system_prompt: str | BaseMessage | None = None,
    response_format: Any = None,
    approve: Approve = None,
    specialists: Iterable[Any] = (),
    budget: Budget | None = None,
    strategy: str = "planner",
    parallel: bool | Collection[Any] = False,
    out: str | PathLike[str] | None = None,
    middleware: Collection[Any] = (),
    state_schema: type | None = None,
    context_schema: type | None = None,
    checkpointer: Any = None,
    store: Any = None,
    interrupt_before: list[str] | None = None,
    interrupt_after: list[str] | None = None,
    debug: bool = False,
    name: str | None = None,
    **options: Any,
) -> CompiledStateGraph[Any, Any, Any, Any]:
    """A compiled graph that takes and returns `messages`, sync or async.

    Args:
        tools: Plain functions or LangChain tools.
        response_format: A type or a JSON Schema for `structured_response`.
        approve: The tools whose calls wait for a decision: their names, a mapping as
            `HumanInTheLoopMiddleware` takes, or a predicate on a call's `name` and `args`.
        specialists: Others that a plan can call like tools, on the same meter and budget.
        budget: `tokens` and `cost` are for a whole thread, and the other limits for each message.
        strategy: `planner`, or a baseline such as `full-history`.
        parallel: The tools that are safe to run at the same time. True is all.
        out: A directory for a trace of each message. None writes nothing.
        middleware: Only `HumanInTheLoopMiddleware`.
        options: Any others of `Agent`, such as `objective`, `memory_model` or `prices`.
    """
    for refused in options.keys() & {"cache", "review", "transformers"}:
        if options.pop(refused):
            raise InputError(f"create_agent does not take {refused}")
    own = system_prompt.text if isinstance(system_prompt, BaseMessage) else system_prompt
    instructions = "\n".join(filter(None, [own, options.pop("instructions", "")]))
    setup = setup_for(
        model=with_provider(model) if isinstance(model, str) else model,
        instructions=instructions,
        strategy=strategy,
        budget=budget,
        cache=False,
        out=out,
        **options,
    )
    world = Chat(
        "",
        tools or (),
        parallel=parallel,
        timeout=inf,
        response_format=response_format,
        specialists=specialists,
        name=name or "chat",
    )
    for specialist, delegate in world.delegates.items():
        if delegate.model is not None:  # so that a bad one fails here, and not in a conversation
            setup.specialist_model(world, specialist)
    blueprint = Blueprint(setup, world, Rules(approve, middleware, world.own_names), name)

    graph: StateGraph[Any, Any, Any, Any] = StateGraph(
        _extended(State, state_schema),
        context_schema,
        input_schema=_extended(Input, state_schema),
        output_schema=_extended(Output, state_schema),
    )
    add_strategy(graph, blueprint)
    compiled = graph.compile(
        checkpointer,
        store=store,
        interrupt_before=interrupt_before,
        interrupt_after=interrupt_after,
        debug=debug,
        name=name,
    )
    compiled.stream_channels = [*get_type_hints(_extended(Shown, state_schema))]
    # The budget ends a run, with a result. LangGraph's own limit would end it with none.
    return compiled.with_config(recursion_limit=10**9)


def _extended(ours: type, theirs: type | None) -> Any:
    if theirs is None:
        return ours
    fields, taken = get_type_hints(theirs, include_extras=True), get_type_hints(State)
    if clash := sorted(fields.keys() & taken.keys() - {"messages", "structured_response"}):
        raise InputError(f"the state's key {clash[0]!r} is the agent's own; name yours otherwise")
    added = {k: v for k, v in fields.items() if k not in (*taken, *_LANGCHAIN_ONLY)}
    return TypedDict(ours.__name__, get_type_hints(ours, include_extras=True) | added)  # type: ignore[operator]
