"""One run to be played: its world, models, meter and trace, put together."""

import logging
import sys
from collections.abc import AsyncGenerator, Callable, Iterator, Mapping
from contextlib import ExitStack, aclosing, closing, contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property, partial
from math import inf
from pathlib import Path
from typing import Any, Self

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import StateGraph

from planner_exec.agent.approval import Reviewer
from planner_exec.agent.caller import Caller
from planner_exec.agent.delegation import play_specialist
from planner_exec.agent.dispatching import AgentDispatcher
from planner_exec.agent.episode import Episode
from planner_exec.agent.results.run import Run
from planner_exec.agent.settings import Settings
from planner_exec.agent.strategies import Graph, compile_graph, compiled
from planner_exec.core.budget import DEFAULT_TOKENS
from planner_exec.core.environment import Environment, Specialist, View
from planner_exec.core.errors import CannotResume, InputError
from planner_exec.core.redaction import redacted
from planner_exec.core.text import one_line
from planner_exec.models.accounts import SharedAccount
from planner_exec.models.base import Model
from planner_exec.models.cache import ResponseCache, shared_cache
from planner_exec.models.meter import Meter
from planner_exec.models.naming import Access, ModelChoice
from planner_exec.models.prices import HOW_TO_PRICE, LOCAL, Listing
from planner_exec.models.wrappers import Bound, unwrapped
from planner_exec.trace.events import End, Event, Start
from planner_exec.trace.naming import new_path
from planner_exec.trace.resuming.finding import Traces, events_so_far, has_finished, run_names
from planner_exec.trace.session import Session
from planner_exec.trace.writing import MemoryTrace, Trace
from planner_exec.worlds.specialists import policy_digest

_SAMPLING = ("temperature", "top_p", "reasoning_effort", "reasoning", "thinking", "verbosity")
_log = logging.getLogger("planner_exec")


@dataclass(frozen=True, kw_only=True)
class Setup:
    """An agent's options, checked. It can be pickled, to be played on another machine."""

    strategy: str
    choices: Mapping[str, ModelChoice]
    """By role: `main`, and any of `memory` and `strong`."""
    access: Access
    settings: Settings
    cache: Path | None
    out: Path | None
    checkpointer: BaseCheckpointSaver[Any] | None = None
    own_graph: Callable[[], StateGraph[Any, Episode]] | None = None
    """In place of the strategy's."""
    subject: str = ""
    """What else tells this run from others of the same world and settings."""
    reviewer: Reviewer | None = None

    def graph(self, checkpointer: BaseCheckpointSaver[Any] | bool | None) -> Graph:
        own = self.own_graph and compile_graph(self.own_graph(), self.strategy)
        graph = own or compiled(self.strategy)
        return graph if checkpointer is None else graph.copy({"checkpointer": checkpointer})

    @property
    def directory(self) -> Path:
        if self.out is None:
            raise InputError(
                "resuming, comparing and playtesting need traces, so out cannot be None"
            )
        return self.out

    @cached_property
    def model_names(self) -> dict[str, str]:
        return {role: model.name for role, model in self.open_models(seed=0).items()}

    @cached_property
    def listing(self) -> Listing | None:
        return self.access.open(self.choices["main"], seed=0).listing

    @cached_property
    def player(self) -> list[object]:
        """Besides the settings, what makes a run of it another run."""
        chats = (
            c if isinstance(c, str) else next(unwrapped(Bound(c))).chat
            for c in self.choices.values()
        )
        sampling = [[getattr(chat, name, None) for name in _SAMPLING] for chat in chats]
        policies = map(policy_digest, self.settings.specialists.values())
        options = [sorted(self.access.options.items())] if self.access.options else []
        images = [] if self.access.images is None else [{"images": self.access.images}]
        return [self.model_names, sampling, [*policies], self.subject, *options, *images]

    def with_settings(self, **changes: Any) -> Self:
        return replace(self, settings=replace(self.settings, **changes))

    def open_models(self, seed: int) -> dict[str, Model]:
        models = {role: self.access.open(choice, seed) for role, choice in self.choices.items()}
        cap = self.settings.max_output_tokens
        for model in with_fallbacks(models):
            if self.settings.budget.needs_prices and not (model.pricing or model.free):
                raise InputError(
                    f"{model.name} has no known price to hold a cost limit with; {HOW_TO_PRICE}"
                )
            if model.thinking_budget >= cap:
                raise InputError(
                    f"{model.name} may think for {model.thinking_budget:,} tokens, so "
                    f"--max-output-tokens must be above that, not {cap:,}"
                )
        return models

    def specialist_model(self, world: Environment, name: str) -> Model:
        """It is held to the same budget."""
        choice = world.delegates[name].model
        return replace(self, choices={"main": choice}).open_models(seed=0)["main"]

    def capped(self) -> Self:
        """No limit on dollars can hold a hosted model that has no price, so one on tokens does."""
        models, budget = with_fallbacks(self.open_models(seed=0)), self.settings.budget
        for model in models if budget.needs_prices else ():
            if isinstance(model.pricing, Listing) and model.pricing.provider == LOCAL:
                _log.warning(
                    "%s is local, so no cost limit holds it; if it has a price, %s",
                    model.name,
                    HOW_TO_PRICE,
                )
        unpriced = [model.name for model in models if model.may_bill and not model.pricing]
        if not unpriced:
            return self
        if budget.run_tokens == inf:
            budget = replace(budget, tokens_per_run=DEFAULT_TOKENS)
        limit = f"a run stops at {budget.run_tokens:,} tokens"
        _log.warning("%s has no known price, so %s; %s", unpriced[0], limit, HOW_TO_PRICE)
        return self.with_settings(budget=budget)


def with_fallbacks(models: Mapping[str, Model]) -> list[Model]:
    return [each for model in models.values() for each in (model, *model.fallbacks)]


@dataclass(frozen=True)
class Job:
    setup: Setup
    world: Environment
    seed: int

    @cached_property
    def names(self) -> list[str]:
        """The same for every try at this run."""
        setup, world = self.setup, self.world
        played = (world.name, world.definition(), setup.strategy, self.seed)
        return run_names(*played, setup.player, setup.settings.chosen)

    def new_path(self) -> Path:
        return new_path(self.setup.directory, self.names[0])

    def path(self, resume: bool) -> Path | None:
        if self.setup.out is None and not resume:
            return None
        latest = Traces(self.setup.directory).claim(self.names) if resume else None
        if resume and not latest:
            _log.warning("%s holds no trace of this run, so it starts afresh", self.setup.out)
        return latest or self.new_path()

    def has_finished(self, run: Run) -> bool:
        return has_finished(run.events, self.setup.settings.budget)

    async def events(
        self, path: Path | None, shared_account: SharedAccount | None = None
    ) -> AsyncGenerator[Event | Run, None]:
        sent = 0
        with self.episode(path, shared_account) as episode:
            events = episode.trace.events
            thread: Any = {"configurable": {"thread_id": path.stem if path else episode.id}}
            # Run from a node of someone's graph, it must not take up that graph's checkpoints.
            graph = self.setup.graph(self.setup.checkpointer or False)
            updates: Any = graph.astream({}, thread, context=episode)
            async with aclosing(updates):
                async for _ in updates:
                    while sent < len(events):
                        yield events[sent]
                        sent += 1
        for event in events[sent:]:
            yield event
        yield Run(events, path)

    @contextmanager
    def episode(
        self, path: Path | None, shared_account: SharedAccount | None = None
    ) -> Iterator[Episode]:
        """It goes on from whatever the trace at `path` holds."""
        setup = self.setup
        models = setup.open_models(self.seed)
        with ExitStack() as stack:
            world = stack.enter_context(closing(self.world))
            world.reset(self.seed)
            specialists = world.specialists(setup.settings.specialists)
            responses = None
            if setup.cache and any(model.identity for model in models.values()):
                responses = stack.enter_context(shared_cache(setup.cache))
            start = self.start(world.view())
            trace = stack.enter_context(closing(Trace(path, start) if path else MemoryTrace(start)))
            trace.past.check_task(start.view)
            account = shared_account or SharedAccount(setup.settings.budget)
            episode = self.assembled(trace, models, account, responses, specialists)
            session = episode.session
            stack.callback(episode.workspace.close)
            try:
                yield episode
            except Exception as error:
                session.end = failure(error)
                raise
            finally:
                # A trace that was not, or could not be, gone on with is left as it was.
                has_news = session.end or trace.has_grown
                if has_news and not isinstance(sys.exception(), CannotResume):
                    session.record_end()

    def assembled(
        self,
        trace: Trace,
        models: Mapping[str, Model],
        account: SharedAccount,
        responses: ResponseCache | None = None,
        specialists: Mapping[str, Specialist] | None = None,
        own_model: Callable[[str], Model] | None = None,
    ) -> Episode:
        setup, settings, budget = self.setup, self.setup.settings, self.setup.settings.budget
        cap = settings.max_output_tokens
        meter = Meter(budget, trace, account, output_cap=cap, sample=self.seed, responses=responses)
        session = Session(self.world, trace, budget.actions)
        caller = Caller(models, meter, session, budget.idle_turns)
        episode = Episode(session, caller, settings, specialists or {})
        own_model = own_model or cache(partial(setup.specialist_model, self.world))
        play = partial(play_specialist, episode, own_model)
        session.dispatcher = AgentDispatcher(
            trace, meter, setup.access.prices, setup.reviewer, play
        )
        return episode

    def start(self, view: View) -> Start:
        setup = self.setup
        prices = {name: asdict(price) for name, price in setup.access.prices.items()}
        listing = {"listing": asdict(setup.listing)} if setup.listing else {}
        return Start(
            stage=self.world.name,
            strategy=setup.strategy,
            model=setup.model_names["main"],
            seed=self.seed,
            view=view,
            settings={**asdict(setup.settings), "models": setup.model_names, "prices": prices}
            | listing,
            world=self.world.definition(),
        )


def earlier_run(path: Path | None) -> Run | None:
    events = events_so_far(path) if path else []
    return Run(events, path) if events else None


def failure(error: BaseException) -> End:
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return End("error", redacted(one_line(cause)))
