"""A heuristic that plays escape stages through the same messages as a language model.

Its runs show how cost grows, never how well a model plays.
"""

from planner_exec.models.offline.player import OfflinePlayer

__all__ = ["OfflinePlayer"]
