"""Agents in a playtest's two parts: player and critic."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from planner_exec.agent.episode import Episode
from planner_exec.agent.settings import Playtesting
from planner_exec.playtesting.assisting import Assistant
from planner_exec.playtesting.personas import Persona
from planner_exec.runner import Agent
from planner_exec.usage import Usage
from planner_exec.worlds import Playable

_ASSUMED_REASONING = 500
_INSTRUCTIONS_AND_STATE = 300
_TOKENS_PER_STEP = 25


class Tester(Agent):
    def __init__(self, persona: Persona, assistant: Assistant, **options: Any) -> None:
        # Only quotations: a distiller could mend the very hint that is under test.
        options.update(memory="extractive", memory_tokens=persona.memory_tokens)
        super().__init__(**options)
        self._persona = persona
        self._assistant = assistant
        playtesting = Playtesting(persona.instructions, persona.plan_depth)
        self._settings = replace(self._settings, persona=persona.name, playtesting=playtesting)

    @contextmanager
    def episode(self, stage: Playable, *, seed: int = 0) -> Iterator[Episode]:
        with super().episode(stage, seed=seed) as episode:
            episode.assist = partial(self._assistant.offer, episode, self._persona.patience)
            yield episode

    def estimate(self, shortest: int) -> Usage:
        """A rough guess at one run: twice the shortest play, with memory full on every turn."""
        steps = 2 * shortest
        turns = 2 + steps // min(self._persona.plan_depth, 5)
        reasoning = turns * _ASSUMED_REASONING
        usage = Usage(
            turns * (_INSTRUCTIONS_AND_STATE + self._persona.memory_tokens),
            output_tokens=steps * _TOKENS_PER_STEP + reasoning,
            reasoning_tokens=reasoning,
            counted_by="estimate",
        )
        model = self._open_models(seed=0)["main"]
        return replace(usage, cost=0.0 if model.free else model.pricing and model.pricing(usage))


class Critic(Agent):
    """It plays nothing. Its episode gives its calls the same meter and trace as any run's."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.strategy = "critic"
