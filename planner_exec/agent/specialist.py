"""The specialist node: a gimmick goes to an algorithm if there is one, and else to the model."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from planner_exec.agent import prompts
from planner_exec.agent.baselines.history import HistoryPolicy
from planner_exec.agent.baselines.tool_loop import tool_loop_graph
from planner_exec.agent.episode import Episode
from planner_exec.agent.executor import paused, take_up
from planner_exec.agent.gimmick_play import GimmickCaller, GimmickSession, in_view
from planner_exec.agent.plans.execution import Execution
from planner_exec.agent.plans.parsing import excerpt
from planner_exec.agent.state import ShownFact, State
from planner_exec.core.environment import MODEL, Action, Algorithm, Brief, Outcome
from planner_exec.core.guard import PluginFault, guarded
from planner_exec.core.scene.transition import Transition
from planner_exec.trace.events import HandOff
from planner_exec.trace.resuming.past import Diverged
from planner_exec.trace.session import Attribution

BUDGET_SHARE = 0.25


async def specialist(state: State, runtime: Runtime[Episode]) -> State:
    """Play one gimmick, knowing what the plan has found so far, and hand back one line."""
    episode = runtime.context
    plan, cursor, update = take_up(state, episode)
    execution = Execution(plan.steps, cursor, episode)
    if action := execution.hand_off():
        before, name = episode.view, action.args[0]
        outcome = await _hand_off(name, execution.attribution, episode)
        number = len(episode.session.outcomes)
        execution.settle([Transition(number, action, outcome, before, episode.view, True)])
    return update | paused(execution, update["outcomes"]) | {"hand_off": None}


async def _hand_off(name: str, by: Attribution, episode: Episode) -> Outcome:
    gimmick = in_view(name, episode.view)
    if gimmick is None:
        return Outcome(False, "It is not an unsolved gimmick in view.")
    if gimmick.lacks:
        return Outcome(False, gimmick.lacks)
    facts = episode.memory.briefing(f"{name} {gimmick.view.task}", episode.schedule.quote_tokens)
    is_alone = episode.view.lone_gimmick is not None
    share = 1.0 if is_alone else BUDGET_SHARE

    reports = []
    for who, algorithm in filter(None, [episode.specialists.get(name), (MODEL, None)]):
        with episode.meter.share(share):
            session = GimmickSession(episode.session, episode.meter, gimmick, who, share)
            session.reason, session.clue = by.reason, by.clue
            if algorithm:
                _run_algorithm(algorithm, session, facts)
            else:
                await _ask_the_model(session, facts, episode)
        assert session.end
        solved = session.end.reason == "won"
        reports.append(excerpt(session.end.detail, 300))
        episode.trace.add(HandOff(name, gimmick.kind, who, solved, reports[-1]))
        if solved:
            return replace(session.outcomes[-1], ok=True)
        gimmick = in_view(name, episode.view)
        if episode.end or gimmick is None or gimmick.lacks:
            break
    if is_alone and session.end and session.end.reason != "handed_back":
        episode.session.stop(session.end.reason, session.end.detail)
    return Outcome(False, " / ".join(dict.fromkeys(reports)))


async def _ask_the_model(
    session: GimmickSession, facts: Sequence[ShownFact], outer: Episode
) -> None:
    episode = Episode(session, GimmickCaller(outer.caller, session), outer.settings)
    episode.conversation.history = prompts.specialist_opening(session.view, facts, outer.settings)
    await _model_loop().ainvoke({}, context=episode)


@cache
def _model_loop() -> CompiledStateGraph[Any, Episode, Any, Any]:
    return tool_loop_graph(HistoryPolicy()).compile(name="specialist", checkpointer=False)


def _run_algorithm(
    algorithm: Algorithm, session: GimmickSession, facts: Sequence[ShownFact]
) -> None:
    kind = session.gimmick.kind
    who = f"the {session.specialist} specialist of the plugin {kind}"
    brief = Brief(session.view, tuple(f"{fact['about']}: {fact['text']}" for fact in facts))
    outcome: Any = None

    def next_move(outcome: Outcome) -> Action | str:
        try:
            move = moves.send(outcome)
        except StopIteration as end:
            return str(end.value or f"The {session.specialist} specialist gave up.")
        if not isinstance(move, Action):
            raise TypeError(f"it yielded {type(move).__name__}, not an Action")
        return move

    try:
        moves = guarded(who, lambda: algorithm(brief))
        while not session.end:
            move = guarded(who, partial(next_move, outcome))
            if isinstance(move, str):
                session.stop("gave_up", move)
            elif session.view.tool(move.tool) is None:  # it could reach beyond the gimmick
                session.stop("error", f"The {kind} specialist used no tool of its own.")
            else:
                outcome = session.step(move).outcome
                brief.view = session.view
    except PluginFault as fault:
        session.stop("error", f"{fault}.")
    except Diverged as divergence:
        session.diverged(divergence)
