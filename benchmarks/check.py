"""CPU time and peak memory of `check`. Each stage is measured in a process of its own."""

import math
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from planner_exec.worlds.escape.checking import check
from planner_exec.worlds.escape.generating import generate_stage
from planner_exec.worlds.escape.loading import load_stage
from planner_exec.worlds.escape.stage import Reaction, Stage, StageObject

RUNS = 3


def pick_ups(count: int, *, needed: bool) -> Stage:
    """Gems to take in any order. If they are needed, each goes in a slot before the door opens."""
    gems = [f"gem {number}" for number in range(count)]
    things = {f"shelf of {gem}": Reaction(items_to_retrieve=(gem,)) for gem in gems}
    if needed:
        things |= {f"slot for {gem}": Reaction(required_item=gem, id=gem) for gem in gems}
    things["door"] = Reaction(items_to_retrieve=("goal",), requires=tuple(gems) if needed else ())
    objects = (StageObject(name=name, reactions=(reaction,)) for name, reaction in things.items())
    return Stage(object_definitions=tuple(objects))


def toggle(name: str) -> dict[str, object]:
    return {"name": name, "states": {"off": "", "on": ""}, "verb": "press"}


def way_out(**more: object) -> dict[str, object]:
    return {"name": "way out", "reactions": [{"verb": "open", "items_to_retrieve": "goal", **more}]}


def toggles(count: int) -> Stage:
    """Independent switches, all of which must be on."""
    names = [f"switch {number}" for number in range(count)]
    things = [*map(toggle, names), way_out(when=[f"{name} is on" for name in names])]
    return Stage.model_validate({"object_definitions": things})


def with_a_toggle(length: int) -> Stage:
    fields = generate_stage(length).model_dump(exclude_defaults=True)
    things = [*fields["object_definitions"], toggle("switch")]
    return Stage.model_validate(fields | {"format_version": 2, "object_definitions": things})


def locked_rooms(count: int) -> Stage:
    """In a row, each with the key to the next. The way back stays open."""
    rooms, things = [], []
    for n in range(count):
        rooms.append({"name": f"room {n}", "exits": [{"to": f"room {n + 1}", "when": f"open{n}"}]})
        find, unlock = {"items_to_retrieve": f"key {n}"}, {"required_item": f"key {n}"}
        reactions = [find, unlock | {"id": f"open{n}"}]
        things.append({"name": f"door {n}", "room": f"room {n}", "reactions": reactions})
    rooms.append({"name": f"room {count}"})
    things.append(way_out() | {"room": f"room {count}"})
    return Stage.model_validate({"rooms": rooms, "object_definitions": things})


def measure(build: Callable[[], Stage]) -> str:
    """The least time of a few runs, and the memory of the first."""
    stage, seconds, peak = build(), math.inf, 0
    for _ in range(RUNS):
        started = time.process_time()
        verdict = check(stage)
        seconds = min(seconds, time.process_time() - started)
        peak = peak or resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return f"{verdict.shortest} | {verdict.exhaustive} | {seconds:.2f} | {megabytes:.0f}"


if __name__ == "__main__":
    stages = {
        "night-train": partial(load_stage, "night-train"),
        "40 pick-ups, none needed": partial(pick_ups, 40, needed=False),
        "40 pick-ups, all needed": partial(pick_ups, 40, needed=True),
    }
    for name, build, sizes in (
        ("generated, length {:,}", generate_stage, (500, 1000, 2000, 5000)),
        ("format 2: {} toggles", toggles, (20, 40)),
        (
            "format 2: format 1's length {:,}, plus a toggle",
            with_a_toggle,
            (100, 500, 1000, 5000),
        ),
        ("format 2: {} locked rooms", locked_rooms, (30, 60, 90)),
    ):
        stages |= {name.format(size): partial(build, size) for size in sizes}
    print("| Stage | Shortest | Exhaustive | CPU seconds | Peak MB |\n|---|---|---|---|---|")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name, row in zip(stages, pool.map(measure, stages.values()), strict=True):
            print(f"| {name} | {row} |", flush=True)
