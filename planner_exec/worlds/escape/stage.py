"""The stage format. The descriptions here are what editors show from the JSON Schema."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, model_validator

from planner_exec.core.errors import InputError
from planner_exec.core.gimmick import Gimmick
from planner_exec.core.text import is_japanese

FORMAT_VERSION = 1
GOAL = "goal"


def _as_names(value: Any) -> Any:
    return ((value,) if value else ()) if isinstance(value, str) else value


Name = Annotated[str, Field(min_length=1)]
Names = Annotated[
    tuple[Name, ...], BeforeValidator(_as_names, json_schema_input_type=str | tuple[Name, ...])
]
# One item is written back as the base format has it: a name, not a list.
Items = Annotated[Names, PlainSerializer(lambda names: names[0] if len(names) == 1 else [*names])]
NotedAction = Annotated[tuple[Name, ...], Field(min_length=2, description="[tool, argument, ...]")]


class _Part(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        validate_by_name=True,
        serialize_by_alias=True,
        defer_build=True,
    )


class Effects(_Part):
    """What happens, once."""

    message: str = ""
    items_to_retrieve: Items = Field(
        default=(), alias="item to retrieve", description="One item or several. goal wins."
    )
    objects_to_show: Names = Field(default=(), alias="objects to show")
    objects_to_hide: Names = Field(default=(), alias="objects to hide")
    areas_to_show: Names = Field(default=(), alias="areas to show")
    areas_to_hide: Names = Field(default=(), alias="areas to hide")
    keep_item: bool = Field(default=False, alias="keep item")
    id: str = Field(default="", description="A name for other reactions to require.")
    requires: Names = Field(
        default=(), description="Ids of reactions or combinations that must all have happened."
    )
    not_yet_message: str = Field(
        default="", alias="not yet message", description="The reply until they have."
    )

    @property
    def is_only_text(self) -> bool:
        return not (
            self.items_to_retrieve
            or self.objects_to_show
            or self.objects_to_hide
            or self.areas_to_show
            or self.areas_to_hide
        )


class Reaction(Effects):
    """What an object does, once, when it is examined or an item is used on it."""

    required_item: str = Field(
        default="", alias="required item", description="The item used. Empty answers examine."
    )


class Attachment(Effects):
    """A gimmick on an object. Its effects follow when it is solved."""

    type: Name = Field(description="The plugin's name, such as balance-scale.")
    config: dict[str, Any] = Field(default_factory=dict, description="The plugin's own settings.")
    needs: Names = Field(
        default=(), description="Items to hold while working it. Solving it uses them up."
    )
    clues: Names = Field(
        default=(),
        description="What a fair player must have read first: objects to examine, or ids.",
    )


class StageObject(_Part):
    """Something in the room. It is visible while neither it nor its area is hidden."""

    name: Name
    message: str = ""
    hidden: bool = False
    area: str = ""
    reactions: tuple[Reaction, ...] = ()
    gimmick: Attachment | None = None


class Area(_Part):
    """Objects that are shown and hidden together."""

    name: Name
    hidden: bool = False


class Combination(_Part):
    """Two held items make a third, in either order."""

    item1: Name
    item2: Name
    result_item: Name = Field(alias="resultItem")
    message: str = ""
    keep: str = Field(default="", description="The one of the two that is not used up.")
    id: str = Field(default="", description="A name for reactions to require.")

    @model_validator(mode="after")
    def _keeps_one_of_its_items(self) -> Self:
        if self.keep not in ("", self.item1, self.item2):
            raise ValueError(f"keep must be {self.item1!r} or {self.item2!r}, not {self.keep!r}")
        return self

    @property
    def consumed(self) -> tuple[str, ...]:
        if not self.keep:
            return (self.item1, self.item2)
        return (self.item2 if self.keep == self.item1 else self.item1,)


class Hint(_Part):
    """Which text points at which step."""

    step: NotedAction
    source: NotedAction = Field(description="The action whose reply holds the hint.")
    quote: str = Field(default="", description="The words that matter, if not the whole reply.")


class Notes(_Part):
    """For the designer and the tools. No player sees them."""

    route: tuple[NotedAction, ...] = Field(default=(), description="The intended solution.")
    red_herrings: Names = Field(
        default=(), alias="red herrings", description="Objects and items that lead nowhere."
    )
    hints: tuple[Hint, ...] = ()
    remarks: str = ""


class Stage(_Part):
    """An escape game."""

    format_version: Literal[1] = 1
    name: str = "stage"
    language: Literal["en", "ja"] | None = Field(
        default=None, description="Of the game's own messages. Left out, it follows the text."
    )
    room_state: str = Field(default="", description="The premise.")
    areas: tuple[Area, ...] = ()
    object_definitions: tuple[StageObject, ...] = Field(min_length=1)
    item_combinations: tuple[Combination, ...] = ()
    notes: Notes = Field(default_factory=Notes)
    _plugins: tuple[type[Gimmick], ...] = ()

    def using(self, *plugins: type[Gimmick]) -> Self:
        """The stage with gimmicks that are not installed, such as one written in a notebook."""
        for plugin in plugins:
            if not (isinstance(plugin, type) and issubclass(plugin, Gimmick)):
                raise InputError(f"{plugin!r} is not a subclass of Gimmick")
            if not hasattr(plugin, "kind"):
                raise InputError(f"{plugin.__name__} must declare its kind")
        stage = self.model_copy()
        stage._plugins = (*self._plugins, *plugins)
        return stage

    @property
    def plugins(self) -> tuple[type[Gimmick], ...]:
        return self._plugins

    @property
    def spoken_language(self) -> Literal["en", "ja"]:
        prose = self.room_state + "".join(o.name + o.message for o in self.object_definitions)
        return self.language or ("ja" if is_japanese(prose) else "en")

    def to_json(self) -> dict[str, Any]:
        """The stage as its file holds it, with its format version and without defaults."""
        fields = self.model_dump(mode="json", exclude_defaults=True)
        return {"format_version": self.format_version, **fields}
