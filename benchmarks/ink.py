"""How much of an ink story `check` and random play reach in the same CPU time.

python benchmarks/ink.py STORY.ink [STORY.ink ...] [--seconds 10]
"""

import argparse
import json
import random
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from bink.story import Story

from planner_exec.worlds.checking import check_world
from planner_exec.worlds.ink.loading import load_story
from planner_exec.worlds.ink.script import Script
from planner_exec.worlds.ink.world import InkStory

LONGEST_PLAY = 1000


class RandomPlay:
    """Straight on the runtime, with a new seed for each play and no state saved on the way."""

    def __init__(self, compiled, seed=0, counts=False):
        self.script, self._counts = Script(compiled), counts
        self.shown, self.errors, self.plays, self.steps = set(), [], 0, 0
        self._dice = random.Random(seed)
        self._story = Story(self.script.marked if counts else compiled.text)
        self._story.set_allow_external_function_fallbacks(True)
        for name in self.script.outline.stubs:
            self._story.bind_external_function(name, lambda *_: 0, lookahead_safe=True)
        self._story.set_error_handler(lambda text, is_error: is_error and self.errors.append(text))
        self._start = json.loads(self._story.save_state())

    def play(self, goes_on=lambda steps: True):
        story = self._story
        story.load_state(json.dumps(self._start | {"storySeed": self._dice.randrange(10**6)}))
        for _ in range(LONGEST_PLAY):
            story.continue_maximally()
            self.steps += 1
            if self._counts:
                [flow] = json.loads(story.save_state())["flows"].values()
                self._note(choice["originalChoicePath"] for choice in flow["currentChoices"])
            if not ((count := len(story.choices)) and goes_on(self.steps)):
                break
            story.choose_choice_index(self._dice.randrange(count))
        if self._counts:
            self._note(json.loads(story.save_state())["visitCounts"])
        self.plays += 1

    def _note(self, paths):
        for path in paths:
            self.shown.update(self.script.passages_at.get(path, ()))


def random_play(compiled, seconds, seed):
    """The plays are timed bare, and then played again to see what they showed."""
    timed, started = RandomPlay(compiled, seed), time.process_time()
    while time.process_time() - started < seconds:
        timed.play(lambda _: time.process_time() - started < seconds)
    counted = RandomPlay(compiled, seed, counts=True)
    while counted.plays < timed.plays:
        counted.play(lambda steps: steps < timed.steps)
    return counted


def measure(path, seconds, repeats=3):
    compiled = load_story(path)
    world, started = InkStory(compiled), time.process_time()
    verdict = check_world(world, seconds=seconds)
    spent = time.process_time() - started
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    players = [random_play(compiled, spent, seed) for seed in range(repeats)]
    best = max(players, key=lambda player: len(player.shown))
    return {
        "Story": path.name,
        "Seconds": f"{spent:.1f}",
        "Passages": verdict.searched["passages"],
        "check": verdict.searched["shown"],
        "Random": len(best.shown),
        "Plays": best.plays,
        "States": verdict.searched["states"],
        "Exhaustive": verdict.exhaustive,
        "Peak MB": round(megabytes),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stories", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--repeats", type=int, default=3, help="of random play; the best is shown")
    options = parser.parse_args()
    for path in options.stories:
        with ProcessPoolExecutor(1) as fresh:  # so that the peak memory is this story's own
            row = fresh.submit(measure, path, options.seconds, options.repeats).result()
        if path is options.stories[0]:
            print(f"| {' | '.join(row)} |\n{'|---' * len(row)}|")
        print(f"| {' | '.join(map(str, row.values()))} |", flush=True)


if __name__ == "__main__":
    main()
