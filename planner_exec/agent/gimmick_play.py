"""A play within a play: a specialist sees one mechanism, and acts through the outer session."""

from collections.abc import Iterator
from dataclasses import replace

from planner_exec.agent.caller import Caller
from planner_exec.agent.plans.parsing import reason_in
from planner_exec.core.environment import Action, GimmickView, View
from planner_exec.core.scene.transition import Transition
from planner_exec.models.base import Prompt
from planner_exec.models.meter import Meter
from planner_exec.trace.events import SPENT, Reply
from planner_exec.trace.resuming.past import Diverged
from planner_exec.trace.session import UNEXPLAINED, Attribution, Session


def in_view(name: str, view: View) -> GimmickView | None:
    return next((gimmick for gimmick in view.gimmicks if gimmick.name == name), None)


def _plain(view: View) -> View:
    """A mechanism takes one move at a time, and only a world can expand a macro."""
    tools = tuple(replace(tool, parallel_safe=False) for tool in view.tools)
    return replace(view, tools=tools, macros=())


class GimmickSession(Session):
    def __init__(
        self, outer: Session, meter: Meter, gimmick: GimmickView, specialist: str, share: float
    ) -> None:
        left = outer.actions_left
        super().__init__(outer.world, outer.trace, max(min(left, 1), int(left * share)))
        self.view = _plain(gimmick.view)
        self.gimmick, self.specialist = gimmick, specialist
        self._outer, self._meter, self._share = outer, meter, share
        self._first_turn = meter.turns
        self.reason = ""
        self.clue: int | None = None
        """In a playtest, why the player moves as it does."""

    def step(self, action: Action, by: Attribution = UNEXPLAINED) -> Transition:
        before, by = (
            self.view,
            Attribution(self._meter.turns, self.specialist, self.reason, self.clue),
        )
        outcome = self._outer.step(self.gimmick.outer(action), by).outcome
        self.outcomes.append(outcome)
        self.actions_left -= 1
        gimmick = in_view(self.gimmick.name, self._outer.view)
        if gimmick is None:
            self.stop("won", outcome.text)
        elif gimmick.lacks or self._outer.end:
            self.stop("lost", outcome.text)
        else:
            self.view = _plain(gimmick.view)
        self.stop_if_out_of_actions()
        # Its task also counts what has been done, which the outcome has just said.
        before = replace(before, task=self.view.task)
        return Transition(len(self.outcomes), action, outcome, before, self.view)

    def catch_up(self) -> Iterator[Transition]:
        return iter(())  # the outer session does, once this one has handed back

    def diverged(self, divergence: Diverged) -> None:
        self.stop("handed_back", str(divergence))

    def stop(self, reason: str, detail: str = "") -> None:
        could_not_begin = reason in SPENT and self._meter.turns == self._first_turn
        if reason == "model_error" or could_not_begin:
            self._outer.stop(reason, detail)
        elif reason.startswith("max_") and self._share < 1:
            detail = f"The {self.gimmick.kind} specialist ran out of its share of the budget."
        elif reason == "no_progress":
            detail = f"The {self.gimmick.kind} specialist was getting nowhere."
        super().stop(reason, detail)

    def stop_if_out_of_actions(self) -> None:
        """In a resumed run the share may differ, so the trace says where it handed back."""
        if hand_back := self.trace.past.hand_back:
            self.diverged(hand_back)
        elif not self.trace.past:
            super().stop_if_out_of_actions()


class GimmickCaller(Caller):
    def __init__(self, outer: Caller, session: GimmickSession) -> None:
        super().__init__(outer.models, outer.meter, session, outer.most_idle_turns)
        self._kind = session.gimmick.kind
        self._session: GimmickSession = session

    async def decide(self, role: str, prompt: Prompt) -> Reply | None:
        """A reply in words says what the specialist lacks."""
        reply = await super().decide(self._kind, prompt)
        is_meant = reply and reply.message.text.strip() and not (reply.cut_off or reply.refused)
        if reply and is_meant and not reply.message.calls:
            self._session.stop("gave_up", reply.message.text.strip())
        elif reply and (said := reason_in(f") {reply.message.text}"))[0]:
            self._session.reason, self._session.clue = said
        return reply
