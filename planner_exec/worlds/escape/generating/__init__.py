"""Seeded stages of any length, sound by construction."""

from planner_exec.worlds.escape.generating.building import MAX_LENGTH, generate_stage

__all__ = ["MAX_LENGTH", "generate_stage"]
