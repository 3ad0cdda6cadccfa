"""The plugin contract: a configuration, a mechanism, and specialists that can play it."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict

from planner_exec.core.environment import Action, Algorithm, Environment
from planner_exec.core.errors import InputError, unknown

if TYPE_CHECKING:
    from planner_exec.core.policy import Policy


@dataclass(frozen=True, kw_only=True)
class Course:
    """How a policy learns to play a gimmick."""

    algorithm: Literal["ppo", "dqn"]
    environment: Callable[[], Any]
    """Gives a Gymnasium environment with flat features and discrete actions. The last `info` of
    an episode holds `is_success`."""
    signature: str
    """Names what the features and actions mean, so that a policy for others is refused."""
    steps: int
    hidden: Sequence[int] = (64, 64)
    copies: int = 1
    """Environments that are stepped side by side."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Arguments for the algorithm's class in Stable-Baselines3."""
    teacher: Callable[[Any], int] | None = None
    """Chooses an action in an environment. Its episodes fill a DQN's replay buffer first."""
    teacher_episodes: int = 100


class Gimmick(BaseModel, ABC):
    """A gimmick with tools of its own. The fields are what a stage configures.

    No player sees an instance, so it may hold the secret.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    kind: ClassVar[str]
    """The name that stages and the entry point use."""
    specialists: ClassVar[Mapping[str, Algorithm | Path]] = {}
    """Algorithms and policy files by name, the default first. Every gimmick also has `model`."""
    main_setting: ClassVar[str] = ""
    """The field that `KIND:ARGUMENT` can set without naming it."""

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

    def course(self) -> Course:
        """Override this and `guided_by` to let `train` make specialists."""
        raise NotImplementedError

    def guided_by(self, policy: "Policy") -> Algorithm:
        """The specialist that follows a policy. Raises ValueError if the policy does not fit."""
        raise ValueError(f"{self.kind} takes no trained policy")

    @classmethod
    def read_setting(cls, name: str, file: Path) -> Any:
        """For a setting that names a JSON or YAML file beside its stage: what to use instead."""
        return None

    @classmethod
    def from_argument(cls, argument: str) -> Self:
        """The gimmick that `KIND:name=value,name=value` stands for."""
        main, *pairs = re.split(r"(?:^|,)\s*(\w+)=", argument)
        if main and not cls.main_setting:
            raise InputError("its settings are written name=value,name=value")
        settings: dict[str, Any] = {cls.main_setting: main} if main else {}
        for name, value in zip(pairs[::2], pairs[1::2], strict=True):
            if name not in cls.model_fields:
                raise InputError(unknown("setting", name, cls.model_fields))
            try:
                settings[name] = json.loads(value)
            except ValueError:
                settings[name] = value
        return cls.model_validate(settings)
