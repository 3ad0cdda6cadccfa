"""Cost-aware planner/executor agents on LangGraph."""

from importlib import import_module as _import_module
from pathlib import Path as _Path
from typing import TYPE_CHECKING, Any

# In a checkout the bundled stages and gimmicks sit beside the package instead of inside it.
_root = _Path(__file__).parent.parent
if (_root / "pyproject.toml").is_file() and (_root / "stages").is_dir():
    __path__.append(str(_root))

if TYPE_CHECKING:
    from planner_exec.budget import Budget as Budget
    from planner_exec.environment import Action as Action
    from planner_exec.environment import Brief as Brief
    from planner_exec.environment import Environment as Environment
    from planner_exec.environment import Moves as Moves
    from planner_exec.environment import Outcome as Outcome
    from planner_exec.environment import Parameter as Parameter
    from planner_exec.environment import Tool as Tool
    from planner_exec.environment import View as View
    from planner_exec.errors import InputError as InputError
    from planner_exec.gimmick import Course as Course
    from planner_exec.gimmick import Gimmick as Gimmick
    from planner_exec.models.prices import Price as Price
    from planner_exec.playtesting.personas import Persona as Persona
    from planner_exec.playtesting.playtest import playtest as playtest
    from planner_exec.policy import Policy as Policy
    from planner_exec.reports.comparison import Comparison as Comparison
    from planner_exec.reports.run import Run as Run
    from planner_exec.runner import Agent as Agent
    from planner_exec.sweep.comparing import compare as compare
    from planner_exec.trace.events import Step as Step
    from planner_exec.training.trainer import train as train
    from planner_exec.worlds.conformance import check_gimmick as check_gimmick
    from planner_exec.worlds.escape.checking import check as check
    from planner_exec.worlds.escape.generating import generate_stage as generate_stage
    from planner_exec.worlds.escape.loading import load_stage as load_stage
    from planner_exec.worlds.escape.stage import Stage as Stage
    from planner_exec.worlds.mcp import McpTask as McpTask
    from planner_exec.worlds.task import Task as Task

# Names load on first use, so that commands which need no model import no model library.
_HOMES = {
    "Action": "environment",
    "Agent": "runner",
    "Brief": "environment",
    "Budget": "budget",
    "Comparison": "reports.comparison",
    "Course": "gimmick",
    "Environment": "environment",
    "Gimmick": "gimmick",
    "InputError": "errors",
    "McpTask": "worlds.mcp",
    "Moves": "environment",
    "Outcome": "environment",
    "Parameter": "environment",
    "Persona": "playtesting.personas",
    "Policy": "policy",
    "Price": "models.prices",
    "Run": "reports.run",
    "Stage": "worlds.escape.stage",
    "Step": "trace.events",
    "Task": "worlds.task",
    "Tool": "environment",
    "View": "environment",
    "check": "worlds.escape.checking",
    "check_gimmick": "worlds.conformance",
    "compare": "sweep.comparing",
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
