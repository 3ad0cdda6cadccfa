"""What goes wrong between the character's mouth and the player's ear."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from planner_exec.gimmicks.dialogue.acts import Act, Intent

NoiseMode = Literal["value", "mixed", "slot", "delete"]


@dataclass(frozen=True)
class Noise:
    slot: float = 0
    intent: float = 0
    mode: NoiseMode = "value"

    def corrupt(self, act: Act, vocabulary: Mapping[str, Sequence[str]], random: Random) -> Act:
        informs = {}
        for slot, value in act.informs.items():
            if random.random() >= self.slot:
                informs[slot] = value
            elif self._swaps_the_value(random):
                informs[slot] = random.choice(vocabulary[slot] or [value])
        intent = random.choice(list(Intent)) if random.random() < self.intent else act.intent
        return replace(act, intent=intent, informs=informs)

    def _swaps_the_value(self, random: Random) -> bool:
        """Otherwise the slot is lost. TC-Bot means `slot` to swap it, but there too it is lost."""
        return random.random() < 1 / 3 if self.mode == "mixed" else self.mode == "value"
