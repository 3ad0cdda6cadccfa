"""What models are told. Every word is paid for on every turn, and examples name nothing real."""

from planner_exec.agent.plan.model import RECALL
from planner_exec.environment import View
from planner_exec.notation import listed, signature


def planner_instructions(view: View, *, can_recall: bool) -> str:
    tools = [*view.tools, *view.macros, *([RECALL] if can_recall else [])]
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
    return "\n".join(lines)


def repair_request(problems: list[str]) -> str:
    return "\n".join([*problems, "Nothing was run. Send the whole plan again."])


TOOL_LOOP_INSTRUCTIONS = (
    "Finish the task with the tools. Make as many calls in one reply as you can; "
    "they run in order. Reply only with tool calls."
)
GO_ON = "The task is not finished. Go on with tool calls."


def state_text(view: View) -> str:
    sections = {
        "Task": view.task,
        "Place": view.place,
        "Score": None if view.score is None else f"{view.score:g}",
        "Visible": listed(view.visible),
        "Holding": listed(view.inventory),
    }
    return "\n".join(f"# {title}\n{text}" for title, text in sections.items() if text)
