"""What every conversation of one agent shares. It holds nothing of any of them."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any
from weakref import WeakKeyDictionary

from planner_exec.agent.chat.reviewing import Rules
from planner_exec.agent.job import Setup
from planner_exec.agent.strategies import STRATEGIES
from planner_exec.core.usage import Usage
from planner_exec.models.accounts import SharedAccount
from planner_exec.models.base import Model

Models = tuple[Mapping[str, Model], Callable[[str], Model]]
"""By role, and by specialist."""


class Blueprint:
    def __init__(self, setup: Setup, world: Any, rules: Rules, name: str | None) -> None:
        self.setup, self.world, self.rules, self.name = setup, world, rules, name
        graph: Any = STRATEGIES[setup.strategy]()
        self._graph = graph
        self.nodes: dict[str, Any] = {
            name: spec.runnable.afunc for name, spec in graph.nodes.items()
        }
        self.channels: Mapping[str, Any] = {}
        """Of the caller's state, once its graph is built."""
        self.plans = "planner" in self.nodes
        self._models: WeakKeyDictionary[object, Models] = WeakKeyDictionary()
        self._pace = SharedAccount(setup.settings.budget).pace

    def successors(self, node: str) -> list[str]:
        branches = self._graph.branches.get(node, {}).values()
        chosen = [end for branch in branches for end in branch.ends.values()]
        return [*chosen, *(end for start, end in self._graph.edges if start == node)]

    async def after(self, node: str, state: Mapping[str, Any]) -> str:
        for branch in self._graph.branches.get(node, {}).values():
            return str(branch.ends[await branch.path.afunc(state)])
        return self.successors(node)[0]

    def setup_with(self, system: Sequence[str]) -> Setup:
        """System messages in the conversation follow the agent's own text."""
        if not system:
            return self.setup
        texts = filter(None, [self.setup.settings.instructions, *system])
        setup = self.setup.with_settings(instructions="\n".join(dict.fromkeys(texts)))
        # These would take opening the models again.
        vars(setup).update(model_names=self.setup.model_names, listing=self.setup.listing)
        return setup

    def models(self) -> Models:
        """Once for each event loop, to which a model's connections belong."""
        loop = asyncio.get_running_loop()
        if loop not in self._models:
            by_specialist = cache(partial(self.setup.specialist_model, self.world))
            self._models[loop] = self.setup.open_models(seed=0), by_specialist
        return self._models[loop]

    def account(self, spent: Usage) -> SharedAccount:
        """A thread's. The rate of requests is shared by all."""
        account = SharedAccount(self.setup.settings.budget)
        account.pace = self._pace
        account.charge(spent)
        return account
