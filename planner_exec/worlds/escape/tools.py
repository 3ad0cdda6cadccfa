"""What a player can do. A stage offers only the tools that it has a use for."""

from dataclasses import replace

from planner_exec.core.environment import Parameter, Tool
from planner_exec.worlds.escape.script import (
    COMBINE,
    DO,
    ENTER,
    EXAMINE,
    GO,
    HINT,
    TALK,
    USE,
    Script,
)

_TARGET = Parameter("target", among="visible")
TOOLS = (
    Tool(EXAMINE, "Look at a visible object.", (_TARGET,)),
    Tool(
        USE, "Use a held item on a visible object.", (Parameter("item", among="inventory"), _TARGET)
    ),
    Tool(
        COMBINE,
        "Combine two held items.",
        (Parameter("item_1", among="inventory"), Parameter("item_2", among="inventory")),
    ),
)


def tools_for(script: Script) -> tuple[Tool, ...]:
    if script.is_format_1:
        return TOOLS
    stage, used = script.stage, {tool for _, tool in script.responses}
    either = Parameter("target", among="either")
    verb = Parameter("verb", choices=script.verbs)
    wanted = {
        Tool(DO, "Work a thing by hand.", (verb, either)): DO in used,
        Tool(ENTER, "Give a lock its whole answer.", (Parameter("answer"), either)): ENTER in used,
        Tool(TALK, "Raise a listed topic.", (Parameter("topic"), _TARGET)): TALK in used,
        Tool(GO, "Take an exit.", (Parameter("room"),)): len(stage.rooms) > 1,
        Tool(HINT, "Ask for a hint, only when you are stuck."): bool(stage.hints),
    }
    look = replace(TOOLS[0], description="Look at an object or a held item.", parameters=(either,))
    return (look, *TOOLS[1:], *(tool for tool, is_of_use in wanted.items() if is_of_use))
