"""Whether a clue that shares no word with its target survives a model's distilling.

A script follows a generated stage's route while `--memory-model` distils. Clues are planted near
the start and their targets near the end. What was kept of each is printed, to be judged by eye.
"""

import argparse
from pathlib import Path
from random import Random

import yaml
from recall import PAPER, planted
from solution_player import SolutionPlayer

from planner_exec import Agent, Budget, Run, Stage, generate_stage
from planner_exec.core.text import terms
from planner_exec.trace.events import MEMORY, Request
from planner_exec.worlds.escape.stage import StageObject

LENGTH = 350
FAR = 200  # actions between reading a clue and meeting its target
DISTILLATIONS = 2
WINDOW = 20_000  # small enough to force that many, whatever the prices
PAIRS = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))


def stage_with_clues(seed: int, language: str) -> tuple[Stage, dict[str, str]]:
    """And by target, the name of the paper that holds its clue."""
    stage, random = generate_stage(LENGTH, seed, language), Random(seed)
    areas = [area.name for area in stage.areas]
    taken = {thing.name for thing in stage.object_definitions}
    papers, things, fifth = {}, [], len(areas) // 5
    for name, look, clue in (pair for pair in PAIRS[language] if pair[0] not in taken):
        paper = papers[name] = PAPER[language].format(len(papers) + 1)
        assert not terms(f"{paper} {clue}") & terms(f"{name} {look}"), clue
        things.append(StageObject(name=paper, message=clue, area=random.choice(areas[:fifth])))
        things.append(StageObject(name=name, message=look, area=random.choice(areas[-fifth:])))
    return planted(stage, things, random), papers


def kept_of(paper: str, target: str, run: Run) -> str:
    """The paper's line in the context variables, on the turn after its target is first seen."""
    read, seen = (next(s for s in run.steps if s.action.args == (n,)) for n in (paper, target))
    requests = [event for event in run.events if isinstance(event, Request)]
    between = [r for r in requests if r.role == MEMORY and read.turn < r.turn <= seen.turn]
    assert seen.number - read.number >= FAR and len(between) >= DISTILLATIONS, paper
    prompt = next((r for r in requests if r.turn > seen.turn and r.role != MEMORY), requests[-1])
    lines = prompt.messages[1].text.splitlines()
    return next((line for line in lines if f"[s{read.number}]" in line), "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memory-model", required=True, help="Such as openai:NAME or relay:DIR.")
    parser.add_argument("--language", choices=list(PAIRS), default="en")
    parser.add_argument("--seed", type=int, default=301)
    parser.add_argument("--out", default="runs")
    options = parser.parse_args()
    stage, papers = stage_with_clues(options.seed, options.language)
    agent = Agent(
        SolutionPlayer.of(stage).model_copy(update={"profile": {"max_input_tokens": WINDOW}}),
        objective="cost",
        memory_model=options.memory_model,
        budget=Budget(turns=1000),
        out=options.out,
    )
    run = agent.run(stage)
    kept = {target: kept_of(paper, target, run) for target, paper in papers.items()}
    for target, line in kept.items():
        print(f"{target}: {line or 'LOST'}")
    print(f"{sum(map(bool, kept.values()))} of {len(kept)} were kept. {run}")


if __name__ == "__main__":
    main()
