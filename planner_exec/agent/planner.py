"""The planner strategy: remember, plan, execute, and again until the run is over."""

from dataclasses import replace
from typing import Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from planner_exec.agent import prompts
from planner_exec.agent.context import ContextVariables
from planner_exec.agent.episode import Episode
from planner_exec.agent.executor import Execution
from planner_exec.agent.plan.model import SOLVE, Call, Plan, PlanStep
from planner_exec.agent.plan.parsing import parse_plan
from planner_exec.agent.specialist import hand_off
from planner_exec.trace.events import Unparsed


class State(TypedDict, total=False):
    context: ContextVariables
    plan: Plan
    execution: Execution


async def memory(state: State, runtime: Runtime[Episode]) -> State:
    """Turn what the last plan did into the context variables for the next."""
    episode, plan = runtime.context, state.get("plan", Plan())
    memory = episode.memory
    memory.note([] if episode.settings.playtesting else plan.rewrites)
    memory.observe(episode.new_steps(), episode.view)
    for words in plan.recalls:
        memory.recall(words)
    offered = [] if episode.settings.memory == "extractive" else memory.to_distil()
    if offered and episode.settings.memory == "model":
        reply = await episode.condense(prompts.distilling(offered))
        memory.distil(offered, parse_plan(reply, episode.view).rewrites)
    skipped = state["execution"].skipped if "execution" in state else []
    feedback = [*plan.problems, *skipped, *prompts.ignored(plan.remarks)]
    context = memory.context(episode.state(), feedback, episode.progress.fruitless_turns)
    if episode.settings.memory == "inline":
        context = replace(context, to_distil=frozenset(fact.step for fact in offered))
    return {"context": replace(context, assist=episode.assist())}


async def planner(state: State, runtime: Runtime[Episode]) -> State:
    """One model call for many steps. What cannot be read goes back once, with the reason."""
    episode = runtime.context
    if gimmick := episode.view.lone_gimmick:  # with one thing to do, there is no plan to pay for
        plan = Plan([PlanStep(1, (Call(SOLVE, (gimmick.name,)),), SOLVE.name)])
        return {"plan": plan, "execution": Execution(plan.steps)}
    tester = episode.settings.playtesting
    messages = prompts.planning(episode.view, state["context"], tester)
    plan = Plan()
    for _ in range(2):
        reply = await episode.decide("planner", messages)
        if reply is None:
            break
        plan = parse_plan(reply.message.text, episode.view, cut_off=reply.cut_off)
        if not plan.problems:
            break
        episode.trace.add(Unparsed(reply.turn, " ".join(plan.problems[:5])))
        messages += prompts.repairing(reply.message.text, plan.problems)
    return {
        "plan": plan,
        "execution": Execution(plan.steps[: tester.plan_depth if tester else None]),
    }


async def executor(state: State, runtime: Runtime[Episode]) -> State:
    """Run the plan until it ends or reaches a gimmick."""
    state["execution"].advance(runtime.context)
    return {"execution": state["execution"]}


async def specialist(state: State, runtime: Runtime[Episode]) -> State:
    """Play one gimmick, knowing what the plan has found so far, and hand back one line."""
    episode, execution = runtime.context, state["execution"]
    action, view = execution.hand_off, episode.view
    assert action
    episode.memory.observe(episode.new_steps(), view)
    outcome = await hand_off(action.args[0], episode)
    episode.remember(action, outcome, view)
    execution.settle(action, outcome)
    return {"execution": execution}


async def is_over(state: State, runtime: Runtime[Episode]) -> bool:
    return runtime.context.over


async def is_handing_off(state: State) -> bool:
    return state["execution"].hand_off is not None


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
        return {"context": runtime.context.state()}

    async def finish(state: State, runtime: Runtime[Episode]) -> State:
        runtime.context.stop("plan_ended", "its one plan ended short of a win")
        return {}

    graph = StateGraph(State, context_schema=Episode)
    graph.add_sequence([brief, planner, executor]).add_node(specialist).add_node(finish)
    graph.add_edge(START, "brief")
    graph.add_conditional_edges("executor", is_handing_off, {False: "finish", True: "specialist"})
    graph.add_edge("specialist", "executor")
    return graph
