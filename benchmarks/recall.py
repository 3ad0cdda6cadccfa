"""How often a clue read long ago is in the planner's prompt on the turn that needs it.

A scripted player follows a generated stage's route, one step a turn, and examines what is new.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import yaml
from langchain_core.language_models import FakeListChatModel

from planner_exec import Action, Agent, Budget, Stage, generate_stage
from planner_exec.core.notation import written
from planner_exec.core.text import terms
from planner_exec.models.tokens import count
from planner_exec.trace.events import Request
from planner_exec.worlds.escape.stage import StageObject

LENGTH = 500
FAR = 200  # actions between reading a clue and needing it
AREAS_APART = 20  # enough to put a planted clue that far from its target
WAITS = (0, 8)
PAPER = {"en": "jotting {}", "ja": "メモ{}"}
PAIRS = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))


class Trial(NamedTuple):
    wait: int | None
    """Fruitless turns before the clue was shown, or None if it never was."""
    open_tokens: int
    """The text of all clues that memory held open on that turn, scenery included."""


class Play:
    """One run. At each of `stalls` the player spends `patience` turns looking at it again."""

    def __init__(self, stage: Stage, tokens: int, stalls: Sequence[str] = (), patience: int = 0):
        self._objects = {thing.name: thing for thing in stage.object_definitions}
        self._tokens = tokens
        player = FakeListChatModel(responses=list(self._plans(stage, stalls, patience)))
        budget = Budget(turns=5000, actions=5000, idle_turns=patience + 8)
        with TemporaryDirectory() as out:
            run = Agent(player, memory="extractive", memory_tokens=tokens, budget=budget, out=out)
            self._run = run.run(stage)
        assert self._run.won
        requests = (event for event in self._run.events if isinstance(event, Request))
        self._prompts = {request.turn: request.messages[-1].text for request in requests}
        self.first = {tuple(s.action.as_list()): s for s in reversed(self._run.steps)}

    def _plans(self, stage: Stage, stalls: Sequence[str], patience: int) -> Iterator[str]:
        waiting = {self._objects[name].area: name for name in stalls}
        yield "examine_new()"
        for tool, *args in stage.notes.route:
            if tool == "use_item" and (name := waiting.pop(self._objects[args[-1]].area, None)):
                yield from [written(Action("examine", (name,)))] * patience
            if tool != "examine":
                yield f"{written(Action(tool, tuple(args)))}\nexamine_new()"

    def trial(self, paper: str, turn: int, patience: int = 0) -> Trial:
        # The whole text is sought, since clues to different things can end in the same riddle.
        clue = self._objects[paper].message
        wait = next((n for n in range(patience + 1) if clue in self._prompts[turn + n]), None)
        open_tokens = sum(
            count(thing.message)
            for name, thing in self._objects.items()
            if not thing.reactions and self.first["examine", name].turn < turn
        )
        assert open_tokens > self._tokens, "the open clues fit in the budget, which proves nothing"
        return Trial(wait, open_tokens)


def generated_clues(seed: int, language: str, tokens: int) -> list[Trial]:
    stage = generate_stage(LENGTH, seed, language)
    play = Play(stage, tokens)
    return [
        play.trial(hint.source[1], play.first[hint.step].turn)
        for hint in stage.notes.hints
        if play.first[hint.step].number - play.first[hint.source].number >= FAR
    ]


def planted(stage: Stage, things: Sequence[StageObject], random: Random) -> Stage:
    mixed = [*stage.object_definitions, *things]
    random.shuffle(mixed)
    return Stage.model_validate({**dict(stage), "object_definitions": mixed})


def planted_clues(seed: int, language: str, tokens: int, *, shared: bool) -> list[Trial]:
    stage, random = generate_stage(LENGTH, seed, language), Random(seed)
    areas = [area.name for area in stage.areas]
    taken = {thing.name for thing in stage.object_definitions}
    pairs = [pair for pair in PAIRS[language] if pair[0] not in taken]
    places = random.sample(range(len(areas) // 2, len(areas)), len(pairs))
    papers, things = {}, []
    for (name, look, oblique, direct), place in zip(pairs, places, strict=True):
        paper, clue = PAPER[language].format(len(papers) + 1), direct if shared else oblique
        assert bool(terms(f"{paper} {clue}") & terms(f"{name} {look}")) == shared, clue
        papers[name] = paper
        source = areas[random.randint(0, place - AREAS_APART)]
        things.append(StageObject(name=paper, message=clue, area=source))
        things.append(StageObject(name=name, message=look, area=areas[place]))
    stage = planted(stage, things, random)
    patience = 0 if shared else WAITS[-1]
    play = Play(stage, tokens, list(papers), patience)
    trials = []
    for name, paper in papers.items():
        seen = play.first["examine", name]
        assert seen.number - play.first["examine", paper].number >= FAR
        trials.append(play.trial(paper, seen.turn + 1, patience))
    return trials


def row(label: str, trials: Sequence[Trial], waits: Sequence[int] = (0,)) -> str:
    sizes = [trial.open_tokens for trial in trials]
    shown = (sum(t.wait is not None and t.wait <= wait for t in trials) for wait in waits)
    cells = ", ".join(map(str, shown))
    return f"| {label} | {min(sizes):,} to {max(sizes):,} | {len(trials)} | {cells} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(201, 206))
    parser.add_argument("--languages", nargs="+", choices=list(PAIRS), default=list(PAIRS))
    parser.add_argument("--memory-tokens", type=int, default=1000)
    options = parser.parse_args()
    print(f"Where no word is shared, Shown is within {WAITS} fruitless turns.\n")
    print("| Clues | Open tokens | Trials | Shown |\n|---|---|---|---|")
    for language in options.languages:
        runs = [(seed, language, options.memory_tokens) for seed in options.seeds]
        trials = [trial for run in runs for trial in generated_clues(*run)]
        print(row(f"{language}, generated", trials), flush=True)
        trials = [trial for run in runs for trial in planted_clues(*run, shared=True)]
        print(row(f"{language}, planted, a word shared", trials), flush=True)
        trials = [trial for run in runs for trial in planted_clues(*run, shared=False)]
        print(row(f"{language}, planted, no word shared", trials, WAITS), flush=True)


if __name__ == "__main__":
    main()
