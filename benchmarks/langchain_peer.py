"""LangChain's own `create_agent`, playing our game with our instructions and observation text."""

from collections.abc import Iterable, Iterator
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.tools import StructuredTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from solution_player import SolutionPlayer

from planner_exec import Action, Parameter, Step, Tool
from planner_exec.agent.baselines.history import SUMMARY_AT_TOKENS, TURNS_KEPT_BY_SUMMARY
from planner_exec.agent.prompts import tool_loop_opening
from planner_exec.core.messages import Message, tool_schema
from planner_exec.core.scene.news import Narrator
from planner_exec.core.scene.transition import Transition
from planner_exec.core.usage import Usage
from planner_exec.models import tokens
from planner_exec.models.replies import from_native
from planner_exec.trace.events import Event, Reply, Request
from planner_exec.worlds.escape.engine import EscapeGame

_ROLES: dict[str, Any] = {"system": "system", "human": "user", "tool": "tool"}


def play(player: SolutionPlayer, *, summarising: bool = False) -> list[Step]:
    """The player's whole script. What it was sent is left in `player.exchanges`."""
    game, actions = EscapeGame(player.stage), player.actions
    steps: list[Step] = []
    narrator = Narrator(game.view())

    def offered(tool: Tool) -> StructuredTool:
        def act(**arguments: str) -> str:
            action = Action(tool.name, tuple(arguments[p.name] for p in tool.parameters))
            is_macro = tool in game.view().macros
            taken = []
            for each in game.expand(action) if is_macro else [action]:
                before, outcome = game.view(), game.step(each)
                steps.append(Step(len(steps) + 1, len(player.exchanges), each, outcome))
                taken.append(Transition(len(steps), each, outcome, before, game.view()))
                if outcome.won:
                    break
            return narrator.tell_call(action, taken)

        schema = tool_schema(tool)["function"]["parameters"]
        return StructuredTool(
            name=tool.name, description=tool.description, args_schema=schema, func=act
        )

    instructions, first_view = tool_loop_opening(game.view())
    agent = create_agent(
        player,
        [offered(tool) for tool in game.view().callable_tools],
        system_prompt=instructions.text,
        middleware=[_summariser(player)] if summarising else [],
    )
    # Left alone it runs a batch in parallel, and after the win pays for one more turn to say so.
    in_order = {"max_concurrency": 1, "recursion_limit": 10**9}
    for _ in agent.stream({"messages": [("user", first_view.text)]}, in_order):
        if len(steps) == len(actions):
            break
    if [step.action for step in steps] != actions:
        raise RuntimeError("create_agent did not follow the script")
    return steps


def metered(player: SolutionPlayer) -> Iterator[Event]:
    """What the player really received and answered, counted as our meter counts."""
    for turn, exchange in enumerate(player.exchanges, 1):
        messages = tuple(map(_message, exchange.messages))
        tools = tuple(map(_tool, exchange.tools))
        role, reply = "player" if tools else "memory", from_native(exchange.reply)
        usage = Usage(
            tokens.count_request(messages, tools), output_tokens=tokens.count_output(reply)
        )
        yield Request(turn, role, player.model_name, messages, tools, usage)
        yield Reply(turn, role, reply, usage)


def _summariser(player: SolutionPlayer) -> SummarizationMiddleware:
    def count(messages: Iterable[Any]) -> int:
        return tokens.count_request(list(map(_message, messages)))

    # It keeps messages where we keep turns, and a turn is one reply and a result for each call.
    messages_per_turn = 1 + sum(map(len, player.script)) / len(player.script)
    return SummarizationMiddleware(
        player,
        trigger=("tokens", SUMMARY_AT_TOKENS),
        keep=("messages", round(TURNS_KEPT_BY_SUMMARY * messages_per_turn)),
        token_counter=count,
        trim_tokens_to_summarize=None,
    )


def _message(native: BaseMessage) -> Message:
    if isinstance(native, AIMessage):
        return from_native(native)
    return Message(_ROLES[native.type], str(native.text))


def _tool(native: Any) -> Tool:
    declared = convert_to_openai_tool(native)["function"]
    properties = declared["parameters"]["properties"]
    parameters = tuple(Parameter(name, schema["type"]) for name, schema in properties.items())
    return Tool(declared["name"], declared["description"], parameters)
