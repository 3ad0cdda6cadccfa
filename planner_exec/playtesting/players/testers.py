"""A playtest's two parts: player and critic."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from planner_exec.agent.agent import setup_for
from planner_exec.agent.job import Setup
from planner_exec.agent.results.run import Run
from planner_exec.agent.results.stop_reasons import CRITIC
from planner_exec.core.notation import written
from planner_exec.core.usage import Usage
from planner_exec.playtesting.players.moderator import Moderator
from planner_exec.playtesting.players.personas import Persona

_ASSUMED_REASONING = 500
_INSTRUCTIONS_AND_STATE = 300
_TOKENS_PER_STEP = 25


def tester(persona: Persona, **options: Any) -> Setup:
    # Only quotations: a distiller could mend the very hint that is under test.
    options.update(memory="extractive", memory_tokens=persona.memory_tokens)
    options.setdefault("objective", "tokens")  # with a journal, no persona would forget
    setup = setup_for(**options).with_settings(
        persona=persona.name,
        instructions="\n".join(filter(None, [options.get("instructions"), persona.instructions])),
        plan_depth=persona.plan_depth,
        reasons=True,
    )
    return replace(setup, subject=f"patience {persona.patience}")


def moderated(tester: Setup, moderator: Moderator) -> Setup:
    if tester.strategy != "planner":
        return tester
    # A run of some puzzles is not the run of the whole game, and must not be resumed as that.
    part = [*map(written, moderator.focus or ())]
    part += [moderator.earlier.trace.name] if moderator.earlier else []
    return replace(tester, own_graph=moderator.graph, subject=" ".join([tester.subject, *part]))


def estimate(tester: Setup, shortest: int) -> Usage:
    """A rough guess at one run: twice the shortest play, with memory full on every turn."""
    depth, memory_tokens = tester.settings.plan_depth, tester.settings.memory_tokens
    assert depth and memory_tokens
    steps = 2 * shortest
    turns = 2 + steps // min(depth, 5)
    reasoning = turns * _ASSUMED_REASONING
    usage = Usage(
        turns * (_INSTRUCTIONS_AND_STATE + memory_tokens),
        output_tokens=steps * _TOKENS_PER_STEP + reasoning,
        reasoning_tokens=reasoning,
        counted_by="estimate",
    )
    model = tester.open_models(seed=0)["main"]
    return replace(usage, cost=0.0 if model.free else model.pricing and model.pricing(usage))


def critic_of(runs: Sequence[Run], setup: Setup) -> Setup:
    """It plays nothing. Its episode gives its calls the same meter and trace as any run's."""
    subject = " ".join(f"{run.trace.name}:{run.actions}" for run in runs)
    return replace(setup, strategy=CRITIC, subject=subject)
