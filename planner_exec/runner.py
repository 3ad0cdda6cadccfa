"""The agent: a strategy, a model and a budget, put to work on a world."""

from collections.abc import AsyncGenerator, Iterable, Iterator, Mapping
from contextlib import ExitStack, aclosing, closing, contextmanager
from dataclasses import asdict, replace
from math import inf
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from planner_exec import blocking
from planner_exec.agent.episode import Episode
from planner_exec.agent.settings import Settings
from planner_exec.agent.strategies import Graph, compiled
from planner_exec.budget import Budget
from planner_exec.errors import InputError
from planner_exec.models.base import Model
from planner_exec.models.cache import ResponseCache, default_directory
from planner_exec.models.meter import Meter
from planner_exec.models.naming import Access, ModelChoice
from planner_exec.models.prices import HOW_TO_PRICE, Price
from planner_exec.reports.run import Run
from planner_exec.trace.events import End, Event, Start
from planner_exec.trace.writing import Trace
from planner_exec.worlds import Playable, open_world

Choice = str | PathLike[str]


class Agent:
    """Plays worlds and accounts for the cost. One agent can play many runs, even at once.

    Args:
        model: `offline`, `openai:NAME`, `relay:DIR`, or any LangChain chat model.
        strategy: `planner`, or a baseline such as `full-history`.
        budget: The limits of each run.
        memory: Who shortens facts: nobody (`extractive`), the planner in its reply (`inline`),
            or a call of its own (`model`, which is the default where `memory_model` is given).
        memory_model: The model that distils and summarises, if not `model`.
        memory_tokens: How much remembered text the planner is shown.
        strong_model: Takes over from `model` while turns get nowhere.
        specialist: Who plays gimmicks: `model`, an algorithm's name or a saved policy's path, for
            all or by kind. Left out, its first algorithm does, then the model if that gives up.
        base_url: Any server that speaks the OpenAI protocol. It serves every role.
        timeout: Seconds that one request may take: 120, or a day for a relay.
        max_output_tokens: The longest reply, reasoning included.
        prices: Your own prices, by model name.
        cache: The response cache's directory, True for the usual one, or False for none.
            Left out, `openai:` models use the usual one and model objects none.
        player: Who answers a relay, for reports to name.
        out: The directory for traces.
    """

    def __init__(
        self,
        model: ModelChoice = "offline",
        *,
        strategy: str = "planner",
        budget: Budget | None = None,
        memory: str | None = None,
        memory_model: ModelChoice | None = None,
        memory_tokens: int = Settings.memory_tokens,
        strong_model: ModelChoice | None = None,
        specialist: Choice | Mapping[str, Choice] | None = None,
        base_url: str | None = None,
        timeout: float | None = None,
        max_output_tokens: int = Settings.max_output_tokens,
        prices: Mapping[str, Price] | None = None,
        cache: bool | str | PathLike[str] | None = None,
        player: str | None = None,
        out: str | PathLike[str] = "runs",
    ) -> None:
        self.strategy = strategy
        self.graph: Graph = compiled(strategy)
        self._choices = {"main": model, "memory": memory_model, "strong": strong_model}
        self._cache = cache
        self._out = Path(out)
        self._access = Access(
            base_url=base_url,
            timeout=timeout,
            prices=prices or {},
            player=player,
            cache_objects=bool(cache),
        )
        by_kind = specialist if isinstance(specialist, Mapping) else {"": specialist}
        self._settings = Settings(
            budget=budget or Budget(),
            max_output_tokens=max_output_tokens,
            memory=memory or (Settings.memory if memory_model is None else "model"),
            memory_tokens=memory_tokens,
            specialists={kind: fspath(choice) for kind, choice in by_kind.items() if choice},
        )
        self._open_models(seed=0)  # so that bad settings fail here, not in the middle of a sweep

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
        models, settings = self._open_models(seed), self._settings
        with ExitStack() as stack:
            world = stack.enter_context(closing(open_world(stage)))
            world.reset(seed)
            specialists = world.specialists(settings.specialists)
            cache = self._open_cache(models.values(), stack)
            start = Start(
                stage=world.name,
                strategy=self.strategy,
                model=models["main"].name,
                seed=seed,
                view=world.view(),
                settings={
                    **asdict(settings),
                    "models": {role: model.name for role, model in models.items()},
                    "prices": {name: asdict(price) for name, price in self._access.prices.items()},
                },
                world=world.definition(),
            )
            trace = stack.enter_context(closing(Trace(self._out, start)))
            meter = Meter(
                settings.budget,
                trace,
                output_cap=settings.max_output_tokens,
                sample=seed,
                cache=cache,
            )
            episode = Episode(world, models, meter, settings, trace, specialists)
            try:
                yield episode
            except Exception as error:
                episode.stop("error", f"{type(error).__name__}: {error}")
                raise
            finally:
                trace.add(replace(episode.end or End("interrupted"), score=episode.view.score))

    def _open_models(self, seed: int) -> dict[str, Model]:
        chosen = {role: choice for role, choice in self._choices.items() if choice is not None}
        models = {role: self._access.open(choice, seed) for role, choice in chosen.items()}
        for model in models.values():
            if self._settings.budget.cost not in (None, inf) and not (model.pricing or model.free):
                raise InputError(
                    f"{model.name} has no known price to hold a cost limit with; {HOW_TO_PRICE}"
                )
        return models

    def _open_cache(self, models: Iterable[Model], stack: ExitStack) -> ResponseCache | None:
        if self._cache is False or not any(model.identity for model in models):
            return None
        directory = (
            Path(self._cache) if isinstance(self._cache, str | PathLike) else default_directory()
        )
        return stack.enter_context(closing(ResponseCache(directory)))
