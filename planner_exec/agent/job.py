"""One run to be played: its world, models, meter and trace, put together."""

import hashlib
import logging
import sys
from collections.abc import AsyncGenerator, Callable, Iterator, Mapping
from contextlib import ExitStack, aclosing, closing, contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from langgraph.checkpoint.base import BaseCheckpointSaver

from planner_exec.agent.episode import Episode
from planner_exec.agent.results.run import Run
from planner_exec.agent.results.stop_reasons import MISHAPS, SPENT
from planner_exec.agent.settings import Settings
from planner_exec.agent.strategies import Graph, compiled
from planner_exec.core.environment import Environment, View
from planner_exec.core.errors import CannotResume, InputError
from planner_exec.core.redaction import redacted
from planner_exec.core.text import one_line
from planner_exec.models.accounts import SharedAccount
from planner_exec.models.base import Model
from planner_exec.models.cache import shared_cache
from planner_exec.models.meter import Meter
from planner_exec.models.naming import Access, ModelChoice
from planner_exec.models.prices import HOW_TO_PRICE
from planner_exec.trace.encoding import encoded
from planner_exec.trace.events import End, Event, Start
from planner_exec.trace.naming import label, latest_by_name, new_path
from planner_exec.trace.reading import decode, lines_so_far
from planner_exec.trace.writing import Trace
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
    out: Path
    checkpointer: BaseCheckpointSaver[Any] | None = None
    prepare: Callable[[Episode], None] | None = None
    subject: str = ""
    """What else tells this run from others of the same world and settings."""

    @property
    def graph(self) -> Graph:
        graph = compiled(self.strategy)
        return graph.copy({"checkpointer": self.checkpointer}) if self.checkpointer else graph

    @cached_property
    def model_names(self) -> dict[str, str]:
        return {role: model.name for role, model in self.open_models(seed=0).items()}

    @cached_property
    def identity(self) -> list[object]:
        """What makes a run of it another run. The budget is left out, so that it can be raised."""
        sampling = [[getattr(c, name, None) for name in _SAMPLING] for c in self.choices.values()]
        policies = map(policy_digest, self.settings.specialists.values())
        settings = asdict(self.settings) | {"budget": None}
        return [self.model_names, sampling, settings, [*policies], self.subject]

    def with_settings(self, **changes: Any) -> Self:
        return replace(self, settings=replace(self.settings, **changes))

    def open_models(self, seed: int) -> dict[str, Model]:
        models = {role: self.access.open(choice, seed) for role, choice in self.choices.items()}
        for model in models.values():
            if self.settings.budget.needs_prices and not (model.pricing or model.free):
                raise InputError(
                    f"{model.name} has no known price to hold a cost limit with; {HOW_TO_PRICE}"
                )
        return models


@dataclass(frozen=True)
class Job:
    setup: Setup
    world: Environment
    seed: int

    @cached_property
    def name(self) -> str:
        """The same for every try at this run."""
        setup, world = self.setup, self.world
        played = [world.name, world.definition(), setup.identity]
        digest = hashlib.sha256(encoded(played).encode(errors="backslashreplace")).hexdigest()
        return label(world.name, setup.strategy, self.seed, digest[:8])

    def new_path(self) -> Path:
        return new_path(self.setup.out, self.name)

    def path(self, resume: bool) -> Path:
        latest = latest_by_name(self.setup.out).get(self.name) if resume else None
        if resume and not latest:
            _log.warning("%s holds no trace of this run, so it starts afresh", self.setup.out)
        return latest or self.new_path()

    def has_finished(self, run: Run) -> bool:
        """Whether resuming could add nothing to it."""
        budget = self.setup.settings.budget
        if run.stop_reason == "no_progress" and isinstance(start := run.events[0], Start):
            return bool(budget.idle_turns <= start.settings["budget"]["idle_turns"])
        used_up = {
            "max_turns": run.turns >= budget.turns,
            "max_actions": run.actions >= budget.actions,
        }
        return used_up.get(run.stop_reason, run.stop_reason not in MISHAPS + SPENT)

    async def events(
        self, path: Path, shared_account: SharedAccount | None = None
    ) -> AsyncGenerator[Event | Run, None]:
        sent = 0
        with self.episode(path, shared_account) as episode:
            events = episode.trace.events
            thread: Any = {"configurable": {"thread_id": path.stem}}
            # Run from a node of someone's graph, it must not take up that graph's checkpoints.
            checkpointer = self.setup.checkpointer or False
            graph = compiled(self.setup.strategy).copy({"checkpointer": checkpointer})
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
    def episode(self, path: Path, shared_account: SharedAccount | None = None) -> Iterator[Episode]:
        """It goes on from whatever the trace at `path` holds."""
        setup, settings = self.setup, self.setup.settings
        models = setup.open_models(self.seed)
        with ExitStack() as stack:
            world = stack.enter_context(closing(self.world))
            world.reset(self.seed)
            specialists = world.specialists(settings.specialists)
            responses = None
            if setup.cache and any(model.identity for model in models.values()):
                responses = stack.enter_context(shared_cache(setup.cache))
            start = self.start(world.view())
            trace = stack.enter_context(closing(Trace(path, start)))
            if encoded(trace.start.view.task) != encoded(start.view.task):
                raise CannotResume(f"{path} cannot be resumed: it was played with another task")
            meter = Meter(
                settings.budget,
                trace,
                shared_account or SharedAccount(settings.budget),
                output_cap=settings.max_output_tokens,
                sample=self.seed,
                responses=responses,
            )
            episode = Episode(world, models, meter, settings, trace, specialists)
            if setup.prepare:
                setup.prepare(episode)
            try:
                yield episode
            except Exception as error:
                episode.end = failure(error)
                raise
            finally:
                # A trace that was not, or could not be, gone on with is left as it was.
                has_news = episode.end or trace.has_grown
                if has_news and not isinstance(sys.exception(), CannotResume):
                    end = episode.end or End("interrupted")
                    trace.add(replace(end, score=episode.view.score))

    def start(self, view: View) -> Start:
        setup = self.setup
        prices = {name: asdict(price) for name, price in setup.access.prices.items()}
        return Start(
            stage=self.world.name,
            strategy=setup.strategy,
            model=setup.model_names["main"],
            seed=self.seed,
            view=view,
            settings={**asdict(setup.settings), "models": setup.model_names, "prices": prices},
            world=self.world.definition(),
        )


def earlier_run(path: Path) -> Run | None:
    lines = lines_so_far(path)
    return Run(decode(path, lines).events, path) if lines else None


def failure(error: BaseException) -> End:
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return End("error", redacted(one_line(cause)))
