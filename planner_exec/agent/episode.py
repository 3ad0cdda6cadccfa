"""The services of one run, which every strategy's graph is given as its runtime context."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from secrets import token_hex
from typing import Self, TypeVar

from planner_exec.agent.baselines.conversation import Conversation
from planner_exec.agent.caller import Caller
from planner_exec.agent.memory.memory import Memory
from planner_exec.agent.memory.schedule import Schedule
from planner_exec.agent.plans.reading import Rules
from planner_exec.agent.programs.workspace import Workspace
from planner_exec.agent.settings import Settings
from planner_exec.core.environment import Environment, Specialist, View
from planner_exec.core.errors import CannotResume, InputError
from planner_exec.core.scene.news import Narrator
from planner_exec.core.scene.things import Things
from planner_exec.core.scene.transition import Transition
from planner_exec.core.threads import Detached
from planner_exec.models.meter import Meter
from planner_exec.trace.events import End
from planner_exec.trace.session import Session
from planner_exec.trace.writing import Trace

_SECONDS_TO_RECORD_A_STEP = 3

T = TypeVar("T")

AGENT_LOOP: ContextVar[asyncio.AbstractEventLoop] = ContextVar("agent_loop")
"""For a plan that runs in another thread, and needs a model."""


@dataclass(eq=False)
class Episode:
    session: Session
    caller: Caller
    settings: Settings
    specialists: Mapping[str, Specialist] = field(default_factory=dict)
    """By gimmick. The model plays any other."""

    def __post_init__(self) -> None:
        self.id = token_hex(8)
        self.things = Things(self.view)
        self.workspace = Workspace(self.trace.start.seed)
        self.conversation = Conversation(Narrator(self.view))

    @property
    def world(self) -> Environment:
        return self.session.world

    @property
    def trace(self) -> Trace:
        return self.session.trace

    @property
    def meter(self) -> Meter:
        return self.caller.meter

    @property
    def view(self) -> View:
        return self.session.view

    @property
    def end(self) -> End | None:
        return self.session.end

    @property
    def stop_reason(self) -> str | None:
        return self.end.reason if self.end else None

    @property
    def plan_format(self) -> str:
        return self.settings.plan_format or ("python" if self.world.returns_data else "text")

    @property
    def rules(self) -> Rules:
        """A game forgives a slip. Any other world's calls may have side effects."""
        world, workspace = self.world, self.workspace
        return Rules(
            strict=world.returns_data or not (world.deterministic or self._is_a_game),
            programs=self.plan_format == "python",
            results=workspace.results if world.returns_data else None,
            scope=workspace.scope,
            prose_answers=world.is_chat,
        )

    @cached_property
    def _is_a_game(self) -> bool:
        return self.view.is_a_game

    @cached_property
    def schedule(self) -> Schedule:
        return Schedule(self.settings, self.caller.models)

    @cached_property
    def memory(self) -> Memory:
        return Memory(self.things, self.schedule.note_tokens, record=self.trace.add)

    def observed(self, steps: Iterable[Transition]) -> Iterator[Transition]:
        for step in steps:
            self.things.observe(step)
            self.caller.progress.observe(step)
            if step.outcome.ok:
                self.workspace.done.append(step.action)
            yield step

    @classmethod
    def given(cls, context: object) -> Self:
        """The runtime context of a graph's first node."""
        if not isinstance(context, cls):
            raise InputError(
                "agent.graph plays a world, so invoke it with the context that "
                "agent.episode(world) gives; for a node that takes messages, use create_agent"
            )
        return context

    def check_owns(self, episode_id: str | None) -> None:
        if episode_id != self.id:
            raise CannotResume(
                "this checkpoint is another episode's; open the episode with resume=True and "
                "invoke the graph with {}, and it catches up from its trace"
            )

    async def acting(self, work: Callable[[], T]) -> T:
        """Call something that acts, in another thread if the world would hold up other runs."""
        if not self.world.slow:
            return work()
        AGENT_LOOP.set(asyncio.get_running_loop())
        running = asyncio.wrap_future(Detached(work))
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            self.session.stop("interrupted")
            await asyncio.wait([running], timeout=_SECONDS_TO_RECORD_A_STEP)
            running.cancel()
            raise
