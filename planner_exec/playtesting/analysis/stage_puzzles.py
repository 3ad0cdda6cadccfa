"""A stage's puzzles: the steps that take the game forward, or that a hint points at."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any

from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Action
from planner_exec.core.text import name_key
from planner_exec.playtesting.analysis.playthrough import Playthrough
from planner_exec.playtesting.analysis.puzzles import Puzzles
from planner_exec.playtesting.analysis.switches import may_hold, only_sets, switches
from planner_exec.worlds.escape.checking import Verdict
from planner_exec.worlds.escape.conditions import ALWAYS, All, Condition, Is, variables_in
from planner_exec.worlds.escape.rules import Rules, State
from planner_exec.worlds.escape.script import (
    COMBINE,
    DO,
    ENTER,
    EXAMINE,
    GO,
    HINT,
    SOLVE,
    TALK,
    USE,
    Response,
)
from planner_exec.worlds.escape.stage import Choice, Hint, Stage
from planner_exec.worlds.escape.variables import ROOM, Variable

REACH = "reach"
"""Stands for bringing about an ending that follows by itself."""
BEST_FIRST = ("true", "good", "normal", "bad")


def things_in(action: Action) -> Sequence[str]:
    return action.args if action.tool in (USE, COMBINE) else action.args[-1:]


class StagePuzzles(Puzzles):
    """A lock, like a gimmick, is the one puzzle `solve(thing)`. A switch or a dial is none: it is
    a setting of the puzzle that waits for it."""

    verdict: Verdict

    def __init__(self, verdict: Verdict) -> None:
        self.stage: Stage = verdict.stage
        super().__init__(self.stage.name, self.stage.spoken_language, verdict)
        self.rules = Rules(self.stage)
        self.script = script = self.rules.script
        self.switches = switches(script)
        self.answers: dict[str, str] = {}
        """One spelling for each wrong answer that players have given."""
        self._spelled = cache(self._spell)
        self._spellings = {kind: _by_key(names) for kind, names in self._names().items()}
        self.responses: dict[Action, list[Response]] = defaultdict(list)
        for response in script.all_responses:
            self.responses[self.canonical(response.action)].append(response)
        self.responses = dict(self.responses)
        self._gates = dict(self._gated())
        for hint in dict.fromkeys([*self.stage.notes.hints, *self._declared_clues()]):
            self.hints[self.noted(hint.step)].append(hint)

        self.route = [Action(tool, (*args,)) for tool, *args in self.stage.notes.route]
        wins = sorted(verdict.endings, key=lambda ending: BEST_FIRST.index(ending.kind))
        ways = [self.route, *(end.path for end in wins if end.kind != "bad"), verdict.solution]
        self._needed = {self.canonical(step): step for way in ways for step in way}
        order = {action: place for place, action in enumerate(self._needed)}
        self.actions = sorted(self._puzzles(), key=lambda action: order.get(action, len(order)))
        sources = (self.noted(hint.source) for hints in self.hints.values() for hint in hints)
        self._right = {*self.actions, *sources}

    def follow(self, runs: Sequence[Run]) -> list[Playthrough]:
        from planner_exec.playtesting.analysis.stage_play import StagePlay  # which needs this

        return [StagePlay(run, self) for run in runs]

    def canonical(self, action: Action) -> Action:
        """One spelling for each attempt. Any move at a lock or a gimmick is `solve(thing)`."""
        return self._spelled(action.tool, *map(str, action.args))

    def noted(self, action: Sequence[Any]) -> Action:
        return self.canonical(super().noted(action))

    def is_needed(self, puzzle: Action) -> bool:
        return puzzle in self._needed or puzzle.tool == REACH

    def takes_a_reason(self, puzzle: Action) -> bool:
        return puzzle.tool in (USE, COMBINE, SOLVE) or bool(self.settings(puzzle))

    def needs_no_clue(self, puzzle: Action) -> bool:
        """A gimmick may state its whole task itself."""
        return puzzle.tool == SOLVE and self.step_for(puzzle).tool == SOLVE

    def is_wrong(self, action: Action) -> bool:
        """The right thing at the wrong time is not wrong, and nor is a way to a clue."""
        return action not in self._right

    def step_for(self, puzzle: Action) -> Action:
        return self.responses[puzzle][0].action if puzzle in self.responses else puzzle

    def settings(self, puzzle: Action) -> Collection[str]:
        return [variable.name for variable in self.switches_for(puzzle)]

    def switches_for(self, puzzle: Action) -> Sequence[Variable]:
        return self._switches_in_gates.get(puzzle, ())

    def turned_by(self, action: Action) -> set[Variable]:
        responses = self.responses.get(action, ()) if action.tool == DO else ()
        return {variable for r in responses for variable, _ in r.changes} & self.switches

    def is_solved_by(self, puzzle: Action, response: Response) -> bool:
        return response in self._solutions(puzzle)

    def is_at_hand(self, action: Action, state: State) -> bool:
        """Whether what a canonical action names is held or in view, as its tool needs."""
        names, held = action.args, state.inventory
        if action.tool in (USE, COMBINE):
            if len(names) != 2 or names[0] not in held:
                return False
            is_combining = action.tool == COMBINE
            has_both = held.count(names[1]) >= names.count(names[1])
            return has_both if is_combining else names[1] in state.visible
        if action.tool in (EXAMINE, SOLVE, DO, TALK):
            near = state.visible if self.script.is_format_1 else (*state.visible, *held)
            return bool(names) and names[-1] in near
        return True

    def possible(
        self, state: State, among: Iterable[Action], met: Collection[Action] = ()
    ) -> list[Action]:
        """One that has been `met` stays so while the player is in another room."""
        if self.script.is_format_1:
            visible = set(state.visible)  # most are out of sight, and long stages have many
            among = (a for a in among if a.tool == COMBINE or a.args[-1] in visible)
        return [action for action in among if self._is_possible(action, state, action in met)]

    def texts(self) -> Iterator[tuple[Action, str]]:
        """Without those that only a player who has ruined the stage can read."""
        traps = {self.canonical(softlock.path[-1]) for softlock in self.verdict.softlocks}
        steps, beyond = [*traps.difference(self._needed)], set[str]()
        for step in steps:  # which grows
            for effects in (response.effects for response in self.responses.get(step, ())):
                beyond.update(effects.objects_to_show, effects.items_to_retrieve)
            following = (a for a in self.responses if not beyond.isdisjoint(things_in(a)))
            steps += [a for a in following if a not in steps and a not in self._needed]
        for source, text in self.all_texts():
            is_beyond = source in steps or not beyond.isdisjoint(things_in(source))
            if source in self._needed or not is_beyond:
                yield source, text

    def all_texts(self) -> Iterator[tuple[Action, str]]:
        for name, looks in self.script.looks.items():
            yield from ((Action(EXAMINE, (name,)), look.message) for look in looks)
        for action, responses in self.responses.items():
            wanted = responses[:1] if action.tool == SOLVE else responses
            yield from ((action, r.effects.message) for r in wanted if not r.effects.ending)
        for recipe in self.rules.combinations.values():
            yield Action(COMBINE, (recipe.item1, recipe.item2)), recipe.message

    def _is_possible(self, puzzle: Action, state: State, anywhere: bool) -> bool:
        free = self.switches | {ROOM} if anywhere else self.switches

        def may(condition: Condition) -> bool:
            return may_hold(condition, lambda v: state.value_of(v, self.rules.positions), free)

        if puzzle.tool == COMBINE:
            return self.is_at_hand(puzzle, state)
        if puzzle not in self.responses:
            return may(self._gates[puzzle])
        name = puzzle.args[-1]
        if thing := self.script.objects.get(name):
            is_hidden = name in state.hidden_objects or thing.area in state.hidden_areas
            if is_hidden or name in state.ruined or not may(self._visibility(name)):
                return False
        elif name not in state.inventory:
            return False
        return any(
            response.key not in state.fired
            and state.happened.issuperset(response.effects.requires)
            and {*response.items, *getattr(response.effects, "needs", ())} <= {*state.inventory}
            and may(response.when)
            for response in self._solutions(puzzle)
        )

    def _puzzles(self) -> Iterator[Action]:
        for action, responses in self.responses.items():
            advances = any(map(self._advances, responses))
            if action.tool == EXAMINE:
                is_one = bool(self.switches_for(action)) and (advances or action in self.hints)
            elif action.tool == TALK:  # a topic is listed, so it is there for the asking
                is_one = advances and isinstance(responses[0].effects, Choice)
            else:
                is_one = advances or action.tool == SOLVE or action in self.hints
            if is_one and not (self.turned_by(action) and not advances):
                yield action
        yield from (Action(COMBINE, (r.item1, r.item2)) for r in self.rules.combinations.values())
        yield from (a for a in self._gates if a not in self.responses and self.switches_for(a))

    def _advances(self, response: Response) -> bool:
        if ending := response.effects.ending:
            return self.script.endings[ending].wins
        lasting = (v for v, _ in response.changes if v not in self.switches and v.kind != "topic")
        return not only_sets(response) or any(lasting)

    def _solutions(self, puzzle: Action) -> Sequence[Response]:
        """Not a wrong answer, a mere remark or a lesser ending."""
        responses = self.responses[puzzle]
        if puzzle.tool == SOLVE or len(responses) == 1:
            return responses[:1]
        if ending := [response for response in responses if response.effects.ending]:
            kinds = {r: self.script.endings[r.effects.ending].kind for r in ending}
            best = min(kinds.values(), key=BEST_FIRST.index)
            responses = [response for response in responses if kinds.get(response, best) == best]
        return [*filter(self._advances, responses)] or responses

    def _gated(self) -> Iterator[tuple[Action, Condition]]:
        """All that each step waits for, in a stage with switches."""
        if not self.switches:
            return
        for action in self.responses:
            conditions = (response.when for response in self._solutions(action))
            yield action, All((self._visibility(action.args[-1]), *conditions))
        for number, ways in enumerate(self.script.ways.values()):
            for way in ways.values():
                if way.when is not ALWAYS:
                    yield Action(GO, (way.to,)), All((Is(ROOM, {number}), way.when))
        for ending, when in self.script.automatic:
            if ending.wins:
                yield Action(REACH, (ending.name,)), when

    @cached_property
    def _switches_in_gates(self) -> dict[Action, list[Variable]]:
        return {
            action: [v for v in dict.fromkeys(variables_in(gate)) if v in self.switches]
            for action, gate in self._gates.items()
        }

    def _visibility(self, name: str) -> Condition:
        return self.script.visible_when.get(name, ALWAYS)

    def _declared_clues(self) -> Iterator[Hint]:
        events = {r.effects.id: r.action for r in self.script.all_responses}
        events |= {r.id: Action(COMBINE, (r.item1, r.item2)) for r in self.stage.item_combinations}
        noted = {(self.noted(h.step), self.noted(h.source)) for h in self.stage.notes.hints}
        for response in self.script.all_responses:
            for clue in response.clues:
                is_a_thing = clue in self.script.things
                source = Action(EXAMINE, (clue,)) if is_a_thing else events.get(clue)
                step = Action(SOLVE, (response.thing,))
                if source and (step, self.canonical(source)) not in noted:
                    yield Hint(step=(*step.as_list(),), source=(*source.as_list(),))

    def _names(self) -> dict[str, list[str]]:
        responses = [*self.script.all_responses]
        items = [item for response in responses for item in response.effects.items_to_retrieve]
        items += [recipe.result_item for recipe in self.stage.item_combinations]
        return {
            "item": items,
            "thing": [*self.script.things, *items],
            "room": [*self.script.ways],
            "word": [word for r in responses if r.tool in (DO, TALK) for word in r.words],
        }

    def _spell(self, tool: str, *names: str) -> Action:
        def spelt(kind: str, names: Sequence[str]) -> list[str]:
            return [self._spellings[kind].get(name_key(name), name) for name in names]

        items, thing = spelt("item", names), spelt("thing", names[-1:])
        if tool == COMBINE:
            recipe = self.rules.combinations.get(frozenset(items)) if len(items) == 2 else None
            return Action(tool, (recipe.item1, recipe.item2) if recipe else tuple(sorted(items)))
        if (
            tool == USE and len(names) == 2
        ):  # where it takes several items, the first stands for all
            uses = self.script.responses.get((thing[0], USE), ())
            return next(
                (r.action for r in uses if items[0] in r.words), Action(USE, (items[0], *thing))
            )
        if tool in (EXAMINE, USE, DO, TALK):
            return Action(tool, (*spelt("word", names[:-1]), *thing))
        if tool in (GO, "go_to", HINT, REACH, "opening"):
            return Action(tool, (*spelt("room", names),))
        return Action(SOLVE, (*(thing if tool == ENTER else spelt("thing", names[:1])),))


def _by_key(names: Sequence[str]) -> dict[str, str]:
    return {name_key(name): name for name in reversed(names)}
