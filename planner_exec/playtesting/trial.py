"""The test of one edition: what has to be played, and what the runs then show."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from planner_exec.agent.job import Job, Setup
from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Action, View
from planner_exec.core.errors import InputError
from planner_exec.playtesting.analysis import analyse
from planner_exec.playtesting.analysis.findings import findings
from planner_exec.playtesting.analysis.milestones import Milestones
from planner_exec.playtesting.editions.baseline import Baseline
from planner_exec.playtesting.editions.comparing import compared
from planner_exec.playtesting.editions.difference import Difference
from planner_exec.playtesting.editions.people import Play, on_this_edition
from planner_exec.playtesting.editions.replaying import renamed_action
from planner_exec.playtesting.game import Game
from planner_exec.playtesting.players.blind import play_blind
from planner_exec.playtesting.players.moderator import Moderator
from planner_exec.playtesting.players.testers import moderated
from planner_exec.playtesting.results import Critique, Results, player_of

BLIND_RUNS = 10


@dataclass(frozen=True)
class Player:
    setup: Setup
    patience: int
    seed: int


class Trial:
    def __init__(
        self,
        game: Game,
        players: Sequence[Player],
        people: Sequence[Play] = (),
        baseline: Baseline | None = None,
        *,
        alone: Sequence[Action] = (),
        afresh: bool = False,
    ) -> None:
        """`alone` are puzzles to test by themselves. `afresh` reuses nothing of the baseline."""
        self.game, self._players, self._baseline = game, players, baseline
        self._people = [*people]
        self._earlier: dict[str, list[Run]] = defaultdict(list)
        self._difference: Difference | None = None
        self._runs: Sequence[Run] = ()
        self._blind: Sequence[Run] = ()
        self.focus: list[Action] | None = [*alone] or None
        """The puzzles to be played, if not all."""
        if baseline:
            self._take_up(baseline, afresh)

    def jobs(self, out: Path) -> list[Job]:
        if self.game.cannot_be_won or self.focus == []:
            return []
        earlier, jobs = {name: [*runs] for name, runs in self._earlier.items()}, []
        for player in self._players:
            own = earlier.get(self._name_of(player), [])
            run = own.pop(0) if own else None
            moderator = Moderator(self.game.routes, player.patience, self.focus, run, self._renames)
            setup = moderated(replace(player.setup, out=out), moderator)
            jobs.append(Job(setup, self.game.world, run.seed if run else player.seed))
        return jobs

    def finish(self, runs: Sequence[Run], seed: int, out: Path) -> None:
        self._runs = runs
        if self.game.routes and not self.game.cannot_be_won and (runs or self._people):
            stage = self.game.routes.puzzles.stage
            self._blind = [play_blind(stage, seed + n, out / "blind") for n in range(BLIND_RUNS)]

    def results(self, critique: Critique | None = None) -> Results:
        puzzles, focus = self.game.puzzles, self.focus
        plays = [*map(Play, self._runs), *(() if self.game.cannot_be_won else self._people)]
        apart = set() if focus is None else {*puzzles.actions} - {*focus}
        void = {n: {*play.void, *apart} for n, play in enumerate(plays) if play.void or apart}
        runs = [play.run for play in plays]
        analysis = analyse(puzzles, runs, self._blind, critique, focus=focus, void=void)
        found = findings(analysis, puzzles, critique.clueless if critique else ())
        results = Results(analysis, found, critique)
        return compared(results, self._baseline, self._renames) if self._baseline else results

    def _take_up(self, baseline: Baseline, afresh: bool) -> None:
        game, known = self.game, {trace.name for trace in baseline.traces}
        if game.routes and baseline.stage:
            self._difference = Difference(baseline.stage, game.routes.puzzles)
        if isinstance(game.puzzles, Milestones):
            game.puzzles.expected = [record.action for record in baseline.puzzles]
        # Carried evidence has no room for a new person's.
        has_newcomers = any(play.run.trace.name not in known for play in self._people)
        given = {play.run.trace.name for play in self._people}
        for run in baseline.runs():
            if not run.persona and run.trace.name not in given:
                self._people += filter(None, [on_this_edition(run, game)])
            elif run.persona and game.world.deterministic and not afresh:
                self._earlier[player_of(run.start)].append(run)
        is_alike = self._players and baseline.has_cast([*map(self._name_of, self._players)])
        is_enough = self.focus or (is_alike and baseline.complete)
        if self._difference and is_enough and not (afresh or has_newcomers):
            self.focus = [*dict.fromkeys([*(self.focus or ()), *self._affected(baseline)])]
        elif self.focus:
            raise InputError(
                "with a baseline, --puzzle goes with neither --whole nor a new person's --trace"
            )

    def _affected(self, baseline: Baseline) -> list[Action]:
        assert self._difference

        def renamed(action: Action) -> Action:
            return renamed_action(action, self._renames)

        relying = defaultdict(set)
        for record in baseline.puzzles:
            for hint in record.hints:
                relying[renamed(self._difference.old.noted(hint.source))].add(
                    renamed(record.action)
                )
        held_up = [(finding.puzzles, finding.exhibits) for finding in baseline.findings]
        for puzzles, exhibits in [*held_up, *(((a,), shown) for a, shown in baseline.exhibits)]:
            for source in filter(None, (exhibit.relied_on for exhibit in exhibits)):
                relying[renamed(source)].update(map(renamed, puzzles))
        grave = (finding for finding in baseline.findings if finding.severity != "low")
        troubled = {renamed(puzzle) for finding in grave for puzzle in finding.puzzles}
        unmet = {renamed(record.action) for record in baseline.puzzles if not record.stalls.of}
        unmet = {*filter(self.game.puzzles.is_needed, unmet)}
        affected = unmet.union(self._difference.affected(relying, troubled))
        return [puzzle for puzzle in self.game.puzzles.actions if puzzle in affected]

    @property
    def _renames(self) -> dict[str, str]:
        if isinstance(self.game.puzzles, Milestones):
            return self.game.puzzles.renames
        return self._difference.renames if self._difference else {}

    def _name_of(self, player: Player) -> str:
        return player_of(Job(player.setup, self.game.world, 0).start(View("", ())))
