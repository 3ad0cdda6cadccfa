"""The offline player as a chat model. It sees only its messages and keeps nothing."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable

from planner_exec.core.notation import SUMMARISE, listed, quoted, written
from planner_exec.models.offline.choosing import is_a_story, next_choice
from planner_exec.models.offline.policy import next_actions
from planner_exec.models.offline.reading import Situation, names_in, read_situation

_FORMAT_2 = "Look at an object or a held item."  # how `examine` is described there
_VERBS = re.compile(r"^do\(verb: (.+), target\)", re.MULTILINE)


class OfflinePlayer(BaseChatModel):
    seed: int = 0

    @property
    def _llm_type(self) -> str:
        return "offline"

    def bind_tools(self, tools: Sequence[Any], **kwargs: Any) -> Runnable[Any, AIMessage]:
        return self.bind(tools=tools)

    def _generate(self, messages: list[BaseMessage], *args: Any, **kwargs: Any) -> ChatResult:
        situation = read_situation(messages, _verbs(messages, kwargs.get("tools", [])))
        parameters = {
            tool["function"]["name"]: tool["function"]["parameters"]["properties"]
            for tool in kwargs.get("tools", [])
        }
        if is_a_story(messages, parameters):
            actions = [next_choice(messages, self.seed)]
        else:
            actions = next_actions(situation, parameters, self.seed, turn=len(messages))
        if messages[-1].text.startswith(SUMMARISE):
            reply = AIMessage(_summary(situation))
        elif not parameters:
            reply = AIMessage("\n".join(map(written, actions)))
        else:
            calls = [
                {
                    "id": f"call_{len(messages)}_{position}",
                    "name": action.tool,
                    "args": dict(zip(parameters[action.tool], action.args, strict=False)),
                }
                for position, action in enumerate(actions)
                if action.tool in parameters
            ]
            reply = AIMessage("", tool_calls=calls)
        return ChatResult(generations=[ChatGeneration(message=reply)])

    async def _agenerate(self, messages: list[BaseMessage], *_: Any, **kwargs: Any) -> ChatResult:
        return self._generate(messages, **kwargs)


def _verbs(messages: Sequence[BaseMessage], tools: Sequence[Any]) -> list[str] | None:
    """The stage's own. None unless it is of format 2."""
    functions = {tool["function"]["name"]: tool["function"] for tool in tools}
    instructions = functions.get("examine", {}).get("description") or messages[0].text
    if _FORMAT_2 not in instructions:
        return None
    if "do" in functions:
        return [*functions["do"]["parameters"]["properties"]["verb"]["enum"]]
    return names_in("".join(_VERBS.findall(instructions)))


def _summary(situation: Situation) -> str:
    """All that the policy would use of the history: texts and attempts on what is still here."""
    if situation.is_format_2:
        return _summary_with_rooms(situation)
    here = dict.fromkeys([*situation.visible, *situation.holding])
    notes = [f"{name}:{text}" for name, text in situation.texts.items() if name in here]
    attempts = defaultdict(list)
    for action in sorted(situation.tried, key=written):
        if len(action.args) == 2 and all(name in here for name in action.args):
            attempts[action.tool, action.args[0]].append(action.args[1])
    failed = [f"{tool}({quoted(a)}, {listed(b, '|')})" for (tool, a), b in attempts.items()]
    return "\n".join(["# Notes", *notes, "# Failed", *failed])


def _summary_with_rooms(situation: Situation) -> str:
    """A player may come back, so what is elsewhere is kept too."""
    lines: dict[bool, dict[str, None]] = {True: {}, False: {}}
    for action, text, ok in situation.results:
        lines[ok][f"{written(action)}: {text}"] = None
    exits = (f"Exits in {room}: {listed(ways)}" for room, ways in situation.exits.items() if ways)
    return "\n".join(["# Notes", *exits, *lines[True], "# Failed", *lines[False]])
