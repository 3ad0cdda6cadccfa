"""The baselines' history policies: what of the conversation so far is sent.

A policy that forgets also sends the exact current state, so it loses only what it means to.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from planner_exec.agent import prompts
from planner_exec.agent.context import bare_variables, variables_text
from planner_exec.agent.episode import Episode
from planner_exec.core.messages import MASKED, Message
from planner_exec.core.scene.state import exact_state
from planner_exec.models.tokens import count_request

RECENT_TURNS = 10
SUMMARY_AT_TOKENS = 4000
TURNS_KEPT_BY_SUMMARY = 2
_OPENING = 2  # the instructions and the first view

History = list[Message]


async def _unchanged(history: History, episode: Episode) -> History:
    return history


@dataclass(frozen=True)
class HistoryPolicy:
    send: Callable[[History, Episode], History] = lambda history, episode: history
    compact: Callable[[History, Episode], Awaitable[History]] = _unchanged


def state_in_system_prompt(history: History, episode: Episode) -> History:
    system = Message("system", f"{history[0].text}\n{_state(episode).text}")
    first = history[1] if episode.world.is_chat else Message("user", "Begin.")
    return [system, first, *history[_OPENING:]]


def window(history: History, episode: Episode) -> History:
    cut = _start_of_last(RECENT_TURNS, history)
    if cut == _OPENING:
        return history
    return [
        history[0],
        Message("user", "Earlier turns are left out."),
        *history[cut:],
        _state(episode),
    ]


def masked(history: History, episode: Episode) -> History:
    cut = _start_of_last(RECENT_TURNS, history)
    if cut == _OPENING:
        return history
    old = (replace(m, text=MASKED) if m.role == "tool" else m for m in history[:cut])
    return [*old, *history[cut:], _state(episode)]


async def summarised(history: History, episode: Episode) -> History:
    """Between summaries the history only grows, so a provider can cache it."""
    cut = _start_of_last(TURNS_KEPT_BY_SUMMARY, history)
    if count_request(history[_OPENING:cut]) < SUMMARY_AT_TOKENS:
        return history
    summary = await episode.caller.condense(
        [*history, prompts.SUMMARY_REQUEST], episode.conversation.tools
    )
    if not summary.strip():
        return history
    recap = Message("user", f"Summary of earlier turns:\n{summary}")
    return [history[0], recap, *history[cut:], _state(episode)]


def _state(episode: Episode) -> Message:
    state = exact_state(episode.view, episode.things.new)
    return Message("user", variables_text(bare_variables(episode.view, state)))


def _start_of_last(turns: int, history: History) -> int:
    """A cut falls before a reply, never between a tool call and its result."""
    starts = [at for at, message in enumerate(history) if message.role == "assistant"]
    return starts[-turns] if len(starts) > turns else _OPENING


POLICIES = {
    "full-history": HistoryPolicy(),
    "swarm": HistoryPolicy(send=state_in_system_prompt),
    "window": HistoryPolicy(send=window),
    "masking": HistoryPolicy(send=masked),
    "summary": HistoryPolicy(compact=summarised),
}
