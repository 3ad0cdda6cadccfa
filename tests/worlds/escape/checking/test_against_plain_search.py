"""The reduced searches against one that tries every action in every state, through the rules."""

import random
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import networkx as nx
import pytest

from planner_exec.worlds.escape.checking import check
from planner_exec.worlds.escape.checking.puzzle import Puzzle
from planner_exec.worlds.escape.checking.reachability import unreachable_moves
from planner_exec.worlds.escape.checking.reduction import Reducer
from planner_exec.worlds.escape.checking.search import Allowance
from planner_exec.worlds.escape.rules import Rules, State
from support import act, reaction, stage, thing

BATCHES, BATCH_SIZE = 5, 500


def random_stage(seed, lever=None):
    """Later moves mostly need what earlier ones give, so that many stages are deep and winnable."""
    rng = random.Random(seed)
    names = [f"o{i}" for i in range(rng.randint(3, 7))]
    items, events, areas = "abcd"[: rng.randint(2, 4)], "xyz", ["north", "south"]
    given, happened, recipes = [], [], []
    reactions, gimmicks = {name: [] for name in names}, {}

    def maybe(chance, pool, most=1):
        return rng.choices(pool, k=rng.randint(1, most)) if pool and rng.random() < chance else []

    def one(chance, pool):
        return "".join(maybe(chance, pool))

    for left in reversed(range(rng.randint(5, 11))):
        wins = not left or rng.random() < 0.04
        gives = ["goal"] if wins else maybe(0.8, items, 2)
        event = one(0.35, events)
        if given and gives and rng.random() < 0.25:
            pair, gives = rng.choices(given, k=2), gives[:1]
            recipes.append((*pair, gives[0], {"keep": one(0.4, pair), "id": event}))
        else:
            item = one(0.9 if wins else 0.55, given[-3:] if rng.random() < 0.95 else items)
            more = {
                "id": event,
                "requires": maybe(0.4, happened, 2) or maybe(0.05, events),
                "areas to show": maybe(0.25, areas),
                "areas to hide": maybe(0.12, areas),
            }
            show, hide, keep = maybe(0.35, names, 2), maybe(0.2, names, 2), rng.random() < 0.3
            name = rng.choice(names)
            made = reaction(item, gives, show=show, hide=hide, keep=keep, **more)
            if lever and name not in gimmicks and rng.random() < 0.45:
                config = {"fragile": rng.random() < 0.25, "flaw": one(0.05, ["rusted"])}
                needs = [*filter(None, [made.pop("required item")]), *maybe(0.2, given)]
                clues = maybe(0.7, names, 2) + maybe(0.2, happened)
                gimmicks[name] = made | {"type": "lever", "config": config}
                gimmicks[name] |= {"needs": needs, "clues": clues}
            else:
                reactions[name].insert(rng.randint(0, len(reactions[name])), made)
        given += [item for item in gives if item != "goal"]
        happened += event
    things = [
        thing(name, *reactions[name], hidden=rng.random() < 0.12, area=one(0.3, areas))
        | {"gimmick": gimmicks.get(name)}
        for name in names
    ]
    things += [thing(name, reaction("", "goal")) for name in maybe(0.05, names)]
    declared = [{"name": area, "hidden": rng.random() < 0.2} for area in areas]
    game = stage(*things, recipes=recipes, areas=declared)
    return game.using(lever) if lever else game


def unordered(state):
    return replace(
        state, visible=tuple(sorted(state.visible)), inventory=tuple(sorted(state.inventory))
    )


class Play(NamedTuple):
    state: State
    read: frozenset = frozenset()
    """The objects that have been examined, among those that are clues."""

    @property
    def won(self):
        return self.state.won


class PlainSearch:
    def __init__(self, game):
        self.rules = rules = Rules(game)
        actions = dict.fromkeys(
            act("use_item", r.required_item, o.name) if r.required_item else act("examine", o.name)
            for o in game.object_definitions
            for r in o.reactions
        )
        actions = [
            *actions,
            *(act("combine_item", c.item1, c.item2) for c in game.item_combinations),
        ]
        self.gimmicks = {name: o.gimmick for name, o in rules.objects.items() if o.gimmick}
        self.clues = {clue for gimmick in self.gimmicks.values() for clue in gimmick.clues}
        actions += (act("examine", name) for name in rules.objects if name in self.clues)
        actions += (act(ending, name) for name in self.gimmicks for ending in ("solve", "fail"))
        self.start = start = Play(unordered(rules.start))
        self.distance, queue, backwards = {start: 0}, [start], nx.DiGraph()
        backwards.add_node("won")
        for state in queue:
            if state.won:
                backwards.add_edge("won", state)
                continue
            for action in actions:
                if after := self.step(state, action):
                    backwards.add_edge(after, state)
                    if after not in self.distance:
                        self.distance[after] = self.distance[state] + 1
                        queue.append(after)
        self.winnable = nx.descendants(backwards, "won")
        self.shortest = min((d for s, d in self.distance.items() if s.won), default=None)
        self.solvable = start in self.winnable
        self.can_be_ruined = self.solvable and len(self.winnable) < len(self.distance)

    def step(self, play, action):
        """None if the action fails, or is not open to a fair player."""
        target = action.args[-1]
        if action.tool in ("solve", "fail"):
            gimmick = self.gimmicks[target]
            informed = (play.read | play.state.happened).issuperset(gimmick.clues)
            possible = informed if action.tool == "solve" else gimmick.config["fragile"]
            if gimmick.config["flaw"] or not possible:
                return None
        state, outcome = self.rules.apply(play.state, action)
        read = self.clues & {target} if action.tool == "examine" else set()
        return Play(unordered(state), play.read | read) if outcome.ok else None

    def after(self, path):
        play = self.start
        for action in path:
            play = self.step(play, action)
            assert play
        return play

    def confirm(self, verdict):
        """All that the verdict claims is true."""
        assert verdict.solvable in (None, self.solvable)
        assert verdict.shortest in (None, self.shortest)
        assert self.after(verdict.solution).won == bool(verdict.solvable)
        for softlock in verdict.softlocks:
            assert self.after(softlock.path[:-1]) in self.winnable
            assert self.after(softlock.path) not in self.winnable
        if verdict.exhaustive:
            assert (verdict.solvable, verdict.shortest) == (self.solvable, self.shortest)
            assert len(verdict.solution) == (self.shortest or 0)
            assert bool(verdict.softlocks) == self.can_be_ruined


@pytest.mark.parametrize("batch", range(BATCHES))
def test_verdicts_equal_those_of_a_plain_search(batch):
    kinds = Counter()
    for seed in range(batch * BATCH_SIZE, (batch + 1) * BATCH_SIZE):
        print("seed", seed)
        game = random_stage(seed)
        plain, verdict = PlainSearch(game), check(game)
        assert verdict.exhaustive
        plain.confirm(verdict)
        kinds[plain.solvable, plain.can_be_ruined] += 1
    assert len(kinds) == 3
    assert min(kinds.values()) > BATCH_SIZE / 8


def test_verdicts_on_stages_with_gimmicks_equal_those_of_a_plain_search(lever):
    met = Counter()
    for seed in range(BATCH_SIZE):
        print("seed", seed)
        game = random_stage(seed, lever)
        verdict = check(game)
        assert verdict.exhaustive
        PlainSearch(game).confirm(verdict)
        met["solved"] += any(action.tool == "solve" for action in verdict.solution)
        met["failed"] += any(softlock.path[-1].tool == "fail" for softlock in verdict.softlocks)
        met["sound"] += bool(verdict.solvable and not verdict.softlocks)
        met["unsolvable"] += not verdict.solvable
    assert min(met.values()) > BATCH_SIZE / 20


def test_a_search_that_is_cut_short_claims_nothing_false():
    cut = Counter()
    for seed in range(300):
        game = random_stage(seed)
        verdict = check(game, max_states=1 + seed % 8)
        PlainSearch(game).confirm(verdict)
        assert verdict.exhaustive != any(p.kind == "cut-short" for p in verdict.problems)
        cut[verdict.solvable] += not verdict.exhaustive
    assert cut[None] > 10 and cut[True] > 10


def test_the_reactions_called_unreachable_are_those_that_no_play_fires():
    for seed in range(300):
        game = random_stage(seed)
        puzzle = Puzzle(game)
        dead = unreachable_moves(Reducer(puzzle), [], Allowance(10_000))
        alive = [move for move in puzzle.moves if not move.repeats and not move.bit & dead]
        fired = frozenset().union(*(play.state.fired for play in PlainSearch(game).distance))
        assert Counter(m.action.args[-1] for m in alive) == Counter(name for name, _ in fired)
