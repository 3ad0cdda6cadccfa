"""The agent: a strategy, a model and a budget, put to work on a world."""

from collections.abc import AsyncGenerator, Callable, Iterator, Mapping
from contextlib import AbstractContextManager, aclosing
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver

from planner_exec.agent.approval import Call, Decision
from planner_exec.agent.episode import Episode
from planner_exec.agent.job import Job, Setup, earlier_run
from planner_exec.agent.results.run import Run
from planner_exec.agent.settings import Settings
from planner_exec.agent.strategies import Graph
from planner_exec.core import blocking
from planner_exec.core.budget import Budget
from planner_exec.core.environment import Action, Environment
from planner_exec.core.errors import InputError, unknown
from planner_exec.files.cache import cache_directory
from planner_exec.models.naming import Access, ModelChoice, provider_of
from planner_exec.models.prices import Price
from planner_exec.trace.events import Event
from planner_exec.worlds import Playable, open_world

Choice = str | PathLike[str]
_APIS = ("chat", "responses")


class Agent:
    """Plays worlds and accounts for the cost. One agent can play many runs, even at once.

    Args:
        model: `offline`, `relay:DIR`, `PROVIDER:NAME` for any provider of `init_chat_model`, or a
            LangChain chat model, which may be bound, configured or have fallbacks.
        strategy: `planner`, or a baseline such as `full-history`.
        budget: The limits of each run.
        instructions: Your own system text, under every strategy.
        review: Is given each call's `name` and `args` before it is made. It gives None to let it
            through, or a decision such as `{"type": "reject"}`, and may wait for a person.
        plan_format: `python` for programs, the default for a `Task`; `text` for steps, the default
            for a game; or `json`, held to a schema, for small local models. Baselines ignore it.
        objective: `cost` keeps a journal that a provider can cache, and distils it when that pays.
            `tokens` distils on every turn. Left out, it is `cost` if the price has a cache rate.
        memory: Who distils: nobody but quotation (`extractive`), the planner in its replies
            (`inline`), or a call of its own (`model`). Left out, it is `model` under the objective
            `cost` or where `memory_model` is given, and otherwise `extractive`.
        memory_model: The model that distils and summarises, if not `model`.
        memory_tokens: The most that facts may take. Left out, 1,000 under the objective `tokens`,
            and an eighth of the model's window under `cost`.
        strong_model: Takes over from `model` while turns get nowhere.
        specialist: Who plays gimmicks: `model`, an algorithm's name or a saved policy's path, for
            all or by kind. Left out, its first algorithm does, then the model if that gives up.
        base_url: Another server of the provider's protocol. Like the next four, it is for every
            role that names the same provider as the first named model.
        reasoning_effort: In the provider's words, such as `low`.
        api: `chat` or `responses`, for OpenAI's protocol.
        service_tier: Such as `flex` or `priority`.
        model_options: Any other arguments for the provider's LangChain class.
        images: Whether the models are sent a stage's pictures, in place of their alt text.
            Left out, those are whose LangChain profile says that they accept images.
        timeout: Seconds that one request may take: 120, or a day for a relay.
        max_output_tokens: The longest reply, reasoning included.
        prices: Your own prices, by model name.
        cache: The response cache's directory, True for the usual one, or False for none.
            Left out, named models use the usual one and model objects none.
        player: Who answers a relay, for reports to name.
        out: The directory for traces. None keeps them off the disk.
        checkpointer: Any async LangGraph checkpointer. A run's thread is its trace's name.
    """

    def __init__(
        self,
        model: ModelChoice = "offline",
        *,
        strategy: str = "planner",
        budget: Budget | None = None,
        instructions: str = "",
        review: Callable[[Call], Decision | None] | None = None,
        plan_format: str | None = None,
        objective: str | None = None,
        memory: str | None = None,
        memory_model: ModelChoice | None = None,
        memory_tokens: int | None = None,
        strong_model: ModelChoice | None = None,
        specialist: Choice | Mapping[str, Choice] | None = None,
        base_url: str | None = None,
        reasoning_effort: str | None = None,
        api: str | None = None,
        service_tier: str | None = None,
        model_options: Mapping[str, Any] | None = None,
        images: bool | None = None,
        timeout: float | None = None,
        max_output_tokens: int = Settings.max_output_tokens,
        prices: Mapping[str, Price] | None = None,
        cache: bool | str | PathLike[str] | None = None,
        player: str | None = None,
        out: str | PathLike[str] | None = "runs",
        checkpointer: BaseCheckpointSaver[Any] | None = None,
    ) -> None:
        roles = {"main": model, "memory": memory_model, "strong": strong_model}
        by_kind = specialist if isinstance(specialist, Mapping) else {"": specialist}
        directory = Path(cache) if isinstance(cache, str | PathLike) else cache_directory()
        provider = next(filter(None, map(provider_of, roles.values())), None)
        options = _model_options(reasoning_effort, api, service_tier) | dict(model_options or {})
        if options and not provider:
            raise InputError(f"the option {min(options)} needs a model named as PROVIDER:NAME")
        self._setup = Setup(
            strategy=strategy,
            choices={role: choice for role, choice in roles.items() if choice is not None},
            access=Access(
                base_url=base_url,
                options=options,
                provider=provider,
                timeout=timeout,
                prices=prices or {},
                player=player,
                images=images,
                cache_objects=bool(cache),
            ),
            settings=Settings(
                budget=budget or Budget(),
                max_output_tokens=max_output_tokens,
                instructions=instructions,
                plan_format=plan_format,
                objective=objective,
                memory=memory or (None if memory_model is None else "model"),
                memory_tokens=memory_tokens,
                specialists={kind: fspath(choice) for kind, choice in by_kind.items() if choice},
            ),
            cache=None if cache is False else directory,
            out=None if out is None else Path(out),
            reviewer=review and partial(_asking, review),
            checkpointer=checkpointer,
        ).capped()  # it opens the models, so bad settings fail here and not in a sweep's middle
        self.strategy = strategy
        self.graph: Graph = self._setup.graph(checkpointer)

    def run(self, stage: Playable, *, seed: int = 0, resume: bool = False) -> Run:
        """Play a stage, given by name, path or object, or any other `Environment`.

        `resume` goes on from the latest trace of the same run in `out`, if there is one.
        """
        return blocking.wait_for(self.arun(stage, seed=seed, resume=resume))

    async def arun(self, stage: Playable, *, seed: int = 0, resume: bool = False) -> Run:
        *_, run = [event async for event in self.astream(stage, seed=seed, resume=resume)]
        assert isinstance(run, Run)
        return run

    def stream(
        self, stage: Playable, *, seed: int = 0, resume: bool = False
    ) -> Iterator[Event | Run]:
        """Each event of the trace as it happens, and last of all the `Run`."""
        return blocking.iterate(self.astream(stage, seed=seed, resume=resume))

    async def astream(
        self, stage: Playable, *, seed: int = 0, resume: bool = False
    ) -> AsyncGenerator[Event | Run, None]:
        job = Job(self._setup, open_world(stage), seed)
        path = job.path(resume)
        if (earlier := earlier_run(path)) and job.has_finished(earlier):
            job.world.close()
            for recorded in (*earlier.events, earlier):
                yield recorded
            return
        async with aclosing(job.events(path)) as events:
            async for event in events:
                yield event

    def episode(
        self, stage: Playable, *, seed: int = 0, resume: bool = False
    ) -> AbstractContextManager[Episode]:
        """The runtime context for driving `graph` yourself, or inside a graph of your own."""
        job = Job(self._setup, open_world(stage), seed)
        return job.episode(job.path(resume))


def _asking(
    review: Callable[[Call], Decision | None], world: Environment, action: Action, number: int
) -> Decision | None:
    return review(world.call_of(action))


def _model_options(effort: str | None, api: str | None, tier: str | None) -> dict[str, Any]:
    if api is not None and api not in _APIS:
        raise InputError(unknown("API", api, _APIS))
    responses = None if api is None else api == "responses"
    options = {"reasoning_effort": effort, "use_responses_api": responses, "service_tier": tier}
    return {name: value for name, value in options.items() if value is not None}


def setup_for(**options: Any) -> Setup:
    """`Agent`'s options as a sweep needs them."""
    return Agent(**options)._setup
