"""The executor node: runs the plan, and only the plan, with no model call."""

from dataclasses import replace
from functools import partial

from langgraph.runtime import Runtime

from planner_exec.agent import prompts
from planner_exec.agent.episode import Episode
from planner_exec.agent.plans.execution import Execution
from planner_exec.agent.plans.model import Plan
from planner_exec.agent.plans.reading import parse_plan
from planner_exec.agent.state import Cursor, State, StepOutcome, remark
from planner_exec.core.errors import InputError
from planner_exec.trace.events import Edit


async def executor(state: State, runtime: Runtime[Episode]) -> State:
    """Run the plan until it ends or reaches a gimmick."""
    episode = runtime.context
    plan, cursor, update = take_up(state, episode)
    if plan.program:
        outcomes = await episode.acting(partial(_run_program, plan.program, episode))
        return update | {"outcomes": [*update["outcomes"], *outcomes], "hand_off": None}
    execution = Execution(plan.steps, cursor, episode)
    await episode.acting(execution.advance)
    return update | paused(execution, update["outcomes"])


def take_up(state: State, episode: Episode) -> tuple[Plan, Cursor, State]:
    """The plan as it stands now, and the point that it has reached."""
    episode.check_owns(state.get("episode"))
    draft, outcomes = state["draft"], [*state["outcomes"]]
    start: Cursor = {"names": [*episode.view.all_names], "finished": {}, "option": 0}
    cursor = state["cursor"] or start
    if (edited := _edited(state, cursor, episode)) is not None:
        draft = {"reply": edited, "cut_off": False, "plan": edited}
        outcomes.append(remark(prompts.edited(edited)))
    plan = _read(draft["reply"], cursor, episode, cut_off=draft["cut_off"])
    steps = plan.steps[: episode.settings.plan_depth]
    if not state["cursor"]:
        unkept = [] if episode.settings.reasons else episode.memory.note(plan.rewrites)
        unfound = episode.memory.recall(plan.recalls)
        remarks = prompts.remarks_on(plan, len(steps)) if draft["reply"] else []
        outcomes += map(remark, dict.fromkeys([*remarks, *unkept, *unfound]))
    update: State = {"draft": draft, "plan": draft["plan"], "outcomes": outcomes}
    return replace(plan, steps=steps), cursor, update


def paused(execution: Execution, earlier: list[StepOutcome]) -> State:
    action = execution.hand_off()
    return {
        "outcomes": [*earlier, *execution.outcomes],
        "hand_off": action.args[0] if action else None,
        "cursor": execution.cursor,
    }


def _edited(state: State, cursor: Cursor, episode: Episode) -> str | None:
    """A user's plan, from the state or, in a resumed run, from the trace."""
    recorded, text = episode.trace.past.edit(), state["plan"]
    if text in (state["draft"]["plan"], recorded):
        return recorded
    if episode.trace.past:
        raise InputError("the plan cannot be edited, since the resumed trace has run it already")
    if not isinstance(text, str):
        raise InputError(f"the edited plan must be text, not {type(text).__name__}")
    plan = _read(text, cursor, episode)
    if text.strip() and (doubts := [*plan.problems, *prompts.ignored(plan.remarks)]):
        raise InputError(f"the edited plan was not run. {doubts[0]}")
    episode.trace.add(Edit(text))
    return text


def _read(reply: str, cursor: Cursor, episode: Episode, *, cut_off: bool = False) -> Plan:
    return parse_plan(reply, episode.view, episode.rules, cut_off=cut_off, names=cursor["names"])


def _run_program(code: str, episode: Episode) -> list[StepOutcome]:
    from planner_exec.agent.programs.running import run_program  # games never need the sandbox

    return run_program(code, episode)
