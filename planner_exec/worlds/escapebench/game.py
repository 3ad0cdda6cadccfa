"""The game format. Nothing here changes in play."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, model_validator

from planner_exec.files.fitting import Name
from planner_exec.worlds.escapebench.script import Trigger, Wait

ENDING = "GAME END!"


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class Transition(_Part):
    wait_for: tuple[Annotated[Wait, PlainValidator(Wait.parse)], ...] = Field(min_length=1)
    trigger: tuple[Annotated[Trigger, PlainValidator(Trigger.parse)], ...] = ()
    reward: str = ""

    @property
    def wins(self) -> bool:
        return ENDING in self.reward

    @model_validator(mode="after")
    def _only_tools_add_up(self) -> Self:
        if len(self.wait_for) > 1 and any(wait.verb != "apply" for wait in self.wait_for):
            raise ValueError("a 'wait_for' of several entries can only hold 'apply, TOOL'")
        return self


class ItemState(_Part):
    desc: str
    neg_reward: str = ""
    transitions: tuple[Transition, ...] = ()
    # Slips in the published games, which have no effect there either.
    neg_rewards: str = ""
    reward: str = ""


class Item(_Part):
    name: Name
    visible: bool = True
    interactable: bool = True
    states: tuple[ItemState, ...] = Field(min_length=1)


class ToolState(_Part):
    desc: str
    apply_to: tuple[Name, ...] = ()
    wait_for: tuple[Name, ...] = ()


class Tool(_Part):
    name: Name
    visible: bool = True
    states: tuple[ToolState, ...] = Field(min_length=1)
    interactable: bool = True  # Another slip with no effect.


class PlacedItem(_Part):
    position: str = ""
    item: Item


class PlacedTool(_Part):
    position: str = ""
    tool: Tool


class Scene(_Part):
    name: Name
    desc: str = ""
    visible: bool = True
    scene_relations: dict[str, str] = {}
    items: tuple[PlacedItem, ...] = ()
    tools: tuple[PlacedTool, ...] = ()


class Game(_Part):
    scenes: tuple[Scene, ...] = Field(min_length=1)

    @property
    def items(self) -> list[Item]:
        return [placed.item for scene in self.scenes for placed in scene.items]

    @property
    def tools(self) -> list[Tool]:
        return [placed.tool for scene in self.scenes for placed in scene.tools]
