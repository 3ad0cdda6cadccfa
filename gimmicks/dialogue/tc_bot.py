"""A directory of TC-Bot's cinema data, converted to JSON, as a domain."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import ConfigDict

from planner_exec.files.plain import read_plain
from planner_exec.gimmicks.dialogue.domain import Entry, Name
from planner_exec.gimmicks.dialogue.faults import fault, validated
from planner_exec.gimmicks.dialogue.wording import Part

FILES = ("slots.json", "movie_kb.1k.json", "user_goals.json", "slot_values.json")
_RULE_SLOTS = ("moviename", "starttime", "city", "date", "theater", "numberofpeople")
_NAMES = {
    "moviename": ["movie", "film", "映画"],
    "starttime": ["start time", "time", "開始時刻", "時間"],
    "city": ["city", "town", "都市"],
    "date": ["date", "day", "日付"],
    "theater": ["theater", "theatre", "cinema", "映画館", "劇場"],
    "numberofpeople": ["number of people", "how many", "人数", "何人", "何名"],
    "numberofkids": ["number of kids", "how many kids", "子供の人数"],
    "distanceconstraints": ["distance", "距離"],
}


class _Goal(Part):
    model_config = ConfigDict(extra="ignore")

    inform_slots: Entry
    request_slots: dict[Name, Any]


def convert(directory: Path) -> dict[str, Any]:
    slots_file, entries_file, goals_file, values_file = paths = [directory / n for n in FILES]
    if missing := [path.name for path in paths if not path.exists()]:
        raise fault(directory, f"not TC-Bot's data: it lacks {', '.join(missing)}")
    declared = validated(list[Name], read_plain(slots_file), slots_file)
    entries = validated(dict[str, dict[Name, str]], read_plain(entries_file), entries_file)
    goals = validated(list[_Goal], read_plain(goals_file), goals_file)
    values = validated(dict[str, list[str]], read_plain(values_file), values_file)
    for path, content in ((slots_file, declared), (entries_file, entries), (goals_file, goals)):
        if not content:
            raise fault(path, "it is empty")

    used = set()

    def use(slots: Iterable[str], path: Path, place: str) -> None:
        for slot in slots:
            if slot not in declared:
                raise fault(path, f"{place}: the slot {slot!r} is not in {slots_file.name}")
            used.add(slot)

    for number, entry in entries.items():
        use(entry, entries_file, number)
    # Every character asks for a ticket, whether or not its goal says so.
    questions = [[slot for slot in goal.request_slots if slot != "ticket"] for goal in goals]
    for index, (goal, asks) in enumerate(zip(goals, questions, strict=True)):
        use([*goal.inform_slots, *asks], goals_file, f"[{index}]")
    filled = ({slot: v for slot, v in entry.items() if v.strip()} for entry in entries.values())
    return {
        "character": ["Customer", "客"],
        "task": [
            "Book the cinema tickets that the customer wants.",
            "客の望む映画の券を手配する。",
        ],
        "slots": {
            slot: {
                "name": _NAMES.get(slot, []),
                "values": [value for value in values.get(slot, ()) if value.strip()],
                "listed": slot != "numberofpeople",
            }
            for slot in declared
            if slot in used
        },
        "knowledge_base": [entry for entry in filled if entry],
        "goals": [
            {"wants": goal.inform_slots, "asks": asks}
            for goal, asks in zip(goals, questions, strict=True)
        ],
        "opening_slots": [slot for slot in ("moviename",) if slot in used],
        "rule_slots": [slot for slot in _RULE_SLOTS if slot in used],
    }
