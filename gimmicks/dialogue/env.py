"""The dialogue as a Gymnasium environment."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from planner_exec.gimmicks.dialogue import Dialogue, features
from planner_exec.gimmicks.dialogue.conversation import Conversation
from planner_exec.gimmicks.dialogue.strategies import rule

ID = "Dialogue-v0"
Observation = NDArray[np.float32]


class DialogueEnv(gymnasium.Env[Observation, np.int64]):
    """`reset(seed=N)` begins the same dialogue as the mechanism's `reset(N)`."""

    def __init__(
        self, dialogue: Dialogue | None = None, slot_noises: Sequence[float] = (), **settings: Any
    ) -> None:
        """Takes a dialogue, or the settings of one.

        Each episode draws its slot noise from `slot_noises`, if there are any.
        """
        if dialogue and settings:
            raise ValueError("give a dialogue or the settings of one, not both")
        dialogue = dialogue or Dialogue(**settings)
        arguments = {"dialogue": dialogue, "slot_noises": slot_noises}
        self.spec = replace(gymnasium.spec(ID), kwargs=arguments)
        rules = dialogue.rules()
        varied = [replace(rules, noise=replace(rules.noise, slot=slot)) for slot in slot_noises]
        self._variants = varied or [rules]
        slots = list(rules.domain.slots)
        self.moves = features.moves(slots)
        self.action_space = gymnasium.spaces.Discrete(len(self.moves))
        self.observation_space = gymnasium.spaces.Box(0, 1, (features.input_count(slots),))
        self._conversation: Conversation | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        rules = self._variants[self.np_random.integers(len(self._variants))]
        drawn = int(self.np_random.integers(2**62))
        self._conversation = Conversation(rules, drawn if seed is None else seed)
        return self._observe(self._conversation), {}

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self.action_space.contains(action):
            raise ValueError(f"an action is from 0 to {len(self.moves) - 1}, not {action!r}")
        conversation = self._under_way()
        turn = conversation.play(self.moves[int(action)])
        # The turn limit is a rule with a penalty of its own, so it terminates and never truncates.
        info = {"is_success": conversation.ending == "won"} if conversation.ending else {}
        return self._observe(conversation), float(turn.reward), bool(info), False, info

    def rule_action(self) -> int:
        """What the rule baseline does now."""
        return self.moves.index(rule(self._under_way().notes()))

    def _under_way(self) -> Conversation:
        if self._conversation is None or self._conversation.ending:
            raise gymnasium.error.ResetNeeded("no dialogue is under way; call reset()")
        return self._conversation

    @staticmethod
    def _observe(conversation: Conversation) -> Observation:
        return np.array(features.features(conversation.notes()), dtype=np.float32)


gymnasium.register(ID, entry_point=f"{__name__}:DialogueEnv")
