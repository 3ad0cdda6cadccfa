"""Time and peak memory of `check`. Each stage is measured in a process of its own."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

from planner_exec.worlds.escape.checking import check
from planner_exec.worlds.escape.generating import generate_stage
from planner_exec.worlds.escape.loading import load_stage
from planner_exec.worlds.escape.stage import Reaction, Stage, StageObject


def pick_ups(count: int, *, needed: bool) -> Stage:
    """Gems to take in any order. If they are needed, each goes in a slot before the door opens."""
    gems = [f"gem {number}" for number in range(count)]
    things = {f"shelf of {gem}": Reaction(items_to_retrieve=(gem,)) for gem in gems}
    if needed:
        things |= {f"slot for {gem}": Reaction(required_item=gem, id=gem) for gem in gems}
    things["door"] = Reaction(items_to_retrieve=("goal",), requires=tuple(gems) if needed else ())
    objects = (StageObject(name=name, reactions=(reaction,)) for name, reaction in things.items())
    return Stage(object_definitions=tuple(objects))


def measure(stage: Stage) -> str:
    started = time.perf_counter()
    verdict = check(stage)
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return f"{verdict.shortest} | {verdict.exhaustive} | {seconds:.2f} | {megabytes:.0f}"


if __name__ == "__main__":
    stages = {
        "night-train": load_stage("night-train"),
        "40 pick-ups, none needed": pick_ups(40, needed=False),
        "40 pick-ups, all needed": pick_ups(40, needed=True),
        **{f"generated, seed {seed}": generate_stage(500, seed=seed) for seed in range(3)},
    }
    print("| Stage | Shortest | Exhaustive | Seconds | Peak MB |\n|---|---|---|---|---|")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name, row in zip(stages, pool.map(measure, stages.values()), strict=True):
            print(f"| {name} | {row} |", flush=True)
