"""The public `check`, which gives each world to its own checker."""

from os import PathLike
from typing import overload

from planner_exec.core.environment import Environment
from planner_exec.core.errors import InputError
from planner_exec.worlds import as_stage, kind_of, open_world
from planner_exec.worlds.checking import Verdict, check_world
from planner_exec.worlds.escape import checking as stages
from planner_exec.worlds.escape.checking.checker import MAX_STATES
from planner_exec.worlds.escape.stage import Stage


@overload
def check(stage: Stage, *, max_states: int | None = None) -> stages.Verdict: ...
@overload
def check(
    stage: Environment | str | PathLike[str],
    *,
    max_states: int | None = None,
    seconds: float | None = None,
) -> Verdict: ...
def check(
    stage: Stage | Environment | str | PathLike[str],
    *,
    max_states: int | None = None,
    seconds: float | None = None,
) -> Verdict:
    """Whether a game can be won, how fast, whether a player can ruin it, and what else is amiss.

    It takes a stage, `ink:FILE`, or a world with `save_state`, `load_state` and `valid_actions`.
    A search that is cut short, by `max_states` or by `seconds` of CPU, claims only what it proved.
    """
    kind = kind_of(stage)
    if isinstance(stage, Environment) or kind == "ink":
        return check_world(open_world(stage), max_states=max_states, seconds=seconds)
    if kind:
        raise InputError(
            f"{kind}: worlds cannot be checked, since they cannot save and load their state; "
            "check takes a stage or ink:FILE"
        )
    if seconds is not None:
        raise InputError("a stage's check is limited by its number of states, not by seconds")
    return stages.check(
        as_stage(stage), max_states=MAX_STATES if max_states is None else max_states
    )
