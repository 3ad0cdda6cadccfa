"""Cost-aware planner/executor agents on LangGraph."""

from importlib import import_module as _import_module
from pathlib import Path as _Path
from typing import TYPE_CHECKING, Any

# In a checkout the bundled stages and gimmicks sit beside the package instead of inside it.
_root = _Path(__file__).parent.parent
if (_root / "pyproject.toml").is_file() and (_root / "stages").is_dir():
    __path__.append(str(_root))

if TYPE_CHECKING:
    from planner_exec.budget import Budget
    from planner_exec.environment import (
        Action,
        Brief,
        Environment,
        Moves,
        Outcome,
        Parameter,
        Tool,
        View,
    )
    from planner_exec.errors import InputError
    from planner_exec.gimmick import Course, Gimmick
    from planner_exec.models.prices import Price
    from planner_exec.playtesting.personas import Persona
    from planner_exec.playtesting.playtest import Playtest, playtest
    from planner_exec.policy import Policy
    from planner_exec.reports.comparison import Comparison
    from planner_exec.reports.run import Run
    from planner_exec.runner import Agent
    from planner_exec.sweep.comparing import compare
    from planner_exec.trace.events import Step
    from planner_exec.training.trainer import train
    from planner_exec.worlds.conformance import check_gimmick
    from planner_exec.worlds.escape.checking import Verdict, check
    from planner_exec.worlds.escape.generating import generate_stage
    from planner_exec.worlds.escape.loading import load_stage
    from planner_exec.worlds.escape.stage import Stage
    from planner_exec.worlds.mcp import McpTask
    from planner_exec.worlds.task import Task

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
    "Playtest": "playtesting.playtest",
    "Policy": "policy",
    "Price": "models.prices",
    "Run": "reports.run",
    "Stage": "worlds.escape.stage",
    "Step": "trace.events",
    "Task": "worlds.task",
    "Tool": "environment",
    "Verdict": "worlds.escape.checking",
    "View": "environment",
    "check": "worlds.escape.checking",
    "check_gimmick": "worlds.conformance",
    "compare": "sweep.comparing",
    "generate_stage": "worlds.escape.generating",
    "load_stage": "worlds.escape.loading",
    "playtest": "playtesting.playtest",
    "train": "training.trainer",
}

__all__ = [
    "Action",
    "Agent",
    "Brief",
    "Budget",
    "Comparison",
    "Course",
    "Environment",
    "Gimmick",
    "InputError",
    "McpTask",
    "Moves",
    "Outcome",
    "Parameter",
    "Persona",
    "Playtest",
    "Policy",
    "Price",
    "Run",
    "Stage",
    "Step",
    "Task",
    "Tool",
    "Verdict",
    "View",
    "check",
    "check_gimmick",
    "compare",
    "generate_stage",
    "load_stage",
    "playtest",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
