"""The stage format. The descriptions here are what editors show from the JSON Schema."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, model_validator

from planner_exec.core.errors import InputError
from planner_exec.core.gimmick import Gimmick
from planner_exec.core.text import is_japanese, name_key
from planner_exec.worlds.escape.spellings import ENDING_KINDS, KEYS

FORMAT_VERSION = 2
GOAL = "goal"


def _as_names(value: Any) -> Any:
    return ((value,) if value else ()) if isinstance(value, str) else value


Name = Annotated[str, Field(min_length=1)]
Names = Annotated[
    tuple[Name, ...], BeforeValidator(_as_names, json_schema_input_type=str | tuple[Name, ...])
]
# One item is written back as the base format has it: a name, not a list.
Items = Annotated[Names, PlainSerializer(lambda names: names[0] if len(names) == 1 else [*names])]
Conditions = Annotated[
    Items, Field(description="Such as `lamp is off and has key`. All must hold.")
]
NotedAction = Annotated[tuple[Name, ...], Field(min_length=2, description="[tool, argument, ...]")]


class _Part(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        validate_by_name=True,
        serialize_by_alias=True,
        defer_build=True,
    )

    other_spellings: ClassVar[Mapping[str, str]] = KEYS
    in_format_1: ClassVar[tuple[str, ...]] = ()
    """Its other fields came with format 2."""

    def newer_fields(self) -> Iterator[tuple[str | int, ...]]:
        """The places, in it or within, of what format 1 does not have."""
        for name in sorted(self.model_fields_set):
            value, default = getattr(self, name), type(self).model_fields[name].default
            if name not in self.in_format_1 and value not in (default, {}):
                yield (name,)
            elif isinstance(value, _Part):
                yield from ((name, *place) for place in value.newer_fields())
            elif isinstance(value, tuple) and value and isinstance(value[0], _Part):
                for position, part in enumerate(value):
                    for place in part.newer_fields():
                        yield (name, position, *place)


class Picture(_Part):
    file: str = Field(description="A PNG, JPEG, GIF or WebP file beside the stage.")
    alt: str = Field(description="What it shows, for a player who cannot see it.")
    data: str = Field(default="", description="The file as a data URL. Loading fills it in.")

    @model_validator(mode="after")
    def _can_be_shown(self) -> Self:
        if not self.alt:
            raise ValueError("a picture needs its alt: what it shows, in words")
        if not re.fullmatch("(data:image/(png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+)?", self.data):
            raise ValueError(
                "data must be the data URL of a picture; leave it out to read the file"
            )
        return self


class Description(_Part):
    """What a thing looks like while a condition holds."""

    when: Conditions = Field(min_length=1)
    message: str = ""
    picture: Picture | None = None


class Effects(_Part):
    """What happens."""

    in_format_1 = (
        *("message", "items_to_retrieve", "objects_to_show", "objects_to_hide", "areas_to_show"),
        *("areas_to_hide", "keep_item", "id", "requires", "not_yet_message", "required_item"),
        *("type", "config", "needs", "clues"),
    )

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
    when: Conditions = ()
    sets: dict[Name, str] = Field(
        default_factory=dict,
        alias="set",
        description="A flag to on, off or toggle; an object to a state, next or previous; "
        "a counter to 3, +1 or -1.",
    )
    items_to_lose: Items = Field(default=(), alias="items to lose", description="If they are held.")
    go_to: str = Field(
        default="", alias="go to", description="The room that the player ends up in."
    )
    ending: str = Field(default="", description="The name of the ending that follows.")

    @property
    def operates(self) -> bool:
        """Whether it does what a look may not."""
        return bool(self.sets or self.items_to_lose or self.go_to or self.ending)

    @property
    def is_only_text(self) -> bool:
        return not (
            self.operates
            or self.items_to_retrieve
            or self.objects_to_show
            or self.objects_to_hide
            or self.areas_to_show
            or self.areas_to_hide
        )


class Reaction(Effects):
    """What a thing does when it is examined or worked, or an item is used on it."""

    required_item: str = Field(
        default="", alias="required item", description="The item used. Empty answers examine."
    )
    required_items: Names = Field(
        default=(), alias="required items", description="All must be held, and any can be used."
    )
    verb: str = Field(default="", description="A verb of your own, such as press.")
    answer: Items = Field(default=(), description="A wrong answer to its lock that it replies to.")
    repeat: bool | None = Field(
        default=None, description="Left out, only a verb or an answer that gives no item repeats."
    )

    @model_validator(mode="after")
    def _answers_one_action(self) -> Self:
        if sum(map(bool, (self.required_item, self.required_items, self.verb, self.answer))) > 1:
            raise ValueError(
                "give one of required item, required items, verb and answer; "
                "for an item that need only be held, write `when: has ITEM`"
            )
        return self


class Lock(Effects):
    """It takes a word, a number or a sequence. Its effects follow the right one."""

    answer: Items = Field(default=(), description="Any of these opens it.")
    sequence: Names = Field(default=(), description="In place of an answer: these, in order.")
    choices: Names = Field(default=(), description="What a sequence is made of, for the player.")
    clues: Names = Field(
        default=(),
        description="What a fair player must have read first: things to examine, or ids.",
    )
    wrong: Effects | None = Field(default=None, description="What follows each wrong answer.")

    @model_validator(mode="after")
    def _can_be_opened(self) -> Self:
        if bool(self.answer) == bool(self.sequence):
            raise ValueError("a lock takes either an answer or a sequence")
        if len(self.sequence) == 1:
            raise ValueError("a sequence is a list of two steps or more, as in [red, green]")
        if stray := [step for step in self.sequence if self.choices and step not in self.choices]:
            raise ValueError(f"the sequence holds {stray[0]!r}, which is not among the choices")
        return self


class Choice(Effects):
    """What the player can say next."""

    name: Name


class Topic(Effects):
    """What a character can be asked about. It is listed while its conditions hold."""

    name: Name
    choices: tuple[Choice, ...] = ()
    repeat: bool | None = Field(default=None, description="Left out, it does if it gives no item.")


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


class Thing(_Part):
    """An item that can be examined or worked while it is held."""

    in_format_1 = ("name", "message", "hidden", "area", "reactions", "gimmick")

    name: Name
    message: str = ""
    reactions: tuple[Reaction, ...] = ()
    descriptions: tuple[Description, ...] = Field(
        default=(), description="The first that holds takes the place of the message."
    )
    picture: Picture | None = None
    states: dict[Name, str] = Field(
        default_factory=dict,
        description="Its positions, the first one at the start, each with any description.",
    )
    verb: str = Field(default="", description="The verb that moves it on to its next state.")
    lock: Lock | None = None


class StageObject(Thing):
    """Something in a room. It is visible while neither it nor its area is hidden."""

    hidden: bool = False
    area: str = ""
    gimmick: Attachment | None = None
    room: str = ""
    visible_when: Conditions = Field(default=(), alias="visible when")
    topics: tuple[Topic, ...] = ()


class Exit(_Part):
    """A way to another room. Unless it is one way, the way back is open."""

    main_key: ClassVar[str] = "to"

    to: Name
    when: Conditions = ()
    message: str = ""
    not_yet_message: str = Field(default="", alias="not yet message")
    one_way: bool = Field(default=False, alias="one way")


class Room(_Part):
    """The player begins in the first."""

    main_key: ClassVar[str] = "name"

    name: Name
    message: str = ""
    descriptions: tuple[Description, ...] = ()
    exits: tuple[Exit, ...] = ()


class Counter(_Part):
    """A number that stays within its bounds."""

    name: Name
    start: int = Field(default=0, ge=0, le=999)
    max: int | None = Field(default=None, ge=1, le=999, description="Left out, it is the start.")

    @model_validator(mode="after")
    def _is_bounded(self) -> Self:
        if not 0 < self.top >= self.start:
            raise ValueError("a counter needs a max of 1 or more, and no less than its start")
        return self

    @property
    def top(self) -> int:
        return self.max or self.start


class Ending(_Part):
    name: Name
    kind: Annotated[
        Literal["true", "good", "normal", "bad"],
        BeforeValidator(lambda kind: ENDING_KINDS.get(name_key(str(kind)), kind)),
    ] = Field(description="Any but a bad one is a win.")
    message: str = ""
    when: Conditions = Field(default=(), description="It follows by itself once this holds.")

    @property
    def wins(self) -> bool:
        return self.kind != "bad"


class Limit(_Part):
    """Every action but asking for a hint is a move."""

    main_key: ClassVar[str] = "moves"

    moves: int = Field(ge=1, le=100_000)
    ending: str = Field(default="", description="Left out, a bad one that says time is up.")


class TieredHint(_Part):
    """What a player who asks is told, a tier at a time. The first that applies answers."""

    tiers: Annotated[tuple[str, ...], Field(min_length=1)]
    when: Conditions = ()
    until: Conditions = Field(default=(), description="It is of no more use once this holds.")


class Area(_Part):
    """Objects that are shown and hidden together."""

    in_format_1 = ("name", "hidden")

    name: Name
    hidden: bool = False


class Combination(_Part):
    """Two held items make a third, in either order."""

    in_format_1 = ("item1", "item2", "result_item", "message", "keep", "id")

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

    in_format_1 = ("step", "source", "quote")

    step: NotedAction
    source: NotedAction = Field(description="The action whose reply holds the hint.")
    quote: str = Field(default="", description="The words that matter, if not the whole reply.")


class Notes(_Part):
    """For the designer and the tools. No player sees them."""

    in_format_1 = ("route", "red_herrings", "hints", "remarks")

    route: tuple[NotedAction, ...] = Field(default=(), description="The intended solution.")
    red_herrings: Names = Field(
        default=(), alias="red herrings", description="Objects and items that lead nowhere."
    )
    hints: tuple[Hint, ...] = ()
    remarks: str = ""


class Stage(_Part):
    """An escape game."""

    in_format_1 = (
        *("format_version", "name", "language", "room_state", "areas", "object_definitions"),
        *("item_combinations", "notes"),
    )

    format_version: Literal[1, 2] = Field(
        default=1, description="Left out, it is 2 if the stage uses anything that 1 lacks."
    )
    name: str = "stage"
    language: Literal["en", "ja"] | None = Field(
        default=None, description="Of the game's own messages. Left out, it follows the text."
    )
    room_state: str = Field(default="", description="The premise.")
    areas: tuple[Area, ...] = ()
    object_definitions: tuple[StageObject, ...] = Field(min_length=1)
    item_combinations: tuple[Combination, ...] = ()
    rooms: tuple[Room, ...] = ()
    items: tuple[Thing, ...] = ()
    flags: Names = Field(default=(), description="Each is off at the start.")
    counters: tuple[Counter, ...] = ()
    endings: tuple[Ending, ...] = ()
    move_limit: Limit | None = Field(default=None, alias="move limit")
    hints: tuple[TieredHint, ...] = ()
    notes: Notes = Field(default_factory=Notes)
    _plugins: tuple[type[Gimmick], ...] = ()
    _doubts: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _knows_its_format(self) -> Self:
        if "format_version" not in self.model_fields_set and next(self.newer_fields(), None):
            vars(self)["format_version"] = 2
        return self

    @property
    def doubts(self) -> tuple[str, ...]:
        """What in its file may not have been read as it was meant."""
        return self._doubts

    def doubting(self, doubts: Iterable[str]) -> Self:
        stage = self.model_copy()
        stage._doubts = (*doubts,)
        return stage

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
        # Reactions come last among what format 1 has, as files and their digests always had it.
        for thing in fields["object_definitions"]:
            thing |= {key: thing.pop(key) for key in ("reactions", "gimmick") if key in thing}
        return {"format_version": self.format_version, **fields}
