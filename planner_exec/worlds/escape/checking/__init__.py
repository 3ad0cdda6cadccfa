"""Prove a stage sound, with no model."""

from planner_exec.worlds.escape.checking.checker import check
from planner_exec.worlds.escape.checking.verdict import Problem, Softlock, Verdict

__all__ = ["Problem", "Softlock", "Verdict", "check"]
