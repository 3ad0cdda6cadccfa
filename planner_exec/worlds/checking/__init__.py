"""Check any world that can save and load its state, with no model."""

from planner_exec.worlds.checking.checker import can_be_checked, check_world
from planner_exec.worlds.checking.verdict import EndingVerdict, Problem, Softlock, Verdict

__all__ = ["EndingVerdict", "Problem", "Softlock", "Verdict", "can_be_checked", "check_world"]
