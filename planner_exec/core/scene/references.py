"""What a later step of a plan can take from an earlier one."""

from typing import Any, TypedDict

from planner_exec.core.environment import Parameter, View
from planner_exec.core.notation import listed
from planner_exec.core.scene.things import Things
from planner_exec.core.scene.transition import Transition
from planner_exec.core.text import find_name


class Yield(TypedDict):
    step: int
    """The step of the run whose value and text are meant."""
    items: list[str]
    objects: list[str]
    acted_on: list[str]


class NothingYielded(Exception):
    """Why a reference has nothing to give."""


def yield_of(steps: list[Transition]) -> Yield:
    """Of one step of a plan, which a macro makes many actions of."""
    return {
        "step": steps[-1].number if steps else 0,
        "items": [name for step in steps for name in step.effect.gained],
        "objects": [name for step in steps for name in step.effect.revealed],
        "acted_on": [arg for step in steps[-1:] for arg in step.action.args if arg == step.target],
    }


def yielded(result: Yield, value: Any, text: str, parameter: Parameter, view: View) -> Any:
    """A planner cannot know if a step gives an item or an object, so the use decides."""
    if parameter.among == "inventory":
        names = result["items"]
    elif parameter.among == "visible":
        names = result["objects"] or [name for name in result["acted_on"] if name in view.visible]
    elif parameter.among:
        names = result["objects"] or result["items"] or result["acted_on"]
    else:
        names = (result["items"] or result["objects"] or [text]) if value is None else []
    if len(set(names)) > 1:
        raise NothingYielded(f"the step it needs gave {listed(names)}; name one")
    if not names and value is None:
        wanted = "item" if parameter.among == "inventory" else "object"
        raise NothingYielded(f"the step it needs gave no {wanted}")
    return names[0] if names else value


def as_known(value: Any, parameter: Parameter, things: Things) -> Any:
    """The argument, under the name that the view has for it now."""
    if parameter.among == "visible" or (
        parameter.among == "either" and value not in things.view.inventory
    ):
        value = things.current_form(str(value))
    if parameter.among:
        return find_name(str(value), things.view.names(parameter)) or value
    return value
