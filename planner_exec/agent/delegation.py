"""A specialist's work: an episode of its own, on the meter, budget and trace of the outer one."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace

from planner_exec.agent.caller import Caller
from planner_exec.agent.episode import Episode
from planner_exec.agent.strategies import compiled
from planner_exec.core.environment import Action, Environment, Outcome
from planner_exec.core.scene.transition import Transition
from planner_exec.core.text import as_text
from planner_exec.models.base import Model, Prompt
from planner_exec.trace.events import HandOff, Reply
from planner_exec.trace.resuming.past import Diverged
from planner_exec.trace.session import UNEXPLAINED, Attribution, Session

_OWN_FAILURES = ("lost", "no_progress", "refused", "gave_up", "plan_ended", "handed_back")


async def play_specialist(
    outer: Episode, model_of: Callable[[str], Model], session: Session, action: Action
) -> Outcome:
    name, delegate = action.tool, session.world.delegates[action.tool]
    models = outer.caller.models if delegate.model is None else {"main": model_of(name)}
    settings = replace(outer.settings, instructions=delegate.instructions)
    with closing(delegate.world(action)) as world:
        world.reset(outer.trace.start.seed)
        inner = _InnerSession(session, world, name)
        caller = _InnerCaller(models, outer.meter, inner, outer.caller.most_idle_turns)
        episode = Episode(inner, caller, settings, world.specialists(settings.specialists))
        episode.workspace.clock = outer.workspace.clock
        strategy = "planner" if inner.view.lone_gimmick else outer.trace.start.strategy
        with closing(episode.workspace):
            await compiled(strategy).copy({"checkpointer": False}).ainvoke({}, context=episode)
    session.actions_left = inner.actions_left + 1
    assert inner.end
    is_done = inner.end.reason == "won"
    last = inner.outcomes[-1] if is_done else None
    value = last and (last.text if last.value is None else last.value)
    report = as_text(value) if last else f"{name} stopped: {inner.end.detail or inner.end.reason}"
    if is_done or inner.end.reason in _OWN_FAILURES:
        outer.trace.add(HandOff(name, "specialist", name, is_done, report[:300]))
    else:
        session.stop(inner.end.reason, inner.end.detail)
    return Outcome(is_done, report or "(empty)", value)


class _InnerSession(Session):
    def __init__(self, outer: Session, world: Environment, name: str) -> None:
        # One action is kept for the call that it answers.
        super().__init__(world, outer.trace, outer.actions_left - 1)
        self.view, self.specialist, self.dispatcher = world.view(), name, outer.dispatcher
        self.outcomes = outer.outcomes  # so that steps are numbered through the whole run
        self._outer = outer

    def step(self, action: Action, by: Attribution = UNEXPLAINED) -> Transition:
        if end := self._outer.end:  # as after Ctrl-C
            self.stop(end.reason, end.detail)
            raise Diverged(end.reason)
        return super().step(action, by)

    def diverged(self, divergence: Diverged) -> None:
        self.stop("handed_back", str(divergence))

    def catch_up(self) -> Iterator[Transition]:
        return iter(())  # the outer session does


class _InnerCaller(Caller):
    async def decide(self, role: str, prompt: Prompt) -> Reply | None:
        return await super().decide(self._session.specialist, prompt)
