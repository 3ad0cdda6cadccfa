"""The spelling of a stage's keys and prose, as the critic imports it."""

from planner_exec.files.spelling import clean_prose, folded

__all__ = ["clean_prose", "folded"]
