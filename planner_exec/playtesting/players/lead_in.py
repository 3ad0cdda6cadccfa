"""The steps that bring a player to the puzzles under test, at no cost."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence

from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Action
from planner_exec.playtesting.analysis.stage_play import StagePlay
from planner_exec.playtesting.analysis.stage_puzzles import things_in
from planner_exec.playtesting.players.routes import Routes
from planner_exec.playtesting.players.tested_game import TestedGame
from planner_exec.trace.events import Step
from planner_exec.trace.session import Session
from planner_exec.worlds.escape.script import COMBINE, EXAMINE, GO, SOLVE, TALK, USE
from planner_exec.worlds.places import GO_TO

_EXAMINE_NEW = Action("examine_new")


class LeadIn:
    """It follows the player's own earlier run, so that the same things have been read and the same
    red herrings are at hand. Failing that it follows the designer's route, and then `check`'s."""

    def __init__(
        self, routes: Routes, session: Session, focus: Collection[Action], earlier: Sequence[Step]
    ) -> None:
        assert isinstance(session.world, TestedGame)
        self._routes, self._puzzles = routes, routes.puzzles
        self._session, self._game = session, session.world
        self.left = [*focus]
        """The puzzles under test that are still unsolved."""
        self._earlier = deque(earlier)
        self._route = deque([] if earlier else self._puzzles.route)
        self._has_begun = False

    def actions(self) -> Iterator[Action]:
        """Each is done before the next is asked for. None while the player has a puzzle to do."""
        unsolved = StagePlay(self._run, self._puzzles).unsolved
        left = [puzzle for puzzle in self.left if puzzle in unsolved]
        if self._has_begun and left == self.left:
            return
        self.left, self._has_begun = left, True
        if left:
            yield from self._as_before()
        if left and not self._earlier:
            yield from self._fairly()

    @property
    def open(self) -> list[Action]:
        return self._puzzles.possible(self._game.state, self.left, met=self.left)

    @property
    def _run(self) -> Run:
        return Run(self._session.trace.events, None)

    def _as_before(self) -> Iterator[Action]:
        last_at = {self._puzzles.canonical(step.action): step for step in self._earlier}
        while self._earlier:
            step = self._earlier[0]
            action = self._puzzles.canonical(step.action)
            if self._is_under_test(action) or self._is_a_try(action):
                return
            self._earlier.popleft()
            if step.macro == _EXAMINE_NEW:
                yield from self._game.expand(_EXAMINE_NEW)
            elif step.outcome.ok and (action.tool != SOLVE or last_at[action] is step):
                yield from self._do(action)

    def _fairly(self) -> Iterator[Action]:
        """With all read that can be."""
        while True:
            yield from self._game.expand(_EXAMINE_NEW)
            way = [self._route[0]] if self._route else self._onward()
            ahead = [self._puzzles.canonical(action) for action in way]
            steps = [action for action in ahead if not self._is_under_test(action)]
            if self.open and (steps != ahead or not ahead or self._ends_the_game(ahead[0])):
                yield from self._do_all(steps if steps != ahead else ())
                yield from self._reading()
                # The shortest way knows of no clues, which other puzzles may yet yield.
                steps = [] if self._route else self._other_puzzles()[:1]
                if not steps:
                    return
            before = self._game.state, len(self._session.outcomes)
            yield from self._do_all(steps)
            if self._route:
                self._route.popleft()
            elif before == (self._game.state, len(self._session.outcomes)):
                return

    def _onward(self) -> list[Action]:
        return self._routes.onward(self._run.steps, self._game.state) or []

    def _reading(self) -> Iterator[Action]:
        """Each room that is open, what characters have to say, and the clues that are known."""
        puzzles, here = self._puzzles, self._puzzles.rules.room(self._game.state)
        done = {puzzles.canonical(step.action) for step in self._run.steps if step.outcome.ok}
        for room in puzzles.script.ways:
            yield from self._walk_to(room)
            yield from self._game.expand(_EXAMINE_NEW)
        talk = (a for a in puzzles.responses if a.tool == TALK and a not in puzzles.actions)
        clues = (puzzles.noted(h.source) for p in self.left for h in puzzles.hints.get(p, ()))
        yield from self._do_all([a for a in dict.fromkeys([*talk, *clues]) if a not in done])
        yield from self._walk_to(here)

    def _other_puzzles(self) -> list[Action]:
        puzzles, state = self._puzzles, self._game.state
        play = StagePlay(self._run, puzzles)
        sources = [puzzles.noted(h.source) for p in self.open for h in puzzles.hints.get(p, ())]
        if sources and {*sources} <= {attempt.action for attempt in play.attempts.values()}:
            return []
        others = (p for p in play.unsolved if puzzles.is_needed(p) and p not in self.left)
        plain = (
            p for p in puzzles.possible(state, others, play.unsolved) if not puzzles.settings(p)
        )
        return [puzzle for puzzle in plain if not self._ends_the_game(puzzle)]

    def _do_all(self, actions: Sequence[Action]) -> Iterator[Action]:
        for action in actions:
            yield from self._do(action)

    def _do(self, action: Action) -> Iterator[Action]:
        """If it works now, and is neither under test, a wrong attempt nor the end of the game."""
        puzzles = self._puzzles
        is_wrong = action.tool in (USE, COMBINE) and puzzles.is_wrong(action)
        if is_wrong or action in self.left or self._is_under_test(action) or not action.args:
            return
        thing = puzzles.script.objects.get(action.args[-1])
        room = thing.room if thing else None
        yield from self._walk_to(action.args[0] if action.tool == GO else room)
        step = puzzles.step_for(action)
        outcome = puzzles.rules.apply(self._game.state, step)[1]
        if action.tool != GO and outcome.ok and not outcome.done:
            yield step

    def _walk_to(self, room: str | None) -> Iterator[Action]:
        for move in self._game.expand(Action(GO_TO.name, (room,))) if room else ():
            if move.tool != GO or self._puzzles.canonical(move) in self.left:
                return
            yield move

    def _ends_the_game(self, action: Action) -> bool:
        responses = self._puzzles.responses.get(action, ())
        is_an_ending = any(response.effects.ending for response in responses)
        step = self._puzzles.step_for(action)
        return is_an_ending or self._puzzles.rules.apply(self._game.state, step)[1].done

    def _is_under_test(self, action: Action) -> bool:
        """An open puzzle under test, or the turning of a switch for one."""
        turned, puzzles = self._puzzles.turned_by(action), self.open
        return action in puzzles or any(turned & {*self._puzzles.switches_for(p)} for p in puzzles)

    def _is_a_try(self, action: Action) -> bool:
        """A wrong attempt at one."""
        is_wrong = action.tool not in (EXAMINE, GO, TALK) and self._puzzles.is_wrong(action)
        names = {*things_in(action)}
        return is_wrong and any(not names.isdisjoint(things_in(puzzle)) for puzzle in self.open)
