"""The planner strategy: remember, plan, execute, and again until the run is over."""

from typing import Any, Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from planner_exec.agent.episode import Episode
from planner_exec.agent.executor import execute
from planner_exec.agent.memory import ContextVariables
from planner_exec.agent.plan.model import Plan
from planner_exec.agent.plan.parsing import parse_plan
from planner_exec.agent.prompts import planner_instructions, repair_request
from planner_exec.messages import Message

_PROBLEMS_SENT_BACK = 5


class State(TypedDict, total=False):
    context: ContextVariables
    plan: Plan
    skipped: list[str]


async def memory(state: State, runtime: Runtime[Episode]) -> State:
    """Turn what the last plan did into the context variables for the next."""
    episode, plan = runtime.context, state.get("plan", Plan())
    for rewrite in plan.rewrites:
        episode.memory.rewrite(rewrite)
    episode.memory.observe(episode.new_steps(), episode.view)
    for words in plan.recalls:
        episode.memory.recall(words)
    ignored = [f"Not a step, so ignored: {remark}" for remark in plan.remarks[:1]]
    return {
        "context": episode.memory.context([*plan.problems, *state.get("skipped", []), *ignored])
    }


async def planner(state: State, runtime: Runtime[Episode]) -> State:
    """One model call for many steps. What cannot be read goes back once, with the reason."""
    episode, context = runtime.context, state["context"]
    messages = [
        Message("system", planner_instructions(episode.view, can_recall=bool(context.archived))),
        Message("user", context.render()),
    ]
    plan = Plan()
    for _ in range(2):
        reply = await episode.ask("planner", messages)
        if reply is None:
            break
        plan = parse_plan(reply.message.text, episode.view, cut_off=reply.cut_off)
        if not plan.problems:
            break
        messages += [
            Message("assistant", reply.message.text[:2000] or "(nothing)"),
            Message("user", repair_request(plan.problems[:_PROBLEMS_SENT_BACK])),
        ]
    return {"plan": plan}


async def executor(state: State, runtime: Runtime[Episode]) -> State:
    return {"skipped": execute(state["plan"].steps, runtime.context)}


async def go_on(state: State, runtime: Runtime[Episode]) -> Literal["planner", "__end__"]:
    return "__end__" if runtime.context.over else "planner"


def planner_graph() -> StateGraph[Any, Episode]:
    graph = StateGraph(State, context_schema=Episode)
    graph.add_node(memory).add_node(planner).add_node(executor)
    graph.add_edge(START, "memory")
    graph.add_conditional_edges("memory", go_on, ["planner", END])
    graph.add_edge("planner", "executor")
    graph.add_edge("executor", "memory")
    return graph
