"""The planner node: one model call for many steps."""

from langgraph.runtime import Runtime

from planner_exec.agent import prompts
from planner_exec.agent.context import conversation
from planner_exec.agent.episode import Episode
from planner_exec.agent.plans.model import SOLVE
from planner_exec.agent.plans.parsing import listing
from planner_exec.agent.plans.reading import parse_plan
from planner_exec.agent.state import Draft, Entry, State
from planner_exec.core.environment import Action
from planner_exec.core.notation import written
from planner_exec.models.base import Prompt
from planner_exec.trace.events import Unparsed

_TRIES = 2


async def planner(state: State, runtime: Runtime[Episode]) -> State:
    episode = runtime.context
    episode.check_owns(state.get("episode"))
    journal = [*state["journal"]]
    if gimmick := episode.view.lone_gimmick:  # with one thing to do, there is no call to pay for
        step = written(Action(SOLVE.name, (gimmick.name,)))
        draft: Draft = {"reply": step, "cut_off": False, "plan": step}
    else:
        draft = await _ask_for_a_plan(state, journal, episode)
    return {
        "plan": draft["plan"],
        "draft": draft,
        "journal": journal,
        "outcomes": [],
        "cursor": None,
    }


async def _ask_for_a_plan(state: State, journal: list[Entry], episode: Episode) -> Draft:
    """What cannot be read goes back once, with the reason. The journal gets all that is said."""
    settings, view, variables = episode.settings, episode.view, state["variables"]
    schema = prompts.plan_schema_for(episode, variables)
    draft: Draft = {"reply": "", "cut_off": False, "plan": ""}
    for attempt in range(1, _TRIES + 1):
        messages = conversation(
            state["instructions"], variables, journal, citing=episode.schedule.is_citing
        )
        reply = await episode.caller.decide("planner", Prompt(messages, schema=schema))
        if reply is None:
            break
        text = reply.message.text or prompts.NOTHING
        plan = parse_plan(text, view, episode.rules, cut_off=reply.cut_off)
        steps = plan.steps[: settings.plan_depth]
        draft = {"reply": text, "cut_off": reply.cut_off, "plan": plan.program or listing(steps)}
        journal.append({"role": "assistant", "text": prompts.as_kept(text, plan)})
        if not plan.problems:
            break
        episode.trace.add(Unparsed(reply.turn, " ".join(plan.problems[:5])))
        if attempt < _TRIES:
            journal.append({"role": "user", "text": prompts.repairing(plan.problems)})
    return draft
