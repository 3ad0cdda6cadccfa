"""What a playtest does between a player's turns: lead it in, and help it when it is stuck."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any

from langgraph.graph import StateGraph
from langgraph.runtime import Runtime

from planner_exec.agent.context import with_remark
from planner_exec.agent.episode import Episode
from planner_exec.agent.graph import planner_graph
from planner_exec.agent.memory.node import memory
from planner_exec.agent.results.run import Run
from planner_exec.agent.state import State, StepOutcome
from planner_exec.core.environment import Action, Outcome
from planner_exec.core.notation import SUGGESTS, abridged, written
from planner_exec.playtesting.editions.replaying import begins_alike, reads_alike, renamed_action
from planner_exec.playtesting.players.lead_in import LeadIn
from planner_exec.playtesting.players.routes import Routes
from planner_exec.playtesting.players.tested_game import TestedGame
from planner_exec.playtesting.results import ASSIST, LEAD_IN, REUSED
from planner_exec.trace.events import Assist, Step
from planner_exec.trace.session import Attribution
from planner_exec.worlds.escape.script import EXAMINE, HINT, SOLVE

_STEPS_A_TURN = 6  # of a lead-in, so that memory works as it would have in play
_TURNS_A_TIER = 2
_PATIENCE_UNAIDED = 3  # times the persona's, where nobody can help


@dataclass(frozen=True)
class Moderator:
    routes: Routes | None
    """None for a world that is no stage."""
    patience: int = 3
    focus: Sequence[Action] | None = None
    """The puzzles under test, if not all."""
    earlier: Run | None = None
    """The same player's run of an earlier edition."""
    renames: dict[str, str] | None = None

    def graph(self) -> StateGraph[Any, Episode]:
        """The planner's, with more to its memory node."""
        runs: dict[str, _ModeratedRun] = {}

        async def moderated_memory(state: State, runtime: Runtime[Episode]) -> State:
            episode = Episode.given(runtime.context)
            if is_new := episode.id not in runs:
                runs[episode.id] = _ModeratedRun(self, episode)
                state = state | await memory(state, runtime)
            run = runs[episode.id]
            outcomes, offer = await episode.acting(lambda: run.between_turns(state["outcomes"]))
            if outcomes or not is_new:
                state = state | await memory(state | {"outcomes": outcomes}, runtime)
            remark = with_remark(state, offer, citing=True) if offer else {}
            return state | remark | {"stop_reason": episode.stop_reason}

        return planner_graph(moderated_memory)


class _ModeratedRun:
    def __init__(self, moderator: Moderator, episode: Episode) -> None:
        self._moderator, self._episode, self._session = moderator, episode, episode.session
        self._game = episode.world if isinstance(episode.world, TestedGame) else None
        self._outcomes: list[StepOutcome] = []
        self._lead_in: LeadIn | None = None
        self._seen: set[object] = set()
        self._steps_seen = self._turns_at_news = 0
        self._has_begun = False

    def between_turns(self, outcomes: list[StepOutcome]) -> tuple[list[StepOutcome], str]:
        """The outcomes that the player reads next, and any suggestion."""
        self._outcomes, offer = [*outcomes], ""
        with self._game.moderated() if self._game else nullcontext():
            if not self._has_begun:
                self._begin()
            self._lead()
            if not self._episode.end and self._is_stuck():
                offer = self._help()
                self._lead()
        return self._outcomes, offer

    def _begin(self) -> None:
        self._has_begun, moderator = True, self._moderator
        rest = self._reuse(moderator.earlier) if moderator.earlier else []
        if moderator.routes and moderator.focus is not None:
            self._lead_in = LeadIn(moderator.routes, self._session, moderator.focus, rest)

    def _reuse(self, earlier: Run) -> list[Step]:
        """Its steps, up to the first that reads differently. Gives the rest."""
        renames = self._moderator.renames or {}
        steps = [replace(s, action=renamed_action(s.action, renames)) for s in earlier.steps]
        if not begins_alike(earlier.start.view, self._episode.view):
            return steps
        for number, step in enumerate(steps):
            if step.specialist == LEAD_IN or self._episode.end:
                return steps[number:]
            for assist in earlier.assists:
                if assist.after == number and not (number and steps[number - 1].outcome.assist):
                    self._episode.trace.add(assist)
            who = ASSIST if step.specialist == ASSIST else REUSED
            by = Attribution(0, who, step.reason, step.clue, step.macro)
            if not reads_alike(step.outcome, self._do(step.action, by)):
                return steps[number + 1 :]
        if earlier.stop_reason in ("softlocked", "no_progress"):
            self._session.stop(earlier.stop_reason, earlier.stop_detail)
        return []

    def _lead(self) -> None:
        if self._lead_in and not self._episode.end:
            self._do_all(self._lead_in.actions(), Attribution(specialist=LEAD_IN))
            if not self._lead_in.left:
                self._session.stop("done", "the puzzles under test are solved")

    def _is_stuck(self) -> bool:
        """Working a switch once more, or a lock's buttons, is nothing new."""
        steps = self._steps
        for step in steps[self._steps_seen :]:
            outcome, looked_at = step.outcome, step.action.tool == EXAMINE and written(step.action)
            news = outcome.text, outcome.gained, outcome.revealed, looked_at
            if outcome.ok and news not in self._seen and step.action.tool != HINT:
                self._turns_at_news = self._episode.meter.turns
            self._seen.add(news)
        self._steps_seen = len(steps)
        patience = self._moderator.patience * (1 if self._game else _PATIENCE_UNAIDED)
        return self._episode.meter.turns - self._turns_at_news >= patience

    def _help(self) -> str:
        """The designer's own hints first, a tier at a time, and then the answer."""
        game, routes, trace = self._game, self._moderator.routes, self._episode.trace
        if not (game and routes):
            self._session.stop("no_progress", "the player was stuck")
            return ""
        way, after = routes.onward(self._steps, game.state), len(self._session.outcomes)
        if way == []:
            self._session.stop("softlocked", "the stage could no longer be won")
        elif game.next_hint():
            trace.add(Assist(after, Action(HINT)))
            self._do(Action(HINT), Attribution(specialist=ASSIST))
            grace = min(self._moderator.patience, _TURNS_A_TIER)
            self._turns_at_news = self._episode.meter.turns - self._moderator.patience + grace
        elif way := self._under_test(routes, game) or way:
            trace.add(Assist(after, way[-1]))
            if way[-1].tool != SOLVE:
                return "\n".join([f"# {SUGGESTS}", *map(written, way)])
            # To be told to solve a gimmick is no help to one who cannot.
            self._do_all(way, Attribution(specialist=ASSIST))
            self._is_stuck()
        return ""

    def _under_test(self, routes: Routes, game: TestedGame) -> list[Action]:
        steps = map(routes.puzzles.step_for, self._lead_in.open if self._lead_in else ())
        ready = (step for step in steps if routes.puzzles.rules.apply(game.state, step)[1].ok)
        return [step for step in ready if not routes.puzzles.settings(step)][:1]

    @property
    def _steps(self) -> list[Step]:
        return [event for event in self._episode.trace.events if isinstance(event, Step)]

    def _do_all(self, actions: Iterable[Action], by: Attribution) -> None:
        for action in actions:
            self._do(action, by)
            if self._episode.end:
                return

    def _do(self, action: Action, by: Attribution) -> Outcome:
        episode = self._episode
        is_a_turn = len(self._outcomes) >= _STEPS_A_TURN and by.specialist != ASSIST
        if is_a_turn and not episode.schedule.keeps_journal:
            episode.memory.end_turn()
            self._outcomes = []
        [step] = episode.observed([self._session.step(action, by)])
        self._outcomes.append(episode.memory.observe(step, abridged(action)))
        return step.outcome
