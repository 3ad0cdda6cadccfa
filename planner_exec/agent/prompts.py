"""What models are told. Every word is paid for on every turn, and examples name nothing real."""

from collections.abc import Sequence

from planner_exec.agent.context import ContextVariables
from planner_exec.agent.plan.model import RECALL
from planner_exec.environment import View
from planner_exec.messages import Message
from planner_exec.notation import SUMMARISE, signature
from planner_exec.trace.events import Fact

_PROBLEMS_SENT_BACK = 5
_CHARACTERS_SENT_BACK = 2000

_NOTES = (
    "Notes are resent every turn. For a long one that will still matter after this plan, add the "
    "line `note s3: its clue in few words`; for those that never will, `drop s4 s5`."
)
_DISTIL = (
    "These texts are from a puzzle, and may hold clues for later. Shorten each, keeping every "
    "detail that could be a clue. Reply only with lines like `note s3: few words`."
)
TOOL_LOOP = (
    "Finish the task with the tools. Make as many calls in one reply as you can; "
    "they run in order. Reply only with tool calls."
)
GO_ON = Message("user", "The task is not finished. Go on with tool calls.")
SUMMARY_REQUEST = Message(
    "user",
    f"{SUMMARISE} It will replace the conversation, so keep every clue that may matter later "
    "and every failed attempt worth not repeating. Call no tools.",
)


def planning(view: View, context: ContextVariables, *, takes_notes: bool) -> list[Message]:
    tools = [*view.tools, *view.macros, *([RECALL] if context.archived else [])]
    widest = max(view.tools, key=lambda tool: len(tool.parameters))
    rest = "".join(f", {letter}" for letter in "CDEFGH"[: len(widest.parameters) - 1])
    takes_names = all(parameter.among for parameter in widest.parameters)
    lines = [
        "Plan as far ahead as you can. Reply only with steps, one per line.",
        *(f"{signature(tool)} {tool.description}" for tool in tools),
        "#1 is what step 1 yields." + (" A|B tries B if A fails." if takes_names else ""),
    ]
    if widest.parameters:
        first = "A|B" if takes_names else "A"
        lines += ["Example:", f"1 {widest.name}({first}{rest})", f"2 {widest.name}(#1{rest})"]
    if takes_notes and context.facts:
        lines.append(_NOTES)
    return [Message("system", "\n".join(lines)), Message("user", context.render(cite=takes_notes))]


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
