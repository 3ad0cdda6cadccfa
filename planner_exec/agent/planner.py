"""The planner strategy: remember, plan, execute, and again until the run is over."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from planner_exec.agent import prompts
from planner_exec.agent.context import ContextVariables
from planner_exec.agent.episode import Episode
from planner_exec.agent.executor import Execution
from planner_exec.agent.plans.model import SOLVE, Call, Plan, PlanStep
from planner_exec.agent.plans.parsing import parse_plan
from planner_exec.agent.specialist import hand_off
from planner_exec.trace.events import Unparsed


class State(TypedDict, total=False):
    """Plain text of bounded size, for any checkpointer. The rest is in the episode."""

    context: str
    """The context variables, as the planner reads them."""
    plan: str
    hand_off: str | None
    """The gimmick at which the plan has paused."""


@dataclass
class Round:
    context: ContextVariables
    plan: Plan = field(default_factory=Plan)
    execution: Execution = field(default_factory=lambda: Execution(()))


async def memory(state: State, runtime: Runtime[Episode]) -> State:
    """Turn what the last plan did into the context variables for the next."""
    episode = runtime.context
    last = episode.carrying(Round) if episode.carried else Round(episode.state())
    memory, plan = episode.memory, last.plan
    memory.note([] if episode.settings.playtesting else plan.rewrites)
    memory.observe(episode.new_steps(), episode.view)
    for words in plan.recalls:
        memory.recall(words)
    offered = [] if episode.settings.memory == "extractive" else memory.to_distil()
    if offered and episode.settings.memory == "model":
        reply = await episode.condense(prompts.distilling(offered))
        memory.distil(offered, parse_plan(reply, episode.view).rewrites)
    feedback = [*plan.problems, *last.execution.skipped, *prompts.ignored(plan.remarks)]
    context = memory.context(episode.state(), feedback, episode.progress.fruitless_turns)
    if episode.settings.memory == "inline":
        context = replace(context, to_distil=frozenset(fact.step for fact in offered))
    return _begin_round(replace(context, assist=episode.assist()), episode)


async def planner(state: State, runtime: Runtime[Episode]) -> State:
    """One model call for many steps. With only one thing to do, there is none to pay for."""
    episode = runtime.context
    now, tester = episode.carrying(Round), episode.settings.playtesting
    if gimmick := episode.view.lone_gimmick:
        now.plan = Plan([PlanStep(1, (Call(SOLVE, (gimmick.name,)),), SOLVE.name)])
    else:
        now.plan = await _ask_for_a_plan(now.context, episode)
    steps = now.plan.steps[: tester.plan_depth if tester else None]
    now.execution = Execution(steps)
    return {"plan": "\n".join(step.source for step in steps)}


async def executor(state: State, runtime: Runtime[Episode]) -> State:
    """Run the plan until it ends or reaches a gimmick."""
    episode = runtime.context
    execution = episode.carrying(Round).execution
    await episode.acting(partial(execution.advance, episode))
    return {"hand_off": execution.hand_off.args[0] if execution.hand_off else None}


async def specialist(state: State, runtime: Runtime[Episode]) -> State:
    """Play one gimmick, knowing what the plan has found so far, and hand back one line."""
    episode = runtime.context
    execution, view = episode.carrying(Round).execution, episode.view
    action = execution.hand_off
    assert action
    episode.memory.observe(episode.new_steps(), view)
    outcome = await hand_off(action.args[0], episode)
    episode.remember(action, outcome, view)
    execution.settle(action, outcome)
    return {"hand_off": None}


async def is_over(state: State, runtime: Runtime[Episode]) -> bool:
    return runtime.context.over


async def is_handing_off(state: State) -> bool:
    return state["hand_off"] is not None


def planner_graph() -> StateGraph[Any, Episode]:
    graph = StateGraph(State, context_schema=Episode)
    graph.add_node(memory).add_node(planner).add_node(executor).add_node(specialist)
    graph.add_edge(START, "memory")
    graph.add_conditional_edges("memory", is_over, {False: "planner", True: END})
    graph.add_edge("planner", "executor")
    graph.add_conditional_edges("executor", is_handing_off, {False: "memory", True: "specialist"})
    graph.add_edge("specialist", "executor")
    return graph


def rewoo_graph() -> StateGraph[Any, Episode]:
    """The same nodes with no way back: one plan, made without any observation."""

    async def brief(state: State, runtime: Runtime[Episode]) -> State:
        return _begin_round(runtime.context.state(), runtime.context)

    async def finish(state: State, runtime: Runtime[Episode]) -> State:
        runtime.context.carrying(Round)
        runtime.context.stop("plan_ended", "its one plan ended short of a win")
        return {}

    graph = StateGraph(State, context_schema=Episode)
    graph.add_sequence([brief, planner, executor]).add_node(specialist).add_node(finish)
    graph.add_edge(START, "brief")
    graph.add_conditional_edges("executor", is_handing_off, {False: "finish", True: "specialist"})
    graph.add_edge("specialist", "executor")
    return graph


def _begin_round(context: ContextVariables, episode: Episode) -> State:
    episode.carried = Round(context)
    return {"context": context.render(delegating=True)}


async def _ask_for_a_plan(context: ContextVariables, episode: Episode) -> Plan:
    """What cannot be read goes back once, with the reason."""
    prompt = prompts.planning(episode.view, context, episode.settings)
    plan = Plan()
    for _ in range(2):
        reply = await episode.decide("planner", prompt)
        if reply is None:
            break
        plan = parse_plan(reply.message.text, episode.view, cut_off=reply.cut_off)
        if not plan.problems:
            break
        episode.trace.add(Unparsed(reply.turn, " ".join(plan.problems[:5])))
        repair = prompts.repairing(reply.message.text, plan.problems)
        prompt = replace(prompt, messages=(*prompt.messages, *repair))
    return plan
