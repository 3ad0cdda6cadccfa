"""One play of one world: what every strategy's graph is given as its runtime context."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from planner_exec.agent.memory import Memory
from planner_exec.agent.settings import Settings
from planner_exec.budget import LimitReached
from planner_exec.environment import Action, Environment, Outcome, Tool
from planner_exec.messages import Message
from planner_exec.models.chat import Model
from planner_exec.models.faults import ModelFailed
from planner_exec.models.meter import Meter
from planner_exec.notation import written
from planner_exec.trace.events import End, Reply, Step
from planner_exec.trace.writing import Trace


@dataclass(eq=False)
class Episode:
    world: Environment
    model: Model
    settings: Settings
    trace: Trace

    def __post_init__(self) -> None:
        self.view = self.world.view()
        self.end: End | None = None
        self._meter = Meter(
            self.settings.budget,
            self.trace,
            timeout=self.settings.timeout,
            output_cap=self.settings.max_output_tokens,
        )
        self._actions = 0
        self._idle_turns = 0
        self._tried: set[int] = set()
        self._unremembered: list[Step] = []

    @property
    def over(self) -> bool:
        return self.end is not None

    @cached_property
    def memory(self) -> Memory:
        return Memory(self.view, self.settings.memory_tokens, record=self.trace.add)

    def new_steps(self) -> list[Step]:
        """The steps since this was last asked."""
        steps, self._unremembered = self._unremembered, []
        return steps

    async def ask(
        self, role: str, messages: Sequence[Message], tools: Sequence[Tool] = ()
    ) -> Reply | None:
        """One turn, or None if the run ends instead."""
        if self._idle_turns >= self.settings.budget.idle_turns:
            self.stop("no_progress", f"{self._idle_turns} turns in a row tried nothing new")
        self._stop_if_out_of_actions()
        if self.over:
            return None
        self._idle_turns += 1
        try:
            return await self._meter.ask(self.model, role, messages, tools)
        except LimitReached as limit:
            self.stop(limit.reason, str(limit))
        except ModelFailed as failure:
            self.stop("model_error", str(failure))
        return None

    def act(self, action: Action) -> Outcome:
        if self.over:
            return Outcome(False, "The run is over.")
        outcome = self.world.step(action)
        self.view = self.world.view()
        self._actions += 1
        step = Step(self._actions, self._meter.turns, action, outcome)
        self.trace.add(step)
        self._unremembered.append(step)
        if self._is_new(action, outcome):
            self._idle_turns = 0
        if outcome.won or outcome.done:
            self.stop("won" if outcome.won else "lost")
        self._stop_if_out_of_actions()
        return outcome

    def stop(self, reason: str, detail: str = "") -> None:
        self.end = self.end or End(reason, detail)

    def _stop_if_out_of_actions(self) -> None:
        if self._actions >= self.settings.budget.actions:
            self.stop("max_actions", f"all {self._actions} actions are used")

    def _is_new(self, action: Action, outcome: Outcome) -> bool:
        """Ruling something out for good is progress too; naming what is not there is not."""
        situation = (self.view.inventory, self.view.score) if outcome.ok else None
        attempt = hash((written(action), outcome.text, situation))
        is_new = (outcome.ok or outcome.permanent) and attempt not in self._tried
        self._tried.add(attempt)
        return is_new
