"""What the planner knows, within a fixed number of tokens however long the run."""

from planner_exec.agent.memory.memory import Memory

__all__ = ["Memory"]
