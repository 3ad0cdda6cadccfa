"""How much of an ink story `check` and random play reach in the same CPU time, and what they find.

python benchmarks/ink.py STORY.ink [STORY.ink ...] [--seconds 10] [--plays 10000]
"""

import argparse
import json
import random
import re
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from bink.story import Story

from planner_exec.worlds.checking import check_world
from planner_exec.worlds.ink.loading import load_story
from planner_exec.worlds.ink.runtime import MOST_LINES
from planner_exec.worlds.ink.script import Script
from planner_exec.worlds.ink.world import InkStory, story_seed

LONGEST_PLAY = 1000
LONGEST_OF_MANY = 100  # a play that is in a trap would use all that it is given
LOOP_SECONDS = 0.25
OFFERED = re.compile(r'"originalChoicePath":"(.*?)"')  # to parse each state would take minutes


class Player:
    """Straight on the runtime, with a new seed for each play and no state saved on the way."""

    def __init__(self, compiled, seed=0, counts=False):
        self.script, self._counts = Script(compiled), counts
        self.shown, self.plays, self.failed_plays, self.steps = set(), 0, 0, 0
        self.seconds_in_loops = 0
        self._dice, self._errors = random.Random(seed), []
        self._text = self.script.marked if counts else compiled.text
        self._open()
        self._start = json.loads(self._story.save_state())

    def play_at_random(self, goes_on):
        self._play(self._dice.randrange(10**6), self._dice.randrange, goes_on)

    def fails_after(self, path, seed):
        left = [action.args[0] - 1 for action in path]
        self._play(story_seed(seed), lambda _: left.pop(0), lambda: left)
        return bool(self._errors) and not left

    def _play(self, seed, choose, goes_on):
        self._errors.clear()
        self._story.load_state(json.dumps(self._start | {"storySeed": seed}))
        state = None
        for _ in range(LONGEST_PLAY):
            self.steps += 1
            if not self._reaches_a_stop():
                self._errors.append("the runtime cannot go on")
                self._open()
                break
            if self._counts:
                self._note(OFFERED.findall(state := self._story.save_state()))
            if not ((count := len(self._story.choices)) and goes_on()):
                break
            self._story.choose_choice_index(choose(count))
        if state:
            self._note(json.loads(state)["visitCounts"])
        self.plays += 1
        self.failed_plays += bool(self._errors)

    def _reaches_a_stop(self):
        story, started = self._story, time.process_time()
        try:
            for _ in range(MOST_LINES):
                if not story.can_continue():
                    return True
                while not story.continue_async(20):
                    if (spent := time.process_time() - started) > LOOP_SECONDS:
                        self.seconds_in_loops += spent
                        return False
        except RuntimeError:
            pass
        return False

    def _open(self):
        self._story = story = Story(self._text)
        story.set_allow_external_function_fallbacks(True)
        for name in self.script.outline.stubs:
            story.bind_external_function(name, lambda *_: 0, lookahead_safe=True)
        story.set_error_handler(lambda text, is_error: is_error and self._errors.append(text))

    def _note(self, paths):
        for path in paths:
            self.shown.update(self.script.passages_at.get(path, ()))


def random_play(compiled, seconds, seed):
    """The plays are timed bare, less any endless loop, and played again to see what they showed."""
    timed, started = Player(compiled, seed), time.process_time()

    def has_time():
        return time.process_time() - started - timed.seconds_in_loops < seconds

    while has_time():
        timed.play_at_random(has_time)
    counted = Player(compiled, seed, counts=True)
    while counted.plays < timed.plays:
        counted.play_at_random(lambda: counted.steps < timed.steps)
    return counted


def errors_of(verdict, compiled):
    for problem in (problem for problem in verdict.problems if problem.severity == "error"):
        told = f"{problem.kind}, line {problem.line}"
        if problem.path:
            told += f", {len(problem.path)} choices, seed {problem.seed}"
        if problem.kind in ("loose-end", "run-time-error"):
            replays = Player(compiled).fails_after(problem.path, problem.seed)
            told += ", replays" if replays else ", DOES NOT REPLAY"
        yield told


def measure(path, seconds, repeats=5, plays=0):
    opened = time.process_time()
    compiled = load_story(path)
    world, started = InkStory(compiled), time.process_time()
    verdict = check_world(world, seconds=seconds)
    spent = time.process_time() - started
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    players = [random_play(compiled, spent, seed) for seed in range(repeats)]
    many = Player(compiled)
    while many.plays < plays:
        many.steps = 0
        many.play_at_random(lambda: many.steps <= LONGEST_OF_MANY)
    return {
        "Story": path.name,
        "Compiling, s": f"{started - opened:.1f}",
        "Search, s": f"{spent:.2f}",
        "Passages": verdict.searched["passages"],
        "check": verdict.searched["shown"],
        "Random": ", ".join(str(len(player.shown)) for player in players),
        "Plays": ", ".join(str(player.plays) for player in players),
        "States": verdict.searched["states"],
        "Exhaustive": verdict.exhaustive,
        "Peak MB": round(megabytes),
        "Errors": "; ".join(errors_of(verdict, compiled)),
    } | ({f"Of {plays:,} plays, failed": many.failed_plays} if plays else {})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stories", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--repeats", type=int, default=5, help="of random play, each as long")
    parser.add_argument("--plays", type=int, default=0, help="more, to count those that fail")
    options = parser.parse_args()
    for path in options.stories:
        with ProcessPoolExecutor(1) as fresh:  # so that the peak memory is this story's own
            settings = options.seconds, options.repeats, options.plays
            row = fresh.submit(measure, path, *settings).result()
        if path is options.stories[0]:
            print(f"| {' | '.join(row)} |\n{'|---' * len(row)}|")
        print(f"| {' | '.join(map(str, row.values()))} |", flush=True)


if __name__ == "__main__":
    main()
