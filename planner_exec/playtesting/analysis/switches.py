"""What a player can set back and forth at will: switches and dials."""

from collections import defaultdict
from collections.abc import Callable, Container

from planner_exec.worlds.escape.conditions import All, Condition, Is, Not
from planner_exec.worlds.escape.script import DO, Response, Script
from planner_exec.worlds.escape.variables import Variable


def switches(script: Script) -> set[Variable]:
    becoming: dict[Variable, set[int]] = defaultdict(set)
    for response in script.all_responses:
        if response.tool == DO and response.repeats and only_sets(response):
            for variable, becomes in response.changes:
                becoming[variable].update(becomes)
    return {variable for variable, values in becoming.items() if len(values) > 1}


def only_sets(response: Response) -> bool:
    effects = response.effects
    return not effects.id and effects.model_copy(update={"sets": {}}).is_only_text


def may_hold(
    condition: Condition, value_of: Callable[[Variable], int], free: Container[Variable]
) -> bool:
    """Whether it holds, or only the free variables stand in its way."""

    def may_be(part: Condition, wanted: bool) -> bool:
        if isinstance(part, Is):
            return part.variable in free or (value_of(part.variable) in part.values) == wanted
        if isinstance(part, Not):
            return may_be(part.part, not wanted)
        needs = all if isinstance(part, All) == wanted else any
        return needs(may_be(each, wanted) for each in part.parts)

    return may_be(condition, True)
