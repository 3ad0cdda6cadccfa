"""What models are told. Every word is paid for on every turn, and examples name nothing real."""

from collections.abc import Sequence
from dataclasses import replace

from planner_exec.agent.context import ContextVariables
from planner_exec.agent.plans.model import RECALL, SOLVE
from planner_exec.agent.plans.schema import MOST_STEPS, plan_schema
from planner_exec.agent.settings import Playtesting, Settings
from planner_exec.core.environment import Tool, View
from planner_exec.core.messages import Message
from planner_exec.core.notation import SUMMARISE, signature
from planner_exec.models.base import Prompt
from planner_exec.trace.events import Fact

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
_DISTIL = (
    "These texts are from a puzzle, and may hold clues for later. Shorten each, keeping every "
    "detail that could be a clue. Reply only with lines like `note s3: few words`."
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


def planning(view: View, context: ContextVariables, settings: Settings) -> Prompt:
    tester, schema = settings.playtesting, None
    tools = [*view.tools, *view.macros]
    tools += [SOLVE] if view.gimmicks else []
    tools += [RECALL] if context.archived else []
    if settings.plan_format == "json":
        most = tester.plan_depth if tester else MOST_STEPS
        lines = _asking_for_json(tools, most, context, tester)
        schema = plan_schema(
            view, tools, most_steps=most, reasons=tester is not None, to_note=context.to_distil
        )
    else:
        lines = _asking_for_text(view, tools, context, tester)
    messages = (
        Message("system", "\n".join(filter(None, lines))),
        Message("user", context.render(delegating=True, citing=tester is not None)),
    )
    return Prompt(messages, schema=schema)


def _asking_for_text(
    view: View, tools: Sequence[Tool], context: ContextVariables, tester: Playtesting | None
) -> list[str]:
    tools = [replace(tool, name=_short_name(tool, tools)) for tool in tools]
    lines = [
        "Plan as far ahead as you can. Reply only with unnumbered steps, one per line.",
        *map(_declared, tools),
        _example(max(tools[: len(view.tools)], key=lambda tool: len(tool.parameters))),
        _NOTES if context.to_distil else "",
    ]
    if tester:
        lines += [tester.instructions, f"Write at most {tester.plan_depth} steps. {_REASONS}"]
    return lines


def _asking_for_json(
    tools: Sequence[Tool], most_steps: int, context: ContextVariables, tester: Playtesting | None
) -> list[str]:
    has_names = any(parameter.among for tool in tools for parameter in tool.parameters)
    return [
        f"Plan as far ahead as you can, in at most {most_steps} steps. Reply only with JSON:",
        '{"first":STEP,"then":[STEP]}, where STEP is {"tool":"TOOL","args":{"PARAMETER":VALUE}}',
        *map(_declared, tools),
        'In a later step, "#E1" is what step 1 yields, and so on.',
        "A list in place of a name is tried in order until one works." if has_names else "",
        _JSON_NOTES if context.to_distil else "",
        *([tester.instructions, _JSON_REASONS] if tester else []),
    ]


def _declared(tool: Tool) -> str:
    return f"{signature(tool)} {tool.description}".strip()


def _short_name(tool: Tool, tools: Sequence[Tool]) -> str:
    """A tool that is told apart by its first word is cheaper to write by that word."""
    word = tool.name.partition("_")[0]
    alike = sum(other.name.partition("_")[0].lower() == word.lower() for other in tools)
    return word if alike == 1 and all(p.among for p in tool.parameters) and word else tool.name


def _example(tool: Tool) -> str:
    if not tool.parameters:
        return ""
    others = list("ABCDEFGH"[: len(tool.parameters) - 1])
    if others and all(parameter.among for parameter in tool.parameters):
        call = f"{tool.name}({', '.join(['#2', *others])}|Z)"
        return f"{call}: #2 is the item or object from line 2; Z is tried if {others[-1]} fails."
    return f"{tool.name}({', '.join(['#E2', *others])}): #E2 is the result of line 2."


def repairing(reply: str, problems: Sequence[str]) -> list[Message]:
    reasons = [*problems[:_PROBLEMS_SENT_BACK], "Nothing was run. Send the whole plan again."]
    return [
        Message("assistant", reply[:_CHARACTERS_SENT_BACK] or "(nothing)"),
        Message("user", "\n".join(reasons)),
    ]


def ignored(remarks: Sequence[str]) -> list[str]:
    return [f"Not a step, so ignored: {remark}" for remark in remarks[:1]]


def distilling(facts: Sequence[Fact]) -> list[Message]:
    texts = (f"s{fact.step} {fact.about}: {fact.text}" for fact in facts)
    return [Message("system", _DISTIL), Message("user", "\n".join(texts))]


def tool_loop_opening(view: View) -> list[Message]:
    return [Message("system", TOOL_LOOP), Message("user", ContextVariables.of(view).render())]


def specialist_opening(context: ContextVariables) -> list[Message]:
    # A mechanism's names are its parts, not objects that wait to be examined.
    return [Message("system", _SPECIALIST), Message("user", replace(context, new=()).render())]
