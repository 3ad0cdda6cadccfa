"""The plugin contract: a configuration, a mechanism, and specialists that can play it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from pydantic import BaseModel, ConfigDict

from planner_exec.environment import Action, Algorithm, Environment


class Gimmick(BaseModel, ABC):
    """A contraption with tools of its own. The fields are what a stage configures.

    No player sees an instance, so it may hold the secret.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    kind: ClassVar[str]
    """The name that stages and the entry point use."""
    specialists: ClassVar[Mapping[str, Algorithm]] = {}
    """Algorithms by name; the first is the default. Every gimmick also has `model`."""

    @abstractmethod
    def mechanism(self, language: str) -> Environment:
        """A new small world that speaks `en` or `ja`.

        The first line of its view's task is all that the planner reads. Its `step` gets only
        calls that fit its tools' parameters. It ends with `won`, or with `done` for a failure.
        """

    @abstractmethod
    def solution(self, seed: int) -> Sequence[Action]:
        """Actions that win after `reset(seed)`, for `check` and `replay` and never for a player.

        Raises ValueError, saying why, if this configuration cannot be won by fair play.
        """

    @property
    def failure_is_permanent(self) -> bool:
        """Whether a mechanism that ends unsolved stays so. If not, it resets with the next seed."""
        return False
