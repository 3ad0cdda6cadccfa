"""A whole stage: areas in a row behind one-way doors, and clues that reach across them."""

from collections.abc import Sequence
from math import ceil
from typing import TypeVar, get_args

from planner_exec.core.errors import InputError, unknown
from planner_exec.worlds.escape.generating.dice import Dice
from planner_exec.worlds.escape.generating.puzzles import AreaDraft, Choice
from planner_exec.worlds.escape.generating.rooms import RoomDraft, with_rooms
from planner_exec.worlds.escape.generating.wording import Language, Names, load_wording
from planner_exec.worlds.escape.stage import Area, Hint, Notes, Stage

MAX_LENGTH = 10_000
CLUES_PER_AREA = 3
FEWEST_OBJECTS = 9

Draft = TypeVar("Draft", bound=AreaDraft)


def generate_stage(
    length: int, seed: int = 0, language: Language = "en", *, format_version: int = 1
) -> Stage:
    """A stage that cannot be ruined, and whose shortest solution is exactly `length` actions."""
    if not isinstance(length, int) or not 1 <= length <= MAX_LENGTH:
        raise InputError(f"length must be a whole number from 1 to {MAX_LENGTH:,}, not {length!r}")
    if language not in get_args(Language):
        raise InputError(unknown("language", language, get_args(Language)))
    if format_version not in (1, 2):
        raise InputError(f"format_version must be 1 or 2, not {format_version!r}")
    dice, name = Dice(seed), f"generated-{length}-{seed}-{language}"
    if format_version == 1:
        return _assemble(name, _build_areas(AreaDraft, length, language, dice), language, dice)
    rooms = _build_areas(RoomDraft, length, language, dice)
    return with_rooms(_assemble(f"{name}-format-2", rooms, language, dice), rooms)


def _assemble(name: str, areas: Sequence[AreaDraft], language: Language, dice: Dice) -> Stage:
    words = load_wording(language)
    hints = _place_clues(areas, dice)
    red_herrings = [name for area in areas for name in _add_red_herrings(area)]
    route = tuple(step for area in areas for step in area.route)
    return Stage(
        name=name,
        language=language,
        room_state=dice.pick(words.premises).format(area=areas[0].name),
        areas=tuple(Area(name=area.name, hidden=area is not areas[0]) for area in areas),
        # Left as built, the order of the objects would give away the route.
        object_definitions=tuple(thing for area in areas for thing in dice.shuffled(area.objects)),
        item_combinations=tuple(recipe for area in areas for recipe in area.combinations),
        notes=Notes.model_validate({"route": route, "red herrings": red_herrings, "hints": hints}),
    )


def _build_areas(draft: type[Draft], length: int, language: Language, dice: Dice) -> list[Draft]:
    words = load_wording(language)
    count = ceil(length / draft.actions)
    room_names = Names(words, dice, words.ranks, words.wings)
    rooms = [room_names.fresh(dice.deal(words.rooms)) for _ in range(count)]
    names = Names(words, dice, words.conditions, words.colours)
    areas: list[Draft] = []
    for position, (room, next_room) in enumerate(zip(rooms, [*rooms[1:], None], strict=True)):
        tool = areas[-1].tool_kept if areas else None
        area = draft(room, next_room, words, dice, names, tool, wants_choice=bool(areas))
        area.build((length + position) // count)
        areas.append(area)
    return areas


def _place_clues(areas: Sequence[AreaDraft], dice: Dice) -> list[Hint]:
    """Most go about as early as there is room. Written faster than they are used, they pile up."""
    hints = []
    free_places: list[AreaDraft] = []
    for area in areas:
        if area.choice:
            reach = len(free_places) if dice.chance(0.15) else 2 * CLUES_PER_AREA
            source = free_places.pop(dice.between(0, min(reach, len(free_places)) - 1))
            hints.append(_write_clue(source, area.choice, area.name))
        free_places += [area] * CLUES_PER_AREA
    return hints


def _write_clue(source: AreaDraft, choice: Choice, destination: str) -> Hint:
    words, dice = source.words, source.dice
    paper = source.names.fresh(dice.deal(words.papers))
    riddle = choice.emblem.riddle
    text = dice.deal(words.clues).format(
        writer=dice.deal(words.writers), area=destination, group=choice.group, riddle=riddle
    )
    source.add(paper, text)
    return Hint(step=choice.step, source=("examine", paper), quote=riddle)


def _add_red_herrings(area: AreaDraft) -> list[str]:
    """Objects only: an item with no use would stay in the inventory for good."""
    names = list(area.choice.decoys) if area.choice else []
    for _ in range(max(1, FEWEST_OBJECTS - len(area.objects))):
        herring = area.dice.deal(area.words.red_herrings)
        names.append(area.names.fresh(herring.noun))
        area.add(names[-1], herring.look)
    return names
