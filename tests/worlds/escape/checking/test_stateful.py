"""The search over sets of states, against one that tries every action through the rules."""

import random
from collections import Counter
from dataclasses import replace
from itertools import product

import networkx as nx
import pytest
from oxidd.util import DDMemoryError

from planner_exec import Stage, check
from planner_exec.worlds.escape.checking.stateful import sets
from planner_exec.worlds.escape.generating import generate_stage
from planner_exec.worlds.escape.rules import Rules
from support import act

BATCHES, BATCH_SIZE = 10, 200
MOST_STATES = 1500


def random_stage(seed, lever):
    rng = random.Random(seed)
    rooms = ["r0", "r1", "r2"][: rng.choice([0, 2, 2, 3])]
    names, items = [f"o{n}" for n in range(rng.randint(2, 4))], ["a", "b"]

    def maybe(chance, **fields):
        return fields if rng.random() < chance else {}

    def atom():
        choices = ["f", "not f", "o0 is up", "o0 is not down", "n >= 1", "n is 0", "has a", "e"]
        return rng.choice([*choices, "not has b", *(f"in {room}" for room in rooms)])

    def when():
        return rng.choice([atom(), atom(), f"{atom()} and {atom()}", f"not ({atom()} or {atom()})"])

    def finds():
        found = maybe(0.3, items_to_retrieve=rng.choice(items)) | maybe(0.15, id="e")
        found |= maybe(0.1, objects_to_show=rng.choice(names)) | maybe(0.45, when=when())
        return found | maybe(0.08, objects_to_hide=rng.choice(names))

    def effects():
        change = rng.choice(
            [{"f": "toggle"}, {"f": "on"}, {"n": "+1"}, {"n": "-1"}, {"o0": "next"}]
        )
        made = finds() | maybe(0.4, sets=change) | maybe(0.1, items_to_lose=rng.choice(items))
        made |= maybe(0.1 * bool(rooms), go_to=rng.choice(rooms or [""]))
        return made | maybe(0.15, ending=rng.choice(["best", "fine", "dead"]))

    def reaction(may_use):
        repeat = maybe(0.3, repeat=rng.random() < 0.5)
        uses = [{"required_item": rng.choice(items)}, {"required_items": items}] * may_use
        trigger = rng.choice([{}, {"verb": "push"}, {"verb": "push"}, {"verb": "pull"}, *uses])
        return trigger | (effects() if trigger else finds()) | repeat | maybe(0.3, keep_item=True)

    things = []
    for name in names:
        thing = {"name": name, "reactions": [reaction(True) for _ in range(rng.randint(0, 3))]}
        thing |= maybe(0.15, visible_when=when()) | maybe(0.08, hidden=True)
        thing |= {"room": rng.choice(rooms)} if rooms else {}
        clues = maybe(0.5, clues=rng.choice([*names, "e"]))
        lock = effects() | {"answer": "owl"} | clues | maybe(0.6, wrong=effects())
        thing |= maybe(0.15, lock=lock)
        choices = maybe(0.6, choices=[effects() | {"name": word} for word in ("yes", "no")])
        thing |= maybe(0.12, topics=[effects() | {"name": "time"} | choices])
        config = {"type": "lever", "config": {"fragile": rng.random() < 0.5}}
        thing |= maybe(0.06, gimmick=effects() | config | clues | maybe(0.3, needs="a"))
        things.append(thing)
    things[0] |= {"states": dict.fromkeys(["down", "up", "out"][: rng.randint(2, 3)], "")}
    things[0] |= maybe(0.7, verb="pull")
    things[0]["reactions"].append({"items_to_retrieve": "a", "id": "e"} | maybe(0.3, when=when()))
    things[1]["reactions"].append({"verb": "pull", "items_to_retrieve": "b", "when": when()})
    things[-1]["reactions"].append({"verb": "open", "ending": "best", "when": when()})
    exits = [
        [{"to": to} | maybe(0.3, when=when()) | maybe(0.15, one_way=True) for to in rooms[n + 1 :]]
        for n in range(len(rooms))
    ]
    recipe = {"item1": "a", "item2": rng.choice(items), "resultItem": rng.choice([*items, "goal"])}
    stage = {
        "object_definitions": things,
        "rooms": [{"name": room, "exits": e} for room, e in zip(rooms, exits, strict=True)],
        "flags": ["f"],
        "counters": [{"name": "n", "start": rng.randint(0, 2), "max": 2}],
        "endings": [
            {"name": "best", "kind": "true"},
            {"name": "fine", "kind": "normal"} | maybe(0.1, when=when()),
            {"name": "dead", "kind": "bad"} | maybe(0.25, when=f"n is 2 and {atom()}"),
        ],
    }
    stage |= maybe(0.2, item_combinations=[recipe | maybe(0.3, keep="a")])
    stage |= maybe(0.2, items=[{"name": "a", "reactions": [reaction(False)]}])
    return Stage.model_validate(stage | maybe(0.15, move_limit={"moves": 4})).using(lever)


class Plain:
    """A node is a state with the clues that were examined, or an ending's name."""

    def __init__(self, stage):
        self.rules = rules = Rules(stage.model_copy(update={"move_limit": None}))
        self.clues = {c for r in rules.script.all_responses for c in r.clues}
        self.start, self.graph = (rules.start, frozenset()), nx.DiGraph()
        self.start = self.canonical(*self.start)
        self.graph.add_node(self.start)
        queue = [self.start]
        for node in queue:
            for action in self.actions(node[0]) if len(queue) <= MOST_STATES else ():
                if (after := self.step(node, action)) != node:
                    queue += [] if after in self.graph or isinstance(after, str) else [after]
                    self.graph.add_edge(node, after)
        self.is_whole = len(queue) <= MOST_STATES
        self.distance = nx.single_source_shortest_path_length(self.graph, self.start)

    def canonical(self, state, read):
        orders = {name: tuple(sorted(getattr(state, name))) for name in ("visible", "inventory")}
        return replace(state, **orders), read

    def actions(self, state):
        held, script = {*state.inventory}, self.rules.script
        for thing in (*state.visible, *held):
            yield act("examine", thing)
            for tool in ("do", "talk", "use_item", "enter"):
                words = {w for r in script.responses.get((thing, tool), ()) for w in r.words}
                yield from (
                    act(tool, w, thing) for w in words | ({"?"} if "owl" in words else words)
                )
            if gimmick := getattr(script.things.get(thing), "gimmick", None):
                yield from (
                    act(t, thing) for t in ("solve", "fail")[: 1 + gimmick.config["fragile"]]
                )
        yield from (act("combine_item", *pair) for pair in product(held, held))
        yield from (act("go", room) for room in script.ways)

    def step(self, node, action):
        state, read = node
        is_right = action.tool == "solve" or action.args[0] == "owl"
        for response in self.rules.script.responses.get((action.args[-1], action.tool), ()):
            if is_right and not {*response.clues} <= read | state.happened:
                return node  # a fair player does not guess
        after, outcome = self.rules.apply(state, action)
        if action.tool == "examine" and outcome.ok:
            read |= self.clues & {*action.args}
        return after.ending or self.canonical(after, read)

    def after(self, path):
        node = self.start
        for action in path:
            node = self.step(node, action)
        return node

    def distances_to(self, ending):
        return nx.shortest_path_length(self.graph, target=ending) if ending in self.graph else {}

    def softlocks(self):
        """Steps that lose the game, unless towards a bad ending that is sure to stay open."""
        winning = {n for end in ("best", "fine", "goal") for n in self.distances_to(end)}
        dying = self.distances_to("dead")
        stuck = {n for n in self.graph if n not in winning and n not in dying}
        backwards = self.graph.reverse(copy=False)
        may_stick = {n for layer in nx.bfs_layers(backwards, stuck) for n in layer} if stuck else ()
        return {
            (before, after)
            for before, after in self.graph.edges
            if before in winning and after not in winning and after != "dead"
            if after in may_stick or dying[after] >= dying[before]
        }


@pytest.mark.parametrize(
    "batch", [0, *(pytest.param(n, marks=pytest.mark.thorough) for n in range(1, BATCHES))]
)
def test_check_agrees_with_plain_search(batch, lever):
    seen, seed = Counter(), batch * 10**6
    # Long wins are rare, so a batch that is short of some kind of stage goes on for a while.
    while seen["stages"] < BATCH_SIZE * (3 if min(seen.values(), default=0) < 4 else 1):
        stage = random_stage(seed := seed + 1, lever)
        if not (plain := Plain(stage)).is_whole:
            continue
        verdict, limit = check(stage), stage.move_limit.moves if stage.move_limit else 10**9
        assert verdict.exhaustive, seed
        for ending in verdict.endings:
            game, state = Rules(stage), Rules(stage).start
            for action in ending.path:
                state = game.apply(state, action)[0]
            assert state.ending == (ending.name if ending.reachable else ""), seed
            if ending.name != "out of moves":
                shortest = plain.distance.get(ending.name, limit + 1)
                assert ending.shortest == (shortest if shortest <= limit else None), seed
                assert not ending.path or plain.after(ending.path) == ending.name, seed
        fatal = plain.softlocks() if verdict.solvable else set()
        assert bool(verdict.softlocks) == bool(fatal), seed
        for path in (softlock.path for softlock in verdict.softlocks):
            assert (plain.after(path[:-1]), plain.after(path)) in fatal, seed
        states = [node[0] for node in plain.graph if not isinstance(node, str)]
        said = {p.message.partition(":")[0]: p.message for p in verdict.problems}
        for name in plain.rules.objects:
            is_named = repr(name) in said.get("Objects that never come into view", "")
            assert is_named == all(name not in state.visible for state in states), seed
        written = [c for place, c in plain.rules.script.conditions if place[0] != "endings"]
        never = any(not any(plain.rules.holds(s, c) for s in states) for c in written)
        assert ("Conditions that can never hold" in said) == never, seed
        deep = (verdict.shortest or 0) > 3
        seen.update(
            stages=1, won=bool(verdict.solvable), locked=bool(fatal), deep=deep, never=never
        )
    assert min(seen.values()) >= 4, seen


def switches(count, **door):
    things = [
        {"name": f"s{n}", "states": {"off": "", "on": ""}, "verb": "press"} for n in range(count)
    ]
    opening = {"verb": "open", "items_to_retrieve": "goal", **door}
    return Stage.model_validate(
        {"object_definitions": [*things, {"name": "door", "reactions": [opening]}]}
    )


def test_twenty_toggles_are_proved_within_a_tenth_of_the_allowance():
    needed = [f"s{n} is {'on' if n % 3 else 'off'}" for n in range(20)]
    verdict = check(switches(20, when=needed), max_states=2000)
    assert (verdict.exhaustive, verdict.shortest, verdict.problems) == (True, 14, [])


def test_a_search_that_is_cut_short_says_so_and_claims_nothing():
    verdict = check(switches(20, when=[f"s{n} is on" for n in range(20)]), max_states=1)
    assert (verdict.exhaustive, verdict.solvable, verdict.endings[0].reachable) == (
        False,
        None,
        None,
    )
    assert [problem.kind for problem in verdict.problems] == ["cut-short"]


def test_a_long_chain_is_proved_within_a_small_allowance():
    verdict = check(generate_stage(100).model_copy(update={"format_version": 2}), max_states=100)
    assert (verdict.exhaustive, verdict.shortest, verdict.problems) == (True, 100, [])


@pytest.mark.parametrize("step", ["after", "before"])
def test_a_search_that_runs_out_of_memory_says_so_and_claims_nothing(monkeypatch, step):
    def full(*_):
        raise DDMemoryError

    monkeypatch.setattr(sets.Sets, step, full)
    verdict = check(switches(1, when="s0 is on"))
    assert (verdict.exhaustive, verdict.solvable, verdict.shortest) == (False, None, None)
    [problem] = verdict.problems
    assert problem.message.startswith("The search ran out of memory.")


def room(*reactions, **more):
    things = [{"name": "box", "reactions": [{"items_to_retrieve": "key"}, *reactions]}]
    things += [{"name": "door", "reactions": [{"required_item": "key", "ending": "out"}]}]
    endings = [{"name": "out", "kind": "true"}, {"name": "dead", "kind": "bad"}]
    return Stage.model_validate({"object_definitions": things, "endings": endings, **more})


def test_a_bad_ending_that_is_always_open_hides_no_softlock():
    verdict = check(room({"verb": "kick", "ending": "dead"}, {"required_item": "key"}))
    [problem] = verdict.summary()["problems"]
    assert problem["path"] == [["examine", "box"], ["use_item", "key", "box"]]


def test_a_step_towards_a_bad_ending_is_no_softlock():
    doom = {"required_item": "key", "id": "lit"}, {"verb": "wait", "when": "lit", "ending": "dead"}
    verdict = check(room(*doom))
    assert (verdict.problems, [ending.shortest for ending in verdict.endings]) == ([], [2, 3])
    assert "m0 --> " in verdict.mermaid() and "<svg" in verdict.svg()


def test_endings_out_of_reach_are_named_with_the_cause():
    messages = [problem.message for problem in check(room(move_limit={"moves": 1})).problems]
    assert "it takes 2 moves, which is over the limit" in messages[0]
    assert messages[1] == "The ending 'dead' cannot be reached: nothing leads to it."
