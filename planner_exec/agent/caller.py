"""An episode's model calls: which model takes a turn, and what ends the run instead."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from planner_exec.agent.pictures import Pictures
from planner_exec.agent.progress import Progress
from planner_exec.core.budget import LimitReached
from planner_exec.core.environment import Tool
from planner_exec.core.messages import Message
from planner_exec.core.text import one_line
from planner_exec.models.base import Model, Prompt
from planner_exec.models.faults import ModelFailed
from planner_exec.models.meter import Meter
from planner_exec.trace.events import MEMORY, Reply
from planner_exec.trace.resuming.past import Diverged
from planner_exec.trace.session import Session

FRUITLESS_TURNS_TO_ESCALATE = 2
_MOST_REFUSALS = 3
_MOST_SILENCES = 2


class Caller:
    def __init__(
        self, models: Mapping[str, Model], meter: Meter, session: Session, most_idle_turns: int
    ) -> None:
        """`models` has `main`, and any of `memory` and `strong`."""
        self.models, self.meter = models, meter
        self.most_idle_turns = most_idle_turns
        self.progress = Progress(
            is_repeatable=session.world.deterministic or session.view.is_a_game
        )
        self.pictures = Pictures(session.trace)
        self._session = session
        self._refusals = self._silences = 0

    @property
    def unread_steps(self) -> set[int]:
        """Those with a picture that is withheld from `condense`."""
        is_withheld = self.models["main"].is_sent_pictures
        return {*self.pictures.unreported.values()} if is_withheld else set()

    async def decide(self, role: str, prompt: Prompt) -> Reply | None:
        """A turn that chooses what to do, or None if there is none to be had."""
        session, progress, model = self._session, self.progress, self.models["main"]
        if progress.idle_turns >= self.most_idle_turns and not session.trace.past:
            session.stop("no_progress", f"{progress.idle_turns} turns in a row tried nothing new")
        if "strong" in self.models and progress.fruitless_turns >= FRUITLESS_TURNS_TO_ESCALATE:
            model, role = self.models["strong"], f"strong {role}"
        if model.is_sent_pictures:
            prompt = replace(prompt, messages=self.pictures.attached(prompt.messages))
        is_replayed = bool(session.trace.past)
        progress.begin_turn()
        session.stop_if_out_of_actions()
        try:
            reply = None if session.end else await self.meter.ask(model, role, prompt)
        except LimitReached as limit:
            session.stop(limit.reason, str(limit))
        except ModelFailed as failure:
            session.stop("model_error", str(failure))
        except Diverged as divergence:
            session.diverged(divergence)
        else:
            self._count_refusal(reply)
            self._count_silence(None if is_replayed else reply)  # a resumed run tries again
            return reply
        return None

    async def condense(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> str:
        """A turn that shortens text. The run can do without it, so a failure gives nothing."""
        if self._session.end:
            return ""
        model = self.models.get(MEMORY, self.models["main"])
        if model.is_sent_pictures:
            messages = self.pictures.resent(messages)
        if self.models["main"].is_sent_pictures:
            messages = self.pictures.withheld(messages)
        try:
            reply = await self.meter.ask(model, MEMORY, Prompt((*messages,), (*tools,)))
        except (LimitReached, ModelFailed, Diverged):
            return ""
        return "" if reply.cut_off or reply.refused else reply.message.text

    def _count_refusal(self, reply: Reply | None) -> None:
        self._refusals = self._refusals + 1 if reply and reply.refused else 0
        if reply and self._refusals == _MOST_REFUSALS:
            said = one_line(reply.message.text)[:200]
            self._session.stop(
                "refused", f"the model refused {_MOST_REFUSALS} times in a row: {said}"
            )

    def _count_silence(self, reply: Reply | None) -> None:
        is_silent = reply and reply.cut_off and not (reply.message.text or reply.message.calls)
        self._silences = self._silences + 1 if is_silent else 0
        if self._silences >= _MOST_SILENCES:
            self._session.stop(
                "model_error",
                f"{_MOST_SILENCES} replies in a row reached the output cap before saying anything; "
                "raise --max-output-tokens, or lower --reasoning-effort",
            )
