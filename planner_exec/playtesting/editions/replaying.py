"""Whether a player could tell two editions apart."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace

from planner_exec.agent.results.run import Run
from planner_exec.core.environment import Action, Environment, Outcome, View
from planner_exec.trace.events import Assist, End, Event, Step
from planner_exec.worlds.escape.engine import EscapeGame


def renamed_action(action: Action, renames: Mapping[str, str]) -> Action:
    args = (renames.get(arg, arg) if isinstance(arg, str) else arg for arg in action.args)
    return replace(action, args=(*args,))


def begins_alike(old: View, new: View) -> bool:
    def shown(view: View) -> object:
        tasks = [gimmick.view.task for gimmick in view.gimmicks]
        return view.task, view.all_names, view.place, view.notes, view.choices, tasks

    return shown(old) == shown(new)


def reads_alike(old: Outcome, new: Outcome) -> bool:
    def shown(outcome: Outcome) -> object:
        return outcome.text, outcome.images, outcome.revealed, outcome.removed

    return shown(old) == shown(new) and works_alike(old, new, {})


def works_alike(old: Outcome, new: Outcome, renames: Mapping[str, str]) -> bool:
    def effect(outcome: Outcome, renames: Mapping[str, str]) -> object:
        traded = [
            sorted(renames.get(n, n) for n in names) for names in (outcome.gained, outcome.lost)
        ]
        return outcome.ok, outcome.done, outcome.won, traded

    return effect(old, renames) == effect(new, {})


def as_far_as_it_replays(
    run: Run, world: Environment, renames: Mapping[str, str], *, word_for_word: bool
) -> Run:
    """The run in this edition's words, up to the first step that comes out differently."""
    step = world.step_as_designer if isinstance(world, EscapeGame) else world.step
    with closing(world):
        world.reset(run.seed)
        events: list[Event] = [replace(run.start, view=world.view(), world=world.definition())]
        is_alike = not word_for_word or begins_alike(run.start.view, world.view())
        for event in run.events[1:] if is_alike else ():
            if isinstance(event, Step | Assist):
                event = replace(event, action=renamed_action(event.action, renames))
            if isinstance(event, Step):
                then, now = event.outcome, step(event.action)
                is_alike = (
                    reads_alike(then, now) if word_for_word else works_alike(then, now, renames)
                )
                if not is_alike:
                    break
                event = replace(event, outcome=now)
            events.append(event)
    cut = [] if is_alike else [End("done", "the rest was played on an earlier edition")]
    return Run([*events, *cut], run.trace)
