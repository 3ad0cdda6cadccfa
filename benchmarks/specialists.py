"""Success, steps and tokens of every specialist, on the same episodes.

Without --model, the model's rows come from recorded runs, beside the others on those episodes.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from figures import print_table

from planner_exec import Agent, Comparison, InputError, Run
from planner_exec.gimmicks.store.replaying import replay_run
from planner_exec.worlds.plugins import find_gimmick

RECORDED = Path(__file__).with_name("specialist_runs")
HEADER = ("Gimmick", "Specialist", "Episodes", "Success", "Steps", "Reward", "Tokens")


def row(stage: str, specialist: str, runs: Sequence[Run]) -> list[object]:
    """Means over all episodes, won or not."""
    return [
        stage,
        specialist,
        len(runs),
        f"{fmean(run.won for run in runs):.3f}",
        f"{fmean(map(steps, runs)):.1f}",
        f"{fmean(run.score or 0 for run in runs):.2f}",
        f"{fmean(run.usage.tokens for run in runs):,.0f}",
    ]


def steps(run: Run) -> int:
    """In the store, a model can make many moves with one action."""
    return len(replay_run(run, None).moves) if run.stage == "store" else run.actions


def play(stage: str, specialist: str, seeds: Sequence[int], **options: Any) -> list[Run]:
    agent = Agent(specialist=specialist, **options)
    return [agent.run(stage, seed=seed) for seed in seeds]


def rows(stage: str, seeds: Sequence[int], policies: Sequence[str] = ()) -> Iterator[list[object]]:
    """One for each specialist that costs no tokens."""
    for specialist in (*find_gimmick(stage.partition(":")[0]).specialists, *policies):
        with TemporaryDirectory() as out:
            try:
                yield row(stage, specialist, play(stage, specialist, seeds, out=out))
            except InputError as error:
                if "cannot play this" not in str(error):  # a policy for another configuration
                    raise


def recorded_rows() -> Iterator[list[object]]:
    for stage in ("store:", "dialogue:speech=true"):
        runs = Comparison.load(RECORDED / stage.partition(":")[0]).runs
        yield from rows(stage, [run.seed for run in runs])
        yield row(stage, f"model: {runs[0].model}", runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", help="KIND:ARGUMENT; by default store: and dialogue:")
    parser.add_argument("--episodes", type=int, default=200, help="seeds are counted from 0")
    parser.add_argument("--policy", action="append", default=[], help="a saved policy to add")
    parser.add_argument("--model", help="plays every episode too, which may cost money")
    arguments = parser.parse_args()
    seeds = range(arguments.episodes)

    def measured() -> Iterator[list[object]]:
        for stage in arguments.stages or ["store:", "dialogue:"]:
            yield from rows(stage, seeds, arguments.policy)
            if arguments.model:
                runs = play(stage, "model", seeds, model=arguments.model)
                yield row(stage, f"model: {runs[0].model}", runs)

    try:
        print_table(HEADER, measured())
    except InputError as error:
        parser.error(str(error))
    if not (arguments.stages or arguments.model):
        print_table(HEADER, recorded_rows())


if __name__ == "__main__":
    main()
