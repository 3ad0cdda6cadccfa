"""The memory node: append the last plan's outcomes to the journal, and distil when that is due."""

from collections.abc import Sequence

from langgraph.runtime import Runtime

from planner_exec.agent import prompts
from planner_exec.agent.context import USER, conversation, journal_text, with_context
from planner_exec.agent.episode import Episode
from planner_exec.agent.memory.clipping import clipped_outcomes
from planner_exec.agent.memory.schedule import Sizes
from planner_exec.agent.programs import catalogue
from planner_exec.agent.state import ContextVariables, Entry, State, StepOutcome
from planner_exec.core.messages import Message
from planner_exec.models.tokens import count, count_image, count_request


async def memory(state: State, runtime: Runtime[Episode]) -> State:
    episode = Episode.given(runtime.context)
    is_under_way = state.get("episode") == episode.id
    if is_under_way and episode.end and episode.world.is_chat:
        return {"stop_reason": episode.stop_reason}  # the outcomes go with the next message
    update = await _remembered(state, episode) if is_under_way else opening(episode)
    episode.memory.end_turn()
    return update | {"stop_reason": episode.stop_reason}


def opening(episode: Episode) -> State:
    if episode.world.is_chat and not episode.memory.request:
        episode.memory.hear_request(USER, episode.view.task)
    return cleared(episode) | _rewritten([], episode)


def cleared(episode: Episode) -> State:
    plan: State = {"plan": "", "outcomes": [], "hand_off": None, "cursor": None}
    return plan | {"episode": episode.id}


async def _remembered(state: State, episode: Episode) -> State:
    schedule = episode.schedule
    outcomes = clipped_outcomes(state["outcomes"], schedule.window // 4)
    is_new_message = episode.world.is_chat and not episode.memory.request
    if is_new_message:
        episode.memory.hear_request(USER, episode.view.task)
    if not schedule.keeps_journal:
        if schedule.distiller == "model" and episode.memory.has_enough_to_distil():
            await _distil(_all_open(outcomes, episode), episode)
        return _rewritten(outcomes, episode)

    journal = [*state["journal"], entry(outcomes, episode, is_new_message)]
    prompt = conversation(state["instructions"], state["variables"], journal, citing=True)
    fixed, turns = count_request(prompt[:2]), (len(journal) + 1) // 2
    pictures = sum(map(count_image, episode.caller.pictures.in_prompt))
    sizes = Sizes(fixed, count_request(prompt) - fixed + pictures, turns)
    if episode.end or not schedule.is_due(sizes, episode.meter.turns_left):
        return with_context(state["variables"], journal, citing=True)
    reply = await _distil(prompt, episode) if schedule.distiller == "model" else ""
    update = _rewritten(outcomes, episode)
    schedule.learn(sizes, count(update["instructions"]) + count(update["context"]), count(reply))
    return update


def entry(outcomes: list[StepOutcome], episode: Episode, is_new_message: bool) -> Entry:
    memory = episode.memory
    recalled = memory.reminders(episode.schedule.quote_tokens, _stuck(episode))
    notes = memory.writer.closing(episode.view, [outcome["text"] for outcome in outcomes])
    tools = prompts.new_tools(memory.untold(prompts.plan_tools(episode)))
    text = journal_text(outcomes, recalled, [*notes, *tools])
    if is_new_message:
        text = "\n".join([text, *catalogue.for_message(episode), f"# {USER}", _request(episode)])
    return {"role": "user", "text": text}


def _request(episode: Episode) -> str:
    said = episode.memory.request
    assert said
    return f"[s{said['step']}] {said['text']}" if episode.schedule.is_citing else said["text"]


async def _distil(prompt: Sequence[Message], episode: Episode) -> str:
    """The request only extends the prompt, so the provider's cache pays for most of it."""
    reply = await episode.caller.condense([*prompt, prompts.DISTIL_REQUEST])
    episode.memory.distil(reply, episode.caller.unread_steps)
    return reply


def _all_open(outcomes: list[StepOutcome], episode: Episode) -> Sequence[Message]:
    variables = episode.memory.variables(outcomes, episode.schedule.window // 8, is_preview=True)
    return conversation(instructions(variables, episode), variables, [], citing=True)


def _rewritten(outcomes: list[StepOutcome], episode: Episode) -> State:
    schedule = episode.schedule
    variables = episode.memory.variables(outcomes, schedule.fact_tokens, _stuck(episode))
    variables["program_variables"] = [*episode.workspace.variables.values()]
    if episode.memory.request:
        variables["request"] = _request(episode)
        if schedule.keeps_journal:
            episode.workspace.described.clear()
            variables["remarks"] = catalogue.for_message(episode)
    episode.memory.untold(prompts.plan_tools(episode))
    update = with_context(variables, [], citing=schedule.is_citing)
    return update | {"instructions": instructions(variables, episode)}


def instructions(variables: ContextVariables, episode: Episode) -> str:
    # A conversation's stay the same, since they may be most of what the provider has cached.
    return prompts.planning(
        episode, can_recall=episode.world.is_chat or bool(variables["archived"])
    )


def _stuck(episode: Episode) -> int:
    return episode.caller.progress.fruitless_turns
