"""The agent: a strategy, a model and a budget, put to work on a world."""

from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, closing, contextmanager
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

from planner_exec import blocking
from planner_exec.agent.episode import Episode
from planner_exec.agent.settings import Settings
from planner_exec.agent.strategies import Graph, compiled
from planner_exec.budget import Budget
from planner_exec.errors import InputError
from planner_exec.models.chat import Model
from planner_exec.models.naming import ModelChoice, open_model
from planner_exec.reports.run import Run
from planner_exec.trace.events import End, Event, Start
from planner_exec.trace.writing import Trace
from planner_exec.worlds import Playable, open_world


class Agent:
    """Plays worlds and accounts for the cost. One agent can play many runs, even at once.

    Args:
        model: `offline`, `openai:NAME`, or any LangChain chat model.
        strategy: `planner`, or a baseline such as `full-history`.
        budget: The limits of each run.
        base_url: Any server that speaks the OpenAI protocol.
        timeout: Seconds that one request may take.
        max_output_tokens: The longest reply, reasoning included.
        memory_tokens: How much remembered text the planner is shown.
        out: The directory for traces.
    """

    def __init__(
        self,
        model: ModelChoice = "offline",
        *,
        strategy: str = "planner",
        budget: Budget | None = None,
        base_url: str | None = None,
        timeout: float = Settings.timeout,
        max_output_tokens: int = Settings.max_output_tokens,
        memory_tokens: int = Settings.memory_tokens,
        out: str | PathLike[str] = "runs",
    ) -> None:
        self.strategy = strategy
        self.graph: Graph = compiled(strategy)
        self._choice = model
        self._base_url = base_url
        self._out = Path(out)
        self._settings = Settings(
            budget=budget or Budget(),
            timeout=timeout,
            max_output_tokens=max_output_tokens,
            memory_tokens=memory_tokens,
        )
        self._open_model(seed=0)  # so that bad settings fail here, not in the middle of a sweep

    def run(self, stage: Playable, *, seed: int = 0) -> Run:
        """Play a stage, given by name, path or object, or any other `Environment`."""
        return blocking.wait_for(self.arun(stage, seed=seed))

    async def arun(self, stage: Playable, *, seed: int = 0) -> Run:
        *_, run = [event async for event in self.astream(stage, seed=seed)]
        assert isinstance(run, Run)
        return run

    def stream(self, stage: Playable, *, seed: int = 0) -> Iterator[Event | Run]:
        """Each event of the trace as it happens, and last of all the `Run`."""
        return blocking.iterate(self.astream(stage, seed=seed))

    async def astream(self, stage: Playable, *, seed: int = 0) -> AsyncGenerator[Event | Run, None]:
        sent = 0
        with self.episode(stage, seed=seed) as episode:
            events = episode.trace.events
            updates: Any = self.graph.astream({}, context=episode)
            async with aclosing(updates):
                async for _ in updates:
                    while sent < len(events):
                        yield events[sent]
                        sent += 1
        for event in events[sent:]:
            yield event
        yield Run(events, episode.trace.path)

    @contextmanager
    def episode(self, stage: Playable, *, seed: int = 0) -> Iterator[Episode]:
        """The runtime context for driving `graph` yourself, or inside a graph of your own."""
        model = self._open_model(seed)
        with closing(open_world(stage)) as world:
            world.reset(seed)
            start = Start(
                stage=world.name,
                strategy=self.strategy,
                model=model.name,
                seed=seed,
                view=world.view(),
                settings=asdict(self._settings),
                world=world.definition(),
            )
            with closing(Trace(self._out, start)) as trace:
                episode = Episode(world, model, self._settings, trace)
                try:
                    yield episode
                except Exception as error:
                    episode.stop("error", f"{type(error).__name__}: {error}")
                    raise
                finally:
                    trace.add(episode.end or End("interrupted"))

    def _open_model(self, seed: int) -> Model:
        settings = self._settings
        model = open_model(
            self._choice, seed=seed, base_url=self._base_url, timeout=settings.timeout
        )
        if settings.budget.cost not in (None, float("inf")) and not (model.pricing or model.free):
            raise InputError(f"{model.name} has no known price, so a cost limit cannot be held")
        return model
