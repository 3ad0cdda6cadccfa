"""Escape games: the stage format, its rules and the tools that work on stages."""
