"""What models are told. Every word is paid for on every turn, and examples name nothing real."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from planner_exec.agent.context import bare_variables, variables_text
from planner_exec.agent.plans.model import RECALL, SOLVE, Plan
from planner_exec.agent.plans.schema import MOST_STEPS, plan_schema
from planner_exec.agent.programs import catalogue
from planner_exec.agent.settings import Settings
from planner_exec.agent.state import ContextVariables, ShownFact
from planner_exec.core.declarations import Declarations
from planner_exec.core.environment import ANSWER, READ_RESULT, Tool, View
from planner_exec.core.messages import Message
from planner_exec.core.notation import SUMMARISE, signature

if TYPE_CHECKING:
    from planner_exec.agent.episode import Episode

NOTHING = "(nothing)"

_PROBLEMS_SENT_BACK = 5
_CHARACTERS_SENT_BACK = 2000

_NOTES = (
    "Numbered texts are resent every turn. After the steps, write `drop s4 s5` for scenery and "
    "spent clues, and `note s3: few words` to shorten a clue for later."
)
_REASONS = (
    "End each attempt with `// s3 brief reason`, citing the text it relies on (s0 for the "
    "opening), or with `// guess`."
)
_SPECIALISTS_REASONS = "Beside your calls, write `// s3 brief reason` or `// guess`."
_JSON_NOTES = (
    'Numbered texts are resent every turn. After the steps, "notes":[{"step":3,"text":"few '
    'words"}] shortens s3 for later, and an empty text drops scenery or a spent clue.'
)
_JSON_REASONS = (
    'Give each step a "clue", such as 3 if it relies on the text s3, or null for a guess, '
    'and a brief "reason".'
)
PROGRAMS = (
    "Plan by replying only with a short Python program that calls these functions. They "
    "return plain dicts and lists, and raise if they fail. You see only what you print, and may "
    "then send another program; variables persist. Each reply is costly, so finish in this one, "
    "with answer(), unless you must first read something; then print only the fields you need."
)
_CHAT = (
    "Serve the user's latest message by replying only with a short Python program that calls "
    "these functions. They return plain dicts and lists, and raise if they fail. You see only what "
    "you print, and may then send another program; variables persist, across messages too. Each "
    "reply is costly, so finish in this one, with answer(), unless you must first read something; "
    "then print only the fields you need."
)
_CHAT_LOOP = "Make as many tool calls in one reply as you can; they run in order."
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


def planning(episode: "Episode", *, can_recall: bool) -> str:
    """The planner's instructions."""
    view, settings = episode.view, episode.settings
    tools = plan_tools(episode, can_recall=can_recall)
    match episode.plan_format:
        case "python":
            opening = _CHAT if episode.world.is_chat else PROGRAMS
            lines = [opening, *catalogue.for_episode(tools, episode), settings.instructions]
        case "json":
            lines = _asking_for_json(tools, settings)
        case _:
            lines = _asking_for_text(view, tools, settings, episode.rules.strict)
    return "\n".join(filter(None, lines))


def plan_tools(episode: "Episode", *, can_recall: bool = False) -> list[Tool]:
    view, is_steps = episode.view, episode.plan_format != "python"
    own = {
        SOLVE: any(tool not in view.tools for gimmick in view.gimmicks for tool in gimmick.tools),
        READ_RESULT: is_steps and episode.workspace.results,
        RECALL: can_recall,
    }
    return [*view.tools, *view.macros, *(tool for tool, is_of_use in own.items() if is_of_use)]


def plan_schema_for(episode: "Episode", variables: ContextVariables) -> dict[str, Any] | None:
    if episode.plan_format != "json":
        return None
    settings, steps = episode.settings, len(episode.session.outcomes)
    first_unread = min((o["step"] for o in variables["outcomes"] if o["step"]), default=1)
    shown = {*(fact["step"] for fact in variables["facts"]), *range(first_unread, steps + 1)}
    return plan_schema(
        episode.view,
        plan_tools(episode, can_recall=bool(variables["archived"])),
        most_steps=settings.plan_depth or MOST_STEPS,
        reasons=settings.reasons,
        results=episode.workspace.results,
        to_note=shown if settings.memory == "inline" else (),
    )


def new_tools(tools: Sequence[Tool]) -> list[str]:
    """They go in the journal, since a change to the instructions would empty the cache."""
    return [f"New tool: {line}" for line in _declared(tools)]


def _asking_for_text(
    view: View, tools: Sequence[Tool], settings: Settings, is_strict: bool
) -> list[str]:
    tools = tools if is_strict else [_shortened(tool, tools) for tool in tools]
    depth = f"Write at most {settings.plan_depth} steps. " if settings.plan_depth else ""
    widest = max(tools[: len(view.tools)], key=lambda tool: len(tool.parameters), default=None)
    return [
        "Plan as far ahead as you can. Reply only with unnumbered steps, one per line.",
        *_declared(tools),
        _example(widest) if widest else "",
        _NOTES if settings.memory == "inline" else "",
        settings.instructions,
        depth + _REASONS * settings.reasons,
    ]


def _asking_for_json(tools: Sequence[Tool], settings: Settings) -> list[str]:
    has_names = any(parameter.among for tool in tools for parameter in tool.parameters)
    most_steps = settings.plan_depth or MOST_STEPS
    return [
        f"Plan as far ahead as you can, in at most {most_steps} steps. Reply only with JSON:",
        '{"first":STEP,"then":[STEP]}, where STEP is {"tool":"TOOL","args":{"PARAMETER":VALUE}}',
        *_declared(tools),
        'In a later step, "#E1" is what step 1 yields, and so on.',
        "A list in place of a name is tried in order until one works." if has_names else "",
        _JSON_NOTES if settings.memory == "inline" else "",
        settings.instructions,
        _JSON_REASONS * settings.reasons,
    ]


def _declared(tools: Sequence[Tool]) -> Iterator[str]:
    typed = Declarations()
    for tool in tools:
        yield from (
            typed.of([tool]) if tool.schema else [f"{signature(tool)} {tool.description}".strip()]
        )


def _shortened(tool: Tool, tools: Sequence[Tool]) -> Tool:
    """A tool that is told apart by its first word is cheaper to write by that word."""
    word = tool.name.partition("_")[0]
    alike = sum(other.name.partition("_")[0].lower() == word.lower() for other in tools)
    is_enough = (
        word
        and alike == 1
        and tool.parameters
        and all(parameter.among for parameter in tool.parameters)
    )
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


def remarks_on(plan: Plan, steps_run: int) -> list[str]:
    cut = [f"Only the first {steps_run} steps are run."] if steps_run < len(plan.steps) else []
    none = ["Nothing was run."] if plan.problems and not plan.steps else []
    return [*plan.problems[:_PROBLEMS_SENT_BACK], *ignored(plan.remarks), *cut, *none]


def ignored(remarks: Sequence[str]) -> list[str]:
    return [f"Not a step, so ignored: {remark}" for remark in remarks[:1]]


def edited(plan: str) -> str:
    return f"The user changed the plan to:\n{plan.strip() or NOTHING}"


def tool_loop_opening(view: View, instructions: str = "") -> list[Message]:
    system = "\n".join(filter(None, [TOOL_LOOP, instructions]))
    return [Message("system", system), Message("user", variables_text(bare_variables(view)))]


def chat_loop_system(view: View, instructions: str) -> Message:
    is_typed = (answer := view.tool(ANSWER.name)) and answer.schema
    ending = f"Reply to the user only by calling {ANSWER.name}." if is_typed else ""
    return Message("system", "\n".join(filter(None, [instructions, _CHAT_LOOP, ending])))


def specialist_opening(view: View, facts: Sequence[ShownFact], settings: Settings) -> list[Message]:
    """A playtest's persona is its own specialist."""
    variables = bare_variables(view) | {"facts": [*facts]}
    in_person = [settings.instructions, _SPECIALISTS_REASONS] if settings.reasons else []
    return [
        Message("system", "\n".join(filter(None, [_SPECIALIST, *in_person]))),
        Message("user", variables_text(variables, citing=settings.reasons)),
    ]
