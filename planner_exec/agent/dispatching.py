"""How an agent's calls reach the world: approved, metered, and with specialists played."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass
from typing import Any

from langchain_core.runnables.config import var_child_runnable_config

from planner_exec.agent.approval import Reviewer, carried_out, outdated_answer
from planner_exec.agent.episode import AGENT_LOOP
from planner_exec.core.environment import ANSWER, Action, Environment, Outcome
from planner_exec.models.meter import Meter
from planner_exec.models.prices import Price
from planner_exec.models.tool_spend import ToolSpend
from planner_exec.trace.events import Spend
from planner_exec.trace.session import Dispatcher, Session
from planner_exec.trace.writing import Trace


@dataclass
class AgentDispatcher(Dispatcher):
    trace: Trace
    meter: Meter
    prices: Mapping[str, Price]
    reviewer: Reviewer | None
    play: Callable[[Session, Action], Coroutine[Any, Any, Outcome]]
    """Plays the specialist that a call names."""

    def reviewed(self, world: Environment, action: Action, number: int) -> Action | Outcome:
        if self.reviewer is None:
            return action
        if action.tool == ANSWER.name:
            return outdated_answer(action, reversed(self.trace.events)) or action
        decision = self.reviewer(world, action, number)
        return action if decision is None else carried_out(decision, action, world)

    def call(self, world: Environment, action: Action) -> Outcome:
        if not world.returns_data or action.tool == ANSWER.name:
            return world.step(action)
        outcome, spends = self.metered_call(world, action)
        for spend in spends:
            self.trace.add(spend)
        return outcome

    def metered_call(self, world: Environment, action: Action) -> tuple[Outcome, list[Spend]]:
        # An agent inside the tool must not take itself for a part of our graph.
        token = var_child_runnable_config.set(None)
        try:
            with (watcher := self.watcher(action)).watching():
                return world.step(action), watcher.spends
        finally:
            var_child_runnable_config.reset(token)

    def watcher(self, action: Action) -> ToolSpend:
        return ToolSpend(action.tool, self.meter, self.prices)

    def delegate(self, session: Session, action: Action) -> Outcome:
        """From the thread in which the plan runs."""
        loop = AGENT_LOOP.get()
        return asyncio.run_coroutine_threadsafe(self.play(session, action), loop).result()
