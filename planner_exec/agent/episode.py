"""One play of one world: what every strategy's graph is given as its runtime context."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple, TypeVar

from planner_exec.agent import prompts
from planner_exec.agent.context import ContextVariables
from planner_exec.agent.memory import Memory
from planner_exec.agent.progress import Progress
from planner_exec.agent.settings import Settings
from planner_exec.core.budget import LimitReached
from planner_exec.core.environment import Action, Environment, Outcome, Specialist, Tool, View
from planner_exec.core.errors import CannotResume
from planner_exec.core.messages import Message
from planner_exec.core.text import one_line
from planner_exec.core.threads import Detached
from planner_exec.models.base import Model, Prompt
from planner_exec.models.faults import ModelFailed
from planner_exec.models.meter import Meter
from planner_exec.trace.events import End, Fact, Reply, Step
from planner_exec.trace.writing import Trace

FRUITLESS_TURNS_TO_ESCALATE = 2
_MOST_AT_ONCE = 16
_MOST_REFUSALS = 3
_SECONDS_TO_RECORD_A_STEP = 3
_NOT_AS_LEFT = (
    "%s is not as the trace left it. If it keeps its state in memory, resuming needs it to say "
    "that it is deterministic, or to have restore()"
)

_log = logging.getLogger("planner_exec")
T = TypeVar("T")


class Attribution(NamedTuple):
    """Who takes an action and why, as `Step` records it."""

    specialist: str = ""
    reason: str = ""
    clue: int | None = None


_UNEXPLAINED = Attribution()


@dataclass(eq=False)
class Episode:
    world: Environment
    models: Mapping[str, Model]
    """`main`, and any of `memory` and `strong`."""
    meter: Meter
    settings: Settings
    trace: Trace
    specialists: Mapping[str, Specialist]
    """By gimmick. The model plays any other."""

    def __post_init__(self) -> None:
        # Where steps cannot be undone, a resumed run must begin with the view that it began with.
        self.view = self.world.view() if self.world.deterministic else self.trace.start.view
        self.progress = Progress()
        self.end: End | None = None
        self.assist: Callable[[], Action | None] = lambda: None
        """Only a playtest sets this: the next step, when the player has long been stuck."""
        self.disclosed: dict[str, Fact] = {}
        """By gimmick, what such an assist has told its specialist."""
        self.actions_left = self.settings.budget.actions
        self.carried: object = None
        """What the strategy carries from node to node, which would bloat a checkpoint."""
        self._actions = 0
        self._refusals = 0
        self._is_view_recalled = False
        self._started: deque[Future[Outcome]] = deque()
        self._unremembered: list[Step] = []

    @property
    def over(self) -> bool:
        return self.end is not None

    @cached_property
    def memory(self) -> Memory:
        return Memory(self.view, self.settings.memory_tokens, record=self.trace.add)

    def carrying(self, kind: type[T]) -> T:
        if not isinstance(self.carried, kind):
            raise CannotResume(
                "this checkpoint is another episode's; open the episode with resume=True and "
                "invoke the graph with {}, and it catches up from its trace"
            )
        return self.carried

    def state(self) -> ContextVariables:
        """What is known exactly, with nothing remembered."""
        return ContextVariables.of(self.view, self.progress.looked_at)

    def opening(self) -> list[Message]:
        """How a tool-calling conversation about this episode begins."""
        return prompts.tool_loop_opening(self.view)

    def new_steps(self) -> list[Step]:
        """The steps since this was last asked."""
        steps, self._unremembered = self._unremembered, []
        return steps

    async def decide(self, role: str, prompt: Prompt) -> Reply | None:
        """A turn that chooses what to do, or None if the run ends instead."""
        idle, fruitless = self.progress.idle_turns, self.progress.fruitless_turns
        if idle >= self.settings.budget.idle_turns:
            self.stop("no_progress", f"{idle} turns in a row tried nothing new")
        self.progress.begin_turn()
        if "strong" in self.models and fruitless >= FRUITLESS_TURNS_TO_ESCALATE:
            return await self._ask(self.models["strong"], f"strong {role}", prompt)
        return await self._ask(self.models["main"], role, prompt)

    async def condense(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> str:
        """A turn that shortens text. It gives nothing if the run ends instead."""
        model = self.models.get("memory", self.models["main"])
        reply = await self._ask(model, "memory", Prompt((*messages,), (*tools,)))
        return reply.message.text if reply and not (reply.cut_off or reply.refused) else ""

    async def acting(self, work: Callable[[], T]) -> T:
        """Call something that acts, in another thread if the world would hold up other runs."""
        if not self.world.slow:
            return work()
        running = asyncio.wrap_future(Detached(work))
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            self.stop("interrupted")
            await asyncio.wait([running], timeout=_SECONDS_TO_RECORD_A_STEP)
            running.cancel()
            raise

    def act(self, action: Action, attribution: Attribution = _UNEXPLAINED) -> Outcome:
        if self.over and not self._started:  # what has been started must still be recorded
            return Outcome(False, "The run is over.")
        before = self.view
        self.actions_left -= 1
        outcome = self._perform(action, attribution)
        if not attribution.specialist:
            self.remember(action, outcome, before)
        self._stop_if_out_of_actions()
        return outcome

    def start_together(self, actions: Iterable[Action]) -> None:
        """Start the leading actions that are safe side by side. `act` then takes them in order."""
        safe = {tool.name for tool in self.view.tools if tool.parallel_safe}
        leading = [*takewhile(lambda action: action.tool in safe, actions)][: self.actions_left]
        if len(leading) > 1 and not (self._started or self.over or self.trace.past):
            pool = ThreadPoolExecutor(_MOST_AT_ONCE)
            self._started.extend(pool.submit(self.world.step, action) for action in leading)
            pool.shutdown(wait=False)

    def remember(self, action: Action, outcome: Outcome, before: View) -> None:
        """Count a step of the plan. A hand-off is one, however many actions it took."""
        self.progress.observe(action, outcome, before)
        self._unremembered.append(Step(self._actions, self.meter.turns, action, outcome))

    def _perform(self, action: Action, attribution: Attribution) -> Outcome:
        self._actions += 1
        recorded = self.trace.past.step(action, exactly=self.world.deterministic)
        outcome = self._repeat(recorded, action) if recorded else self._do(action, attribution)
        if outcome.won or outcome.done:
            self.stop("won" if outcome.won else "lost")
        return outcome

    def _do(self, action: Action, attribution: Attribution) -> Outcome:
        if self._is_view_recalled and self.world.view() != self.view:
            _log.warning(_NOT_AS_LEFT, self.world.name)
        self._is_view_recalled = False
        outcome = self._started.popleft().result() if self._started else self.world.step(action)
        before, self.view = self.view, self.world.view()
        view = None if self.world.deterministic or self.view == before else self.view
        self.trace.add(Step(self._actions, self.meter.turns, action, outcome, *attribution, view))
        return outcome

    def _repeat(self, step: Step, action: Action) -> Outcome:
        """A resumed run steps a deterministic world again. In any other, nothing is done twice."""
        if not self.world.deterministic:
            self.world.restore(step.action, step.outcome)
            self.view, self._is_view_recalled = step.view or self.view, True
            return step.outcome
        outcome = self.world.step(action)
        self.trace.past.confirm(step, outcome)
        self.view = self.world.view()
        return outcome

    def stop(self, reason: str, detail: str = "") -> None:
        self.end = self.end or End(reason, detail)

    async def _ask(self, model: Model, role: str, prompt: Prompt) -> Reply | None:
        self._stop_if_out_of_actions()
        if self.over:
            return None
        try:
            reply = await self.meter.ask(model, role, prompt)
        except LimitReached as limit:
            self.stop(limit.reason, str(limit))
            return None
        except ModelFailed as failure:
            self.stop("model_error", str(failure))
            return None
        self._refusals = self._refusals + 1 if reply.refused else 0
        if self._refusals == _MOST_REFUSALS:
            said = one_line(reply.message.text)[:200]
            self.stop("refused", f"the model refused {_MOST_REFUSALS} times in a row: {said}")
        return reply

    def _stop_if_out_of_actions(self) -> None:
        if self.actions_left < 1:
            self.stop("max_actions", f"all {self._actions} actions are used")
