"""A measuring instrument, not a player: it follows a generated stage's noted route.

It does the same actions in the same batches whatever it is sent, so its runs show what a strategy
costs and nothing of how well a model would play under it.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from tempfile import TemporaryDirectory
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable

from planner_exec import Action, Agent, Budget, Price, Run, Stage
from planner_exec.agent.memory.schedule import QUOTED_TOKENS
from planner_exec.core.notation import SUMMARISE, written
from planner_exec.models.tokens import count
from planner_exec.worlds.escape.engine import EscapeGame
from planner_exec.worlds.escape.rules import SOLVE, TOOLS

SUMMARY_TOKENS = QUOTED_TOKENS
PRICES = {
    "scripted solution": Price(input=2, output=10, cached=0.1, cache_write=2.5)
}  # gpt-6.2-sol
EXAMINE_NEW = Action("examine_new")
_SUMMARY_MARKERS = (SUMMARISE, "<messages>")  # ours, and SummarizationMiddleware's
_PARAMETERS = {tool.name: [parameter.name for parameter in tool.parameters] for tool in TOOLS}
_AS_DECLARED = {"use_item": "use", "combine_item": "combine"}  # in the planner's instructions

Batch = list[Action]


def batches(stage: Stage) -> Iterator[Batch]:
    """Go on until a step needs a result that is still unread, and then examine what is new."""
    game = EscapeGame(stage)
    # Everything is examined on sight, which covers the route's own looks.
    route = [Action(tool, (*args,)) for tool, *args in stage.notes.route if tool != "examine"]
    known: set[str] = set()
    while not game.state.won:
        steps = []
        while route and known.issuperset(route[0].args) and not game.state.won:
            steps.append(route.pop(0))
            game.step_as_designer(steps[-1])
            if steps[-1].tool == SOLVE:  # a hand-off's result must be read too
                break
        looks = [] if game.state.won else _done(game, [EXAMINE_NEW])
        if not (steps or looks):
            raise ValueError(f"the route of {stage.name} cannot be followed to a win")
        known = {*game.view().all_names}
        # After a hand-off, what is new is examined in the next turn.
        if looks and steps and steps[-1].tool == SOLVE:
            yield steps
            steps = []
        yield [*steps, *[EXAMINE_NEW] * bool(looks)]


def _done(game: EscapeGame, calls: Iterable[Action]) -> list[Action]:
    """Play the calls, and give the actions that they came to."""
    actions = []
    for call in calls:
        for action in game.expand(call) if call == EXAMINE_NEW else [call]:
            actions.append(action)
            if game.step_as_designer(action).won:
                return actions
    return actions


@dataclass(frozen=True)
class Exchange:
    messages: Sequence[BaseMessage]
    tools: Sequence[Any]
    reply: AIMessage
    cpu_seconds: float


class SolutionPlayer(BaseChatModel):
    """Answers with its next batch: as tool calls where it is given tools, else as a plan."""

    stage: Stage
    script: list[Batch]
    model_name: str = "scripted solution"
    exchanges: list[Exchange] = []  # noqa: RUF012 (pydantic copies it)
    batches_sent: int = 0

    @classmethod
    def of(cls, stage: Stage) -> "SolutionPlayer":
        return cls(stage=stage, script=list(batches(stage)))

    @property
    def actions(self) -> list[Action]:
        return self._actions_of(self.script)

    def _actions_of(self, script: Sequence[Batch]) -> list[Action]:
        return _done(EscapeGame(self.stage), (call for batch in script for call in batch))

    @property
    def _llm_type(self) -> str:
        return self.model_name

    def bind_tools(self, tools: Sequence[Any], **options: Any) -> Runnable[Any, AIMessage]:
        return self.bind(tools=tools)

    def _generate(
        self, messages: list[BaseMessage], *args: Any, tools: Sequence[Any] = (), **options: Any
    ) -> ChatResult:
        if any(marker in messages[-1].text for marker in _SUMMARY_MARKERS):
            reply = AIMessage(self._summary())
        else:
            batch = self.script[self.batches_sent]
            self.batches_sent += 1
            reply = self._as_calls(batch) if tools else _as_plan(batch)
        self.exchanges.append(Exchange(messages, tools, reply, time.process_time()))
        return ChatResult(generations=[ChatGeneration(message=reply)])

    async def _agenerate(self, messages: list[BaseMessage], *args: Any, **options: Any) -> Any:
        return self._generate(messages, **options)  # the default would time a thread pool

    def _as_calls(self, batch: Batch) -> AIMessage:
        calls = [
            {
                "id": f"call_{self.batches_sent}_{position}",
                "name": action.tool,
                "args": dict(zip(_PARAMETERS.get(action.tool, ()), action.args, strict=True)),
            }
            for position, action in enumerate(batch)
        ]
        return AIMessage("", tool_calls=calls)

    def _summary(self) -> str:
        """The premise, then as many as fit of the clues that are read and not yet used."""
        done = {(a.tool, *a.args) for a in self._actions_of(self.script[: self.batches_sent])}
        texts = {thing.name: thing.message for thing in self.stage.object_definitions}
        summary = self.stage.room_state
        for hint in self.stage.notes.hints:
            if hint.source in done and hint.step not in done:
                longer = f"{summary}\n{texts[hint.source[1]]}"
                if count(longer) > SUMMARY_TOKENS:
                    break
                summary = longer
        return summary


def _as_plan(batch: Batch) -> AIMessage:
    steps = (Action(_AS_DECLARED.get(action.tool, action.tool), action.args) for action in batch)
    return AIMessage("\n".join(map(written, steps)))


def follow(player: SolutionPlayer, strategy: str, objective: str | None = None) -> Run:
    """The player's whole script under one of our strategies."""
    actions = player.actions
    budget = Budget(turns=2 * len(actions), actions=len(actions), cost=inf)
    with TemporaryDirectory() as traces:
        options: Any = {"objective": objective, "budget": budget, "prices": PRICES, "out": traces}
        run = Agent(player, strategy=strategy, **options).run(player.stage)
    if [step.action for step in run.steps] != actions:
        raise RuntimeError(f"the script was not followed: {run}")
    return run
