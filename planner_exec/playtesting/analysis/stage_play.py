"""A run of a stage, stepped through its rules again."""

from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import replace

from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Action
from planner_exec.core.text import name_key
from planner_exec.playtesting.analysis.playthrough import Attempt, Playthrough, Struggle, subject
from planner_exec.playtesting.analysis.stage_puzzles import REACH, StagePuzzles, things_in
from planner_exec.playtesting.results import ASSIST
from planner_exec.trace.events import Request, Step
from planner_exec.worlds.escape.answers import answer_key
from planner_exec.worlds.escape.engine import EscapeGame
from planner_exec.worlds.escape.rules import State
from planner_exec.worlds.escape.script import (
    COMBINE,
    DO,
    ENTER,
    EXAMINE,
    HINT,
    SOLVE,
    USE,
)
from planner_exec.worlds.escape.variables import Variable

SET = "set"
"""Stands for trying a puzzle with its switches and dials as they were."""
_LONGEST_ANSWER = 12  # moves at a gimmick; more are a play of it


class StagePlay(Playthrough):
    def __init__(self, run: Run, puzzles: StagePuzzles) -> None:
        super().__init__(run)
        self.unsolved = dict.fromkeys(puzzles.actions)
        self._puzzles, self._rules = puzzles, puzzles.rules
        self._moves: dict[Action, list[str]] = defaultdict(list)
        """At each gimmick, since it last said no."""
        self._turns: Counter[Variable] = Counter()
        self._last_turn: dict[Action, Step] = {}
        self._tiers: list[Attempt] = []
        with closing(EscapeGame(puzzles.stage)) as self._game:
            self._game.reset(run.seed)
            self._look_around(0)
            self._follow()
        if run.stop_reason == "no_progress":
            for puzzle in self._open:
                self.struggles[puzzle].ended_here = bool(self.struggles[puzzle].wasted)

    def _assist(self, action: Action) -> None:
        if (puzzle := self._puzzles.canonical(action)) in self.unsolved:
            self._offer(puzzle, self.last)

    def _take(self, step: Step, request: Request | None) -> Attempt:
        action, outcome, before = (
            self._puzzles.canonical(step.action),
            step.outcome,
            self._game.state,
        )
        attempt = Attempt(step, action, request, self._open)
        if not (outcome.ok or self._puzzles.is_at_hand(action, before)):
            self.stale_names += 1
            self._fumble()
            return attempt
        # In format 1 a failure changes nothing in the room, but a gimmick may count it.
        if outcome.ok or action.tool == SOLVE or not self._rules.script.is_format_1:
            self._game.step_as_designer(step.action)
        if not outcome.permanent:
            self.replies[subject(action)].append(attempt)

        reached = Action(REACH, (self._game.state.ending,))
        if action.tool == HINT:
            self._tiers += [self.last] * outcome.ok
        elif action in self._open and self._is_solved(attempt, before):
            self._solve(action, attempt)
        elif attempt.is_the_players:
            self._judge(attempt, before)
        else:  # no player is slow over what is being done for them
            for struggle in (self.struggles[puzzle] for puzzle in self._open):
                struggle.opened = struggle.opened if struggle.wasted else step.number
        if reached in self._open:
            self._solve(reached, attempt)
        if self._game.state is not before:
            self._look_around(step.number)
        return attempt

    def _is_solved(self, attempt: Attempt, before: State) -> bool:
        puzzle, puzzles = attempt.action, self._puzzles
        if puzzles.needs_no_clue(puzzle):
            return puzzle.args[0] in self._game.state.solved
        if not attempt.step.outcome.ok or puzzle not in puzzles.responses:
            return attempt.step.outcome.ok
        ready = (r for r in puzzles.responses[puzzle] if self._rules.is_ready(before, r))
        return any(puzzles.is_solved_by(puzzle, answering) for answering in [*ready][:1])

    def _solve(self, puzzle: Action, attempt: Attempt) -> None:
        del self.unsolved[puzzle]
        if not (attempt.is_the_players or attempt.step.specialist == ASSIST):
            del self.struggles[puzzle]
            self._open = [other for other in self._open if other != puzzle]
            return
        if (turn := self._last_turn.get(puzzle)) and turn.reason:  # the thinking is in the setting
            step = replace(attempt.step, reason=turn.reason, clue=turn.clue)
            attempt = replace(attempt, step=step)
        self.struggles[puzzle].solved_by = attempt
        if self._tiers:  # a hint does not say which puzzle it is for
            self._offer(puzzle, self._tiers[0]).tiers = len(self._tiers)
            self._tiers = []

    def _judge(self, attempt: Attempt, before: State) -> None:
        """A step of the player's that solved nothing."""
        action, outcome, puzzles = attempt.action, attempt.step.outcome, self._puzzles
        attempt = replace(attempt, is_fatal=outcome.done and not outcome.won)
        if action.tool == SOLVE:
            if action in self._open:
                self._answer(attempt)
        elif action in self._open and action.tool != EXAMINE and puzzles.switches_for(action):
            self._wrong_setting(attempt, before)
        elif outcome.ok and (turned := puzzles.turned_by(action)) and not attempt.is_fatal:
            self._turn(attempt, turned)
        elif puzzles.is_wrong(action) and (
            action.tool in (USE, COMBINE)
            or (action.tool == DO and not outcome.ok)
            or (attempt.is_fatal and action.tool != EXAMINE)
        ):
            names = {*things_in(action)}
            aims = [puzzle for puzzle in self._open if not names.isdisjoint(things_in(puzzle))]
            self._mistake(replace(attempt, aims=aims))

    def _answer(self, attempt: Attempt) -> None:
        puzzle, (step, moves) = attempt.action, (attempt.step, self._moves[attempt.action])
        given = step.action.args[:1] if step.action.tool == ENTER else step.action.args[1:]
        moves.append(" ".join(map(str, given)))
        if step.outcome.ok:
            return
        answer = name_key(" ".join(moves)).strip()
        wrong = replace(attempt, aims=[puzzle], is_an_answer=True)
        if answer and len(moves) <= _LONGEST_ANSWER:
            spelt = self._puzzles.answers.setdefault(answer_key(answer), answer)
            self._mistake(replace(wrong, action=Action(ENTER, (spelt, *puzzle.args))))
        else:
            self.struggles[puzzle].waste(wrong, key=step.number)
        moves.clear()

    def _wrong_setting(self, attempt: Attempt, state: State) -> None:
        puzzle, labels = attempt.action, self._rules.script.vocabulary.labels
        if turn := self._last_turn.get(puzzle):  # anyone tries a door before touching its dial
            values = {
                v: state.value_of(v, self._rules.positions)
                for v in self._puzzles.switches_for(puzzle)
            }
            setting = ", ".join(f"{v.name}: {labels[v][value]}" for v, value in values.items())
            step = (
                replace(attempt.step, reason=turn.reason, clue=turn.clue)
                if turn.reason
                else attempt.step
            )
            tried = Action(SET, (setting, *puzzle.args[-1:]))
            self._mistake(
                replace(attempt, step=step, action=tried, aims=[puzzle], is_an_answer=True)
            )

    def _turn(self, attempt: Attempt, turned: set[Variable]) -> None:
        """A whole lap of a dial passes its right position, and so is a wasted attempt."""
        self._turns.update(turned)
        for puzzle in self._open:
            for switch in turned.intersection(self._puzzles.switches_for(puzzle)):
                if attempt.step.reason or puzzle not in self._last_turn:
                    self._last_turn[puzzle] = attempt.step
                positions = len(self._rules.script.vocabulary.labels[switch])
                if positions > 2 and self._turns[switch] % positions == 0:
                    self.struggles[puzzle].waste(attempt, key=attempt.number)

    def _look_around(self, number: int) -> None:
        self._open = self._puzzles.possible(self._game.state, self.unsolved, self.struggles)
        for puzzle in self._open:
            self.struggles.setdefault(puzzle, Struggle(number))
