"""The stage format."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from planner_exec.text import is_japanese

GOAL = "goal"


class _Part(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", validate_by_name=True, serialize_by_alias=True
    )


class Reaction(_Part):
    required_item: str = Field(default="", alias="required item")
    message: str = ""
    item_to_retrieve: str = Field(default="", alias="item to retrieve")
    objects_to_show: tuple[str, ...] = Field(default=(), alias="objects to show")
    objects_to_hide: tuple[str, ...] = Field(default=(), alias="objects to hide")
    keep_item: bool = Field(default=False, alias="keep item")


class StageObject(_Part):
    name: str = Field(min_length=1)
    message: str = ""
    hidden: bool = False
    reactions: tuple[Reaction, ...] = ()


class Combination(_Part):
    item1: str
    item2: str
    result_item: str = Field(alias="resultItem")


class Stage(_Part):
    name: str = "stage"
    room_state: str = ""
    object_definitions: tuple[StageObject, ...] = Field(min_length=1)
    item_combinations: tuple[Combination, ...] = ()

    @property
    def spoken_language(self) -> Literal["en", "ja"]:
        prose = self.room_state + "".join(o.name + o.message for o in self.object_definitions)
        return "ja" if is_japanese(prose) else "en"
