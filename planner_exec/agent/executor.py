"""The executor node: runs the plan, and only the plan, with no model call."""

from langgraph.runtime import Runtime

from planner_exec.agent import prompts
from planner_exec.agent.episode import Episode
from planner_exec.agent.plans.execution import Execution
from planner_exec.agent.plans.model import Plan
from planner_exec.agent.plans.parsing import parse_plan
from planner_exec.agent.state import Cursor, Draft, State, StepOutcome, remark
from planner_exec.core.errors import InputError
from planner_exec.trace.events import Edit


async def executor(state: State, runtime: Runtime[Episode]) -> State:
    """Run the plan until it ends or reaches a gimmick."""
    episode = runtime.context
    execution, update = take_up(state, episode)
    await episode.acting(execution.advance)
    return update | paused(execution, update["outcomes"])


def take_up(state: State, episode: Episode) -> tuple[Execution, State]:
    """The plan as it stands now, at the point that it has reached."""
    episode.check_owns(state.get("episode"))
    draft, outcomes = state["draft"], [*state["outcomes"]]
    cursor: Cursor = state["cursor"] or {
        "names": [*episode.view.all_names],
        "finished": {},
        "option": 0,
    }
    if (edited := _edited(state, cursor, episode)) is not None:
        draft = {"reply": edited, "cut_off": False, "plan": edited}
        outcomes.append(remark(prompts.edited(edited)))
    plan = _read(draft, cursor, episode)
    steps = plan.steps[: episode.settings.plan_depth]
    if not state["cursor"]:
        unkept = [] if episode.settings.reasons else episode.memory.note(plan.rewrites)
        unfound = episode.memory.recall(plan.recalls)
        problems = plan.problems if draft["reply"] else []
        remarks = prompts.remarks_on(plan, problems, len(steps))
        outcomes += map(remark, dict.fromkeys([*remarks, *unkept, *unfound]))
    update: State = {"draft": draft, "plan": draft["plan"], "outcomes": outcomes}
    return Execution(steps, cursor, episode), update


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
    plan = parse_plan(text, episode.view, names=cursor["names"])
    if text.strip() and (doubts := [*plan.problems, *prompts.ignored(plan.remarks)]):
        raise InputError(f"the edited plan was not run. {doubts[0]}")
    episode.trace.add(Edit(text))
    return text


def _read(draft: Draft, cursor: Cursor, episode: Episode) -> Plan:
    return parse_plan(draft["reply"], episode.view, cut_off=draft["cut_off"], names=cursor["names"])
