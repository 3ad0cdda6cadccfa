"""Any other world's puzzles: the endings, score, gains and places that its players reach."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from difflib import get_close_matches
from itertools import pairwise
from typing import NamedTuple

from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Action, Environment, View
from planner_exec.core.notation import chosen, without_choices
from planner_exec.core.text import is_japanese, name_key, terms
from planner_exec.files.tree import excerpt
from planner_exec.playtesting.analysis.fatal_steps import fatal_step
from planner_exec.playtesting.analysis.playthrough import Attempt, Playthrough, Struggle, subject
from planner_exec.playtesting.analysis.puzzles import Puzzles
from planner_exec.playtesting.results import Unjudged
from planner_exec.trace.events import Request, Step
from planner_exec.worlds.checking import Verdict
from planner_exec.worlds.checking.outline import Outlined

DECIDE, GET_PAST = "decide", "get_past"
_STOCK = 2
"""A reply that so many different actions get is the game's way to say that nothing happened."""


class Move(NamedTuple):
    step: Step
    action: Action
    before: View
    milestone: Action | None
    is_fatal: bool

    @property
    def needs(self) -> set[str]:
        """The held things that it names."""
        words = _words(self.action)
        return {name for name in self.before.inventory if terms(name) and terms(name) <= words}

    @property
    def decision(self) -> Action:
        choices = self.before.choices
        where = self.before.place or self.before.task[:40]
        return Action(DECIDE, (" / ".join(choices),)) if choices else Action(GET_PAST, (where,))


class Milestones(Puzzles):
    """Only what some run reached is known, so the puzzles come from the runs that it follows."""

    def __init__(self, world: Environment, verdict: Verdict | None) -> None:
        with closing(world):
            world.reset()
            self.opening = view = world.view()
        said = "".join([view.task, *view.notes, *view.choices])
        super().__init__(world.name, "ja" if is_japanese(said) else "en", verdict)
        unknown: list[Unjudged] = ["clues", "unread text", "control", "edits"]
        self.unjudged = (*unknown,) if verdict else ("solvability", *unknown)
        self._world = world
        passages = world.outline.passages if isinstance(world, Outlined) else ()
        self._repeated = {text for text, n in Counter(p.text for p in passages).items() if n > 1}
        self._spellings: dict[object, Action] = {}
        self.ways: dict[Action, Move] = {}
        """How each milestone was first reached."""
        self.right: set[Action] = set()
        """The steps that took any player further."""
        self.stock_replies: set[str] = set()
        self.expected: Sequence[Action] = ()
        """An earlier edition's puzzles. Where players lost then is watched, even if none do now."""
        self.renames: dict[str, str] = {}
        """Of the choices at those, where they have been reworded."""

    def follow(self, runs: Sequence[Run]) -> list[Playthrough]:
        if not runs:
            return []
        moves = [[*self._moves(run)] for run in runs]
        answering: dict[str, set[Action]] = defaultdict(set)
        for move in (move for of_run in moves for move in of_run):
            answering[move.step.outcome.text].add(move.action)
            if move.milestone:
                self.ways.setdefault(move.milestone, move)
                self.right.add(move.action)
        self.stock_replies = {text for text, actions in answering.items() if len(actions) >= _STOCK}
        ends = [_end_of(run, of_run) for run, of_run in zip(runs, moves, strict=True)]
        met = {move.decision for of_run in moves for move in of_run}
        watched = [*filter(None, ends), *self._expected_among(met)]
        self.actions = [*dict.fromkeys([*self.ways, *watched])]
        for move in (move for of_run in moves for move in of_run):
            if move.before.choices and move.decision in watched and not move.is_fatal:
                self.ways.setdefault(move.decision, move)
        plays = [WorldPlay(*each, self) for each in zip(runs, moves, ends, strict=True)]
        stops = {
            p for play in plays for p, struggle in play.struggles.items() if struggle.ended_here
        }
        is_kept = {*self.ways, *stops, *self.expected}.__contains__
        self.actions = [*filter(is_kept, self.actions)]
        return [*plays]

    def takes_a_reason(self, puzzle: Action) -> bool:
        return puzzle.tool == DECIDE or len(self.step_for(puzzle).args) > 1

    def step_for(self, puzzle: Action) -> Action:
        return self.ways[puzzle].action if puzzle in self.ways else puzzle

    def spelt_out(self, path: Iterable[Action], seed: int = 0) -> list[Action]:
        steps = [*path]
        return [*map(self.canonical, steps, self._views(steps, seed))]

    def canonical(self, action: Action, view: View) -> Action:
        """A choice goes by its text, since its number says nothing."""
        choice = chosen(action, view)
        names = [*map(str, action.args)] if choice is None else [choice]
        key = action.tool, *map(name_key, names)
        return self._spellings.setdefault(key, Action(action.tool, (*names,)))

    def _expected_among(self, met: set[Action]) -> Iterator[Action]:
        offers = sorted(decision.args[0] for decision in met if decision.tool == DECIDE)
        for puzzle in self.expected:
            if puzzle in met:
                yield puzzle
            elif puzzle.tool == DECIDE and (alike := get_close_matches(puzzle.args[0], offers, 1)):
                then, now = ([offer, *offer.split(" / ")] for offer in (puzzle.args[0], *alike))
                self.renames |= {a: b for a, b in zip(then, now, strict=False) if a not in now}
                yield Action(DECIDE, (*alike,))

    def _views(self, actions: Sequence[Action], seed: int) -> list[View]:
        with closing(self._world) as world:
            world.reset(seed)
            views = [world.view()]
            for action in actions:
                world.step(action)
                views.append(world.view())
        return [*map(self._told_apart, views)]

    def _told_apart(self, view: View) -> View:
        """A choice such as Yes, which several scenes offer, goes by the line before it too."""
        page = without_choices(view.notes, view)
        scene = excerpt(page[-1].rpartition("\n")[2]) if page else ""
        named = (f"{c} ({scene})" if scene and c in self._repeated else c for c in view.choices)
        return replace(view, choices=(*named,))

    def _moves(self, run: Run) -> Iterator[Move]:
        views = [run.start.view]
        if self._world.deterministic:
            views = self._views([step.action for step in run.steps], run.seed)
        else:  # nothing may be done twice, and the trace holds each change of view
            for step in run.steps:
                views.append(step.view or views[-1])
        fatal, known = fatal_step(self._world, run), {views[0].place, *views[0].inventory}
        for step, (before, after) in zip(run.steps, pairwise(views), strict=True):
            action, outcome, milestone = self.canonical(step.action, before), step.outcome, None
            gained = [name for name in outcome.gained if name not in known]
            has_scored = (after.score or 0) > (before.score or 0)
            if outcome.won:
                milestone = Action("reach", (outcome.ending,)) if outcome.ending else action
            elif has_scored or gained:
                milestone = Action("gain", (gained[0],)) if gained else action
            elif after.place not in known and not outcome.done:
                milestone = Action("arrive", (after.place,))
            known.update(gained, [after.place])
            yield Move(step, action, before, milestone, step.number == fatal)


def _end_of(run: Run, moves: Sequence[Move]) -> Action | None:
    """The choice at which the player lost, or where it spent most of its last, fruitless steps."""
    if fatal := next((move for move in moves if move.is_fatal), None):
        return fatal.decision if fatal.before.choices else None
    last = max((n for n, move in enumerate(moves) if move.milestone), default=-1)
    places = Counter(move.decision for move in moves[last + 1 :])
    return places.most_common(1)[0][0] if places and run.stop_reason == "no_progress" else None


def _words(action: Action) -> frozenset[str]:
    return terms(" ".join(map(str, action.args)))


class WorldPlay(Playthrough):
    def __init__(
        self, run: Run, moves: Sequence[Move], end: Action | None, game: Milestones
    ) -> None:
        super().__init__(run)
        self._moves, self._end, self._game = {move.step.number: move for move in moves}, end, game
        self._unreached = [puzzle for puzzle in game.ways if puzzle.tool != DECIDE]
        self._offered: dict[Action, Attempt] = {}
        self._since: list[Attempt] = []
        """The attempts in vain since the last milestone."""
        self._is_lost = False
        self._follow()
        if end and not self._is_lost:
            self._give_up(end)
        for move in moves if run.won else ():
            if move.decision.tool == GET_PAST and move.decision in game.actions:
                number = move.step.number  # its last step there is the one that got it further
                self.struggles[move.decision] = Struggle(
                    number - 1, solved_by=self.attempts[number]
                )

    def _give_up(self, place: Action) -> None:
        """At the milestone that it was trying for, if another run shows which that is."""
        if aims := Counter(aim for attempt in self._since for aim in attempt.aims).most_common(1):
            self.struggles[aims[0][0]].ended_here = True
        else:
            self.struggles[place] = Struggle(0, {a.action: a for a in self._since}, ended_here=True)

    def _assist(self, action: Action) -> None:
        self._offered.setdefault(self._game.canonical(action, self.run.start.view), self.last)

    def _take(self, step: Step, request: Request | None) -> Attempt:
        move, outcome = self._moves[step.number], step.outcome
        attempt = Attempt(step, move.action, request)
        self.replies[subject(move.action)].append(attempt)
        if self._is_lost:
            return attempt
        is_rebuffed = not outcome.ok or outcome.text in self._game.stock_replies
        if move.is_fatal:
            self._is_lost, aims = True, [move.decision] if move.before.choices else []
            for decision in aims:
                self._struggle(decision, step).ended_here = True
            self._mistake(replace(attempt, aims=aims, is_fatal=True))
        elif move.before.choices and move.decision in self._game.actions:
            self._struggle(move.decision, step).solved_by = attempt
        if move.milestone in self._unreached and move.milestone:
            self._unreached.remove(move.milestone)
            struggle = self._struggle(move.milestone, step)
            struggle.solved_by, struggle.offered_after = attempt, self._offered.get(move.action)
            self._since = []
        elif not outcome.understood:
            self.not_understood.append(attempt)
        elif is_rebuffed and self._is_a_wrong_idea(move):
            self._in_vain(move, attempt)
        return attempt

    def _is_a_wrong_idea(self, move: Move) -> bool:
        """Not so a right step at the wrong time, or the first touch that shows what a thing is."""
        if move.before.choices or move.step.outcome.changed or move.action in self._game.right:
            return False
        thing = subject(move.action)
        is_first_touch = thing in move.before.visible and len(self.replies[thing]) == 1
        return not (is_first_touch and len(move.action.args) == 1)

    def _in_vain(self, move: Move, attempt: Attempt) -> None:
        """It is aimed at each milestone that takes a thing that it names, and nothing not held."""
        ways = ((puzzle, self._game.ways[puzzle]) for puzzle in self._unreached)
        # Text of the player's own beside a thing, as in input(code, safe), is an answer.
        names, at_hand = move.action.args, {*move.before.all_names}
        is_an_answer = len(names) == 2 and names[0] not in at_hand and names[1] in at_hand
        things = {names[1]} if is_an_answer else _things(move)
        aims = [
            puzzle
            for puzzle, way in ways
            if way.needs <= {*move.before.inventory}
            and way.before.place == move.before.place
            and _things(way) & things
        ]
        for puzzle in aims:
            self._struggle(puzzle, attempt.step)
        self._since.append(attempt := replace(attempt, aims=aims, is_an_answer=is_an_answer))
        self._mistake(attempt)

    def _struggle(self, puzzle: Action, step: Step) -> Struggle:
        return self.struggles.setdefault(puzzle, Struggle(step.number - 1))


def _things(move: Move) -> frozenset[str]:
    """By name where the world lists them, and else by the words after a command's verb."""
    names = frozenset(map(str, move.action.args))
    return names if move.before.visible else terms(" ".join(" ".join(names).split()[1:]))
