"""A character with a hidden goal, to be questioned and then served from a knowledge base."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import Field, field_validator, model_validator

from planner_exec import Action, Brief, Course, Environment, Gimmick, Moves
from planner_exec.files.plain import read_plain
from planner_exec.gimmicks.dialogue import controls, players
from planner_exec.gimmicks.dialogue.conversation import Rules
from planner_exec.gimmicks.dialogue.loading import load
from planner_exec.gimmicks.dialogue.mechanism import Talk
from planner_exec.gimmicks.dialogue.noise import Noise, NoiseMode
from planner_exec.gimmicks.dialogue.solution import winning_moves
from planner_exec.gimmicks.dialogue.wording import Language

if TYPE_CHECKING:
    from planner_exec import Policy


class Dialogue(Gimmick):
    """Question a character with a hidden goal, then serve them from a knowledge base."""

    kind: ClassVar[str] = "dialogue"
    main_setting: ClassVar[str] = "domain"
    specialists: ClassVar = {
        "slot-filling": players.slot_filling,
        "rule": players.rule,
        "dqn": Path(__file__).with_name("policy.json"),
    }

    domain: str | dict[str, Any] = Field(
        default="night-guest",
        description="A bundled name, a file, a directory in TC-Bot's layout, or the domain itself.",
    )
    goal: int | None = Field(default=None, ge=0, description="Left out, the seed picks it.")
    speech: bool = Field(default=False, description="Sentences instead of dialogue acts.")
    language: Language | None = Field(default=None, description="Left out, it is the stage's.")
    slot_noise: float = Field(default=0, ge=0, le=1, description="How often a value is misheard.")
    noise_mode: NoiseMode = "value"
    intent_noise: float = Field(default=0, ge=0, le=1, description="How often an act is misheard.")
    max_turns: int = Field(default=40, ge=4, le=400, description="Of both speakers together.")

    @field_validator("domain", mode="before")
    @classmethod
    def _loads(cls, given: Any) -> Any:
        source = os.fspath(given) if isinstance(given, os.PathLike) else given
        if not isinstance(source, str | dict):
            raise ValueError("it must be a name, a path or a mapping")
        load(source)
        # Kept whole, so that a trace tells one edition of the file from the next.
        if isinstance(source, str) and (file := Path(source)).suffix and file.is_file():
            return read_plain(file)
        return source

    @classmethod
    def read_setting(cls, name: str, file: Path) -> Any:
        return cls(domain=str(file)).domain if name == "domain" else None

    @model_validator(mode="after")
    def _has_that_goal(self) -> Self:
        if self.goal is not None and self.goal >= (count := len(load(self.domain).domain.goals)):
            raise ValueError(f"goal is {self.goal}, but the domain's go from 0 to {count - 1}")
        return self

    def mechanism(self, language: str) -> Environment:
        spoken = self.language or ("ja" if language == "ja" else "en")
        return Talk(self.rules(), load(self.domain), spoken, self.speech)

    def solution(self, seed: int) -> Sequence[Action]:
        # Sentences in either language are understood, whichever the mechanism speaks.
        voice = load(self.domain).voices[self.language or "en"]
        moves = winning_moves(self.rules(), seed)
        return [controls.action_for(m, voice.topics, voice.language, self.speech) for m in moves]

    def course(self) -> Course:
        from planner_exec.gimmicks.dialogue.course import course

        return course(self)

    def guided_by(self, policy: "Policy") -> Callable[[Brief], Moves]:
        return partial(players.play, players.greedy(policy, list(load(self.domain).domain.slots)))

    def rules(self) -> Rules:
        """What the mechanism, the solution and the Gymnasium environment all play by."""
        noise = Noise(self.slot_noise, self.intent_noise, self.noise_mode)
        return Rules(load(self.domain).domain, self.goal, noise, self.max_turns)
