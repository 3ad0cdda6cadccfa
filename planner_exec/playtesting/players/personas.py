"""Kinds of player. They differ in real limits as well as in what they are told."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter, ValidationError

from planner_exec.core.errors import InputError, unknown


@dataclass(frozen=True)
class Persona:
    __pydantic_config__ = ConfigDict(extra="forbid")

    name: str
    instructions: str
    memory_tokens: int = 1000
    plan_depth: int = 8
    """How many steps of a plan are run."""
    patience: int = 3
    """Turns in a row in which nothing new works, before the next step is offered."""

    def __post_init__(self) -> None:
        if self.plan_depth < 1 or self.patience < 1:
            raise InputError(f"the plan depth and patience of {self.name!r} must be 1 or more")


PERSONAS = {
    persona.name: persona
    for persona in (
        Persona(
            "novice",
            "You are new to escape games. You take texts at face value and try the obvious.",
            memory_tokens=600,
            plan_depth=4,
        ),
        Persona(
            "careful",
            "You read everything, and try only what a text gives you a reason to try.",
            memory_tokens=1500,
            plan_depth=6,
            patience=4,
        ),
        Persona(
            "hasty",
            "You skim, and act on your first idea instead of thinking it over.",
            memory_tokens=500,
            plan_depth=12,
            patience=2,
        ),
        Persona("forgetful", "You go by what is in front of you.", memory_tokens=200, plan_depth=4),
        Persona(
            "expert",
            "You have played many escape games. You link distant clues and distrust the obvious.",
            memory_tokens=2000,
            plan_depth=20,
            patience=4,
        ),
    )
}


def find_persona(source: Persona | str | PathLike[str]) -> Persona:
    """A built-in one by name, or the one in a YAML or JSON file."""
    if isinstance(source, Persona):
        return source
    if isinstance(source, str) and source in PERSONAS:
        return PERSONAS[source]
    path = Path(source)
    if not path.suffix:
        raise InputError(unknown("persona", str(source), PERSONAS))

    import yaml

    try:
        fields = yaml.safe_load(path.read_bytes())
        named = {"name": path.stem} | fields if isinstance(fields, dict) else fields
        return TypeAdapter(Persona).validate_python(named)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path} is neither YAML nor JSON: {error}") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f", at {key}" for key in first["loc"])
        raise InputError(f"{path}{place}: {first['msg']}") from error
