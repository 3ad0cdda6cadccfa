"""Cost-aware planner/executor agents on LangGraph."""

from importlib import import_module as _import_module
from pathlib import Path as _Path
from typing import TYPE_CHECKING, Any

# In a checkout the bundled stages and gimmicks sit beside the package instead of inside it.
_root = _Path(__file__).parent.parent
if (_root / "pyproject.toml").is_file() and (_root / "stages").is_dir():
    __path__.append(str(_root))

if TYPE_CHECKING:
    from planner_exec.agent.agent import Agent as Agent
    from planner_exec.agent.results.run import Run as Run
    from planner_exec.core.budget import Budget as Budget
    from planner_exec.core.environment import Action as Action
    from planner_exec.core.environment import Brief as Brief
    from planner_exec.core.environment import Environment as Environment
    from planner_exec.core.environment import Moves as Moves
    from planner_exec.core.environment import Outcome as Outcome
    from planner_exec.core.environment import Parameter as Parameter
    from planner_exec.core.environment import Tool as Tool
    from planner_exec.core.environment import View as View
    from planner_exec.core.errors import InputError as InputError
    from planner_exec.core.gimmick import Course as Course
    from planner_exec.core.gimmick import Gimmick as Gimmick
    from planner_exec.core.policy import Policy as Policy
    from planner_exec.evaluation.comparing import compare as compare
    from planner_exec.evaluation.comparison import Comparison as Comparison
    from planner_exec.models.prices import Price as Price
    from planner_exec.playtesting.players.personas import Persona as Persona
    from planner_exec.playtesting.playtest import playtest as playtest
    from planner_exec.trace.events import Step as Step
    from planner_exec.training.trainer import train as train
    from planner_exec.worlds.conformance import check_gimmick as check_gimmick
    from planner_exec.worlds.escape.checking import check as check
    from planner_exec.worlds.escape.generating import generate_stage as generate_stage
    from planner_exec.worlds.escape.loading import load_stage as load_stage
    from planner_exec.worlds.escape.stage import Stage as Stage
    from planner_exec.worlds.mcp import McpTask as McpTask
    from planner_exec.worlds.tools.task import Task as Task

# Names load on first use, so that commands which need no model import no model library.
_HOMES = {
    "Action": "core.environment",
    "Agent": "agent.agent",
    "Brief": "core.environment",
    "Budget": "core.budget",
    "Comparison": "evaluation.comparison",
    "Course": "core.gimmick",
    "Environment": "core.environment",
    "Gimmick": "core.gimmick",
    "InputError": "core.errors",
    "McpTask": "worlds.mcp",
    "Moves": "core.environment",
    "Outcome": "core.environment",
    "Parameter": "core.environment",
    "Persona": "playtesting.players.personas",
    "Policy": "core.policy",
    "Price": "models.prices",
    "Run": "agent.results.run",
    "Stage": "worlds.escape.stage",
    "Step": "trace.events",
    "Task": "worlds.tools.task",
    "Tool": "core.environment",
    "View": "core.environment",
    "check": "worlds.escape.checking",
    "check_gimmick": "worlds.conformance",
    "compare": "evaluation.comparing",
    "generate_stage": "worlds.escape.generating",
    "load_stage": "worlds.escape.loading",
    "playtest": "playtesting.playtest",
    "train": "training.trainer",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
