"""Stories written in ink, compiled by inkjs and played by bink."""

from pathlib import Path

from planner_exec.core.environment import Environment
from planner_exec.core.errors import InputError, needing_extra


def open_story(argument: str) -> Environment:
    if not argument:
        raise InputError("name the story's file, as in ink:story.ink")
    with needing_extra("ink"):
        from planner_exec.worlds.ink.loading import load_story
        from planner_exec.worlds.ink.world import InkStory

        return InkStory(load_story(Path(argument).expanduser()))
