"""What models are told. Every word is paid for on every turn, and examples name nothing real."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from planner_exec.agent.context import bare_variables, variables_text
from planner_exec.agent.plans.model import RECALL, SOLVE, Plan
from planner_exec.agent.plans.schema import MOST_STEPS, plan_schema
from planner_exec.agent.settings import Settings
from planner_exec.agent.state import ContextVariables, ShownFact
from planner_exec.core.environment import Tool, View
from planner_exec.core.messages import Message
from planner_exec.core.notation import SUMMARISE, signature

NOTHING = "(nothing)"

_PROBLEMS_SENT_BACK = 5
_CHARACTERS_SENT_BACK = 2000

_NOTES = (
    "Numbered texts are resent every turn. After the steps, write `drop s4 s5` for scenery and "
    "spent clues, and `note s3: few words` to shorten a clue for later."
)
_REASONS = (
    "End each attempt with `// s3 brief reason`, citing the text it relies on, or with `// guess`."
)
_JSON_NOTES = (
    'Numbered texts are resent every turn. After the steps, "notes":[{"step":3,"text":"few '
    'words"}] shortens s3 for later, and an empty text drops scenery or a spent clue.'
)
_JSON_REASONS = (
    'Give each step a "clue", such as 3 if it relies on the text s3, or null for a guess, '
    'and a brief "reason".'
)
TOOL_LOOP = (
    "Finish the task with the tools. Make as many calls in one reply as you can; "
    "they run in order. Reply only with tool calls."
)
_SPECIALIST = (
    "Finish the task with the tools. Calls in one reply run in order. If you lack something "
    "that it takes, call no tool and say what, in one line."
)
GO_ON = Message("user", "The task is not finished. Go on with tool calls.")
SUMMARY_REQUEST = Message(
    "user",
    f"{SUMMARISE} It will replace the conversation, so keep every clue that may matter later "
    "and every failed attempt worth not repeating. Call no tools.",
)
DISTIL_REQUEST = Message(
    "user",
    f"{SUMMARISE} Write no plan. Your notes will replace every numbered text above. Keep each "
    "open clue or needed result, even if its use is not known yet, with exact names and values. "
    "Leave out scenery, what is spent, and the present state. Reply only with lines like "
    "`s7 NAME: the clue or what it implies, in few words of its own language`, and "
    "`keep s3 s9` for texts to keep as they are.",
)


def planning(view: View, settings: Settings, *, can_recall: bool) -> str:
    """The planner's instructions."""
    tools = _plan_tools(view, can_recall)
    asking = _asking_for_json if settings.plan_format == "json" else _asking_for_text
    return "\n".join(filter(None, asking(view, tools, settings)))


def plan_schema_for(
    view: View, variables: ContextVariables, settings: Settings, steps: int
) -> dict[str, Any] | None:
    if settings.plan_format != "json":
        return None
    first_unread = min((o["step"] for o in variables["outcomes"] if o["step"]), default=1)
    shown = {*(fact["step"] for fact in variables["facts"]), *range(first_unread, steps + 1)}
    return plan_schema(
        view,
        _plan_tools(view, bool(variables["archived"])),
        most_steps=settings.plan_depth or MOST_STEPS,
        reasons=settings.reasons,
        to_note=shown if settings.memory == "inline" else (),
    )


def new_tools(view: View, said: Sequence[str]) -> list[str]:
    """They go in the journal, since a change to the instructions would empty the cache."""
    tools = _plan_tools(view, can_recall=False)
    lines = ((_declared(tool), _declared(_shortened(tool, tools))) for tool in tools)
    return [
        f"New tool: {full}"
        for full, short in lines
        if not any(short in text or full in text for text in said)
    ]


def _plan_tools(view: View, can_recall: bool) -> list[Tool]:
    return [*view.tools, *view.macros, *[SOLVE] * bool(view.gimmicks), *[RECALL] * can_recall]


def _asking_for_text(view: View, tools: Sequence[Tool], settings: Settings) -> list[str]:
    tools = [_shortened(tool, tools) for tool in tools]
    depth = f"Write at most {settings.plan_depth} steps. " if settings.plan_depth else ""
    widest = max(tools[: len(view.tools)], key=lambda tool: len(tool.parameters), default=None)
    return [
        "Plan as far ahead as you can. Reply only with unnumbered steps, one per line.",
        *map(_declared, tools),
        _example(widest) if widest else "",
        _NOTES if settings.memory == "inline" else "",
        settings.instructions,
        depth + _REASONS * settings.reasons,
    ]


def _asking_for_json(view: View, tools: Sequence[Tool], settings: Settings) -> list[str]:
    has_names = any(parameter.among for tool in tools for parameter in tool.parameters)
    most_steps = settings.plan_depth or MOST_STEPS
    return [
        f"Plan as far ahead as you can, in at most {most_steps} steps. Reply only with JSON:",
        '{"first":STEP,"then":[STEP]}, where STEP is {"tool":"TOOL","args":{"PARAMETER":VALUE}}',
        *map(_declared, tools),
        'In a later step, "#E1" is what step 1 yields, and so on.',
        "A list in place of a name is tried in order until one works." if has_names else "",
        _JSON_NOTES if settings.memory == "inline" else "",
        settings.instructions,
        _JSON_REASONS * settings.reasons,
    ]


def _declared(tool: Tool) -> str:
    return f"{signature(tool)} {tool.description}".strip()


def _shortened(tool: Tool, tools: Sequence[Tool]) -> Tool:
    """A tool that is told apart by its first word is cheaper to write by that word."""
    word = tool.name.partition("_")[0]
    alike = sum(other.name.partition("_")[0].lower() == word.lower() for other in tools)
    is_enough = word and alike == 1 and all(parameter.among for parameter in tool.parameters)
    return replace(tool, name=word) if is_enough else tool


def _example(tool: Tool) -> str:
    if not tool.parameters:
        return ""
    others = list("ABCDEFGH"[: len(tool.parameters) - 1])
    if others and all(parameter.among for parameter in tool.parameters):
        call = f"{tool.name}({', '.join(['#2', *others])}|Z)"
        return (
            f"{call}: #2 is whatever line 2 gives or reveals, so do not wait for its name; "
            f"Z is tried if {others[-1]} fails."
        )
    return f"{tool.name}({', '.join(['#E2', *others])}): #E2 is the result of line 2."


def as_kept(reply: str, plan: Plan) -> str:
    """A reply for the journal. One that has run away is not worth paying for again."""
    return reply[:_CHARACTERS_SENT_BACK] if plan.problems else reply


def repairing(problems: Sequence[str]) -> str:
    return "\n".join(
        [*problems[:_PROBLEMS_SENT_BACK], "Nothing was run. Send the whole plan again."]
    )


def remarks_on(plan: Plan, problems: Sequence[str], steps_run: int) -> list[str]:
    cut = [f"Only the first {steps_run} steps are run."] if steps_run < len(plan.steps) else []
    return [*problems[:_PROBLEMS_SENT_BACK], *ignored(plan.remarks), *cut]


def ignored(remarks: Sequence[str]) -> list[str]:
    return [f"Not a step, so ignored: {remark}" for remark in remarks[:1]]


def edited(plan: str) -> str:
    return f"The user changed the plan to:\n{plan.strip() or NOTHING}"


def tool_loop_opening(view: View) -> list[Message]:
    return [Message("system", TOOL_LOOP), Message("user", variables_text(bare_variables(view)))]


def specialist_opening(view: View, facts: Sequence[ShownFact]) -> list[Message]:
    variables = bare_variables(view) | {"facts": [*facts]}
    return [Message("system", _SPECIALIST), Message("user", variables_text(variables))]
